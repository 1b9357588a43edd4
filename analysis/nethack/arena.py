"""One run's NetHack evaluation, in the terms that the paper's claims are tested in."""

from collections.abc import Iterable
from math import ceil, inf

import pandas as pd

from arenalab.analysis.claims.estimates import Estimate
from arenalab.analysis.claims.paper import NoEvidenceError
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Connection
from arenalab.warehouse.tables.queries import fetch, read_sql

DQN = "dqn_paper"
BAR_WINS = 30
"""With fewer wins behind it, a bar of Figure 3 lets nearly any action pass 3%."""


class Arena:
    """Each method raises `NoEvidenceError` where the run lacks what it would need."""

    def __init__(self, connection: Connection, partition: Partition) -> None:
        """`connection` comes from `evaluated`."""
        ours = f"(day, profile, run_seed, policy) = ($day, $profile, $run_seed, '{DQN}')"
        self._fights = fetch(connection, read_sql("claims/nethack_fights")).to_pandas()
        self._results, shares = (
            fetch(connection, f"FROM {table} WHERE {ours}", dict(partition)).to_pandas()
            for table in ("nethack_results", "nethack_action_shares")
        )
        self._shares = shares[shares["variant"] == "default"]

    def fights(self, scenario: str, policy: str = DQN, monster: str = "all") -> pd.DataFrame:
        """Rows of `sql/claims/nethack_fights.sql`."""
        fights = self._fights
        for column, wanted, lack in (
            ("scenario", scenario, f"The run has no scenario {scenario}."),
            ("policy", policy, f"The run has no {policy} in {scenario}."),
            ("monster", monster, f"The scenario {scenario} has no {monster}."),
        ):
            fights = fights if wanted == "all" else fights[fights[column] == wanted]
            if fights.empty:
                raise NoEvidenceError(lack)
        return fights

    def wins(self, scenario: str, monster: str = "all") -> pd.DataFrame:
        """The fights that the DQN won."""
        fights = self.fights(scenario, DQN, monster)
        if not fights["won"].any():
            against = "" if monster == "all" else f" against the {monster}"
            raise NoEvidenceError(f"{DQN} won no fight{against} in {scenario}.")
        return fights[fights["won"]]

    def monsters(self, scenario: str, besides: Iterable[str] = ()) -> list[str]:
        """Those that the DQN fought."""
        if monsters := sorted(set(self.fights(scenario)["monster"]) - set(besides)):
            return monsters
        raise NoEvidenceError(f"The scenario {scenario} has no other monster to compare with.")

    def win_rate(self, scenario: str, policy: str = DQN, monster: str = "all") -> Estimate:
        """As in `nethack_results`."""
        return Estimate.rate(self.fights(scenario, policy, monster)["won"].tolist())

    def gain(self, scenario: str, monster: str = "all") -> Estimate:
        """The DQN's win rate less the baseline's, paired by seed."""
        self.fights(scenario, "baseline", monster)
        self.fights(scenario, DQN, monster)
        return self._gains(scenario, monster)["default"]

    def variant_gains(self, scenario: str) -> dict[str, Estimate]:
        """As `gain`, for each other variant of the DQN, such as another update schedule."""
        return {name: g for name, g in self._gains(scenario, "all").items() if name != "default"}

    def figure_3(self, scenario: str, monster: str | None = None) -> pd.DataFrame:
        """The DQN's `nethack_action_shares` in one bar, or in all that have wins enough."""
        wins = len(self.wins(scenario, monster or "all"))
        needed = BAR_WINS * (1 if monster else ceil(len(self.monsters(scenario)) / 2))
        shares = self._shares[self._shares["scenario"] == scenario]
        bars = shares[shares["monster"] == monster if monster else shares["wins"] >= BAR_WINS]
        if wins < needed or set(bars["monster"]) == {"all"}:
            against = f" against the {monster}" if monster else ""
            raise NoEvidenceError(
                f"{DQN}'s {wins} wins{against} in {scenario} are too few for the 3% rule."
            )
        return bars

    def _gains(self, scenario: str, monster: str) -> dict[str, Estimate]:
        rows = self._results[
            (self._results["scenario"] == scenario) & (self._results["monster"] == monster)
        ]
        # A few pairs that all agree have no spread. The rule of three bounds what they could hide.
        margins = rows["over_baseline_margin"].fillna(inf).clip(lower=3 / rows["episodes"])
        gains = map(Estimate.around, rows["over_baseline"], margins)
        return dict(zip(rows["variant"], gains, strict=True))
