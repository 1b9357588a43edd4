"""`arenalab review`, `arenalab.review`, and the asset `recorded_reviews`."""

import json

import pytest

import arenalab
from arenalab._commands.main import main
from arenalab.experiments import reviewing
from arenalab.warehouse.store import Warehouse
from tests.sims.battlegrounds.formats.recorded.logs import Log
from tests.warehouse.batches import ask


def one_turn(lobby=0):
    return Log(lobby).recruit(1, board=()).buy_and_play(1).end_turn().meet().begin().end(0)


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "Power.log"
    path.write_text(one_turn().power_log() + one_turn(lobby=1).power_log())
    return path


def test_a_file_gives_a_line_of_json_for_each_game_and_one_page(log, tmp_path, capsys):
    assert main(["review", str(log), "--json", "--html", str(tmp_path / "review.html")]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    (turn,) = first["turns"]
    assert [move["action"] for move in turn["moves"]] == ["buy", "play", "end_turn"]
    assert turn["interval"][0] <= turn["places_lost"] <= turn["interval"][1]
    assert (turn["turn"], bool(turn["best"])) == (1, True)
    page = (tmp_path / "review.html").read_text()
    assert (page.count("<svg"), "http" in page, "Secret" in page) == (2, False, False)
    called = arenalab.review(log, game_id=second["game_id"])
    assert json.loads(json.dumps(called.to_dict())) == second
    with pytest.raises(arenalab.InputError, match=first["game_id"]):
        arenalab.review(log)


def test_mistakes_are_named_and_the_log_is_never_replaced(log, tmp_path, capsys):
    for given, message in (
        (["0123456789abcdef"], "no file and no imported game"),
        ([str(tmp_path / "absent.log")], "absent.log"),
        ([str(log), "--html", str(log)], "is the input itself"),
        ([str(log), "--html", str(tmp_path)], "is a folder"),
    ):
        assert main(["review", *given]) == 2
        assert message in capsys.readouterr().err


def test_every_imported_game_is_reviewed_once_and_leaves_with_its_review(log, monkeypatch):
    from arenalab.assets.reviews import recorded_reviews

    def rows():
        return ask(Warehouse(), "SELECT game_id, places_lost FROM recorded_reviews ORDER BY ALL")

    assert main(["import", str(log)]) == 0
    recorded_reviews()
    (game_id, lost), other = rows()
    assert arenalab.review(game_id).places_lost == lost
    assert list(reviewing.review_games(Warehouse())) == []
    assert (main(["import", "--remove", game_id]), rows()) == (0, [other])
    monkeypatch.setattr(reviewing, "REVISION", 0)
    assert len(list(reviewing.review_games(Warehouse()))) == 1
