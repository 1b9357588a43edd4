"""`arenalab import`."""

import pytest

from arenalab._commands.main import main
from arenalab.sims.battlegrounds.advice.recorded import tabulating
from arenalab.warehouse.store import Warehouse
from tests.sims.battlegrounds.formats.recorded.logs import TYPED, Log
from tests.warehouse.batches import ask


@pytest.fixture
def bring(tmp_path):
    def run(**files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return main(["import", *(str(tmp_path / name) for name in files)])

    return run


def turns():
    return ask(Warehouse(), "SELECT turns FROM recorded_games ORDER BY turns")


def test_a_bad_file_is_refused_and_the_rest_are_imported_without_any_name(bring, capsys, home):
    files = {"Secret.log": Log().play(1, 2).power_log(), "bad": "hello", "Secret.csv": TYPED}
    assert bring(**files) == 2
    out, errors = capsys.readouterr()
    assert "(Lord Jaraxxus), 2 of 2 turns usable: new" in out
    assert "bad: is not a Power.log" in errors
    assert turns() == [(2,), (3,)]
    assert ask(Warehouse(), "SELECT real_battles FROM recorded_prediction_summary") == [(5,)]
    stored = [ask(Warehouse(), f"FROM {table}") for table in ("recorded_games", "recorded_turns")]
    assert "Secret" not in f"{stored}{Warehouse().ledger().records()}"


def test_importing_again_adds_only_what_is_new(bring, capsys):
    short, whole = Log().play(1).recruit(2).xml(), Log().play(1, 2, 3).xml()
    assert bring(short=short) == bring(whole=whole) == 0
    before = Warehouse().ledger().batches
    assert bring(log=Log().play(1, 2).power_log(), again=whole, short=short) == 0
    changes = [line.split()[-1] for line in capsys.readouterr().out.splitlines() if ": " in line]
    assert changes == ["new", "updated", *["unchanged"] * 3]
    assert (Warehouse().ledger().batches, turns()) == (before, [(3,)])


def test_a_game_can_be_taken_out(bring, capsys):
    bring(game=TYPED)
    ((game_id,),) = ask(Warehouse(), "SELECT game_id FROM recorded_games")
    assert main(["import", "--remove", game_id[:-1]]) == 2
    assert f'Did you mean "{game_id}"' in capsys.readouterr().err
    assert (main(["import", "--remove", game_id]), turns()) == (0, [])


def test_rows_that_fail_validation_leave_the_earlier_games_as_they_were(bring, capsys, monkeypatch):
    bring(game=TYPED)
    rates = tabulating.rates
    monkeypatch.setattr(tabulating, "rates", lambda tally: rates(tally) | {"tie": 2})
    assert (bring(other=Log().play(1).xml()), turns()) == (2, [(3,)])
    assert "win, tie and loss add up to 1" in capsys.readouterr().err


HEADER = "turn,tier,tavern,board,opponent_tier,opponent_board\n"
FIRST = "1,1,Alleycat; Scallywag; Red Whelp,Alleycat,1,Red Whelp\n"
LATER = "2,1,Wrath Weaver; Scallywag,Alleycat,1,Scallywag\n3,1,Alleycat,Alleycat,1,Wrath Weaver\n"


@pytest.mark.parametrize("later", [LATER, ""])
def test_a_mended_first_row_is_the_same_game(bring, later):
    ids = []
    for first in (FIRST, FIRST.replace("Scallywag", "Wrath Weaver"), FIRST):
        assert bring(game=HEADER + first + later) == 0
        ids.append(ask(Warehouse(), "SELECT game_id FROM recorded_games"))
    assert ids[0] == ids[1] == ids[2]


def test_another_game_that_opens_alike_replaces_nothing(bring):
    other = (
        HEADER + FIRST + "2,1,Alleycat,Alleycat,1,Alleycat\n3,1,Red Whelp,Alleycat,1,Red Whelp\n"
    )
    for text in (HEADER + FIRST + LATER, other, other):
        bring(game=text)
    assert turns() == [(3,), (3,)]
