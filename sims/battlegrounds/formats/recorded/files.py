"""Reading a file of recorded games. Its contents tell its kind, whatever it is called."""

import gzip
import io
import re
import zlib
from pathlib import Path

from arenalab._errors import InputError
from arenalab._text_files import decode, read_bytes
from arenalab.sims.battlegrounds.formats.recorded.limits import MAX_BYTES, MAX_EXPANSION
from arenalab.sims.battlegrounds.formats.recorded.power_log import MARK, read_power_log
from arenalab.sims.battlegrounds.formats.recorded.record import Game, Reading
from arenalab.sims.battlegrounds.formats.recorded.replay_xml import read_replay
from arenalab.sims.battlegrounds.formats.recorded.typed import read_typed

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_FREE_EXPANSION = 1_000_000  # a small file may shrink by any factor


def read_games(path: Path) -> Reading:
    """Each game of the file once. A file without any is refused, with the cause."""
    place, notes = str(path), list[str]()
    raw = read_bytes(path, MAX_BYTES)
    if raw.startswith(_GZIP):
        raw = _unzip(raw, place, notes)
    if raw.startswith(_ZIP):
        raise InputError(f"{place}: is a zip file or a workbook. Unpack it, or save it as CSV.")
    text = _as_text(raw, place)
    del raw
    if not text or text.isspace():
        raise InputError(f"{place}: is empty.")
    if MARK in text:
        found = read_power_log(text, place)
    elif re.match(r"\s*<", text):
        found = read_replay(text, place)
    else:
        found = read_typed(text, place)
    notes += found.notes
    if not found.games:
        raise InputError(f"{place}: has no turn to import. {' '.join(notes[:5])}")
    games: dict[str, Game] = {}
    for game in found.games:
        games[game.game_id] = game.completed_by(games.get(game.game_id, game))
    return Reading(list(games.values()), notes)


def _unzip(zipped: bytes, place: str, notes: list[str]) -> bytes:
    limit = min(MAX_BYTES, _FREE_EXPANSION + MAX_EXPANSION * len(zipped))
    raw = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(zipped)) as file:
            while len(raw) <= limit and (chunk := file.read1(1 << 20)):
                raw += chunk
    except EOFError:
        if not raw:
            raise InputError(f"{place}: is a gzip file that is cut off at its start.") from None
        notes.append("The gzip file is cut off, so it is read up to there.")
    except (OSError, zlib.error):
        raise InputError(f"{place}: is a damaged gzip file.") from None
    if len(raw) > limit:
        raise InputError(
            f"{place}: unzips to more than the limit, which is {MAX_EXPANSION} times its size and "
            f"at most {MAX_BYTES:,} bytes."
        )
    return bytes(raw)


def _as_text(raw: bytes, place: str) -> str:
    """The client writes UTF-8, but a crash leaves half a character or a run of zeros."""
    if MARK.encode() in raw or b"<HSReplay" in raw:
        raw = raw.replace(b"\0", b"").decode(errors="ignore").encode()
    return decode(raw, place)
