"""The outcome of validation, as Dagster's asset checks."""

import warnings
from collections.abc import Iterable, Sequence
from itertools import chain

import dagster as dg

from arenalab.assets.partitions import runs
from arenalab.experiments.failed_code import failed_tables
from arenalab.experiments.workers import progress_log
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.store import Receipt, Warehouse
from arenalab.warehouse.writing.findings import USER_CODE

USER_CODE_CHECK = "your_code_ran"
_DRIFT = "episodes_have_not_drifted"


def check_specs(asset: dg.AssetKey, tables: Sequence[str]) -> list[dg.AssetCheckSpec]:
    """A check for each table, one for drift, and one for the user's code."""
    return [_check_spec(asset, *check) for check in _checks(tables)]


def check_results(receipt: Receipt, tables: Sequence[str]) -> list[dg.AssetCheckResult]:
    """How the batch fared in those checks."""
    return [_check_result(receipt, *check) for check in _checks(tables)]


def stored_checks(
    store: Warehouse, batch: Batch, checks: Iterable[dg.AssetCheckKey], partition: str
) -> list[dg.AssetCheckEvaluation]:
    """The checks of a published batch, which can have failed only those that block nothing."""
    failed = {USER_CODE_CHECK if t == USER_CODE else _DRIFT for t in failed_tables(store, batch)}
    return [
        dg.AssetCheckEvaluation(
            check.asset_key,
            check.name,
            passed=check.name not in failed,
            severity=dg.AssetCheckSeverity["WARN" if check.name == _DRIFT else "ERROR"],
            partition=partition,
        )
        for check in checks
    ]


def _checks(tables: Sequence[str]) -> list[tuple[str, str, str]]:
    """The name, table and severity of each of an asset's checks."""
    drift = [(_DRIFT, "episodes", "warning")] if "episodes" in tables else []
    code = [(USER_CODE_CHECK, USER_CODE, "warning")] if {"episodes", "models"} & {*tables} else []
    return [*((f"{table}_are_valid", table, "error") for table in tables), *drift, *code]


def _check_spec(asset: dg.AssetKey, name: str, table: str, severity: str) -> dg.AssetCheckSpec:
    claim = (
        "pass their Great Expectations suite" if severity == "error" else "resemble earlier nights'"
    )
    description = f"The new rows of {table} {claim}."
    if table == USER_CODE:
        description = "Your own algorithms and policies ran. One that fails has no rows."
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        return dg.AssetCheckSpec(
            name,
            asset=asset,
            description=description,
            blocking=severity == "error",
            partitions_def=runs,
        )


def _check_result(receipt: Receipt, name: str, table: str, severity: str) -> dg.AssetCheckResult:
    findings = [f for f in receipt.findings if (f.table_name, f.severity) == (table, severity)]
    failures = {f.expectation: f.offending for f in findings if not f.success}
    if table == USER_CODE:
        causes = "\n".join(chain(*failures.values())) or None
        return dg.AssetCheckResult(check_name=name, passed=not causes, description=causes)
    for shift in chain(*failures.values()) if severity == "warning" else ():
        progress_log.warning("Drift in %s: %s.", receipt.batch.asset, shift)
    return dg.AssetCheckResult(
        check_name=name,
        passed=not failures,
        severity=dg.AssetCheckSeverity.ERROR if severity == "error" else dg.AssetCheckSeverity.WARN,
        metadata={
            "rows": receipt.rows.get(table, 0),
            "expectations": len(findings),
            "offending rows": dg.MetadataValue.json(failures),
        },
    )


def refusal(receipt: Receipt) -> str:
    """Why the batch is in quarantine."""
    broken = "".join(
        f'\n  {f.table_name}: "{f.expectation}" is untrue of {f.failed_rows:,} of '
        f"{f.checked_rows:,} rows {f.offending[:3]}"
        for f in receipt.findings
        if f.blocks
    )
    return f"The batch failed validation and is in {receipt.quarantine}, unpublished:{broken}"
