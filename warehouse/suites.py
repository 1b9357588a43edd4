"""What each table's rows must satisfy, as Great Expectations.

Types, required columns and keys come from `sql/tables`. Rules that span lists or rows are
true-or-false columns of `sql/checks`, named by what they claim. Ranges are listed here.
"""

from collections.abc import Collection, Iterator
from typing import Any, get_args

from great_expectations.expectations import (
    ExpectColumnValuesToBeBetween,
    ExpectColumnValuesToBeInSet,
)
from great_expectations.expectations.expectation import ColumnMapExpectation as Expectation

from arenalab.sims.games import GAMES
from arenalab.sims.seeds import Purpose
from arenalab.warehouse.claims.estimates import Verdict
from arenalab.warehouse.schema import Table

_RATE = (0, 1)
_COUNT = (1, None)
_SIZE = (0, None)
_PLACE = (1, 8)

_RANGES: dict[str, dict[str, tuple[float, float | None]]] = {
    "episodes": {"steps": _COUNT, "seed": _SIZE},
    "scenarios": {"max_features": _COUNT, "max_legal": _COUNT, "max_steps": _COUNT},
    "models": {"training_steps": _COUNT, "training_seconds": _SIZE},
    "training_curves": {"step": _SIZE},
    "nethack_results": {
        **dict.fromkeys(("win_rate", "ci_low", "ci_high", "death_rate", "timeout_rate"), _RATE),
        **dict.fromkeys(("episodes", "mean_actions"), _COUNT),
        **dict.fromkeys(("over_baseline", "over_expert"), (-1, 1)),
    },
    "nethack_action_shares": {"wins": _COUNT, "wins_with_action": _COUNT, "share": _RATE},
    "model_scores": {"selection_episodes": _SIZE, "evaluation_episodes": _SIZE, "discount": _RATE},
    "paper_claims": {"number": _COUNT},
    "battlegrounds_turn_results": {
        **dict.fromkeys(("win", "tie", "loss"), _RATE),
        **dict.fromkeys(("damage_dealt", "damage_taken"), _SIZE),
        **dict.fromkeys(("turn", "battles"), _COUNT),
        "tier": (1, 6),
    },
    "recorded_games": {"turns": _COUNT, "usable_turns": _SIZE},
    "recorded_turns": {
        **dict.fromkeys(("win", "tie", "loss"), _RATE),
        **dict.fromkeys(("tier", "opponent_tier"), (1, 6)),
        **dict.fromkeys(("damage", "damage_dealt", "damage_taken", "refreshes"), _SIZE),
        "turn": _COUNT,
    },
    "battlegrounds_lobby_results": {
        **dict.fromkeys(("mean_place", "ci_low", "ci_high"), _PLACE),
        **dict.fromkeys(("top4_rate", "first_rate"), _RATE),
        "games": _COUNT,
    },
}

_CHOICES: dict[str, Collection[str]] = {
    "game": GAMES,
    "paper": GAMES,
    "verdict": get_args(Verdict),
    "purpose": get_args(Purpose),
    "kind": ("feature", "action"),
    "learning": ("online", "offline"),
    "source": ("scripted", "recorded"),
    "protocol": ("same_position", "carried"),
    "origin": ("power_log", "hsreplay", "typed"),
    "result": ("win", "tie", "loss"),
}


def expectations(table: Table, columns: Collection[str]) -> Iterator[Expectation]:
    """The suite for a frame with these columns. Each one's description is its name."""
    for column in columns:
        if column not in table.types:
            yield _expect(ExpectColumnValuesToBeInSet, column, column, value_set=[True])
        if choices := _CHOICES.get(column):
            claim = f"{column} is one of {', '.join(choices)}"
            yield _expect(ExpectColumnValuesToBeInSet, column, claim, value_set=list(choices))
    for column, (low, high) in _RANGES.get(table.name, {}).items():
        claim = f"{column} is {low} or more" if high is None else f"{column} is {low} to {high}"
        yield _expect(ExpectColumnValuesToBeBetween, column, claim, min_value=low, max_value=high)


def _expect(kind: type[Expectation], column: str, claim: str, **limits: Any) -> Expectation:
    return kind(column=column, description=claim, **limits)
