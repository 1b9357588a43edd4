"""One run's NetHack evaluation, in the terms that the paper's claims are tested in."""

from collections.abc import Iterable
from math import inf

import pandas as pd

from warehouse.claims.estimates import Estimate
from warehouse.claims.paper import NoEvidenceError
from warehouse.manifest import Partition
from warehouse.queries import fetch, read_sql
from warehouse.store import Connection

DQN = "dqn_paper"
BAR_WINS = 30
"""With fewer wins behind it, a bar of Figure 3 lets nearly any action pass 3%."""


class Arena:
    """Each method raises `NoEvidenceError` where the run lacks what it would need."""

    def __init__(self, connection: Connection, partition: Partition) -> None:
        """`connection` comes from `evaluated`."""
        ours = f"""WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
            AND policy = '{DQN}' AND variant = 'default'"""
        self._fights = fetch(connection, read_sql("claims/nethack_fights")).to_pandas()
        self._results, self._shares = (
            fetch(connection, f"FROM {table} {ours}", dict(partition)).to_pandas()
            for table in ("nethack_results", "nethack_action_shares")
        )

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
        count = len(self.fights(scenario, DQN, monster))
        row = self._results.set_index(["scenario", "monster"]).loc[scenario, monster]
        margin = inf if pd.isna(row["over_baseline_margin"]) else row["over_baseline_margin"]
        # A few pairs that all agree have no spread. The rule of three bounds what they could hide.
        return Estimate.around(row["over_baseline"], max(margin, 3 / count))

    def figure_3(self, scenario: str, monster: str | None = None) -> pd.DataFrame:
        """The DQN's `nethack_action_shares` in one bar, or in all that have wins enough."""
        wins = len(self.wins(scenario, monster or "all"))
        needed = BAR_WINS if monster else BAR_WINS * len(self.monsters(scenario)) // 2
        if wins < max(needed, BAR_WINS):
            against = f" against the {monster}" if monster else ""
            raise NoEvidenceError(
                f"{DQN} won {wins} fights{against} in {scenario}, and the 3% rule needs "
                f"{max(needed, BAR_WINS)}."
            )
        shares = self._shares[self._shares["scenario"] == scenario]
        return shares[shares["monster"] == monster if monster else shares["wins"] >= BAR_WINS]
