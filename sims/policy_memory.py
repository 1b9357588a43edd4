"""Finding where a user's policy could remember something between calls."""

import dis
import gc
import inspect
import random
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numpy as np

from arenalab.sims.spec import Spec
from arenalab.sims.user_failures import is_library

_CONSTANTS = (int, float, str, bytes, type(None), np.generic, range)


def is_memoryless(value: object, checked: tuple[object, ...] = ()) -> bool:
    """Whether a function provably reaches only constants, libraries and other such functions."""
    if isinstance(value, tuple | frozenset):
        return all(is_memoryless(item, checked) for item in value)
    if isinstance(value, ModuleType):
        return not (file := getattr(value, "__file__", None)) or is_library(Path(file))
    if not isinstance(value, FunctionType):
        return isinstance(value, _CONSTANTS)
    if value in checked:
        return True
    steps = list(_instructions(value.__code__))
    if any(
        step.opname in ("STORE_GLOBAL", "STORE_ATTR", "IMPORT_NAME")
        or (step.opname == "STORE_DEREF" and step.argval in value.__code__.co_freevars)
        for step in steps
    ):
        return False
    reached = (
        *(value.__globals__.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"),
        *(held for cell in value.__closure__ or () for held in gc.get_referents(cell)),
        *(value.__kwdefaults__ or {}).values(),
        *vars(value).values(),
        value.__defaults__,
    )
    return is_memoryless(reached, (*checked, value))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _instructions(inner)


def shared_parts(policy: object) -> dict[int, object]:
    """By id, the parts of a policy that its copies have in common, as `deepcopy` takes them."""
    shared: dict[int, object] = {}
    seen, waiting = {id(policy)}, [policy]
    while waiting:
        for part in gc.get_referents(waiting.pop()):
            if id(part) not in seen:
                seen.add(id(part))
                if _is_no_memory(part):
                    shared[id(part)] = part
                else:
                    waiting.append(part)
    return shared


def _is_no_memory(part: object) -> bool:
    """Code, weights, open files and random generators, whose copies would all draw alike."""
    generators = (np.random.Generator, np.random.RandomState, random.Random)
    if isinstance(part, (type, ModuleType, Spec, *generators)) or inspect.isfunction(part):
        return True
    kind = type(part)
    if kind.__module__.startswith("torch") and kind.__name__ in ("Parameter", "Generator"):
        return True
    if hasattr(part, "__deepcopy__") or kind in (int, float, str, tuple, list, dict):
        return False
    try:
        part.__reduce_ex__(4)
    except TypeError:  # it cannot be copied
        return True
    return False
