"""What is read from a log, in either of its two forms."""

import pytest
from hearthstone.enums import BlockType, CardType, Zone

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.recorded.tabulating import turn_rows
from arenalab.sims.battlegrounds.engine.patch import load_patch
from tests.sims.battlegrounds.formats.recorded.logs import (
    ACCOUNT,
    ALLEYCAT,
    BOBS_SEAT,
    HUMAN,
    NAME,
    RIVAL,
    WHELP,
    Log,
    only_game,
    read,
)


@pytest.fixture(params=[Log.power_log, Log.xml], ids=["log", "xml"])
def game_of(request, tmp_path):
    return lambda log: only_game(tmp_path, request.param(log))


def rows(game):
    return list(turn_rows(load_patch(), game))


def test_a_turn_has_its_opening_its_offers_both_boards_and_the_result(game_of):
    log = Log().play(1).recruit(2, refreshes=[[WHELP, WHELP]], board=[("CFM_315", 7, 9)])
    game = game_of(log.meet().begin().end(-5))
    opening, row = game.turns[1].opening, rows(game)[1]
    assert (opening.gold, opening.upgrade_cost, opening.health, len(opening.board)) == (4, 4, 40, 2)
    assert opening.hero.power_cost == 2
    assert [card.id for card in game.turns[1].refreshes[0].tavern] == ["BGS_019"] * 2
    assert row["tavern"] == ["Alleycat 1/1", "Red Whelp 1/2", "Dragonspawn Lieutenant 2/3 taunt"]
    assert (row["board"], row["opponent_board"]) == (["Alleycat 7/9"], ["Red Whelp 1/2"])
    assert (row["opponent_hero"], row["opponent_tier"]) == ("Lich Baz'hial", 2)
    assert (row["usable"], row["result"], row["damage"], row["win"]) == (True, "loss", 5, 1)


def test_both_forms_of_a_game_give_the_same_id_and_turns(tmp_path):
    log = Log().play(1, 2)
    first, second = only_game(tmp_path, log.power_log()), only_game(tmp_path, log.xml())
    assert (first.game_id, first.turns, first.build) == (second.game_id, second.turns, 79904)
    assert only_game(tmp_path, Log(lobby=1).play(1, 2).xml()).game_id != first.game_id


def test_no_player_is_named(game_of):
    stored = game_of(Log().play(1, 2)).to_json()
    assert not any(word in stored for word in (*NAME.split(), RIVAL, ACCOUNT))


def test_a_battle_without_a_blow_to_a_hero_is_a_tie_only_once_it_has_ended(game_of):
    game = game_of(Log().play(1, damage=0).recruit(2).meet().begin())
    assert [turn.battle.result for turn in game.turns] == ["tie", None]


def test_golden_minions_and_gained_deathrattles_are_kept(game_of):
    log = Log().recruit(1, board=[("GVG_085", 5, 5, {"PREMIUM": 1, "WINDFURY": 3})])
    log.create("BOT_312e", CardType.ENCHANTMENT, 4, ATTACHED=log.board[0])
    (row,) = rows(game_of(log.meet().begin().end()))
    assert row["board"] == ["golden Annoy-o-Tron 5/5 mega windfury microbots"]


def test_the_lich_kings_reborn_counts_though_it_comes_as_the_battle_starts(game_of):
    log = Log().recruit(1).meet(power="TB_BaconShop_HP_024").begin()
    with log.block(BlockType.TRIGGER, log.enemy_power):
        log.set(log.enemies[0], REBORN=1)
    assert rows(game_of(log.end()))[0]["opponent_board"] == ["Red Whelp 1/2 reborn"]


def test_a_secret_that_never_shows_makes_the_turn_unusable(game_of):
    log = Log().recruit(1).meet()
    log.create("", CardType.SPELL, BOBS_SEAT, ZONE=Zone.SECRET)
    assert rows(game_of(log.begin().end()))[0]["reason"] == "patch 20.0.2 lacks a hidden card"


def test_an_offer_that_we_lack_is_named_and_the_battle_still_has_odds(game_of):
    log = Log().recruit(1, tavern=[ALLEYCAT, ("BG99_001", 1, 1)]).meet().begin().end().play(2)
    first, second = rows(game_of(log))
    assert (first["usable"], first["lacking"], second["usable"]) == (False, ["BG99_001"], True)
    assert first["battles"] == 10_000


def test_a_hero_power_that_we_lack_matters_only_in_a_turn_where_it_acts(game_of):
    log = Log(power="OLD_POWER").play(1).recruit(2)
    with log.block(BlockType.PLAY, log.power):
        pass
    log.meet().begin().end().recruit(3).meet(power="OTHER_POWER").begin()
    with log.block(BlockType.TRIGGER, log.enemy_power):
        pass
    lacking = [row["lacking"] for row in rows(game_of(log.end()))]
    assert lacking == [[], ["the hero power OLD_POWER"], ["the hero power OTHER_POWER"]]


def test_a_reconnect_is_one_game_and_loses_no_turn(game_of):
    game = game_of(Log().play(1).recruit(2).reconnect().meet().begin().end().play(3))
    assert [(row["turn"], row["usable"]) for row in rows(game)] == [(n, True) for n in (1, 2, 3)]
    assert game.game_id == game_of(Log().play(1)).game_id


def test_a_spectator_who_joins_mid_turn_has_its_battle_but_not_its_start(game_of):
    game = game_of(Log().play(1, 2).recruit(3).reconnect(forget=True).meet().begin().end().play(4))
    third, fourth = rows(game)
    assert (third["reason"], third["result"]) == ("the record misses the start of this turn", "win")
    assert fourth["usable"]


def test_a_battle_that_was_joined_halfway_is_not_taken(game_of):
    game = game_of(Log().recruit(1).meet().begin().reconnect(forget=True).begin().end().play(2))
    assert [turn.battle is None for turn in game.turns] == [True, False]


def test_turns_before_one_that_the_engine_cannot_hold_are_kept(tmp_path):
    games, notes = read(tmp_path, Log().play(1).recruit(2, tavern=[WHELP] * 8).xml())
    assert len(games[0].turns) == 1
    assert "up to turn 2, where its tavern is beyond" in notes[0]


def test_other_modes_are_refused_by_name(game_of):
    with pytest.raises(InputError, match="is not a game of Battlegrounds"):
        game_of(Log(battlegrounds=False).play(1))
    duos = Log()
    duos.set(HUMAN, BACON_DUO_TEAM_ID=1)
    with pytest.raises(InputError, match="is a game of Duos"):
        game_of(duos.reconnect(forget=True).play(1))
    with pytest.raises(InputError, match="ends before its first turn"):
        game_of(Log())
