"""ArenaLab: NetHack arena fights and Hearthstone Battlegrounds, from playing to result tables.

The names in `__all__` are public, and every other module and name is private. Each is imported
when it is first used, so `import arenalab` loads neither torch nor Dagster. It also registers
the Gymnasium environments.
"""

import importlib
from typing import TYPE_CHECKING, Any

from arenalab._registration import register as _register

if TYPE_CHECKING:
    from arenalab._battlegrounds import advise, odds
    from arenalab._comparison import compare
    from arenalab._data import connect, load_dataset
    from arenalab._errors import IllegalActionError, InputError
    from arenalab._exports import MadeDataset, export, make_datasets
    from arenalab._policies import Evaluation, ModelPolicy, Unmapped, evaluate, load_policy
    from arenalab._reviews import review
    from arenalab._tools import pettingzoo_env, sb3_vec_env
    from arenalab.analysis.nethack.comparison import Comparison
    from arenalab.learning.masked.online import D3rlpyEnv
    from arenalab.sims.battlegrounds.advice.advice import Advice, Option
    from arenalab.sims.battlegrounds.advice.moves import Move
    from arenalab.sims.battlegrounds.advice.odds.odds import BestOrder, Odds
    from arenalab.sims.battlegrounds.advice.review.review import Review
    from arenalab.sims.dense import DenseObservation, DenseVectorObservation

__all__ = [
    "Advice",
    "BestOrder",
    "Comparison",
    "D3rlpyEnv",
    "DenseObservation",
    "DenseVectorObservation",
    "Evaluation",
    "IllegalActionError",
    "InputError",
    "MadeDataset",
    "ModelPolicy",
    "Move",
    "Odds",
    "Option",
    "Review",
    "Unmapped",
    "advise",
    "compare",
    "connect",
    "evaluate",
    "export",
    "load_dataset",
    "load_policy",
    "make_datasets",
    "odds",
    "pettingzoo_env",
    "review",
    "sb3_vec_env",
]

_MODULES = {
    "Advice": "arenalab.sims.battlegrounds.advice.advice",
    "BestOrder": "arenalab.sims.battlegrounds.advice.odds.odds",
    "Comparison": "arenalab.analysis.nethack.comparison",
    "D3rlpyEnv": "arenalab.learning.masked.online",
    "DenseObservation": "arenalab.sims.dense",
    "DenseVectorObservation": "arenalab.sims.dense",
    "Evaluation": "arenalab._policies",
    "IllegalActionError": "arenalab._errors",
    "InputError": "arenalab._errors",
    "MadeDataset": "arenalab._exports",
    "ModelPolicy": "arenalab._policies",
    "Move": "arenalab.sims.battlegrounds.advice.moves",
    "Odds": "arenalab.sims.battlegrounds.advice.odds.odds",
    "Option": "arenalab.sims.battlegrounds.advice.advice",
    "Unmapped": "arenalab._policies",
    "Review": "arenalab.sims.battlegrounds.advice.review.review",
    "advise": "arenalab._battlegrounds",
    "compare": "arenalab._comparison",
    "connect": "arenalab._data",
    "evaluate": "arenalab._policies",
    "export": "arenalab._exports",
    "load_dataset": "arenalab._data",
    "load_policy": "arenalab._policies",
    "make_datasets": "arenalab._exports",
    "odds": "arenalab._battlegrounds",
    "review": "arenalab._reviews",
    "pettingzoo_env": "arenalab._tools",
    "sb3_vec_env": "arenalab._tools",
}

_register()


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'arenalab' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
