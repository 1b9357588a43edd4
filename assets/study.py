"""The lobbies behind the Battlegrounds tier lists and balance changes."""

from arenalab.assets.publishing import published
from arenalab.experiments.lab import Lab
from arenalab.experiments.studying import SEATS, STUDIES, play_study
from arenalab.warehouse.store import Stage


@published("battlegrounds", [SEATS, STUDIES])
def battlegrounds_study(run: Lab, stage: Stage) -> None:
    """One row per seat of a lobby of one bot, in the unchanged game and under each change."""
    play_study(run, stage)
