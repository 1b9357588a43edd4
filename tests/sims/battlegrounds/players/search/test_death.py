"""The search cannot be talked into dying, whatever its network believes."""

import numpy as np
import pytest

from arenalab.sims.battlegrounds.engine.battle import Matchup
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.network import Network, fitted_network
from arenalab.sims.battlegrounds.players.bots import play_turn
from arenalab.sims.battlegrounds.players.search import ValueSearch
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer, plan_turn
from tests.sims.battlegrounds.engine.seating import sit, warband
from tests.sims.battlegrounds.environment.playing import midgame

SEARCH = ValueSearch()
GIANTS = 7 * [Minion("Sellemental", 500, 500)]


def contrary_network():
    """It takes every good position for a bad one, and the other way round."""
    network = Network.from_bytes(fitted_network(load_patch()).to_bytes(), load_patch())
    network.layers["output"] *= np.float32(-1)
    return network


@pytest.fixture(scope="module", params=["packaged", "contrary"])
def network(request):
    return fitted_network(load_patch()) if request.param == "packaged" else contrary_network()


def chance_of_death(seat, opponent):
    tally = Matchup(seat, [opponent], seat.lobby.tribes).simulate(400, 0)
    return tally.lethal_losses / tally.battles


def last_stand(seed):
    """A seat at 1 health, and a warband from a turn later."""
    seat = midgame(seed, 6 + seed % 4)
    seat.c.health = 1
    return seat, midgame(seed + 100, 7 + seed % 4)


def test_at_one_health_it_dies_less_often_than_by_doing_nothing(network):
    idle, searched = [], []
    for seed in range(16):
        seat, opponent = last_stand(seed)
        idle.append(chance_of_death(seat, opponent))
        play_turn(SearchPlayer(SEARCH, opponent=opponent, network=network), seat)
        searched.append(chance_of_death(seat, opponent))
    assert not any(
        after == 1 and before < 0.9 for before, after in zip(idle, searched, strict=True)
    )
    assert np.mean(searched) < np.mean(idle) - 0.1


def test_it_buys_the_one_minion_that_saves_it(network):
    offers = ["Alleycat", "Wrath Weaver", "Deadly Spore", "Lightfang Enforcer"]
    seat = sit(seats=1, board=["Tabbycat"], tavern=offers, gold=3)
    seat.lobby.c.turn, seat.c.health = 9, 1
    opponent = warband([Minion("Sellemental", 90, 90)])
    assert chance_of_death(seat, opponent) == 1
    play_turn(SearchPlayer(SEARCH, opponent=opponent, network=network), seat)
    assert chance_of_death(seat, opponent) == 0


@pytest.mark.parametrize("players", [2, 5, 8])
def test_certain_death_is_the_last_place_left(network, players):
    seat = sit(seats=1, board=["Voidlord", "Ghastcoiler"], tavern=["Alleycat"], gold=0)
    seat.lobby.c.turn, seat.c.health = 9, 1
    others = (players - 1) * (20,)
    plan = plan_turn(SEARCH, seat, opponent=warband(GIANTS), network=network, other_healths=others)
    assert -plan.best.value == pytest.approx(players, abs=0.01)


def test_killing_the_last_opponent_is_first_place(network):
    seat = sit(seats=1, board=GIANTS[:2], tavern=[], gold=0)
    seat.lobby.c.turn = 12
    weak = warband(["Tabbycat"])
    plan = plan_turn(SEARCH, seat, opponent=weak, network=network, other_healths=(1,))
    assert -plan.best.value == pytest.approx(1, abs=0.2)


def test_no_line_expects_a_place_that_is_gone(network):
    for seed in range(8):
        seat = midgame(seed, 10)
        plan = plan_turn(ValueSearch(battles=300), seat, network=network)
        assert all(
            1 <= -line.value <= seat.lobby.players_left for line in (plan.best, *plan.alternatives)
        )
