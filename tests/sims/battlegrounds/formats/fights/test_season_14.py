"""What a fight of patch 37.0.0 may say, and what a player is told."""

import pytest

import arenalab
from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.odds.report import report
from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight

EMPTY = {"tier": 1, "board": []}


def fight(patch="37.0.0", **side):
    return {"player": EMPTY | side, "opponent": EMPTY} | ({"patch": patch} if patch else {})


def player(**side):
    return parse_fight(fight(**side), "fight").player


@pytest.mark.parametrize(
    "side",
    [
        {"board": ["Wolf Pup"]},
        {"board": [{"name": "BG36_207"}]},
        {"board": ["Deadly Spore venomous"]},
        {"hero": "Rokara"},
        {"trinkets": ["Holy Mallet"]},
        {"counters": {"beetle_attack": 1}},
    ],
)
def test_a_fight_without_its_patch_is_known_by_its_cards(side):
    assert parse_fight(fight(None, **side), "fight").patch.version == "37.0.0"
    with pytest.raises(InputError, match=r"write `patch: 37\.0\.0`"):
        parse_fight(fight("20.0.2", **side), "fight")


@pytest.mark.parametrize("side", [{"board": ["Tad"]}, {"trinkets": ["Holy Mallet"]}])
def test_a_mistake_is_told_in_the_patch_that_the_rest_fits(side):
    keys = fight(None, **side) | {"opponent": EMPTY | {"board": ["Wolf Pupp"]}}
    with pytest.raises(InputError, match='Did you mean "Wolf Pup"'):
        parse_fight(keys, "fight")


@pytest.mark.parametrize(
    ("side", "message"),
    [
        ({"board": ["Alleycat"]}, "It is in patch 20.0.2"),
        ({"board": ["Wolf Pupp"]}, 'Did you mean "Wolf Pup"'),
        ({"board": ["Wolf Pup microbots"]}, "no microbots"),
        ({"board": ["Wolf Pup improved 2"]}, "Only Hopebringer"),
        ({"board": ["Wolf Pup with Hostilty"]}, 'Did you mean "Hostility"'),
        ({"trinkets": ["Feral Talisman"]}, r'\(Lesser\)" or "Feral Talisman \(Greater'),
        ({"trinkets": ["Wolf Pup"]}, "is a minion, not a trinket"),
        ({"deity": "Wolf Pup"}, "must be C'Thun or Y'Shaarj"),
        ({"counters": {"beetle_atack": 1}}, "beetle_attack"),
        ({"counters": {"deity_attack": 1}}, "unknown key"),
        ({"counters": {"beetle_attack": -1}}, "from 0 to"),
        ({"hand": ["Wolf Pup"] * 11}, "room for 10"),
        ({"secrets": ["Secret Deity"]}, "under `deity`"),
    ],
)
def test_a_mistake_is_named(side, message):
    with pytest.raises(InputError, match=message):
        player(**side)


def test_the_tavern_says_that_it_stays_on_the_old_patch():
    with pytest.raises(InputError, match=r"For typical opponents, there is only patch 20\.0\.2"):
        arenalab.odds(fight() | {"opponent": "typical", "turn": 5})
    with pytest.raises(InputError, match=r"lobbies, there is only patch 20\.0\.2"):
        Lobby(0, patch="37.0.0")


def test_a_size_may_come_before_the_name():
    side = player(trinkets=["Greater Feral Talisman"], board=["Tad with lesser Spell Siphon"])
    assert side.trinkets == ("Feral Talisman (Greater)",)
    assert side.board[0].gifts == ("Spell Siphon (Lesser)",)


def test_a_hero_and_a_deity_may_share_a_name():
    side = player(hero="C'Thun", deity="C'Thun 4/5", armor=3)
    assert (side.hero, side.deity[:3], side.armour) == ("C'Thun", ("C'Thun", 4, 5), 3)


def test_a_hero_with_no_health_given_has_its_starting_armour():
    assert (player(hero="Rokara").armour, player(hero="Rokara", health=9).armour) == (18, 0)


def test_the_best_order_is_written_so_that_it_can_be_read_again():
    board = [
        "golden Hopebringer 9/9 taunt improved 2 with Hostility and Death's Embrace (Lesser)",
        "Dark Paradox (Tier 5) 8/4 divine shield",
    ]
    best = arenalab.odds(fight(board=board), battles=10, best_order=True).best_order
    assert sorted(best.board) == sorted(board)


def test_what_is_not_modelled_is_named_beside_the_odds():
    given = fight(hero="Teron Gorefiend", trinkets=["Battle Horn", "Holy Mallet", "Goblin Wallet"])
    odds = arenalab.odds(given, battles=10)
    assert (
        odds.not_modelled == odds.to_dict()["not_modelled"] == ["Rapid Reanimation", "Battle Horn"]
    )
    lines = report(parse_fight(given, "fight"), odds, None, None)
    assert lines[-1].endswith("left out of these odds: Rapid Reanimation; Battle Horn.")
