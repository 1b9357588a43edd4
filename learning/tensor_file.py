"""Tensors with a JSON header in one safetensors file: versioned, checksummed, no pickles."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from arenalab._errors import InputError
from arenalab._files import replacing

if TYPE_CHECKING:
    from torch import Tensor

Arrays = Mapping[str, NDArray[Any]]

_KEY = "arenalab"
_UNREADABLE = (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError)


@dataclass(frozen=True)
class TensorFormat:
    """One kind of file, and the newest version of it that this code knows."""

    kind: str
    version: int

    def write(self, path: Path, header: Mapping[str, Any], tensors: Mapping[str, "Tensor"]) -> None:
        """Replace `path` atomically. Equal contents give equal bytes."""
        stored = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
        self.write_arrays(path, header, {name: tensor.numpy() for name, tensor in stored.items()})

    def read(self, path: Path) -> tuple[dict[str, Any], dict[str, "Tensor"]]:
        """The header and the tensors, or an `InputError`."""
        import torch

        header, arrays = self.read_arrays(path)
        return header, {name: torch.tensor(array) for name, array in arrays.items()}

    def write_arrays(self, path: Path, header: Mapping[str, Any], arrays: Arrays) -> None:
        """`write` without torch."""
        content = json.loads(json.dumps(header, default=str))
        envelope = {
            "kind": self.kind,
            "version": self.version,
            "sha256": _digest(content, arrays),
            "content": content,
        }
        with replacing(path) as draft:
            draft.write_bytes(safetensors.numpy.save(dict(arrays), {_KEY: json.dumps(envelope)}))

    def read_header(self, path: Path) -> dict[str, Any]:
        """The header alone, unchecked. It is empty if the file is not of this kind."""
        try:
            with safetensors.safe_open(path, "numpy") as file:
                envelope = json.loads((file.metadata() or {})[_KEY])
            return dict(envelope["content"]) if envelope["kind"] == self.kind else {}
        except (OSError, *_UNREADABLE):
            return {}

    def read_arrays(self, path: Path) -> tuple[dict[str, Any], Arrays]:
        """`read` without torch."""
        if not path.is_file():
            raise InputError(f"{path}: there is no such {self.kind} file.")
        damaged = f"{path}: this is not an ArenaLab {self.kind}, or it is damaged."
        try:
            with safetensors.safe_open(path, "numpy") as file:
                envelope = json.loads((file.metadata() or {})[_KEY])
                tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
            kind, version = envelope["kind"], int(envelope["version"])
            intact = envelope.get("sha256") == _digest(envelope.get("content"), tensors)
        except OSError as error:
            raise InputError(f"{path}: the {self.kind} cannot be read: {error}.") from None
        except _UNREADABLE:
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


def _digest(content: Any, tensors: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(content).encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()
