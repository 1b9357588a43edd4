"""The rows that a chart or a table of the report is made from."""

from dataclasses import dataclass, field
from datetime import date

import pandas as pd
import pyarrow as pa

from arenalab.warehouse.store import Connection
from arenalab.warehouse.tables.queries import fetch

POLICY_ORDER = (
    *("random", "greedy", "baseline", "human", "expert", "mcts_paper", "mcts_battle", "mcts"),
    *("dqn_paper", "dqn", "offline_bc", "offline_dqn", "offline_cql"),
)
_SCENARIO_ORDER = ("weapons", "items", "dungeon")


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
        """The day's rows, in the order of the report. Those of a policy gain its `label`."""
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
            rows["label"] = list(map(_label, rows["policy"], rows["variant"]))
            rows = _sorted(_sorted(rows, "variant", ("default",)), "policy", POLICY_ORDER)
        return _sorted(rows, "scenario", _SCENARIO_ORDER) if "scenario" in rows else rows


def _label(policy: str, variant: str) -> str:
    name = "expert (scripted)" if policy == "expert" else policy
    return name if variant == "default" else f"{name} · {variant}"


def _sorted(rows: pd.DataFrame, column: str, first: tuple[str, ...]) -> pd.DataFrame:
    order = dict.fromkeys([*first, *sorted(set(rows[column]))])
    places = {name: place for place, name in enumerate(order)}
    return rows.sort_values(column, key=lambda names: names.map(places), kind="stable")
