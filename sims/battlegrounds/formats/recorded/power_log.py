"""The game client's Power.log, through `hslog`."""

import gc
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from hslog import LogParser
from hslog.exceptions import NoSuchEnum

from arenalab.sims.battlegrounds.formats.recorded.following import build_number, follow
from arenalab.sims.battlegrounds.formats.recorded.limits import (
    MAX_GAME_LINES,
    MAX_LOG_LINE,
    check_game_count,
)
from arenalab.sims.battlegrounds.formats.recorded.record import Reading

MARK = "GameState.DebugPrint"
TRUNCATION_ADVICE = (
    "To prevent that, put the lines `[Log]` and `FileSizeLimit.Int=-1` in client.config, in the "
    "game's folder, and restart the game."
)

# All other lines, typed notes among them, say nothing more about the game. The line that opens a
# list of options is kept because hslog closes unfinished blocks there. A last line may be cut.
_LINE = re.compile(
    r"GameState\.DebugPrint(?:(?:Power|Game|EntityChoices|EntitiesChosen)\(\) - |Options\(\) - id=)"
    rf".{{1,{MAX_LOG_LINE}}}(?=\n)"
)
_NEW_GAME = "GameState.DebugPrintPower() - CREATE_GAME"
_TRUNCATION = "Truncating log"
_CARD_NAME = re.compile(r"\[entityName=([^=\[\]]{1,60}) id=\d+ zone=\w+ zonePos=\d+ cardId=(\w+) ")
_LINES_WORTH_COLLECTING = 50_000
_ANY_TIME = "D 00:00:00.0000000 "


def read_power_log(texts: Iterable[str], place: str) -> Reading:
    """From the log's text in pieces of any size. Only one game's packets are held at a time.

    A reconnect starts the game afresh in the log, and so gives a second record of it.
    """
    reading, game, count = Reading([], []), None, 0
    with _hslog_silenced():
        for number, line in _lines(texts):
            if game and (line == _TRUNCATION or line.startswith(_NEW_GAME)):
                reading.add(game.finish(truncated=line == _TRUNCATION))
                game = None
            if line == _TRUNCATION:
                cut = f"The client cut the log at line {number:,}, as it reached its size limit."
                reading.notes.insert(0, f"{cut} {TRUNCATION_ADVICE}")
            elif line.startswith(_NEW_GAME):
                check_game_count(count := count + 1, place)
                game = _GameParser(number)
            if game:
                game.take(number, line)
    if game:
        reading.add(game.finish(truncated=False))
    if not count:
        reading.notes.append("It is a Power.log, but the start of a game is not in it.")
    return reading


def _lines(texts: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that matter, each with its number. The client's banner is just `_TRUNCATION`."""
    number, unfinished = 1, ""
    for piece in texts:
        text = unfinished + piece
        end = text.rfind("\n") + 1
        for nth, part in enumerate(text[:end].split(_TRUNCATION)):
            if nth:
                yield number, _TRUNCATION
            counted = 0
            for found in _LINE.finditer(part):
                number += part.count("\n", counted, found.start())
                counted = found.start()
                yield number, found[0]
            number += part.count("\n", counted)
        unfinished = text[end:][-2 * MAX_LOG_LINE :]
    if _TRUNCATION in unfinished:
        yield number, _TRUNCATION


class _GameParser:
    def __init__(self, first_line: int) -> None:
        self._subject = f"The game at line {first_line:,}"
        self._parser, self._names, self._count = LogParser(), dict[str, str](), 0
        self._faults: list[str] = []

    def take(self, number: int, line: str) -> None:
        if self._faults:
            return
        self._count += 1
        if self._count > MAX_GAME_LINES:
            limit = f"the limit of {MAX_GAME_LINES:,} lines of events"
            self._faults.append(f"{self._subject} passes {limit}, so it is read up to there.")
            return
        for name, card_id in _CARD_NAME.findall(line):
            self._names[card_id] = name
        try:
            self._parser.read_line(_ANY_TIME + line.rstrip())
        except NoSuchEnum:  # a tag that is newer than the library
            pass
        except Exception:  # hslog raises many kinds, whose messages quote players' names
            self._faults.append(f"Line {number:,} is damaged, so its game is read up to there.")

    def finish(self, *, truncated: bool) -> Reading:
        tree = next(iter(self._parser.games), ())
        build = build_number(str(self._parser.game_meta.get("BuildNumber")))
        games, notes = follow(
            tree, self._names, self._subject, truncated=truncated, origin="power_log", build=build
        )
        del tree, self._parser
        if self._count > _LINES_WORTH_COLLECTING:
            gc.collect()  # blocks point to their parents, so the next game would come on top
        return Reading(games, self._faults + notes)


@contextmanager
def _hslog_silenced() -> Iterator[None]:
    """It warns the root logger about blocks that Battlegrounds always leaves open."""

    def from_elsewhere(record: logging.LogRecord) -> bool:
        return "hslog" not in record.pathname

    handler = logging.NullHandler()  # without any, logging would install one that prints
    logging.root.addFilter(from_elsewhere)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        logging.root.removeFilter(from_elsewhere)
