"""What a review needs of a log: the moves, English names, and what Season 14's battles have."""

import json

import pytest
from hearthstone.enums import BlockType, CardType, Zone

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.recorded.cards import unusable_because
from arenalab.sims.battlegrounds.formats.recorded.files import read_games
from arenalab.sims.battlegrounds.formats.recorded.names import worth_keeping
from arenalab.sims.battlegrounds.formats.recorded.patches import differing_cards, patch_for
from arenalab.sims.battlegrounds.formats.recorded.positions import battle_warbands, opening_position
from arenalab.sims.battlegrounds.formats.recorded.record import Card, Game
from tests.sims.battlegrounds.formats.recorded.logs import (
    ALLEYCAT,
    BOB,
    BOBS_SEAT,
    GAME,
    HUMAN,
    SEAT,
    Log,
    only_game,
)


@pytest.fixture(params=[Log.power_log, Log.xml], ids=["log", "xml"])
def game_of(request, tmp_path):
    return lambda log: only_game(tmp_path, request.param(log))


def test_each_move_is_kept_with_the_position_before_it(game_of):
    game = game_of(Log().recruit(1, board=()).buy_and_play(1).end_turn())
    buy, play, end = game.turns[0].moves
    assert (buy.action, buy.card.id, buy.source, buy.before.gold) == ("buy", "BGS_019", 1, 3)
    assert (play.action, play.position, play.before.gold) == ("play", 0, 0)
    assert (end.action, [card.id for card in end.before.board]) == ("end_turn", ["BGS_019"])
    assert Game.from_json(game.to_json()) == game


def test_moves_on_both_sides_of_a_reconnect_are_joined_once(game_of):
    game = game_of(Log().recruit(1, board=()).buy_and_play(1).reconnect().end_turn())
    assert [move.action for move in game.turns[0].moves] == ["buy", "play", "end_turn"]
    assert game.completed_by(game) == game


def test_a_record_without_moves_gains_them_from_its_log(game_of):
    game = game_of(Log().recruit(1, board=()).buy_and_play(1).end_turn().meet().begin().end())
    stored = json.loads(game.to_json()) | {"format_version": 1}
    del stored["turns"][0]["moves"]
    assert game.completed_by(Game.from_json(json.dumps(stored))) == game


def test_the_rat_kings_forms_are_his_power_with_the_turns_tribe(game_of):
    log = Log(power="TB_BaconShop_HP_041c").recruit(1)
    with log.block(BlockType.TRIGGER, log.power):
        pass
    (turn,), patch = game_of(log.meet().begin().end()).turns, load_patch()
    position = opening_position(patch, 1, turn.opening)
    assert unusable_because(patch, turn) is None
    assert (position.hero, position.power_counter) == ("The Rat King", Tribe.MURLOC)


def test_fighters_that_the_log_never_removes_give_way_to_their_copies(game_of):
    log = Log().recruit(1, board=[ALLEYCAT]).meet()
    stats = {"ATK": 4, "HEALTH": 4, "ZONE": Zone.SETASIDE, "COPIED_FROM_ENTITY_ID": log.board[0]}
    copy = log.create("CFM_315", CardType.MINION, SEAT, **stats)
    log.begin().end().set(copy, ZONE=Zone.PLAY)
    assert [card.attack for card in game_of(log.recruit(2)).turns[1].opening.board] == [4]


def test_cards_are_named_in_english_whatever_the_logs_language(game_of):
    (turn,) = game_of(Log().recruit(1, tavern=[("BG25_001_G", 4, 2)]).meet().begin().end()).turns
    reason = "patch 20.0.2 lacks Risen Rider (BG25_001_G)"
    assert unusable_because(load_patch(), turn) == reason
    assert worth_keeping({"CFM_315": "Chat de gouttière", "BG99_001": "Nouveau"}) == {}
    assert worth_keeping({"CFM_315": "Alleycat", "BG99_001": "New"}) == {"BG99_001": "New"}


@pytest.mark.parametrize(
    ("build", "version"), [(36393, "20.0.2"), (150659, "20.0.2"), (219846, "37.0.0")]
)
def test_the_patch_is_the_one_nearest_to_the_build(game_of, build, version):
    assert patch_for(game_of(Log(build=build).recruit(1))).version == version


def test_another_build_says_which_cards_differ(game_of):
    tavern = [("BGS_004", 1, 1), ALLEYCAT, ("BG25_001", 2, 1)]
    assert differing_cards(load_patch(), game_of(Log(build=36393).recruit(1, tavern))) == [
        "Risen Rider is not in the patch",
        "Wrath Weaver is 1/1 in the log and 1/3 in the patch",
    ]


