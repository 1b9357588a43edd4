"""Reading a file of recorded games. Its contents tell its kind, whatever it is called."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from arenalab._errors import InputError
from arenalab._text_files import decode
from arenalab.sims.battlegrounds.engine.battle import Progress
from arenalab.sims.battlegrounds.formats.recorded.limits import (
    MAX_BYTES,
    MAX_EXPANSION,
    MAX_LOG_BYTES,
)
from arenalab.sims.battlegrounds.formats.recorded.logs_folder import power_logs
from arenalab.sims.battlegrounds.formats.recorded.power_log import MARK, read_power_log
from arenalab.sims.battlegrounds.formats.recorded.record import Game, Reading
from arenalab.sims.battlegrounds.formats.recorded.replay_xml import read_replay
from arenalab.sims.battlegrounds.formats.recorded.typed import read_typed

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_FREE_EXPANSION = 1_000_000  # a small file may shrink by any factor
_CHUNK = 1 << 20


def read_games(path: Path, progress: Progress | None = None) -> Reading:
    """Each game of a file or of a Logs folder once. One without any is refused, with the cause.

    `progress` is told of the bytes that are read, which come to `bytes_to_read`.
    """
    found = _read_folder(path, progress) if path.is_dir() else _read_file(path, progress)
    if not found.games:
        raise InputError(f"{path}: has no turn to import. {' '.join(found.notes[:5])}")
    games: dict[str, Game] = {}
    for game in found.games:
        games[game.game_id] = game.completed_by(games.get(game.game_id, game))
    return Reading(list(games.values()), found.notes)


def bytes_to_read(*paths: Path) -> int:
    total = 0
    for path in paths:
        with suppress(OSError):  # reading it will name the cause
            files = power_logs(path) if path.is_dir() else [path]
            total += sum(file.stat().st_size for file in files)
    return total


def _read_folder(folder: Path, progress: Progress | None) -> Reading:
    """A log that is refused keeps no other out."""
    if not (logs := power_logs(folder)):
        raise InputError(
            f"{folder}: is a folder with no Power.log or Power_old.log in it. The client writes "
            "them once a deck tracker has turned logging on. Name other files one by one."
        )
    reading = Reading([], [])
    for log in logs:
        name = str(log.relative_to(folder))
        try:
            games, notes = _read_file(log, progress)
            reading.add(Reading(games, [f"{name}: {note}" for note in notes]))
        except InputError as refusal:
            reading.notes.append(str(refusal).replace(str(log), name, 1))
    return reading


def _read_file(path: Path, progress: Progress | None) -> Reading:
    place, notes, raw = str(path), list[str](), bytearray()
    chunks = _chunks(path, notes, progress)
    for chunk in chunks:
        raw += chunk
        if raw.startswith(_ZIP):
            raise InputError(f"{place}: is a zip file or a workbook. Unpack it, or save it as CSV.")
        if MARK.encode() in chunk.replace(b"\0", b""):
            games, more = read_power_log(_log_text(bytes(raw), chunks), place)
            return Reading(games, notes + more)
        if len(raw) > MAX_BYTES:
            raise InputError(
                f"{place}: is no Power.log, and is larger than the limit of {MAX_BYTES:,} bytes "
                "for other files."
            )
    if b"<HSReplay" in raw:  # UTF-8, but a crash leaves half a character or a run of zeros
        raw = bytearray(raw.replace(b"\0", b"").decode(errors="ignore").encode())
    text = decode(bytes(raw), place)
    del raw
    if not text or text.isspace():
        raise InputError(f"{place}: is empty.")
    games, more = (read_replay if re.match(r"\s*<", text) else read_typed)(text, place)
    return Reading(games, notes + more)


def _chunks(path: Path, notes: list[str], progress: Progress | None) -> Iterator[bytes]:
    """The file's bytes, unzipped. A pipe has no size, so the limits are also kept on the way."""
    too_large = InputError(f"{path}: is larger than the limit of {MAX_LOG_BYTES:,} bytes.")
    unzipped = 0
    try:
        with path.open("rb") as opened:
            if (size := path.stat().st_size) > MAX_LOG_BYTES:
                raise too_large
            is_zipped, file = opened.peek().startswith(_GZIP), _Counted(opened, progress)
            read = gzip.GzipFile(fileobj=file).read1 if is_zipped else file.read
            while chunk := read(_CHUNK):
                unzipped += len(chunk)
                if unzipped > MAX_LOG_BYTES:
                    raise too_large
                if unzipped > _FREE_EXPANSION + MAX_EXPANSION * max(file.count, size):
                    raise InputError(
                        f"{path}: unzips to more than the limit of {MAX_EXPANSION} times its size."
                    )
                yield chunk
    except EOFError:
        if not unzipped:
            raise InputError(f"{path}: is a gzip file that is cut off at its start.") from None
        notes.append("The gzip file is cut off, so it is read up to there.")
    except (gzip.BadGzipFile, zlib.error):
        raise InputError(f"{path}: is a damaged gzip file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


class _Counted(io.BufferedIOBase):
    """A file that counts the bytes that are read from it."""

    def __init__(self, file: io.BufferedReader, progress: Progress | None) -> None:
        self._file, self._progress, self.count = file, progress, 0

    def read(self, size: int | None = -1) -> bytes:
        chunk = self._file.read(size)
        self.count += len(chunk)
        if self._progress:
            self._progress(len(chunk))
        return chunk


def _log_text(start: bytes, rest: Iterable[bytes]) -> Iterator[str]:
    """The client writes UTF-8, but a crash leaves half a character or a run of zeros."""
    encoding = json.detect_encoding(start) if any(start[:2]) else "utf-8"
    decoder = codecs.getincrementaldecoder(encoding)(errors="ignore")
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    for chunk in chain([start], rest):
        yield lines.decode(chunk).replace("\0", "")
    yield lines.decode(b"", final=True)
