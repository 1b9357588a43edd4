"""Any torch module as JSON and tensors, with no pickle.

The JSON lists each object's class and attributes, so a module needs no special constructor. A
reader builds only torch's own layers and what the code that it was given defines.
"""

import importlib
import inspect
import sys
from collections import OrderedDict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arenalab._errors import InputError
from arenalab.learning.model_file import CONSTANT
from arenalab.learning.network import QNetwork
from arenalab.learning.networks import NETWORKS
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.spec import Spec
from arenalab.sims.user_failures import is_library

_SEQUENCES: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS: dict[str, type] = {"dict": dict, "OrderedDict": OrderedDict}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"torch.{name}": getattr(torch, name) for name in ("relu", "sigmoid", "tanh", "exp", "sin")},
    **{
        name: function
        for name, function in vars(functional).items()
        if inspect.isroutine(function) and not name.startswith(("_", "handle_", "has_"))
        if str(function.__module__).startswith(("torch.nn.functional", "torch._C._nn"))
    },
}
_SCORER = "arenalab.learning.masked.scorer"


@dataclass(frozen=True)
class Trusted:
    """The code that a user named, which alone may be imported or built."""

    modules: Collection[str] = ()
    classes: Collection[type] = ()
    """Those that were given themselves, and may have no name to be imported by."""


class ModuleWriter:
    """After `encode`, holds the tensors and the names of the Python modules that a reader needs."""

    def __init__(self, spec: Spec) -> None:
        self.tensors: dict[str, Tensor] = {}
        self.code: set[str] = set()
        self._spec = spec
        self._written: dict[int, tuple[int, object]] = {}

    def encode(self, value: Any, path: str) -> Any:
        """Its JSON: a plain value, or a list that starts with its kind. `path` names it."""
        if value is None or type(value) in (bool, int, float, str):
            return value
        if (kind := type(value)) in _SEQUENCES.values() or isinstance(value, torch.Size):
            items = sorted(value, key=repr) if kind in (set, frozenset) else value
            encoded = [self.encode(item, f"{path}[{n}]") for n, item in enumerate(items)]
            return ["tuple" if kind is torch.Size else kind.__name__, encoded]
        if kind in _MAPPINGS.values():
            pairs = [
                [self.encode(key, path), self.encode(item, _within(path, key))]
                for key, item in value.items()
            ]
            return [kind.__name__, pairs]
        if isinstance(value, np.number | np.bool_):
            return value.item()
        if isinstance(value, torch.dtype):
            return ["dtype", str(value).removeprefix("torch.")]
        if isinstance(value, torch.device):
            return ["cpu"]
        if isinstance(value, Spec | type(self._spec.vocabulary)):
            return ["spec" if isinstance(value, Spec) else "vocabulary"]
        if known := [name for name, function in _FUNCTIONS.items() if function is value]:
            return ["torch function", known[0]]
        if inspect.isclass(value) or inspect.isfunction(value):
            return ["code", self._name(value, path)]
        if isinstance(value, Enum):
            return ["member", self._name(kind, path), value.name]
        if id(value) in self._written:  # as tied weights are
            return ["again", self._written[id(value)][0]]
        self._written[id(value)] = len(self._written), value
        return self._encode_object(value, path)

    def _encode_object(self, value: Any, path: str) -> Any:
        if isinstance(value, Tensor):
            dtype, is_learned = self.encode(value.dtype, path), isinstance(value, nn.Parameter)
            dense = value.detach().to_dense()
            dense = dense.float() if dense.dtype == torch.bfloat16 else dense
            name = f"{'' if is_learned else CONSTANT}{path}#{len(self.tensors)}"
            self.tensors[name] = dense
            return ["parameter" if is_learned else "tensor", name, dtype]
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            return ["array", self.encode(torch.from_numpy(value.copy()), path)]
        if isinstance(value, QNetwork):
            weights = self.encode(dict(value.state_dict(keep_vars=True)), path)
            return ["network", value.kind, dict(value.settings), weights]
        if type(value).__module__ == _SCORER:
            return ["scorer", self.encode(value.network, path), value.widths]
        if type(value) is SimpleNamespace:
            return ["namespace", self.encode(vars(value), path)]
        if type(value).__module__ == "builtins" or not hasattr(value, "__dict__"):
            raise _unstorable(type(value), path)
        return ["object", self._name(type(value), path), self.encode(value.__getstate__(), path)]

    def _name(self, code: Any, path: str) -> str:
        if "<lambda>" in code.__qualname__ or not _may_build(code):
            raise _unstorable(code, path)
        if not code.__module__.startswith("torch."):
            self.code.add(code.__module__)
        return f"{code.__module__}:{code.__qualname__}"


