"""What a model may not do in a real game, though it may in the dungeon.

The dungeon's fights are all dangerous, and nothing comes after them. So a model learns to spend
wands and potions on any foe. In a real game most fights are easy, and supplies have to last.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.fighter.senses import Percept
from arenalab.sims.nethack.fighter.terms import vocabulary

_DANGERS = ("below half health", "two turns could kill", "dying", "engulfed")
_REUSABLE = ("melee weapon", "launcher", "missile", "cures", "feeds", "spell")
_EASY_MELEE = 1 / 3
"""The feature `cost of melee` when melee would cost half the hero's health."""
_RAY_PROOF = 0.55
"""The feature `hit points` at 37, which is more than a ray of fire can take."""


def restrained(percept: Percept) -> NDArray[np.int32]:
    """The legal actions, less those that squander supplies or risk a needless death."""
    ids, terms = _feature_ids(), vocabulary().actions

    def value(name: str) -> float:
        return float(percept.values[ids[name]])

    is_easy = value("cost of melee") < _EASY_MELEE and not any(map(value, _DANGERS))
    fears_rays = value("hit points") < _RAY_PROOF and not value("two turns could kill")

    def is_allowed(action: int) -> bool:
        verb, *rows = (part.partition(":")[2] for part in terms[action].parts)
        if verb not in ("use", "aim"):
            return not (is_easy and "stairs" in verb)
        item = rows[0]
        may_bounce = value(f"{item}: bounces") or value(f"{item}: unknown wand")
        if (
            verb == "aim"
            and fears_rays
            and may_bounce
            and value(f"{rows[1]}: a ray would bounce back")
        ):
            return False
        return not is_easy or any(value(f"{item}: {kind}") for kind in _REUSABLE)

    legal = percept.legal[percept.legal >= 0]
    return legal[[is_allowed(action) for action in legal.tolist()]]


@cache
def _feature_ids() -> dict[str, int]:
    return {term.name: number for number, term in enumerate(vocabulary().features)}
