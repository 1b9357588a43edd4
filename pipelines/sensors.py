"""The sensor that imports what is put in the inbox."""

import json

import dagster as dg

from arenalab.assets.recorded import IMPORT_JOB, NAME, InboxFiles
from arenalab.experiments.inbox import settled_files
from arenalab.warehouse.store import Warehouse


@dg.sensor(job_name=IMPORT_JOB, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Imports each file that is new or has changed in the inbox."""
    store = Warehouse()
    present = sorted(settled_files(store))
    new = sorted(set(present) - set(json.loads(context.cursor or "[]")))
    context.update_cursor(json.dumps(present))
    if not new:
        return dg.SkipReason(f"Nothing is new in {store.home / 'inbox'}.")
    return dg.RunRequest(run_config=dg.RunConfig({NAME: InboxFiles(fingerprints=new)}))
