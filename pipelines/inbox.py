"""The sensor that imports what is put in the inbox."""

import json
import time
from datetime import date
from itertools import takewhile
from typing import Any

import dagster as dg

from arenalab.assets.recorded import IMPORT_JOB, NAME, InboxFiles
from arenalab.experiments.inbox import note_of, settled_files
from arenalab.warehouse.store import Warehouse

_FIRST_RETRY_SECONDS = 60
_MOST_DOUBLINGS = 10  # 17 hours


@dg.sensor(job_name=IMPORT_JOB, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Imports each file that is new or has changed, and tries again what did not succeed.

    A refused file is tried once a day, as an upgrade or a new permission may have mended it.
    """
    store, seen, today = Warehouse(), set(json.loads(context.cursor or "[]")), str(date.today())
    files = settled_files(store)
    wanted = files.keys() - seen
    if today not in seen:
        wanted |= {fingerprint for fingerprint, path in files.items() if note_of(path).exists()}
    context.update_cursor(json.dumps([*sorted(files), today]))
    failed = _failed_imports(context.instance)
    if not wanted and not (failed and _is_retry_due(failed)):
        return dg.SkipReason(f"Nothing is new in {store.home / 'inbox'}.")
    for record in failed:
        wanted |= set(_asked_for(record.dagster_run) or files)
    return dg.RunRequest(run_config=dg.RunConfig({NAME: InboxFiles(fingerprints=sorted(wanted))}))


def _failed_imports(instance: dg.DagsterInstance) -> list[dg.RunRecord]:
    """The runs since the last that succeeded or is under way, newest first."""
    records = instance.get_run_records(dg.RunsFilter(job_name=IMPORT_JOB), _MOST_DOUBLINGS + 1)
    return list(takewhile(lambda record: record.dagster_run.is_failure_or_canceled, records))


def _is_retry_due(failed: list[dg.RunRecord]) -> bool:
    waited = time.time() - failed[0].update_timestamp.timestamp()
    return waited >= _FIRST_RETRY_SECONDS << (len(failed) - 1)


def _asked_for(run: dg.DagsterRun) -> list[str]:
    ops: Any = run.run_config.get("ops", {})
    return list(ops.get(NAME, {}).get("config", {}).get("fingerprints", []))
