"""Bringing a home of format 1 or 2, which `manifest.json` describes, into the ledger.

No other code knows those formats. No published file is changed, and every step can be repeated
until `manifest.json` is replaced by a marker, which those releases refuse as a newer format.
"""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from shutil import copytree, rmtree

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from arenalab._files import locked, unique_name
from arenalab.sims.spec import Term, Vocabulary
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.ledger.database import Ledger, in_memory, install
from arenalab.warehouse.ledger.integrity import (
    LOGS,
    NAMED_BY_ID,
    UNWRITABLE,
    DamageError,
    digest,
    stored_files,
    table_of,
)
from arenalab.warehouse.ledger.records import (
    HEAD,
    RUNS_FOLDER,
    Attempt,
    Record,
    refuse_newer,
    write,
)

log = logging.getLogger("arenalab.progress")

_MANIFEST = "manifest.json"
_MARKER = b'{"format_version": 3, "see": "ledger.sqlite"}\n'

_unwritable: dict[tuple[Path, bytes], Ledger] = {}


@dataclass(frozen=True)
class _Manifest:
    batches: list[Batch]
    digests: dict[str, str]
    replaced: set[str]
    unlisted: set[str]
    """The files in `data/` that it has no record of. Format 1 kept none of what it replaced."""


def migrate(home: Path) -> Ledger | None:
    """Migrate the home if it is old. One that cannot be written to gets a ledger in memory."""
    if not _is_old(home) and not _retired(home):
        return None
    if (state := (home, _read(home / _MANIFEST))) not in _unwritable:
        try:
            with locked(home):
                _convert(home)
        except OSError as error:
            if error.errno not in UNWRITABLE:
                raise
            if _is_old(home):
                records = _records(home, _best_manifest(home))
                _unwritable[state] = in_memory(home, records, _attempts(home))
    return _unwritable.get(state)


def _is_old(home: Path) -> bool:
    """An old backup that is restored is old again. A lost or damaged marker changes nothing."""
    if (text := _read(home / _MANIFEST)) == _MARKER:
        return False
    if b'"batches"' in text or (home / "manifests").exists():
        return True
    return ((home / _MANIFEST).exists() or bool(_retired(home))) and not (home / HEAD).exists()


def _retired(home: Path) -> list[str]:
    return [name for name in ("manifests", "runs.jsonl", "data/weeks") if (home / name).exists()]


def _convert(home: Path) -> None:
    aside = home / "lost+found" / unique_name()
    if _is_old(home):
        manifest = _best_manifest(home)
        if manifest.unlisted and (home / HEAD).exists():  # what was published after the backup
            copytree((home / HEAD).parent, (aside / HEAD).parent)
        for scratch in home.glob(f"{RUNS_FOLDER}/.*.tmp"):  # of a migration that was killed
            scratch.unlink()
        install(home, _records(home, manifest), _attempts(home))
        _move(home, sorted(manifest.unlisted), aside)
        rmtree(home / "index", ignore_errors=True)
        write(aside / _MANIFEST, _read(home / _MANIFEST))
        write(home / _MANIFEST, _MARKER)
        if manifest.unlisted:
            log.warning(
                "%d files that no manifest listed are in %s.", len(manifest.unlisted), aside
            )
    _move(home, _retired(home), aside)


def _best_manifest(home: Path) -> _Manifest:
    """Of the home's own and the kept copies, the first that accounts for the most files."""
    stored, copies = stored_files(home), sorted(home.glob("manifests/[0-9]*.json"), reverse=True)
    texts = [text for path in copies if (text := _if_intact(path))]
    if not (own := _read(home / _MANIFEST)) and not stored:
        return _Manifest([], {}, set(), set())
    if not texts or len(own) != len(texts[0]):  # else it is the newest copy, or that with bit rot
        texts.insert(0, own)
    readable: list[_Manifest] = []
    for text in texts:
        if not readable or readable[-1].unlisted:
            with suppress(json.JSONDecodeError, UnicodeError, ValidationError, KeyError, TypeError):
                readable.append(_parse(home, text, stored))
    if not readable:
        raise DamageError(
            f"{home / _MANIFEST} is missing or damaged, with no intact copy. Nothing was changed. "
            "Restore it from a backup, or run `arenalab doctor --repair` with ArenaLab 0.1."
        )
    return min(readable, key=lambda manifest: len(manifest.unlisted))