class ModuleReader:
    """Undoes `ModuleWriter.encode`."""

    def __init__(self, spec: Spec, tensors: Mapping[str, Tensor], trusted: Trusted) -> None:
        self._spec, self._tensors, self._trusted = spec, tensors, trusted
        self._read: list[Any] = []

    def decode(self, stored: Any) -> Any:
        """The value, on the CPU."""
        match stored:
            case None | bool() | int() | float() | str():
                return stored
            case [kind, items] if kind in _SEQUENCES:
                return _SEQUENCES[kind](map(self.decode, items))
            case [kind, pairs] if kind in _MAPPINGS:
                return _MAPPINGS[kind]((self.decode(k), self.decode(v)) for k, v in pairs)
            case ["dtype", name] if isinstance(vars(torch).get(name), torch.dtype):
                return vars(torch)[name]
            case ["cpu"]:
                return torch.device("cpu")
            case ["spec"]:
                return self._spec
            case ["vocabulary"]:
                return self._spec.vocabulary
            case ["torch function", name]:
                return _FUNCTIONS[name]
            case ["code", name]:
                return self._find(name)
            case ["member", name, member]:
                return self._find(name)[member]
            case ["again", number]:
                return self._read[number]
        self._read.append(None)
        number = len(self._read) - 1
        self._read[number] = self._decode_object(stored, number)
        return self._read[number]

    def _decode_object(self, stored: Any, number: int) -> Any:
        match stored:
            case ["tensor" | "parameter" as kind, name, dtype]:
                tensor = self._tensors[name].to(self.decode(dtype))
                return tensor if kind == "tensor" else nn.Parameter(tensor, requires_grad=False)
            case ["array", tensor]:
                return self.decode(tensor).numpy()
            case ["network", kind, shape, weights]:
                with torch.random.fork_rng(devices=[]):
                    network = NETWORKS[kind](self._spec.vocabulary, NetworkSettings(**shape))
                network.load_state_dict(self.decode(weights))
                return network
            case ["scorer", network, widths]:
                return importlib.import_module(_SCORER).Scorer(self.decode(network), widths)
            case ["namespace", attributes]:
                return SimpleNamespace(**self.decode(attributes))
            case ["object", name, state]:
                made = self._read[number] = object.__new__(self._find(name))
                getattr(made, "__setstate__", vars(made).update)(self.decode(state) or {})
                return made
        raise ValueError(f"unknown entry {stored!r:.40}")

    def _find(self, name: str) -> Any:
        module, _, qualified = name.partition(":")
        for given in self._trusted.classes:
            if given.__qualname__ == qualified:
                return given
        is_named = module in self._trusted.modules
        found: Any = importlib.import_module(module) if is_named else sys.modules.get(module)
        if "<locals>" in qualified:
            short = qualified.rpartition(".")[2]
            raise InputError(
                f"{short} is defined inside a function. Move it to the top of its file"
            )
        for part in qualified.split("."):
            found = getattr(found, "__dict__", {}).get(part)
        if getattr(found, "__module__", None) != module:
            raise InputError(f"the code that was named does not define {name}")
        # Named code may be built of a library's layers, if it has imported them itself.
        is_layer = _is_layer(found) and (module.startswith("torch.nn.") or self._trusted.modules)
        if not (is_named or is_layer):
            raise InputError(f"{name} is no part of the code that was named")
        return found


def _is_layer(code: object) -> bool:
    return inspect.isclass(code) and issubclass(code, nn.Module)


def _may_build(code: Any) -> bool:
    """A layer, or anything of the user's. An installed package is theirs if it defines a layer."""
    name = str(code.__module__)
    if _is_layer(code):
        return not name.startswith(("arenalab.", "torch.")) or (
            name.startswith("torch.nn.") and code.__name__ in vars(sys.modules[name])
        )
    if name.partition(".")[0] in ("arenalab", "torch", *sys.stdlib_module_names):
        return False
    names = getattr(sys.modules.get(name), "__dict__", {})
    return not is_library(Path(names.get("__file__") or "")) or any(map(_is_layer, names.values()))


def _within(path: str, key: object) -> str:
    return path if key in ("_modules", "_parameters", "_buffers") else f"{path}.{key}"


def _unstorable(code: Any, path: str) -> InputError:
    return InputError(
        f"{path} is a {code.__name__.strip('<>')}, which cannot be stored without a pickle. Keep "
        "only layers, tensors, plain values, and classes and functions from the top of your files"
    )
