"""The rules of the recruit phase."""

import pytest

from arenalab._errors import IllegalActionError, InputError
from arenalab.sims.battlegrounds.cards.traits import (
    DEATHRATTLE,
    DIVINE_SHIELD,
    FROZEN,
    POISONOUS,
    TAUNT,
)
from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, Action, Kind
from arenalab.sims.battlegrounds.engine.minion import Minion
from tests.sims.battlegrounds.engine.seating import (
    can,
    names,
    next_turn,
    rival,
    sit,
    stats,
    tiers,
)

GOLDEN_IMP = Minion("Imp", golden=True)


def test_gold_rises_from_three_to_ten_and_is_not_saved():
    seat = sit(gold=None)
    gold = []
    for _ in range(10):
        gold.append(seat.c.gold)
        next_turn(seat)
    assert gold == [3, 4, 5, 6, 7, 8, 9, 10, 10, 10]


def test_buying_costs_three_refreshing_one_and_selling_pays_one():
    seat = sit(tavern=["Imp", "Junkbot"])
    seat.buy(1)
    assert (seat.c.gold, names(seat.hand), names(seat.tavern)) == (7, ["Junkbot"], ["Imp"])
    seat.refresh()
    assert seat.c.gold == 6
    seat.play()
    seat.sell()
    assert (seat.c.gold, seat.board) == (7, [])


def test_upgrades_cost_five_seven_eight_nine_ten_and_widen_the_tavern():
    seat = sit()
    paid, sizes = [], [len(seat.tavern)]
    for _ in range(5):
        seat.c.gold = 10
        seat.upgrade()
        paid.append(10 - seat.c.gold)
        assert len(seat.tavern) == sizes[-1]
        seat.c.gold = 10
        seat.refresh()
        sizes.append(len(seat.tavern))
    assert (paid, sizes) == ([5, 7, 8, 9, 10], [3, 4, 4, 5, 5, 6])
    assert not can(seat, Kind.UPGRADE)


def test_the_upgrade_costs_one_less_each_turn_down_to_nothing():
    seat = sit()
    costs = []
    for _ in range(7):
        costs.append(seat.c.upgrade_cost)
        next_turn(seat)
    assert costs == [5, 4, 3, 2, 1, 0, 0]


def test_a_frozen_tavern_is_kept_for_one_turn_and_topped_up():
    seat = sit(tavern=["Junkbot", "Maexxna"])
    seat.freeze()
    next_turn(seat)
    assert names(seat.tavern)[:2] == ["Junkbot", "Maexxna"]
    assert [offer.has(FROZEN) for offer in seat.tavern] == [False] * 3
    next_turn(seat)
    assert tiers(seat, seat.tavern) == [1, 1, 1]


@pytest.mark.parametrize("undo", ["freeze", "refresh"])
def test_freezing_again_or_refreshing_ends_a_freeze(undo):
    seat = sit(tavern=["Junkbot"])
    seat.freeze()
    getattr(seat, undo)()
    next_turn(seat)
    assert "Junkbot" not in names(seat.tavern)


def test_a_minion_is_played_to_a_position_and_can_be_moved():
    seat = sit(board=["Imp", "Rat"], hand=["Alleycat"])
    seat.play(position=1)
    assert names(seat.board) == ["Imp", "Alleycat", "Tabbycat", "Rat"]
    seat.move(0, 3)
    seat.move(2, 0)
    assert names(seat.board) == ["Rat", "Alleycat", "Tabbycat", "Imp"]


def test_a_battlecry_must_take_a_target_if_there_is_one():
    def targets(seat):
        return {action.target for action in seat.legal_actions() if action.kind == Kind.PLAY}

    assert targets(sit(board=["Imp"], hand=["Rockpool Hunter"])) == {NO_TARGET}
    seat = sit(board=["Imp", "Murloc Scout"], hand=["Rockpool Hunter"])
    assert targets(seat) == {1}
    seat.play(position=0, target=1)
    assert stats(seat.board) == [(2, 3), (1, 1), (2, 2)]


def test_a_spell_that_needs_a_target_cannot_be_cast_without_one():
    assert not can(sit(hand=["The Bouncer"]), Kind.PLAY)


def test_a_full_board_takes_no_minion_and_no_token_but_spells_still_work():
    seat = sit(board=[GOLDEN_IMP] * 6, hand=["Alleycat", "Rat", "Gold Coin"])
    seat.play()
    assert names(seat.board)[-1] == "Alleycat"
    assert {a.source for a in seat.legal_actions() if a.kind == Kind.PLAY} == {1}


def test_a_full_hand_cannot_buy_and_loses_what_it_is_given():
    seat = sit(board=["Sellemental"], hand=["Gold Coin"] * 10)
    assert not can(seat, Kind.BUY)
    seat.sell()
    assert names(seat.hand) == ["Gold Coin"] * 10


def test_an_aura_comes_and_goes_with_its_minion():
    seat = sit(board=["Sky Pirate"], hand=["Southsea Captain"])
    seat.play()
    assert stats(seat.board) == [(2, 2), (3, 3)]
    seat.sell(1)
    assert stats(seat.board) == [(1, 1)]


