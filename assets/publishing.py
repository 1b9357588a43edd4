"""Turns a function that fills a staged batch into a partitioned, checked Dagster asset."""

import time
from collections.abc import Callable, Iterator, Sequence

import dagster as dg

from arenalab._errors import InputError
from arenalab.assets.checks import check_results, check_specs, refusal
from arenalab.assets.failures import plain_failures
from arenalab.assets.keys import asset_key, asset_name
from arenalab.assets.metadata import batch_metadata, column_schema, origin_metadata, plot_metadata
from arenalab.assets.partitions import runs
from arenalab.assets.provenance import CURRENT_CODE, provenance
from arenalab.experiments.lab import Lab
from arenalab.experiments.workers import progress_log
from arenalab.warehouse.store import Stage

Fill = Callable[[Lab, Stage], None]
Event = dg.AssetCheckResult | dg.MaterializeResult[None]


def published(
    game: str,
    tables: Sequence[str],
    after: Sequence[dg.AssetsDefinition] = (),
    reads: Sequence[dg.AssetsDefinition] = (),
    name: str = "",
) -> Callable[[Fill], dg.AssetsDefinition]:
    """The asset writes `tables`, each with a check that runs its Great Expectations suite.

    It needs a batch of each asset in `after`, and `reads` whatever the others hold.

    A Dagster check blocks only its own run, so the suites run before publishing: rows that fail
    go to quarantine, the asset fails, and no later run can read them either.
    """

    def decorate(fill: Fill) -> dg.AssetsDefinition:
        asset = name or fill.__name__

        @dg.asset(
            key=asset_key(asset),
            description=fill.__doc__,
            group_name=game,
            deps=[*after, *reads],
            kinds={"duckdb"},
            partitions_def=runs,
            code_version=CURRENT_CODE,
            metadata=column_schema(tables[0]),
            check_specs=check_specs(asset_key(asset), tables),
            required_resource_keys={"run", "liveness"},
            output_required=False,
        )
        def materialise(context: dg.AssetExecutionContext) -> Iterator[Event]:
            run: Lab = context.resources.run
            started = time.monotonic()
            progress_log.info("%s: started", asset)
            with plain_failures():
                inputs = _inputs(run, after, reads)
                with run.store.stage(asset, run.partition, run.profile.hash) as stage:
                    stage.inputs.update(inputs)
                    fill(run, stage)
                    receipt = run.store.publish(stage)
            checks = check_results(receipt, tables)
            if receipt.quarantine is not None:
                yield from checks
                raise dg.Failure(refusal(receipt), allow_retries=False)
            for failure in stage.failures:
                context.log.error("%s", failure)
            filled = [table for table in tables if receipt.rows.get(table)]
            counts = ", ".join(f"{receipt.rows[table]:,} {table}" for table in filled) or "no rows"
            seconds = time.monotonic() - started
            progress_log.info("%s: published %s in %.0f s", asset, counts, seconds)
            with plain_failures():
                shown = batch_metadata(run.store, receipt.batch, tables[0])
                plot = plot_metadata(run.store, receipt.batch, game)
                parents = context.assets_def.dependency_keys
                tags = provenance(run.store.ledger(), receipt.batch, parents)
            yield dg.MaterializeResult(
                check_results=checks,
                data_version=dg.DataVersion(receipt.batch.version),
                metadata={**shown, **plot, "rows": counts, **origin_metadata(receipt.batch)},
                tags=tags,
            )

        return materialise

    return decorate


def _inputs(
    run: Lab, after: Sequence[dg.AssetsDefinition], reads: Sequence[dg.AssetsDefinition]
) -> dict[str, str]:
    """The version of each batch that the asset is about to read."""
    ledger, partition = run.store.ledger(), run.partition
    needed = [asset_name(asset.key) for asset in after]
    if missing := [name for name in needed if not ledger.input(name, partition)]:
        raise InputError(
            f"Materialise {' and '.join(missing)} first: nothing is published there for "
            f"{partition.day}, profile {partition.profile}, seed {partition.run_seed}."
        )
    names = [*needed, *(asset_name(asset.key) for asset in reads)]
    return {name: ledger.version(name, partition) for name in names}
