from collections import Counter

import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import BEAST, DEMON, DRAGON, MECH, MURLOC, Tribe
from arenalab.sims.battlegrounds.engine.lobby import Bot, Kind, Lobby
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.study.lobbies import StudiedGame, composition
from arenalab.sims.battlegrounds.study.settings import Change, Study


def game(change=None, **study):
    return StudiedGame(Study(**study), Change(**change or {}))


def test_every_hero_is_dealt_as_often_as_its_tribe_allows():
    dealer, patch = game(), load_patch()
    dealt = Counter(hero for seed in range(2000) for hero in dealer.deal(seed)[1])
    heroes = [card for card in patch.cards if card.type == "hero"]
    weights = {hero.name: 5 / 7 if hero.lobby_tribes else 1 for hero in heroes}
    for name, weight in weights.items():
        assert dealt[name] == pytest.approx(16_000 * weight / sum(weights.values()), rel=0.22)


def test_a_forced_hero_is_in_every_lobby_with_its_tribe_and_in_any_seat():
    dealer = game(forced_heroes=["ysera"])
    deals = [dealer.deal(seed) for seed in range(100)]
    assert all(DRAGON in tribes and len(set(heroes)) == 8 for tribes, heroes in deals)
    assert {heroes.index("Ysera") for _, heroes in deals} == set(range(8))


def test_an_absent_hero_gives_up_its_seat_and_the_others_keep_theirs():
    before, after = game(), game({"heroes": {"Patchwerk": {"present": False}}})
    replaced = {
        old
        for seed in range(100)
        for old, new in zip(before.deal(seed)[1], after.deal(seed)[1], strict=True)
        if old != new
    }
    assert replaced == {"Patchwerk"}
    assert not any("Patchwerk" in after.deal(seed)[1] for seed in range(100))


def test_the_search_can_be_the_bot_of_a_changed_game():
    seats = game({"minions": {"Alleycat": {"tier": 3}}}, bot="mcts").play(0)
    assert sorted(seat["place"] for seat in seats) == list(range(1, 9))
    assert all(any(seat["bought"]) for seat in seats)
    assert not any("Alleycat" in bought for seat in seats for bought in seat["bought"][:2])


def test_too_few_heroes_are_refused():
    with pytest.raises(InputError, match="leave at least 8"):
        game({"heroes": {name: {"present": False} for name in load_patch().names("hero")[5:]}})


@pytest.mark.parametrize("bot", ["expert", "greedy"])
def test_the_rows_are_those_of_the_same_lobby_played_move_by_move(bot):
    studied = game(bot=bot)
    tribes, heroes = studied.deal(3)
    lobby, bought = Lobby(3, hero_choices=1, tribes=tribes), [[] for _ in heroes]
    for seat, hero in zip(lobby.seats, heroes, strict=True):
        seat.c.choices[0].card = lobby.patch.find(hero, "hero")
    in_c = lobby.copy()
    in_c.play_out([Bot[bot.upper()]] * 8, 0)
    while not lobby.over:
        for seat in lobby.seats:
            while not seat.ready:
                action = seat.bot_action(Bot[bot.upper()])
                if action.kind == Kind.BUY:
                    bought[seat.index].append((lobby.turn, seat.tavern[action.source].name))
                seat.apply(action)
        lobby.finish_round()
    for row, seat, purchases in zip(studied.play(3), in_c.seats, bought, strict=True):
        assert (row["hero"], row["place"]) == (lobby.patch.cards[seat.c.hero].name, seat.place)
        assert [(t, m) for t, names in enumerate(row["bought"], 1) for m in names] == purchases


def test_a_change_leaves_alone_the_lobbies_that_never_meet_it():
    before, after = game(), game({"heroes": {"Patchwerk": {"health": 1}}})
    met = {seed: "Patchwerk" in before.deal(seed)[1] for seed in range(20)}
    assert set(met.values()) == {True, False}
    assert {seed: before.play(seed) != after.play(seed) for seed in met} == met


@pytest.mark.parametrize("end", [0, -1])
def test_the_ends_of_every_rules_range_can_be_played(end):
    ranges = dict.fromkeys(("starting_health", "first_gold", "max_gold"), (1, 100))
    ranges |= {"minion_cost": (100, 1), "refresh_cost": (100, 0), "sell_price": (0, 100)}
    ranges |= {"tribes_in_lobby": (1, 7), "upgrade_cost": ([100] * 5, [0] * 5)}
    ranges |= {"pool_copies": ([1] * 6, [100] * 6), "tavern_size": ([1] * 6, [7] * 6)}
    rows = game({"rules": {rule: ends[end] for rule, ends in ranges.items()}}).play(0)
    assert sorted(row["place"] for row in rows) == list(range(1, 9))


@pytest.mark.parametrize(
    ("board", "name"),
    [
        ((), "mixed"),
        ((MECH, MECH, MECH, 0, 0, 0, 0), "mixed"),
        ((MECH, MECH, MECH, MECH, BEAST, DEMON, MURLOC), "mech"),
        ((MURLOC, MURLOC, MURLOC, Tribe.ALL), "murloc"),
        ((MECH, BEAST, DEMON, Tribe.ALL), "menagerie"),
    ],
)
def test_compositions(board, name):
    assert composition(board) == name
