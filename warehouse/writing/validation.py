"""Checking a staged batch before anyone can read it."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from pathlib import Path
from typing import Literal

os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")

import duckdb
import great_expectations as gx
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from great_expectations.core import ExpectationSuiteValidationResult
from great_expectations.core.batch_definition import BatchDefinition
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation import Expectation

from arenalab.sims.replay import first_difference
from arenalab.warehouse.tables.episodes import as_record, stored_scenario
from arenalab.warehouse.tables.queries import (
    fetch,
    fetch_rows,
    parquet_files,
    quoted,
    scan,
    scratch_database,
    sql_files,
)
from arenalab.warehouse.tables.schema import Table, tables, tables_read
from arenalab.warehouse.writing.findings import Finding
from arenalab.warehouse.writing.suites import (
    claim_expectation,
    column_expectations,
    columns_checked,
)

_CHUNK_ROWS = 500_000
_REPLAYS_PER_SCENARIO = 12
_EVERY_CLAIM = "meets every claim"

_Failures = dict[str, tuple[int, Sequence[int]]]
"""By claim, of how many rows it is untrue, and the places of the first few."""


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
    read = tables_read(" ".join(_query(tables()[name]) for name in rows))
    with scratch_database() as connection:
        for name, table in tables().items():
            if staged[name]:
                columns = "*, file_index, file_row_number" if name == "steps" else "*"
                query = f"SELECT {columns} FROM {scan(staged[name])}"
                connection.execute(f"CREATE TEMP VIEW {name} AS {query}")
            elif name in read:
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
    for chunk in connection.sql(_query(table)).to_arrow_reader(_CHUNK_ROWS):
        for claim, (failed, places) in _check_chunk(table, chunk).items():
            keys = chunk.select(table.key).take(pa.array(places, pa.int64())).to_pylist()
            offending = [" ".join(map(str, key.values())) for key in keys]
            finding = findings.setdefault(claim, Finding(table.name, claim))
            finding.add(len(chunk), failed, offending)
    return sorted(findings.values(), key=lambda finding: finding.expectation)


def _check_chunk(table: Table, chunk: pa.RecordBatch) -> _Failures:
    """An expectation takes 10 ms however few the rows, and longer if it is to name them.

    So the claims are first put as one, for a yes or a no. Only a no has each put by itself.
    """
    claims = _claims(table, chunk)
    columns = {name: chunk[name] for name in columns_checked(table, chunk.column_names)}
    own = list(column_expectations(table, columns))
    as_one = columns | {_EVERY_CLAIM: reduce(pc.and_, claims.values())}
    if _run([*own, claim_expectation(_EVERY_CLAIM)], as_one, "BOOLEAN_ONLY").success:
        return dict.fromkeys([*(str(one.description) for one in own), *claims], (0, ()))
    suite = [*column_expectations(table, columns), *map(claim_expectation, claims)]
    failures: _Failures = {}
    for result in _run(suite, columns | claims, "SUMMARY").results:
        assert result.expectation_config is not None
        # A result without a count is an expectation that could not be computed.
        failed = 0 if result.success else result.result.get("unexpected_count") or len(chunk)
        places = result.result.get("partial_unexpected_index_list") or ()
        failures[str(result.expectation_config.description)] = failed, places
    return failures


def _run(
    suite: Sequence[Expectation],
    columns: dict[str, pa.Array],
    detail: Literal["BOOLEAN_ONLY", "SUMMARY"],
) -> ExpectationSuiteValidationResult:
    rows = _batches().get_batch({"dataframe": pa.table(columns).to_pandas()})
    return rows.validate(gx.ExpectationSuite("rows", list(suite)), result_format=detail)


@cache
def _checks(name: str) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sql_files(f"checks/{name}")]


def _query(table: Table) -> str:
    """The table's rows, with a true-or-false column for each claim that is made in SQL."""
    query, *further = _checks(table.name) or [f"FROM {table.name}"]
    for checks in further:  # a game's checks of a shared table add their columns
        query = f"WITH {table.name} AS ({query}) FROM ({checks})"
    if table.name == "steps":  # too large for a window; its own checks prove its key unique
        return query
    unique = f"count(*) OVER (PARTITION BY {', '.join(table.key)}) = 1"
    return f'SELECT *, {unique} AS "its key is unique" FROM ({query})'


def _claims(table: Table, chunk: pa.RecordBatch) -> dict[str, pa.Array]:
    """By claim, whether it is true of each row. In Arrow, as pandas cannot tell NaN from NULL."""
    columns = dict(zip(chunk.column_names, chunk.columns, strict=True))
    missing = [
        columns[name].is_null(nan_is_null=True) for name in table.required if name in columns
    ]
    finite = [
        pc.is_finite(c).fill_null(True) for c in chunk.columns if pa.types.is_floating(c.type)
    ]
    always = pa.repeat(True, len(chunk))
    return {
        # Great Expectations passes over missing values, so a claim that is NULL is made false.
        **{name: own.fill_null(False) for name, own in columns.items() if name not in table.types},
        "has no NULL or NaN in a required column": reduce(pc.and_not, missing, always),
        "has no infinite number or NaN": reduce(pc.and_, finite, always),
    }


def _replay_sample(connection: duckdb.DuckDBPyConnection) -> Finding:
    query = """FROM episodes WHERE outcome <> 'engine_error'
        QUALIFY row_number() OVER (PARTITION BY scenario_id ORDER BY episode_id) <= ?
        ORDER BY episode_id"""
    sample, offending = fetch(connection, query, [_REPLAYS_PER_SCENARIO]), []
    # As literals, since only then does the scan pass over the row groups that have none of them.
    listed = ", ".join(map(quoted, sample["episode_id"].to_pylist())) or "NULL"
    steps = fetch(connection, f"FROM steps WHERE episode_id IN ({listed}) ORDER BY episode_id, t")
    for row in fetch_rows(connection, "FROM scenarios"):
        query = "FROM vocabulary WHERE vocabulary_id = ? ORDER BY id"
        scenario, spec = stored_scenario(row, fetch(connection, query, [row["vocabulary_id"]]))
        played = sample.filter(pc.field("scenario_id") == row["scenario_id"])
        with scenario.open(1) as simulator:
            for episode_id in played["episode_id"].to_pylist():
                own = pc.field("episode_id") == episode_id
                episode = as_record(spec, played.filter(own), steps.filter(own))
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
