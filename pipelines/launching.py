"""Running the main job in this process, and going on with one that was interrupted."""

from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from arenalab._files import locked, replacing
from arenalab.experiments.plan import Profile
from arenalab.experiments.workers import progress_log
from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.instance import dagster_home
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.manifest import Partition
from arenalab.warehouse.store import Warehouse


def run_job(
    source: str, profile: Profile, partition: Partition, only: str | None, cluster: str
) -> list[str]:
    """Materialise every asset, or one game's, and return what failed.

    `source` is the name or file that `profile` was loaded from.
    """
    store, job = Warehouse(), definitions.resolve_job_def(only or "everything")
    marker = store.home / "unfinished" / f"{named_seed(partition, profile.hash, only):016x}"
    finished = _finished_since(store, partition, profile, _first_start(marker))
    wanted = [key for key in job.asset_layer.executable_asset_keys if key.path[-1] not in finished]
    if finished:
        progress_log.info("Going on from an unfinished run, which has %s.", ", ".join(finished))
    config = {"profile": source, "seed": partition.run_seed, "cluster": cluster}
    if wanted:
        with _open_instance(store.home) as instance:
            result = job.execute_in_process(
                partition_key=str(partition.day),
                asset_selection=wanted if finished else None,
                instance=instance,
                raise_on_error=False,
                run_config={
                    "resources": {"run": {"config": config}},
                    "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
                },
            )
        if not result.success:
            return _failures(result)
    marker.unlink(missing_ok=True)
    return []


def _open_instance(home: Path) -> dg.DagsterInstance:
    folder = dagster_home(home)
    with locked(folder):  # two first runs would both create Dagster's tables
        return dg.DagsterInstance.from_config(str(folder))


def _first_start(marker: Path) -> datetime:
    """When this run was first tried. The marker stays until it has succeeded."""
    if not marker.exists():
        with replacing(marker) as scratch:
            scratch.write_text(datetime.now(UTC).isoformat())
    return datetime.fromisoformat(marker.read_text())


def _finished_since(
    store: Warehouse, partition: Partition, profile: Profile, start: datetime
) -> list[str]:
    return [
        asset
        for asset, batch in store.manifest().published(partition).items()
        if batch.profile_hash == profile.hash and batch.written_at >= start
    ]


def _failures(result: dg.ExecuteInProcessResult) -> list[str]:
    failures = []
    for event in result.all_events:
        error = getattr(event.event_specific_data, "error", None)
        if error is None or not (event.is_step_failure or event.is_resource_init_failure):
            continue
        if error.cls_name == "DagsterExecutionInterruptedError":
            raise KeyboardInterrupt
        error = error.cause if error.cause and error.cls_name.startswith("Dagster") else error
        message = error.message.strip().removeprefix("dagster._core.definitions.events.Failure: ")
        failures.append(f"{event.step_key}: {message}")
    if not failures:
        raise KeyboardInterrupt
    return failures
