"""The sensors that notice what changes outside a run: the inbox, and the user's code."""

import json

import dagster as dg

from arenalab.assets.recorded import IMPORT_JOB, NAME, InboxFiles
from arenalab.experiments.inbox import settled_files
from arenalab.experiments.partition_keys import partition_key
from arenalab.pipelines.mirror import mirror_runs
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


@dg.sensor(default_status=dg.DefaultSensorStatus.RUNNING)
def stale_batches(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Marks each batch that has gone stale as Unsynced, as after an edit of your own code."""
    ledger = (store := Warehouse()).ledger()
    stale = {
        batch.batch_id: partition_key(batch.partition)
        for batch in ledger.batches
        if batch.status == "published" and ledger.is_stale(batch)
    }
    if changed := {key for _, key in stale.items() ^ json.loads(context.cursor or "{}").items()}:
        store.relink()
        stale |= {f"put off {key}": key for key in mirror_runs(context.instance, store, changed)}
    context.update_cursor(json.dumps(stale))
    return dg.SkipReason("This sensor starts no runs.")
