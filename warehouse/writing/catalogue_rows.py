"""What goes into a catalogue: each table's file names, and the rows of `batches` and `runs`.

Each week's share is worked out once, so a publish does little more for a year than for a night.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

import pyarrow as pa

from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import SHARED, Batch
from arenalab.warehouse.ledger.database import Ledger, Week
from arenalab.warehouse.ledger.integrity import LOGS
from arenalab.warehouse.ledger.records import Attempt
from arenalab.warehouse.ledger.run_log import attempts
from arenalab.warehouse.tables.schema import tables

_SCENARIOS = f"{DATA_FOLDER}/scenarios/"

_stems: WeakKeyDictionary[Week, dict[str, str]] = WeakKeyDictionary()
_rows: WeakKeyDictionary[Week, tuple[object, pa.Table]] = WeakKeyDictionary()


def file_stems(files: Iterable[str]) -> dict[str, str]:
    """By table, the names of its Parquet files: each once, without the suffix, between spaces."""
    stems: dict[str, dict[str, None]] = defaultdict(dict)
    for file in files:
        if file.endswith(".parquet"):
            _, table, name = file.split("/")
            stems[table][name.removesuffix(".parquet")] = None
    return {table: " ".join(own) for table, own in stems.items()}


def published_stems(manifest: Ledger) -> dict[str, str]:
    """The `file_stems` of all that is published."""
    shares = defaultdict(list)
    for week in manifest.weeks:
        if (own := _stems.get(week)) is None:
            own = _stems[week] = file_stems(file for batch in week.batches for file in batch.files)
        for table, stems in own.items():
            shares[table].append(stems)
    joined = {table: " ".join(share) for table, share in shares.items()}
    return {  # weeks may share any file but a log
        table: stems if table in LOGS else " ".join(dict.fromkeys(stems.split()))
        for table, stems in joined.items()
    }


def batch_rows(manifest: Ledger) -> pa.Table:
    """The table `batches`."""
    schema = tables()["batches"].arrow
    # A batch's inputs are its own run's or shared, so nothing else outside its week makes it stale.
    shared = {
        asset: (batch.version, manifest.is_stale(batch))
        for asset, batch in manifest.published(SHARED).items()
    }
    weeks = [schema.empty_table()]
    for week in manifest.weeks:
        known = _rows.get(week)
        if known is None or known[0] != shared:
            rows = [_row(manifest, batch) for batch in week.batches]
            known = _rows[week] = shared, pa.Table.from_pylist(rows, schema)
        weeks.append(known[1])
    return pa.concat_tables(weeks).combine_chunks()


def run_rows(home: Path) -> pa.Table:
    """The table `runs`."""
    return _run_rows(tuple(attempts(home)))


@lru_cache(maxsize=1)
def _run_rows(runs: tuple[Attempt, ...]) -> pa.Table:
    rows = [vars(attempt) | vars(attempt.partition) for attempt in runs]
    return pa.Table.from_pylist(rows, tables()["runs"].arrow)


def _row(manifest: Ledger, batch: Batch) -> dict[str, object]:
    played = [
        file.removeprefix(_SCENARIOS).removesuffix(".parquet")
        for file in batch.files + batch.lost
        if file.startswith(_SCENARIOS)
    ]
    derived = {"stale": manifest.is_stale(batch), "scenario_ids": played}
    derived["user_code"] = json.dumps(batch.user_code, sort_keys=True)
    return vars(batch) | vars(batch.partition) | derived
