"""The game client's Power.log, through `hslog`."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise

from hslog import LogParser
from hslog.exceptions import NoSuchEnum

from arenalab.sims.battlegrounds.formats.recorded.following import build_number, follow
from arenalab.sims.battlegrounds.formats.recorded.limits import MAX_LOG_LINE, check_game_count
from arenalab.sims.battlegrounds.formats.recorded.record import Reading

MARK = "GameState.DebugPrint"

# All other lines, typed notes among them, say nothing more about the game. The line that opens a
# list of options is kept because hslog closes unfinished blocks there. A last line may be cut.
_LINE = re.compile(
    r"GameState\.DebugPrint(?:(?:Power|Game|EntityChoices|EntitiesChosen)\(\) - |Options\(\) - id=)"
    rf".{{1,{MAX_LOG_LINE}}}(?=\n)"
)
_NEW_GAME = re.compile(r"GameState\.DebugPrintPower\(\) - CREATE_GAME")
_CARD_NAME = re.compile(r"\[entityName=([^=\[\]]{1,60}) id=\d+ zone=\w+ zonePos=\d+ cardId=(\w+) ")
_ANY_TIME = "D 00:00:00.0000000 "


def read_power_log(text: str, place: str) -> Reading:
    """A reconnect starts the game afresh in the log, and so gives a second record of it."""
    reading = Reading([], [])
    starts = [found.start() for found in _NEW_GAME.finditer(text)]
    check_game_count(len(starts), place)
    if not starts:
        reading.notes.append("It is a Power.log, but the start of a game is not in it.")
    line = 1 + text.count("\n", 0, min(starts, default=0))
    for start, end in pairwise([*starts, len(text)]):
        _read_game(text[start:end], line, reading)
        line += text.count("\n", start, end)
    return reading


def _read_game(text: str, first_line: int, reading: Reading) -> None:
    parser, names = LogParser(), dict[str, str]()
    with _hslog_silenced():
        for found in _LINE.finditer(text):
            names |= {card_id: name for name, card_id in _CARD_NAME.findall(found[0])}
            try:
                with suppress(NoSuchEnum):  # a tag that is newer than the library
                    parser.read_line(_ANY_TIME + found[0].rstrip())
            except Exception:  # hslog raises many kinds, whose messages quote players' names
                line = first_line + text.count("\n", 0, found.start())
                reading.notes.append(f"Line {line:,} is damaged, so its game is read up to there.")
                break
    tree, subject = next(iter(parser.games), ()), f"The game at line {first_line:,}"
    build = build_number(str(parser.game_meta.get("BuildNumber")))
    reading.add(follow(tree, names, subject, origin="power_log", build=build))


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
