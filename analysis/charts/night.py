"""The rows that a chart or a table of the report is made from."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

import pandas as pd
import pyarrow as pa

from arenalab.analysis.charts.palette import MUTED, palette
from arenalab.warehouse.store import Connection
from arenalab.warehouse.tables.queries import fetch

POLICY_ORDER = (
    *("random", "greedy", "baseline", "human", "expert", "mcts_paper", "mcts_battle", "mcts"),
    *("dqn_paper", "dqn", "offline_bc", "offline_dqn", "offline_cql"),
)
_SCENARIO_ORDER = ("weapons", "items", "dungeon")
# Oldest first, so that a new policy takes no other's colour.
_POLICIES = """
    SELECT policy FROM (
        SELECT day, profile, game, policy FROM models
        UNION SELECT day, profile, game, policy FROM champions
        UNION SELECT day, profile, 'nethack', policy FROM nethack_results
        UNION SELECT day, profile, 'nethack', policy FROM nethack_dungeon_results
        UNION SELECT day, profile, 'battlegrounds', policy FROM battlegrounds_lobby_results
        UNION SELECT day, profile, 'battlegrounds', policy FROM battlegrounds_turn_results
    )
    WHERE profile = $profile AND day <= $day AND game = '{game}'
    GROUP BY policy ORDER BY min(day), policy"""


@dataclass(frozen=True)
class Night:
    """One day of one profile in one game, with all its run seeds."""

    connection: Connection
    game: str
    profile: str
    day: date
    answers: dict[str, pa.Table] = field(default_factory=dict, init=False, compare=False)
    """The rows of each query so far."""

    def rows(self, table: str, where: str = "true") -> pd.DataFrame:
        """The day's rows, in the order of the report. A policy's gain `label` and `colour`."""
        return self._select(table, f"day = $day AND {where}")

    def history(self, table: str, where: str = "true") -> pd.DataFrame:
        """As `rows`, for this day and every earlier one."""
        return self._select(table, f"day <= $day AND {where}")

    def answer(self, query: str) -> pa.Table:
        """The rows of a query about `$profile` and `$day`, which is run only once."""
        if query not in self.answers:
            given = {"profile": self.profile, "day": self.day}
            self.answers[query] = fetch(self.connection, query, given)
        return self.answers[query]

    def _select(self, table: str, where: str) -> pd.DataFrame:
        query = f"FROM {table} WHERE profile = $profile AND {where} ORDER BY ALL"
        rows = self.answer(query).to_pandas()
        for column in ("game", "paper"):
            rows = rows[rows[column] == self.game] if column in rows else rows
        if "policy" in rows:
            rows["label"] = list(map(label, rows["policy"], rows["variant"]))
            colours = palette(self.answer(_POLICIES.format(game=self.game))["policy"].to_pylist())
            rows["colour"] = [
                colours.get(name) or colours.get(policy, MUTED)
                for name, policy in zip(rows["label"], rows["policy"], strict=True)
            ]
            rows = _sorted(_sorted(rows, "variant", ("default",)), "policy", POLICY_ORDER)
        return _sorted(rows, "scenario", _SCENARIO_ORDER) if "scenario" in rows else rows


def records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """For a template, with None for what is missing."""
    return list(rows.astype(object).where(rows.notna(), None).to_dict("records"))


def label(policy: str, variant: str) -> str:
    """A player's name in the report."""
    name = "expert (scripted)" if policy == "expert" else policy
    return name if variant == "default" else f"{name} · {variant}"


def _sorted(rows: pd.DataFrame, column: str, first: tuple[str, ...]) -> pd.DataFrame:
    order = dict.fromkeys([*first, *sorted(set(rows[column]))])
    places = {name: place for place, name in enumerate(order)}
    return rows.sort_values(column, key=lambda names: names.map(places), kind="stable")
