"""Searching from any position, and playing by the result."""

import math

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.lobby import Action, Seat
from arenalab.sims.battlegrounds.engine.search import Plan, Search
from arenalab.sims.battlegrounds.engine.value.network import Network, fitted_network, loaded_network
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.players.search.settings import (
    LoadedSearch,
    PaperSearch,
    SearchSettings,
    ValueSearch,
)
from arenalab.sims.seeds import named_seed

_NO_BUDGET = 1 << 60


def plan_turn(
    settings: SearchSettings,
    seat: Seat,
    *,
    opponent: Warband | None = None,
    seed: int = 0,
    seconds: float | None = None,
    network: Network | None = None,
    other_healths: tuple[int, ...] = (),
) -> Plan:
    """Search the rest of a seat's turn, leaving its lobby as it is.

    `opponent` is the coming one, if known. With `seconds`, the clock replaces the budget.
    `network` takes the place of the packaged one. `other_healths` is as in `Search`.
    """
    if seat.ready:
        raise InputError("This seat has ended its turn, so there is nothing to plan.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"A search needs more than 0 seconds, and a finite time, not {seconds}.")
    battles = _NO_BUDGET if seconds else settings.battles
    search = Search(seat, opponent, seed, battles, seconds or 0, other_healths)
    if isinstance(settings, PaperSearch):
        return search.as_paper(settings.battles_per_node, settings.exploration)
    if network is None and isinstance(settings, LoadedSearch):
        network = loaded_network(settings.file, seat.patch.version)
    if network is None and getattr(settings, "model_id", None):
        raise InputError("A search's model_id is looked up by a run. Pass the network itself here.")
    if isinstance(settings, ValueSearch) and settings.objective == "battle":
        search = search._replace(for_battle=True)
    return search.by_value(network or fitted_network(seat.patch))


class SearchPlayer:
    """Gives one seat's moves, and searches again whenever the game departs from its plan."""

    def __init__(
        self,
        settings: SearchSettings,
        *,
        opponent: Warband | None = None,
        seed: int = 0,
        network: Network | None = None,
    ) -> None:
        self._settings, self._opponent, self._seed = settings, opponent, seed
        self._network = network
        self.plans: list[Plan] = []

    def __call__(self, seat: Seat) -> Action:
        move = self.plans[-1].best.move_for(seat) if self.plans else None
        if move is not None:
            return move
        seed = named_seed(self._seed, len(self.plans))
        self.plans.append(
            plan_turn(
                self._settings, seat, opponent=self._opponent, seed=seed, network=self._network
            )
        )
        return self.plans[-1].best.moves[0]
