"""Turns a function that fills a staged batch into a partitioned, checked Dagster asset."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import chain

import dagster as dg

from arenalab.assets.partitions import days
from arenalab.experiments.lab import Lab
from arenalab.experiments.workers import progress_log
from arenalab.sims.errors import InputError
from arenalab.warehouse.manifest import Partition
from arenalab.warehouse.preview import markdown_preview
from arenalab.warehouse.store import Receipt, Stage

Fill = Callable[[Lab, Stage], None]
Event = dg.AssetCheckResult | dg.MaterializeResult[None]


def published(
    group: str, tables: Sequence[str], after: Sequence[dg.AssetsDefinition] = (), name: str = ""
) -> Callable[[Fill], dg.AssetsDefinition]:
    """The asset writes `tables`, each with a check that runs its Great Expectations suite.

    A Dagster check blocks only its own run, so the suites run before publishing: rows that fail
    go to quarantine, the asset fails, and no later run can read them either.
    """

    def decorate(fill: Fill) -> dg.AssetsDefinition:
        key = name or fill.__name__

        @dg.asset(
            name=key,
            description=fill.__doc__,
            group_name=group,
            deps=after,
            kinds={"duckdb"},
            partitions_def=days,
            check_specs=[_check_spec(key, *check) for check in _checks(tables)],
            output_required=False,
        )
        def materialise(
            context: dg.AssetExecutionContext, run: dg.ResourceParam[Lab]
        ) -> Iterator[Event]:
            started, day = time.monotonic(), date.fromisoformat(context.partition_key)
            partition = Partition(day=day, profile=run.profile.name, run_seed=run.run_seed)
            progress_log.info("%s: started", key)
            try:
                _require(run, partition, after)
                with run.store.stage(key, partition, run.profile.hash) as stage:
                    fill(run, stage)
                    receipt = run.store.publish(stage)
            except (InputError, OSError) as error:
                progress_log.error("%s: failed: %s", key, error)
                raise dg.Failure(str(error), allow_retries=False) from None
            checks = [_check_result(receipt, *check) for check in _checks(tables)]
            if receipt.quarantine is not None:
                yield from checks
                raise dg.Failure(_refusal(receipt), allow_retries=False)
            counts = ", ".join(f"{receipt.rows.get(table, 0):,} {table}" for table in tables)
            progress_log.info("%s: published %s in %.0f s", key, counts, time.monotonic() - started)
            yield dg.MaterializeResult(
                check_results=checks,
                metadata=_metadata(run, receipt, tables) | _plot(run, receipt, group),
            )

        return materialise

    return decorate


def _require(run: Lab, partition: Partition, after: Sequence[dg.AssetsDefinition]) -> None:
    present = run.store.manifest().published(partition)
    if missing := [asset.key.path[-1] for asset in after if asset.key.path[-1] not in present]:
        raise InputError(
            f"Materialise {' and '.join(missing)} first: nothing is published there for "
            f"{partition.day}, profile {partition.profile}, seed {partition.run_seed}."
        )


def _checks(tables: Sequence[str]) -> list[tuple[str, str, str]]:
    """The name, table and severity of each of an asset's checks."""
    drift = [("episodes_have_not_drifted", "episodes", "warning")] if "episodes" in tables else []
    return [*((f"{table}_are_valid", table, "error") for table in tables), *drift]


def _check_spec(asset: str, name: str, table: str, severity: str) -> dg.AssetCheckSpec:
    claim = (
        "pass their Great Expectations suite" if severity == "error" else "resemble earlier nights'"
    )
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        return dg.AssetCheckSpec(
            name,
            asset=asset,
            description=f"The new rows of {table} {claim}.",
            blocking=severity == "error",
            partitions_def=days,
        )


def _check_result(receipt: Receipt, name: str, table: str, severity: str) -> dg.AssetCheckResult:
    findings = [f for f in receipt.findings if (f.table_name, f.severity) == (table, severity)]
    failures = {f.expectation: f.offending for f in findings if not f.success}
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


def _refusal(receipt: Receipt) -> str:
    broken = "".join(
        f'\n  {f.table_name}: "{f.expectation}" is untrue of {f.failed_rows:,} of '
        f"{f.checked_rows:,} rows {f.offending[:3]}"
        for f in receipt.findings
        if f.blocks
    )
    return f"The batch failed validation and is in {receipt.quarantine}, unpublished:{broken}"


def _metadata(run: Lab, receipt: Receipt, tables: Sequence[str]) -> dict[str, dg.MetadataValue]:
    files = [run.store.home / file for file in receipt.batch.files]
    return {
        "dagster/row_count": dg.MetadataValue.int(receipt.rows.get(tables[0], 0)),
        "rows": dg.MetadataValue.json(receipt.rows),
        "profile": dg.MetadataValue.text(run.profile.name),
        "profile hash": dg.MetadataValue.text(run.profile.hash),
        "run seed": dg.MetadataValue.int(run.run_seed),
        "preview": dg.MetadataValue.md(markdown_preview(files, tables[0])),
    }


def _plot(run: Lab, receipt: Receipt, game: str) -> dict[str, dg.MetadataValue]:
    from arenalab.analysis.report.key_plots import (
        key_plot,  # matplotlib would slow every code load
    )

    plot = key_plot(run.store, receipt.batch.partition, game, receipt.batch.asset)
    return {"plot": dg.MetadataValue.md(plot)} if plot else {}