def test_a_battle_has_its_counters_hand_trinkets_gifts_and_deity(game_of):
    log = Log(build=255790).recruit(1, board=[("BG25_001", 2, 1, {"VENOMOUS": 1})])
    log.set(GAME, BACON_COMBAT_DAMAGE_CAP=5, BACON_GLOBAL_OLD_GOD_DBID=130610)
    log.set(HUMAN, BACON_BLOODGEMBUFFATKVALUE=2, BACON_OLD_GOD_ATTACK=7, BACON_OLD_GOD_HEALTH=9)
    log.create("BG_OldGod", CardType.SPELL, SEAT, ZONE=Zone.SECRET)
    log.create("BG25_008", CardType.MINION, SEAT, ZONE=Zone.HAND, ATK=4, HEALTH=2)
    log.create("BG36_MidGameEffect_000t71e", CardType.ENCHANTMENT, SEAT, ATTACHED=log.board[0])
    log.meet().set(BOB, TAVERN_SPELL_ATTACK_INCREASE=9)
    for card_id, tags in (
        ("BG31_808pe", {"TAG_SCRIPT_DATA_NUM_1": 3, "TAG_SCRIPT_DATA_NUM_2": 1}),
        ("Bacon_TagTransferPlayerE", {"TAVERN_SPELL_ATTACK_INCREASE": 1}),
    ):
        log.create(card_id, CardType.ENCHANTMENT, BOBS_SEAT, ATTACHED=BOB, **tags)
    for card_id in ("BG30_MagicItem_301", "BG30_Trinket_2nd"):
        log.create(card_id, CardType.BATTLEGROUND_TRINKET, BOBS_SEAT)
    battle = game_of(log.begin().end(8)).turns[0].battle
    player, opponent = battle.player, battle.opponent
    assert (battle.damage, battle.damage_cap, player.secrets) == (5, 5, ())
    assert player.deity == Card(id="BGFYM_000", attack=7, health=9)
    assert player.board[0].gifts == ("BG36_MidGameEffect_000t71e",)
    assert (player.board[0].keywords, player.hand[0].id) == (("venomous",), "BG25_008")
    assert player.counters == {"blood_gem_attack": 2}
    assert opponent.counters == {"beetle_attack": 3, "beetle_health": 1, "tavern_spell_attack": 1}
    assert [card.id for card in opponent.trinkets] == ["BG30_MagicItem_301"]


@pytest.mark.parametrize(("number", "name"), [(134633, "C'Thun"), (134634, "Y'Shaarj")])
def test_a_golden_deity_blood_gems_and_a_trinkets_count_reach_the_battle(game_of, number, name):
    log = Log(build=255790).recruit(1, board=[("BG20_100", 9, 9)])
    log.create("BG_OldGod", CardType.SPELL, SEAT, ZONE=Zone.SECRET, BACON_EVOLUTION_CARD_ID=number)
    gems = {"TAG_SCRIPT_DATA_NUM_1": 4, "TAG_SCRIPT_DATA_NUM_2": 5}
    log.create("BG20_GEMe2", CardType.ENCHANTMENT, SEAT, ATTACHED=log.board[0], **gems)
    log.create("BG30_MagicItem_931", CardType.BATTLEGROUND_TRINKET, SEAT, TAG_SCRIPT_DATA_NUM_1=2)
    patch, enemy = load_patch("37.0.0"), [("BG20_100", 1, 1)]
    player, _ = battle_warbands(patch, game_of(log.meet(enemy).begin().end()).turns[0].battle, 1)
    assert (patch.cards[player.c.deity].name, player.c.golden_deity) == (name, True)
    assert (player.board[0].gems, player.c.progress[0]) == ((4, 5), 7 - 2)


def test_the_games_that_were_once_misread_import_whole(shared):
    folder = shared / "battlegrounds" / "misread-games"
    (rat_king,), notes = read_games(folder / "rat-king-2020.log.gz")
    usable = [unusable_because(load_patch(), turn) is None for turn in rat_king.turns]
    assert (usable, notes) == ([True] * 4 + [False], [])  # the log ends before the fifth battle
    (game,), notes = read_games(folder / "ten-rounds-2021.xml.gz")
    boards = [len(turn.battle.player.board) for turn in game.turns]
    assert (boards, notes) == ([3, 2, 4, 7, 7, 7, 6, 7, 6, 7], [])
    assert [len(turn.opening.board) for turn in game.turns[1:]] == boards[:-1]
    magnetised = [
        (t.number, m.card.id) for t in game.turns for m in t.moves if m.action == "magnetise"
    ]
    assert magnetised == [(7, "BOT_312"), (9, "BOT_911")]  # this build logs no Magnetic tag
