"""Checking a staged batch before anyone can read it."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")

import duckdb
import great_expectations as gx
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from great_expectations.core.batch_definition import BatchDefinition
from great_expectations.data_context.types.base import ProgressBarsConfig
from numpy.typing import NDArray

from arenalab.sims.replay import first_difference
from arenalab.warehouse.findings import Finding
from arenalab.warehouse.queries import (
    fetch_chunks,
    parquet_files,
    scan,
    scratch_database,
    sql_files,
)
from arenalab.warehouse.reading import stored_episodes
from arenalab.warehouse.schema import Table, tables
from arenalab.warehouse.suites import expectations

_CHUNK_ROWS = 500_000
_REPLAYS_PER_SCENARIO = 12


def validate(files: Sequence[Path]) -> tuple[list[Finding], dict[str, int]]:
    """Every finding about these files, and the number of rows of each table."""
    staged = {name: parquet_files(files, name) for name in tables()}
    rows = {
        name: sum(pq.read_metadata(path).num_rows for path in paths)
        for name, paths in staged.items()
        if paths
    }
    findings = [
        finding for name in rows for finding in _check_shape(name, staged[name], rows[name])
    ]
    if not all(finding.success for finding in findings):
        return findings, rows
    with scratch_database() as connection:
        for name, table in tables().items():
            if staged[name]:
                connection.execute(f"CREATE VIEW {name} AS FROM {scan(staged[name])}")
            else:
                connection.register(name, table.arrow.empty_table())
        for name in rows:
            findings += _check_rows(connection, tables()[name])
        if "episodes" in rows and all(finding.success for finding in findings):
            findings.append(_replay_sample(connection))
    return findings, rows


def _check_shape(name: str, files: Sequence[str], rows: int) -> Iterator[Finding]:
    yield Finding(name, "has rows", success=rows > 0, checked_rows=rows)
    declared = tables()[name].arrow
    misfits = [Path(path).name for path in files if not pq.read_schema(path).equals(declared)]
    yield Finding(name, "has the declared columns and types").add(
        rows, rows * bool(misfits), misfits
    )


def _check_rows(connection: duckdb.DuckDBPyConnection, table: Table) -> list[Finding]:
    findings: dict[str, Finding] = {}
    for frame in _frames(connection, table):
        suite = gx.ExpectationSuite(table.name, list(expectations(table, frame.columns)))
        outcome = (
            _batches().get_batch({"dataframe": frame}).validate(suite, result_format="SUMMARY")
        )
        for result in outcome.results:
            assert result.expectation_config is not None
            claim = str(result.expectation_config.description)
            # A result without a count is an expectation that could not be computed.
            failed = 0 if result.success else result.result.get("unexpected_count", len(frame))
            places = result.result.get("partial_unexpected_index_list") or []
            keys = frame.loc[places, list(table.key)].itertuples(index=False)
            offending = [" ".join(map(str, key)) for key in keys]
            findings.setdefault(claim, Finding(table.name, claim)).add(
                len(frame), failed, offending
            )
    return sorted(findings.values(), key=lambda finding: finding.expectation)


def _frames(connection: duckdb.DuckDBPyConnection, table: Table) -> Iterator[pd.DataFrame]:
    """The table's rows and the claims about them, in chunks of bounded size."""
    query, *further = [
        path.read_text(encoding="utf-8") for path in sql_files(f"checks/{table.name}")
    ] or [f"FROM {table.name}"]
    for checks in further:  # a game's checks of a shared table add their columns
        query = f"WITH {table.name} AS ({query}) FROM ({checks})"
    if table.name != "steps":  # too large for a window; its own checks prove its key unique
        unique = f"count(*) OVER (PARTITION BY {', '.join(table.key)}) = 1"
        query = f'SELECT *, {unique} AS "its key is unique" FROM ({query})'
    for chunk in fetch_chunks(connection, query, _CHUNK_ROWS):
        # Great Expectations passes over missing values, so a claim that is NULL is made false.
        columns = {
            name: column if name in table.types else column.fill_null(False)
            for name, column in zip(chunk.column_names, chunk.columns, strict=True)
        }
        frame = pa.table(columns).to_pandas()
        required = frame.columns.intersection(table.required)
        # As one claim, since each expectation takes 10 ms however few the rows.
        frame["has no NULL or NaN in a required column"] = frame[required].notna().all(axis=1)
        frame["has no infinite number or NaN"] = _are_finite(chunk)
        yield frame


def _are_finite(chunk: pa.RecordBatch) -> NDArray[np.bool_]:
    """Whether each row's numbers are finite. In Arrow, as pandas cannot tell NaN from NULL."""
    finite = np.ones(len(chunk), np.bool_)
    for column in chunk.columns:
        if pa.types.is_floating(column.type):
            finite &= np.isfinite(column.fill_null(0).to_numpy())
    return finite


def _replay_sample(connection: duckdb.DuckDBPyConnection) -> Finding:
    sample = connection.execute(
        """SELECT episode_id FROM episodes WHERE outcome <> 'engine_error'
        QUALIFY row_number() OVER (PARTITION BY scenario_id ORDER BY episode_id) <= ?""",
        [_REPLAYS_PER_SCENARIO],
    ).fetchall()
    offending = []
    for scenario, episodes in stored_episodes(connection, [episode_id for (episode_id,) in sample]):
        with scenario.open(1) as simulator:
            for episode_id, episode in episodes.items():
                if difference := first_difference(simulator, episode):
                    offending.append(f"{episode_id}: {difference}")
    finding = Finding("episodes", "a sample replays to the same steps")
    return finding.add(len(sample), len(offending), offending)


@cache
def _batches() -> BatchDefinition[None]:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("staged").add_dataframe_asset("rows")
    return asset.add_batch_definition_whole_dataframe("chunk")
