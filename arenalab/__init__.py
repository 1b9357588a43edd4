"""ArenaLab: NetHack arena fights and Hearthstone Battlegrounds, from playing to result tables.

The names in `__all__` are public, and every other module and name is private. Each is imported
when it is first used, so `import arenalab` loads neither torch nor Dagster. It also registers
the Gymnasium environments.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from arenalab._data import connect, export, load_dataset
    from arenalab._policies import Evaluation, evaluate, load_policy
    from sims.dense import DenseObservation, DenseVectorObservation
    from sims.errors import IllegalActionError, InputError

__all__ = [
    "DenseObservation",
    "DenseVectorObservation",
    "Evaluation",
    "IllegalActionError",
    "InputError",
    "connect",
    "evaluate",
    "export",
    "load_dataset",
    "load_policy",
]

_MODULES = {
    "DenseObservation": "sims.dense",
    "DenseVectorObservation": "sims.dense",
    "Evaluation": "arenalab._policies",
    "IllegalActionError": "sims.errors",
    "InputError": "sims.errors",
    "connect": "arenalab._data",
    "evaluate": "arenalab._policies",
    "export": "arenalab._data",
    "load_dataset": "arenalab._data",
    "load_policy": "arenalab._policies",
}

for _name, _scenario in (
    ("NetHackWeapons", "weapons"),
    ("NetHackItems", "items"),
    ("Battlegrounds", "lobby"),
):
    # The environments check their own use. Unwrapped, `action_masks` and `snapshot` are at hand.
    gymnasium.register(
        f"ArenaLab/{_name}-v0",
        entry_point="arenalab._environments:single",
        vector_entry_point="arenalab._environments:batched",
        kwargs={"scenario": _scenario},
        order_enforce=False,
        disable_env_checker=True,
    )


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'arenalab' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
