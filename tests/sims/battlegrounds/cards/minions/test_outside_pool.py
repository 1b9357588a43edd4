"""Minions that only heroes and prizes give. Each expected value is read off the card's text."""

from tests.sims.battlegrounds.cards.minions.rulings import (
    gains,
    playing,
)
from tests.sims.battlegrounds.engine.seating import stats
from tests.sims.battlegrounds.engine.sparring import battle


def test_amalgam_is_of_every_type(this):
    for buffer in ("Crystalweaver", "Felfin Navigator", "Arcane Assistant"):
        assert gains(playing(buffer, this))[0] == (1, 1)


def test_argent_braggart_matches_the_highest_attack_and_health(this):
    assert stats(playing(this, "Rat 30/1", "Imp 1/40").board)[-1] == (30, 40)


def test_fish_of_nzoth_gains_the_deathrattle_of_a_friend_that_dies(this, rank):
    _, first, second, *_ = battle(["Harvest Golem", f"{this} taunt"])
    assert (first.summons, second.summons) == (["Damaged Golem 2/1"], ["Damaged Golem 2/1"] * rank)