def _parse(home: Path, text: bytes, stored: set[str]) -> _Manifest:
    top = json.loads(text)
    refuse_newer(home / _MANIFEST, top["format_version"])
    parts = [top] + [
        json.loads(_if_intact(home / "data/weeks" / n) or _if_intact(home / "manifests/weeks" / n))
        for n in top.get("weeks", ())
    ]
    batches = [Batch.model_validate(batch) for part in parts for batch in part["batches"]]
    needed = {file for batch in batches for file in batch.files + batch.uses}
    arriving = _read(home / "manifests" / "arriving").decode().split()  # of a publish cut short
    replaced = {*top.get("replaced", ()), *arriving} - needed
    return _Manifest(
        sorted(batches, key=lambda batch: batch.written_at),
        {file: value for part in parts for file, value in part.get("digests", {}).items()},
        replaced,
        stored - needed - replaced,
    )


def _records(home: Path, manifest: _Manifest) -> Iterator[Record]:
    known = dict(manifest.digests)
    for batch in manifest.batches:
        files = [f for f in batch.files + batch.uses if table_of(f) in (*LOGS, *NAMED_BY_ID)]
        for file in set(files).difference(known):
            known[file] = digest(home / file) if _seems_intact(home / file) else "damaged"
        yield Record(batches=(batch,), digests={file: known[file] for file in files})
    yield Record(replaced=tuple(sorted(manifest.replaced)))


def _attempts(home: Path) -> list[Attempt]:
    """The last line about each attempt counts. A crash may have torn any line."""
    latest = {}
    for line in _read(home / "runs.jsonl").splitlines():
        with suppress(ValidationError):
            attempt = Attempt.model_validate_json(line)
            latest[attempt.run_id] = attempt
    return list(latest.values())


def _seems_intact(path: Path) -> bool:
    """Judge a file for which format 1 kept no digest."""
    if path.parent.name in NAMED_BY_ID:
        return _decodes(path) and _ids_in(path) == {path.stem}
    pair = [path.parents[1] / table / path.name for table in LOGS]
    if all(half.exists() for half in pair) and digest(*pair) == path.stem:
        return True
    # The name vouches for both files or for neither, unless just one is gone or past reading.
    return _decodes(path) and not all(map(_decodes, pair))


def _decodes(path: Path) -> bool:
    try:
        with pq.ParquetFile(path) as file:
            for rows in file.iter_batches():
                rows.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError):
        return False
    return True


def _ids_in(path: Path) -> set[str]:
    """The id that the rows state, and the id that format 1 derived from their contents."""
    rows = pq.read_table(path, partitioning=None).to_pylist()
    with suppress(KeyError, TypeError, ValueError):
        if path.parent.name == "scenarios":
            (row,) = rows
            facts = [row[name] for name in ("game", "engine_version", "vocabulary_id", "settings")]
            return {row["scenario_id"], _hash("\n".join(facts).encode())}
        terms = {(row["kind"], row["id"]): Term(row["name"]) for row in rows}
        counts = Counter(row["kind"] for row in rows)
        features, actions = (
            tuple(terms[kind, number] for number in range(counts[kind]))
            for kind in ("feature", "action")
        )
        return {Vocabulary(features, actions).id, *(row["vocabulary_id"] for row in rows)}
    return set()


def _move(home: Path, names: list[str], folder: Path) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).rename(folder / name)


def _if_intact(path: Path) -> bytes:
    """What a week's file or a manifest's copy holds, if its name still ends in the hash of that."""
    return text if path.stem.endswith(_hash(text := _read(path))) else b""


def _hash(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
