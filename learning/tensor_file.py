"""Tensors with a JSON header in one safetensors file: versioned, checksummed, no pickles."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor

from arenalab._errors import InputError
from arenalab._files import replacing

_KEY = "arenalab"


@dataclass(frozen=True)
class TensorFormat:
    """One kind of file, and the newest version of it that this code knows."""

    kind: str
    version: int

    def write(self, path: Path, header: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
        """Replace `path` atomically. Equal contents give equal bytes."""
        stored = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
        content = json.loads(json.dumps(header, default=str))
        envelope = {
            "kind": self.kind,
            "version": self.version,
            "sha256": _digest(content, stored),
            "content": content,
        }
        with replacing(path) as draft:
            draft.write_bytes(safetensors.torch.save(stored, {_KEY: json.dumps(envelope)}))

    def read(self, path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """The header and the tensors, or an `InputError`."""
        if not path.is_file():
            raise InputError(f"{path}: there is no such {self.kind} file.")
        damaged = f"{path}: this is not an ArenaLab {self.kind}, or it is damaged."
        try:
            with safetensors.safe_open(path, "pt") as file:
                envelope = json.loads((file.metadata() or {})[_KEY])
                tensors = {name: file.get_tensor(name).clone() for name in file.offset_keys()}
            kind, version = envelope["kind"], int(envelope["version"])
            intact = envelope.get("sha256") == _digest(envelope.get("content"), tensors)
        except OSError as error:
            raise InputError(f"{path}: the {self.kind} cannot be read: {error}.") from None
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
            raise InputError(damaged) from None
        if kind == self.kind and version > self.version:
            raise InputError(
                f"{path}: this {self.kind} has format {version}, and this ArenaLab reads formats "
                f"up to {self.version}. Upgrade ArenaLab."
            )
        if kind == "value network":
            raise InputError(
                f"{path}: this is a value network, which plays only in a search. Give its id to "
                "`mcts` or `advise` as their model_id."
            )
        if kind != self.kind or not intact:
            raise InputError(damaged)
        return envelope["content"], tensors


def _digest(content: Any, tensors: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256(json.dumps(content).encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].numpy().tobytes())
    return digest.hexdigest()
