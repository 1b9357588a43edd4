"""Games typed from a video."""

import csv
import io

import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.recorded.tabulating import turn_rows
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.recorded.positions import opening_position
from tests.sims.battlegrounds.engine.seating import names, stats
from tests.sims.battlegrounds.formats.recorded.logs import TYPED, only_game, read

HEADER = "turn,tier,tavern,board,opponent_tier,opponent_board"


def resaved(delimiter, between=";"):
    text = io.StringIO()
    rows = [[cell.replace(";", between) for cell in row] for row in csv.reader(TYPED.splitlines())]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def seat_at(game, number):
    position = opening_position(load_patch(), number, game.turns[number - 1].opening)
    return position.seat(load_patch(), number)


def test_a_turn_opens_with_what_the_row_before_it_left(tmp_path):
    game = only_game(tmp_path, TYPED)
    second, third = seat_at(game, 2), seat_at(game, 3)
    assert (second.c.gold, second.c.tier, second.c.upgrade_cost) == (4, 1, 4)
    assert (third.c.gold, third.c.tier, third.c.upgrade_cost) == (5, 2, 6)
    assert stats(third.board) == [(3, 2)]  # Micro Machine has grown
    assert names(third.tavern) == ["Spawn of N'Zoth", "Alleycat", "Kaboom Bot", "Imprisoner"]
    assert "Secret" not in game.to_json()


def test_a_hero_brings_what_its_power_gives(tmp_path):
    game = only_game(tmp_path, f"hero,{HEADER}\nThe Curator,1,1,Alleycat,Amalgam,1,-")
    assert names(seat_at(game, 1).board) == ["Amalgam"]


@pytest.mark.parametrize(
    "text",
    [
        TYPED.upper(),
        TYPED.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}").encode("cp1252"),
        TYPED.replace(",", " , "),
        TYPED.replace("\n", ",,\n,,,\n"),
        TYPED.replace("opponent_", "Opponent ").replace("\nSecret Name,2", "\n,2"),
        f"Games from a stream, one turn a row\n\n{TYPED}",
        f"sep=;\n{resaved(';')}",
        resaved(";", ","),
        resaved("\t", "|"),
        resaved(",", "\n"),
        resaved(";", ",").replace(";", ";\t", 5),
        f"```csv\n{TYPED.strip()}\n```\n",
        f"My game\n\n~~~\n{resaved(';')}~~~",
    ],
    ids=range(13),
)
def test_a_spreadsheet_may_save_it_in_many_ways(tmp_path, text):
    assert only_game(tmp_path, text) == only_game(tmp_path, TYPED)


def test_a_mended_row_replaces_the_game_and_another_label_is_another_game(tmp_path):
    game, mended = only_game(tmp_path, TYPED), only_game(tmp_path, TYPED.replace("3/4", "5/4"))
    assert mended.completed_by(game) == mended != game
    assert mended.game_id == game.game_id
    twice = TYPED + TYPED.replace("Secret Name", "other").split("\n", 1)[1]
    assert len(read(tmp_path, twice).games) == 2


def test_a_card_that_we_lack_and_a_missing_row_make_turns_unusable(tmp_path):
    rows = ["1,1,Alleycat,?Razorfen Geomancer,1,", '3,1,Alleycat,"Bolvar, Fireblood",1,']
    first, third = turn_rows(load_patch(), only_game(tmp_path, "\n".join([HEADER, *rows])))
    assert first["reason"] == "patch 20.0.2 lacks Razorfen Geomancer (?)"
    assert (third["reason"], third["win"]) == ("the record misses the start of this turn", 1)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("Kaboom", "Kabom", r'line 4, tavern, card 3: no minion .* Did you mean "Kaboom Bot"'),
        ("result", "reslt", 'line 1: unknown column "reslt". Did you mean "result"'),
        (",tier,", ",,", 'the column "tier" is missing'),
        ("damage", "board", 'the column "board" is given twice'),
        ("Name,2,2", "Name,1,2", "line 3: turn 1 comes twice"),
        ("Name,3,2", "Name,3,1", "line 4, tier: cannot fall from 2 to 1"),
        ("Name,2,2", "Name,2,7", "line 3, tier: must be a whole number from 1 to 6"),
        ("Scallywag; Alleycat;", "Scallywag, Alleycat,", "line 3: a cell has no column"),
        ("tie,0", "tie,3", "a tie cannot do 3 damage"),
        ("loss,2", "lost,2", 'Did you mean "loss"'),
        ("Wrath Weaver", "Imp;" * 8, "has room for 7, not 8"),
        ("Wrath Weaver", '"' + "Imp " * 40_000, "line 2: a cell is too long"),
    ],
    ids=range(12),
)
def test_a_mistake_is_placed_and_explained(tmp_path, right, wrong, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, TYPED.replace(right, wrong))
