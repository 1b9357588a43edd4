"""Files as they reach us: zipped, annotated, cut off, damaged, too large, and real."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.recorded.tabulating import game_row, turn_rows
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.recorded import files
from arenalab.sims.battlegrounds.formats.recorded.files import bytes_to_read, read_games
from arenalab.sims.battlegrounds.formats.recorded.limits import MAX_LOG_BYTES
from arenalab.sims.battlegrounds.formats.recorded.record import Game
from tests.sims.battlegrounds.formats.recorded.logs import NAME, TYPED, Log, only_game, read

LOG, XML = Log().play(1, 2, 3).power_log(), Log().play(1, 2, 3).xml()
KINDS = pytest.mark.parametrize("text", [LOG, XML, TYPED], ids=["log", "xml", "csv"])


@KINDS
@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"\n\n{text}\n\n".encode(),
    ],
    ids=["gzip", "mark", "utf-16", "windows", "blank lines"],
)
def test_how_a_file_was_saved_does_not_matter(tmp_path, text, save):
    assert read(tmp_path, save(text)) == read(tmp_path, text)


def test_notes_and_unknown_tags_in_a_log_are_passed_over(tmp_path):
    lines = LOG.splitlines()
    lines.insert(
        90, "D 10:00:00.0 GameState.DebugPrintPower() - TAG_CHANGE Entity=10 tag=NEW value=1"
    )
    noted = "<my best game>\n" + "\nI should have levelled here, é\n\n".join(lines) + "\n"
    assert read(tmp_path, noted.encode("cp1252")) == read(tmp_path, LOG)


def test_several_games_in_a_log_are_all_read_and_other_modes_are_noted(tmp_path):
    logs = [Log(1).play(1), Log(2, battlegrounds=False), Log(3).play(1, 2)]
    games, notes = read(tmp_path, "\ufeff".join(log.power_log() for log in logs))
    assert [len(game.turns) for game in games] == [1, 2]
    line = logs[0].power_log().count("\n") + 1
    assert notes == [f"The game at line {line} is not a game of Battlegrounds."]


def test_several_games_in_a_replay_are_all_read(tmp_path):
    second = Log(5).play(1).xml()
    both = XML.replace("</HSReplay>", second[second.index("<Game ") :])
    assert [len(game.turns) for game in read(tmp_path, both).games] == [3, 1]


@pytest.mark.parametrize("text", [LOG, XML], ids=["log", "xml"])
def test_a_file_cut_off_anywhere_gives_only_true_turns(tmp_path, text):
    whole, lengths = only_game(tmp_path, text), set()
    for end in range(len(text) // 3, len(text), 311):
        with suppress(InputError):
            game = only_game(tmp_path, text[:end])
            lengths.add(len(game.turns))
            assert game.turns[:-1] == whole.turns[: len(game.turns) - 1]
            assert game.completed_by(whole) == whole.completed_by(game) == whole
    assert lengths == {1, 2, 3}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_is_streamed_and_the_size_of_its_pieces_does_not_matter(
    tmp_path, monkeypatch, encoding
):
    saved = (LOG + Log(2, battlegrounds=False).power_log()).replace("\n", "\r\n").encode(encoding)
    whole, counts = read(tmp_path, saved), []
    monkeypatch.setattr(files, "_CHUNK", 211)
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    assert read_games(tmp_path / "game", counts.append) == whole
    assert (max(counts), sum(counts)) == (211, bytes_to_read(tmp_path / "game"))


def test_a_log_that_the_client_cut_says_so_and_names_the_setting(tmp_path):
    banner = "\n=====\nTruncating log, which has reached the size limit of 10000KB\n=====\n"
    (game,), (note,) = read(tmp_path, LOG + banner)
    assert (game.ending, len(game.turns), "FileSizeLimit.Int=-1" in note) == ("truncated", 3, True)
    assert game.completed_by(only_game(tmp_path, Log().play(1, 2, 3, 4).xml())).ending == "cut_off"
    with pytest.raises(InputError, match="FileSizeLimit"):
        read(tmp_path, banner + LOG[-5000:])


def test_the_logs_folder_gives_its_games_oldest_first_and_joins_a_restart(tmp_path):
    with pytest.raises(InputError, match="is a folder with no Power"):
        read_games(tmp_path)
    for name, text in {
        "Hearthstone_2026_10_01_20_00_00/Power_old.log": Log(1).play(1).power_log(),
        "Hearthstone_2026_10_01_20_00_00/Power.log": Log(2).play(1).power_log(),
        "Hearthstone_2026_10_01_20_00_00/Zone.log": "D 10:00 ZoneChangeList.ProcessChanges()",
        "Hearthstone_2026_10_01_21_00_00/Power.log": Log(2).play(2, 3).power_log(),
        "Hearthstone_2026_10_02_09_00_00/Power.log": "",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    games, notes = read_games(tmp_path)
    assert [len(game.turns) for game in games] == [1, 3]
    assert notes == ["Hearthstone_2026_10_02_09_00_00/Power.log: is empty."]


def test_a_gzip_file_that_is_cut_off_is_read_up_to_there(tmp_path):
    games, notes = read(tmp_path, gzip.compress(LOG.encode())[:-40])
    assert (len(games[0].turns), "cut off" in notes[0]) == (3, True)


def test_a_damaged_line_is_placed_but_not_quoted(tmp_path):
    lines = LOG.splitlines(keepends=True)
    lines.insert(-5, f"D 10:00:00.0 GameState.DebugPrintPower() - {NAME} what?\n")
    games, notes = read(tmp_path, "".join(lines))
    assert notes == [f"Line {len(lines) - 5} is damaged, so its game is read up to there."]
    assert len(games[0].turns) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b"PK\x03\x04...", "is a zip file or a workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "is not a text file"),
        (b"\x1f\x8bnot gzip at all", "is a damaged gzip file"),
        (gzip.compress(b"\n" * 30_000_000), "unzips to more than the limit"),
        ("my notes\n", "is not a Power.log or an HSReplay file"),
        ("<html><body>Not found</body></html>", "not an HSReplay file"),
        ("<HSReplay/>", "with no game in it"),
        ('<!DOCTYPE a [<!ENTITY a "b">]><HSReplay>&a;</HSReplay>', "declares XML entities"),
        ("<HSReplay>" + "<a/>" * 1_000_001, "limit of 1,000,000 XML elements"),
        ("<HSReplay><Game>" + "<Block>" * 5000, "stops before its players"),
        (XML.replace('entity="10"', 'entity="ten"'), "not as HSReplay writes it"),
        (LOG[: LOG.index("\n") + 1] * 1001, "limit of 1,000 games"),
        (LOG.replace("CREATE_GAME", "x"), "the start of a game is not in it"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_a_file_without_a_game_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_file_that_is_missing_or_too_large_is_refused_unread(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_games(tmp_path / "huge")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_LOG_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_games(tmp_path / "huge")


@KINDS
@given(data=st.data())
def test_a_mangled_file_is_read_or_refused(tmp_path_factory, text, data):
    junk = st.sampled_from(["", "9" * 30, "-1", '"', "\n", "<", "0", "7", ",", "é", "BLOCK_END"])
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(junk) + text[start + data.draw(st.integers(0, 9)) :]
    with suppress(InputError):
        for game in read(tmp_path_factory.getbasetemp(), text, "mangled").games:
            assert len(list(turn_rows(load_patch(), game))) == game_row(load_patch(), game)["turns"]


def test_a_record_survives_storing_and_a_newer_one_is_refused(tmp_path):
    game = only_game(tmp_path, XML)
    assert Game.from_json(game.to_json()) == game
    with pytest.raises(InputError, match="Upgrade ArenaLab"):
        Game.from_json(json.dumps(json.loads(game.to_json()) | {"format_version": 4}))


def test_the_real_games_are_mostly_usable_and_no_result_is_rated_impossible(shared):
    folder, rows = shared / "battlegrounds" / "games", {}
    for path in sorted(folder.iterdir()):
        if path.name == "no-rounds.xml.gz":
            with pytest.raises(InputError, match="ends before its first turn"):
                read_games(path)
            continue
        (game,), notes = read_games(path)
        assert (notes, "Player#" in game.to_json(), "Rival" in game.to_json()) == ([], False, False)
        rows[path.name] = list(turn_rows(load_patch(), game))
    assert not any(row["usable"] for row in rows.pop("quests-2022.xml.gz"))
    assert "Sun-Bacon Relaxer" in rows["20.4-spectated-from-round-three.log.gz"][0]["reason"]
    turns = [row for game in rows.values() for row in game]
    early = [row["usable"] for row in turns if row["turn"] <= 6]
    assert sum(early) / len(early) >= 0.8
    chances = [row[row["result"]] for row in turns if "battles" in row]
    assert (len(chances), min(chances) > 0) == (47, True)
