"""What the UI shows of a table and of a batch."""

from typing import Any

import dagster as dg
import pyarrow.parquet as pq

from arenalab.analysis.summaries import NOTES, summary_table
from arenalab.assets.markdown import markdown_table
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import parquet_files
from arenalab.warehouse.tables.schema import column_comments, declarations, tables

_PREVIEW_ROWS = 10


def column_schema(table: str) -> dict[str, object]:
    """The table's columns, with their types and comments."""
    (declared,) = [one for one in declarations("tables") if one.name == table]
    comments = column_comments(declared)
    columns = [
        dg.TableColumn(name, kind, comments.get(name))
        for name, kind in tables()[table].types.items()
    ]
    return {"dagster/table_name": table, "dagster/column_schema": dg.TableSchema(columns)}


def batch_metadata(store: Warehouse, batch: Batch, table: str) -> dict[str, dg.MetadataValue]:
    """The count of the batch's rows, and the table that `arenalab run` prints or the first rows."""
    files = parquet_files((store.home / file for file in batch.files), table)
    count = sum(pq.read_metadata(file).num_rows for file in files)
    shown: dict[str, dg.MetadataValue] = {"dagster/row_count": dg.MetadataValue.int(count)}
    if table == "champions":
        shown |= {row["scenario"]: dg.MetadataValue.text(_verdict(row)) for row in _rows(files)}
    if table in NOTES and (summary := summary_table(store, batch.partition, table)):
        shown["results"] = dg.MetadataValue.md(f"{markdown_table(*summary)}\n\n({NOTES[table]})")
    elif count:
        shown["preview"] = dg.MetadataValue.md(_preview(files))
    return shown


def origin_metadata(batch: Batch) -> dict[str, dg.MetadataValue]:
    """When the batch was written, and by which settings and code."""
    facts = {
        "written at": f"{batch.written_at:%Y-%m-%d %H:%M} UTC",
        "profile hash": batch.profile_hash,
        "ArenaLab": f"{batch.package_version} {batch.package_commit}".strip(),
        "your code": ", ".join(f"{name} {digest}" for name, digest in batch.user_code.items()),
    }
    return {label: dg.MetadataValue.text(fact) for label, fact in facts.items() if fact}


def plot_metadata(store: Warehouse, batch: Batch, game: str) -> dict[str, dg.MetadataValue]:
    """The batch's chart, if its asset has one."""
    from arenalab.analysis.report.key_plots import key_plot  # matplotlib would slow every code load

    plot = key_plot(store, batch.partition, game, batch.asset)
    return {"plot": dg.MetadataValue.md(plot)} if plot else {}


def _verdict(row: dict[str, Any]) -> str:
    """Why the champion of this row of `champions` holds the title."""
    champion = f"{row['policy']} ({row['model_id']})"
    if row["defender_id"] is None:
        return f"{champion} took the title with no duel, as nobody held it."
    if row["gain_margin"] is None:
        return f"{champion} kept the title, as the duel had too few games to judge."
    gain, margin = row["gain"], row["gain_margin"]
    duel = f"{gain:+.3g} ± {margin:.2g} a game over {row['paired_episodes']:,} paired games"
    if row["promoted"]:
        return f"{champion} took the title: it gained {duel}, so its 95% interval is above zero."
    reason = "it was clearly worse" if gain < -margin else "its 95% interval is not above zero"
    return f"{champion} kept the title: the challenger gained {duel}, so {reason}."


def _preview(files: list[str]) -> str:
    rows = _rows(files)
    return markdown_table(list(rows[0]), (row.values() for row in rows))


def _rows(files: list[str]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for path in files:
        with pq.ParquetFile(path) as file:
            if len(rows) < _PREVIEW_ROWS and file.metadata.num_rows:
                rows += next(file.iter_batches(_PREVIEW_ROWS - len(rows))).to_pylist()
    return rows
