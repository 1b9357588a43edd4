"""Knowing how each run ends, even by a kill, for which Dagster's queue would wait hours."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress

import dagster as dg

from arenalab._errors import InputError
from arenalab._files import locked, locked_marker
from arenalab.experiments.home_settings import HomeSettings, Notify
from arenalab.experiments.outcomes import make_kills_known, warn_of_disk
from arenalab.experiments.partition_keys import partition_key
from arenalab.pipelines.attempts import partition_of, record_failed_starts, recorded
from arenalab.pipelines.mirror import mirror_runs
from arenalab.pipelines.stopping import stoppable
from arenalab.warehouse.home import find_home
from arenalab.warehouse.ledger.run_log import running_folder
from arenalab.warehouse.store import Warehouse


def alive(run_id: str) -> AbstractContextManager[None]:
    """Mark the run as alive while the block lasts."""
    return locked_marker(running_folder(find_home()) / run_id)


@dg.resource(description="Marks a run as alive while it lasts, and records how it ends.")
def liveness(context: dg.InitResourceContext) -> Iterator[None]:
    """Resources start in the order of their names, so this one also sees `run` fail to start."""
    assert context.run is not None
    assert context.instance is not None
    settings, instance, run = HomeSettings.read(), context.instance, context.run
    with alive(run.run_id), recorded(instance, run, settings.notify), stoppable(instance, run):
        yield
    warn_of_disk(Warehouse(), settings)
    with suppress(InputError, OSError):  # it names no partition, or the disk is full
        mirror_runs(instance, Warehouse(), [partition_key(partition_of(run))])


def killed_runs_sensor(notify: Notify) -> dg.SensorDefinition:
    """The settings are those of the UI's start, as a slip in them since is one cause of failure."""

    @dg.sensor(minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
    def killed_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Records the runs that were killed or could not start, and lets the next one start."""
        store = Warehouse()
        for folder in running_folder(store.home).glob("[!.]*"):
            with suppress(BlockingIOError, FileNotFoundError), locked(folder, wait=False):
                folder.rmdir()
                run = context.instance.get_run_by_id(folder.name)
                if run is not None and not run.is_finished:
                    context.instance.report_run_failed(run, "The run's process was killed.")
        make_kills_known(store, notify)
        record_failed_starts(context.instance, notify)
        return dg.SkipReason("This sensor starts no runs.")

    return killed_runs