def test_magnetising_adds_stats_keywords_and_deathrattle_to_a_mech():
    seat = sit(board=["Imp", "Microbot"], hand=["Annoy-o-Module", "Replicating Menace"])
    assert {a.target for a in seat.legal_actions() if a.kind == Kind.MAGNETISE} == {1}
    seat.magnetise(0, 1)
    seat.magnetise(0, 1)
    assert stats(seat.board) == [(1, 1), (1 + 2 + 3, 1 + 4 + 1)]
    assert seat.board[1].has(TAUNT | DIVINE_SHIELD | DEATHRATTLE)
    seat.sell(0)
    # Two blows of 6 and three Microbots.
    rival(seat).set_board([Minion("Rat", 50, 15)])
    next_turn(seat)
    assert seat.c.last_result == 0


def test_selling_returns_every_card_in_a_minion_to_the_pool():
    seat = sit(board=["Junkbot"] * 2, hand=["Annoy-o-Module"], tavern=["Junkbot"])
    seat.magnetise(0, 0)
    seat.buy()
    seat.play()
    pool = seat.lobby.copies_in_pool
    assert (pool("Junkbot"), pool("Annoy-o-Module")) == (8, 10)
    seat.sell()
    assert (pool("Junkbot"), pool("Annoy-o-Module")) == (11, 11)


def test_a_triple_has_double_the_printed_stats_and_every_buff_but_no_aura():
    board = [Minion("Rockpool Hunter", 5, 3, keywords=POISONOUS), "Murloc Warleader"]
    seat = sit(board=board, hand=[Minion("Rockpool Hunter", 3, 7)], tavern=["Rockpool Hunter"])
    seat.buy()
    assert [card[:4] for card in seat.hand] == [("Rockpool Hunter", 4 + 3 + 1, 6 + 4, True)]
    assert seat.hand[0].has(POISONOUS)
    assert names(seat.board) == ["Murloc Warleader"]


def test_tokens_make_triples_and_golden_minions_do_not():
    seat = sit(board=["Tabbycat", "Tabbycat", *[GOLDEN_IMP] * 3], hand=["Alleycat"])
    seat.play()
    assert [(card.name, card.golden) for card in seat.hand] == [("Tabbycat", True)]
    assert names(seat.board) == ["Imp", "Imp", "Imp", "Alleycat"]


def test_a_triple_on_the_board_waits_for_room_in_the_hand():
    seat = sit(hand=["Gold Coin"] * 10)
    seat.set_board(["Imp"] * 3)
    assert len(seat.board) == 3
    seat.play()
    assert (seat.board, seat.hand[-1].golden) == ([], True)


@pytest.mark.parametrize(("tier", "discovered"), [(1, 2), (5, 6), (6, 6)])
def test_playing_a_golden_minion_earns_a_discovery_from_the_next_tier(tier, discovered):
    seat = sit(hand=[GOLDEN_IMP], tier=tier)
    seat.play()
    seat.c.tier = 3
    seat.play()
    assert tiers(seat, seat.choices) == [discovered] * 3
    assert len(set(names(seat.choices))) == 3


def test_a_discovery_must_be_answered_and_only_its_pick_leaves_the_pool():
    seat = sit(hand=["Top Shelf"])
    seat.play()
    options = names(seat.choices)
    assert seat.legal_actions() == [Action(Kind.CHOOSE, option) for option in range(3)]
    seat.choose(1)
    assert names(seat.hand) == [options[1]]
    assert [seat.lobby.copies_in_pool(name) for name in options] == [7, 6, 7]


def test_what_a_combat_earns_is_kept_and_its_wounds_are_not():
    board = [Minion("Warden of Old", keywords=TAUNT), Minion("Champion of Y'Shaarj", 0, 4)]
    enemy = [Minion("Rat", 3, 3), Minion("Imp", 0, 1), Minion("Snake", 0, 1)]
    seat = sit(board=board, against=enemy)
    next_turn(seat)
    assert stats(seat.board) == [(3, 3), (1, 5)]
    assert names(seat.hand) == ["Gold Coin"]


@pytest.mark.parametrize(
    "action",
    [
        Action(Kind.BUY, 0),
        Action(Kind.SELL, 1),
        Action(Kind.SELL, -1),
        Action(Kind.SELL, 256),
        Action(Kind.PLAY, 0),
        Action(Kind.MOVE, 0, 0),
        Action(Kind.UPGRADE),
        Action(Kind.POWER),
        Action(Kind.CHOOSE),
    ],
)
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    seat = sit(board=["Imp"], gold=2)
    before = seat.lobby.to_bytes()
    with pytest.raises(IllegalActionError):
        seat.apply(action)
    assert seat.lobby.to_bytes() == before


def test_a_seat_that_has_ended_its_turn_has_no_actions():
    seat = sit()
    seat.end_turn()
    assert seat.legal_actions() == []


def test_an_impossible_position_is_refused():
    with pytest.raises(InputError, match="holds 7 cards at most"):
        sit(board=[GOLDEN_IMP] * 8)
    with pytest.raises(InputError, match="health is 0"):
        sit(board=[Minion("Imp", 1, 0)])
