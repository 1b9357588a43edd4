"""The two protocols."""

import pytest

from arenalab.sims.battlegrounds.advice.recorded import comparison
from arenalab.sims.battlegrounds.advice.recorded.comparison import Comparison
from arenalab.sims.battlegrounds.advice.recorded.scripted import scripted_game
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.players.search import SEARCHES
from tests.sims.battlegrounds.engine.seating import names
from tests.sims.battlegrounds.formats.recorded.logs import (
    ALLEYCAT,
    LIEUTENANT,
    TYPED,
    WHELP,
    Log,
    only_game,
)

LOGGED = ["Alleycat", "Red Whelp", "Dragonspawn Lieutenant"]


def compare(game):
    return Comparison(load_patch(), game, battles=200, seed=0)


@pytest.fixture
def watch(monkeypatch):
    """Plays a protocol with the given moves in each turn, and returns the taverns that they met."""

    def play(protocol, moves):
        seen = []

        def player(seat):
            seen.append(names(seat.tavern))
            return Action(moves.pop(0) if moves else Kind.END_TURN)

        monkeypatch.setitem(comparison._BOTS, "script", player)
        list(protocol("script"))
        return seen

    return play


@pytest.mark.parametrize("protocol", ["same_position", "carried"])
def test_the_expert_set_down_in_its_own_games_plays_them_again(protocol):
    same = []
    for seed in range(10):
        game = compare(scripted_game(seed))
        played = [row for row in game.as_played() if row["protocol"] == protocol]
        same += [a == b for a, b in zip(played, getattr(game, protocol)("expert"), strict=True)]
    assert len(same) == 60
    assert sum(same) >= 50  # random effects and the lobby's tribes can part them


def test_logged_offers_are_shown_only_at_the_players_tier(tmp_path, watch):
    log = Log().recruit(1, refreshes=[[WHELP]]).meet().begin().end().play(2, 3)
    game = compare(only_game(tmp_path, log.xml()))
    moves = [Kind.REFRESH, Kind.REFRESH, Kind.END_TURN, Kind.UPGRADE, Kind.END_TURN]
    first, logged, drawn, second, _, third = watch(game.carried, moves)
    assert (first, logged, len(drawn), second) == (LOGGED, ["Red Whelp"], 3, LOGGED)
    assert len(third) == 4


def test_a_refresh_after_an_upgrade_that_the_player_did_not_make_is_drawn(tmp_path, watch):
    log = Log().recruit(3, refreshes=[[WHELP]]).meet().begin().end()
    game = compare(only_game(tmp_path, log.xml()))
    assert len(watch(game.same_position, [Kind.UPGRADE, Kind.REFRESH])[-1]) == 4


def test_a_carried_policy_keeps_what_it_froze(tmp_path, watch):
    log = Log().play(1).recruit(2, tavern=[LIEUTENANT] * 3).meet().begin().end()
    game = compare(only_game(tmp_path, log.xml()))
    assert watch(game.carried, [Kind.BUY, Kind.FREEZE])[-1] == [*LOGGED[1:], LOGGED[2]]


def test_carrying_stops_at_an_unusable_turn_and_nothing_goes_past_turn_six(tmp_path):
    log = Log().play(1, 2).recruit(3, tavern=[("LATER", 1, 1)]).meet().begin().end()
    game = compare(only_game(tmp_path, log.play(4, 5, 6, 7).xml()))
    for protocol, turns in (("carried", [1, 2]), ("same_position", [1, 2, 4, 5, 6])):
        assert [row["turn"] for row in getattr(game, protocol)("greedy")] == turns
        assert [row["turn"] for row in game.as_played() if row["protocol"] == protocol] == turns


def test_a_carried_policy_outlives_any_beating(tmp_path):
    log = Log()
    for turn in range(1, 7):
        log.recruit(turn).meet([("BGS_022", 50, 50)] * 7).begin().end(-44)
    rows = list(compare(only_game(tmp_path, log.xml())).carried("expert"))
    assert [row["loss"] for row in rows] == [1] * 6


@pytest.mark.parametrize("search", SEARCHES.values())
def test_a_search_plays_alike_whatever_opponent_and_refreshes_lie_ahead(
    tmp_path, monkeypatch, search
):
    moves, play_turn = [], comparison.play_turn
    monkeypatch.setattr(comparison, "play_turn", lambda *given: moves.append(play_turn(*given)))
    for card in (ALLEYCAT, ("BGS_022", 50, 50)):
        log = Log().recruit(1, refreshes=[[card] * 3]).meet([card]).begin().end()
        list(compare(only_game(tmp_path, log.xml())).same_position(search(battles=2000)))
    kinds = [move.kind for move in moves[0]]
    blind = kinds.index(Kind.REFRESH) + 1 if Kind.REFRESH in kinds else len(kinds)
    assert len(kinds) > 1
    assert moves[0][:blind] == moves[1][:blind]


def test_a_policy_has_the_players_hero_power_at_its_logged_cost(tmp_path, monkeypatch):
    seen = []

    def player(seat):
        seen.append((seat.power, seat.c.power_cost))
        return Action(Kind.END_TURN)

    monkeypatch.setitem(comparison._BOTS, "script", player)
    game = compare(only_game(tmp_path, Log().play(1, 2).xml()))
    list(game.same_position("script"))
    list(game.carried("script"))
    assert seen == [("Bloodfury", 2)] * 4


def test_every_hero_can_be_set_down(tmp_path):
    for hero in load_patch().names("hero"):
        text = TYPED.replace("game,", "hero,").replace("Secret Name", f'"{hero}"')
        game = compare(only_game(tmp_path, text))
        for policy in ("expert", *(search(battles=50) for search in SEARCHES.values())):
            assert len([*game.same_position(policy), *game.carried(policy)]) == 6, hero
