import copy
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.odds.odds import fight_odds, make_matchup
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight, read_fights
from arenalab.sims.battlegrounds.formats.fights.minions import short_form

SIDE = {"tier": 1, "board": ["Alleycat"]}
FIGHT = {"player": SIDE, "opponent": SIDE}


def boards(player, opponent):
    matchup = make_matchup(parse_fight({"player": SIDE | player, "opponent": SIDE | opponent}, "f"))
    seats = (matchup.player, matchup.opponents[0])
    return [[short_form(minion) for minion in seat.board] for seat in seats]


def test_written_stats_include_auras_and_those_left_out_gain_them():
    ours = {"board": ["Murloc Warleader", "Murloc Scout 3/1", "Murloc Scout", "Old Murk-Eye"]}
    assert boards(ours, {"hero": "Deathwing", "board": ["Murloc Scout 3/1"]}) == [
        ["Murloc Warleader 5/3", "Murloc Scout 3/1", "Murloc Scout 5/1", "Old Murk-Eye 10/4"],
        ["Murloc Scout 3/1"],
    ]


def test_names_that_yaml_cuts_at_their_comma_are_mended(tmp_path):
    (tmp_path / "f.yaml").write_text(
        "Player: {tier: 1, hero: Zephrys, the Great, board: [golden Bolvar, Fireblood 3/9, Rat]}\n"
        "opponent:\n  tier: 1\n  board: Bolvar, Fireblood; Rat,\ntribes: Mechs, beast"
    )
    (fight,) = read_fights(tmp_path / "f.yaml")
    assert (fight.player.hero, fight.tribes) == ("Zephrys, the Great", Tribe.MECH | Tribe.BEAST)
    assert fight.player.board[0][:4] == ("Bolvar, Fireblood", 3, 9, True)
    assert len(fight.player.board) == len(fight.opponent.board) == 2


def test_a_record_may_keep_notes_beside_its_fight():
    record = {"id": 7, "fight": FIGHT, "expected": {"win": 0}}
    assert parse_fight(record, "f") == parse_fight(FIGHT, "f")._replace(id="7")


def test_an_id_may_hold_an_emoji_with_a_joiner(tmp_path):
    artist = "Liri \N{MAN}\N{ZERO WIDTH JOINER}\N{ARTIST PALETTE}"
    (tmp_path / "f").write_bytes(f"id: {artist}\nplayer: {SIDE}\nopponent: {SIDE}".encode())
    assert read_fights(tmp_path / "f")[0].id == artist


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"oponent": SIDE}, 'f: unknown key "oponent". Did you mean "opponent"?'),
        ({"opponent": None}, '"opponent" is missing'),
        ({"opponent": "typical"}, '"turn" is missing'),
        ({"opponent": "typcal", "turn": 3}, 'Did you mean "typical"?'),
        ({"opponent": ["Rat"]}, "f: opponent: expected the keys tier, board"),
        ({"player": {"board": []}}, 'f: player: "tier" is missing'),
        ({"player": {"tier": 1}}, 'f: player: "board" is missing'),
        ({"player": SIDE | {"tier": 7}}, "f: player, tier: must be a whole number from 1 to 6"),
        ({"player": SIDE | {"health": 0}}, "f: player, health: must be"),
        ({"player": SIDE | {"hero": "Deathwign"}}, 'Did you mean "Deathwing"?'),
        ({"player": SIDE | {"power_used": True}}, '"hero" is missing'),
        ({"player": SIDE | {"secrets": ["Avenge"] * 2}}, "the same secret twice"),
        ({"player": SIDE | {"board": ["Rat"] * 8}}, "f: player, board: has room for 7, not 8"),
        ({"player": SIDE | {"board": ["Rat", "Kabom Bot"]}}, "f: player, minion 2: no minion"),
        ({"tribes": ["mek"]}, "unknown tribe"),
        ({"patch": "21.0"}, "f: patch: must be one of 20.0.2"),
        ({"id": "\x1b[2J"}, "control character"),
        ({"id": "\N{RIGHT-TO-LEFT OVERRIDE}1"}, "f: id: holds a control character"),
        ({"fight": FIGHT}, '"player" belongs under "fight"'),
    ],
)
def test_a_mistake_names_its_place_and_cause(change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_fight(FIGHT | change, "f")


KEYS = (
    "player opponent turn tribes patch id fight tier board hero health power_used secrets "
    "name attack golden keywords deathrattles"
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("Rat"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
    max_leaves=5,
)


@given(st.integers(0, 2), ANYTHING)
def test_any_value_under_any_key_gives_odds_or_a_message(depth, value):
    for key in KEYS.split():
        fight = copy.deepcopy({"player": {"tier": 1, "board": [{"name": "Rat"}]}, "opponent": SIDE})
        (fight, fight["player"], fight["player"]["board"][0])[depth][key] = value
        try:
            odds = fight_odds(parse_fight(fight, "f"), 1)
        except InputError as error:
            message = str(error)
        else:
            message = "f:" * int(odds.win + odds.tie + odds.loss)
        assert message.startswith("f:")
