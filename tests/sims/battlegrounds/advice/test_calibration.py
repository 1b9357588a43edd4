from statistics import fmean

import pytest

from arenalab.sims.battlegrounds.advice.futures import places_after
from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby


@pytest.mark.parametrize("turn", [2, 9])
def test_equal_players_expect_the_middle_place_on_average(turn):
    misses = []
    for seed in range(20):
        lobby = Lobby(seed)
        while True:
            seats = [seat for seat in lobby.seats if not seat.place]
            for seat in seats:
                seat.play_turn_as(Bot.EXPERT)
            if lobby.turn == turn:
                break
            lobby.finish_round()
        middle = (len(seats) + 1) / 2
        misses += [places_after(seat, [()], seed, 2).mean() - middle for seat in seats]
    assert fmean(misses) == pytest.approx(0, abs=0.5)
