"""The report's parts: the asset that each is drawn from, and why it can be left out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from arenalab.analysis.battlegrounds import charts as battlegrounds
from arenalab.analysis.charts import training
from arenalab.analysis.charts.drawing import Chart
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.strength import strength
from arenalab.analysis.charts.trend import trend
from arenalab.analysis.nethack import charts as nethack
from arenalab.analysis.nethack.dungeon_charts import failure_rates


@dataclass(frozen=True)
class Section:
    """A table, or the charts that one function draws."""

    title: str
    asset: str
    """The asset's name, less its game."""
    lack: str
    """What the run lacks, if the asset is fresh and there is still nothing to show."""
    draw: Callable[[Night], Iterator[Chart]] | None = None

    def why_left_out(self, night: Night) -> str:
        """The reason, as a sentence."""
        asset = f"{night.game}_{self.asset}"
        batches = night.rows("batches", f"asset = '{asset}'")
        if batches["stale"].any():
            return f"{asset} is stale."
        if (batches["status"] == "quarantined").any():
            return f"{asset} failed validation."
        return f"{asset} has not been materialised for {night.day}." if batches.empty else self.lack


_NO_FIGHT = "The run has no evaluation fight."
_NO_GAME = "The run evaluated no policy in whole games."
_SHARED = {
    "strength": Section(
        "Strength by night",
        "champions",
        "No champion has been evaluated beside the scripted expert.",
        strength,
    ),
    "online_curves": Section(
        "Learning by playing",
        "online_models",
        "No online learner logged the return of a training episode.",
        training.online_curves,
    ),
    "offline_curves": Section(
        "Learning from logs",
        "offline_models",
        "No offline learner logged a loss.",
        training.offline_curves,
    ),
    "returns": Section(
        "Estimated against real return",
        "model_scores",
        "No model has both a fitted-Q estimate and evaluation episodes.",
        training.returns,
    ),
    "offline": Section(
        "Offline learners beside their data",
        "model_scores",
        "The run has no offline model that lists who played its data.",
    ),
    "claims": Section("The paper's claims", "paper_claims", "The run judged no claim."),
    "champions": Section("Champions", "champions", "No model has played selection seeds."),
}

SECTIONS = {
    "nethack": {
        "win_rates": Section(
            "Win rates", "results", "The run has no fight outside the dungeon.", nethack.win_rates
        ),
        "dungeon": Section(
            "Failure rates in the dungeon",
            "dungeon_results",
            "The run has no evaluation fight in the dungeon.",
            failure_rates,
        ),
        "best_offline": Section(
            "The best offline policy",
            "model_scores",
            "No offline model has played both selection and evaluation seeds.",
        ),
        "figure_2": Section(
            "The paper's Figure 2",
            "results",
            "The run evaluated neither a script nor a DQN outside the dungeon.",
            nethack.figure_2,
        ),
        "figure_3": Section(
            "The paper's Figure 3",
            "action_shares",
            "No script and no DQN won an evaluation fight outside the dungeon.",
            nethack.figure_3,
        ),
        **_SHARED,
        "trend": Section("Trend over nights", "results", _NO_FIGHT, trend),
    },
    "battlegrounds": {
        "places": Section("Whole games", "lobby_results", _NO_GAME, battlegrounds.places),
        "ladder": Section(
            "The value networks' ladder", "value_models", "The run trained no value network."
        ),
        "turns": Section(
            "The paper's Figures 2 to 4",
            "turn_results",
            "The run played no six-turn game, and no imported game is usable.",
            battlegrounds.turns,
        ),
        **_SHARED,
        "trend": Section("Trend over nights", "lobby_results", _NO_GAME, trend),
    },
}
