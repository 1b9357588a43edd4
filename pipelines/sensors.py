"""The inbox: recorded games that are put in `$ARENALAB_HOME/inbox` are imported.

A file's name may hold a player's, so Dagster is told only a fingerprint of each file.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import dagster as dg
from pydantic import Field

from arenalab.analysis.battlegrounds.recorded import ASSET, INBOX_FOLDER
from arenalab.pipelines.liveness import alive
from arenalab.sims.errors import InputError
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.store import Warehouse

SETTLING_SECONDS = 10  # a file that changed more lately may be half copied
REFUSED = ".refused.txt"

_LONGEST_NAME = 255 - len(REFUSED)  # in bytes
_UNFINISHED = (".part", ".crdownload", ".tmp", "~")


class InboxFiles(dg.Config):
    """Which files of the inbox to import."""

    fingerprints: list[str] = Field(default=[], description="Leave it empty for every file.")


@dg.op
def import_files(context: dg.OpExecutionContext, config: InboxFiles) -> None:
    """Imports the files, and leaves them where they are. One that is refused gains a note."""
    with alive(context.run.run_id):
        _import(context, config)


def _import(context: dg.OpExecutionContext, config: InboxFiles) -> None:
    from arenalab.experiments.importing import import_games
    from arenalab.sims.battlegrounds.formats.recorded.files import read_games

    store, games, refused = Warehouse(), [], 0
    for fingerprint, path in _settled_files(store).items():
        if config.fingerprints and fingerprint not in config.fingerprints:
            continue
        note = path.with_name(os.fsdecode(os.fsencode(path.name)[:_LONGEST_NAME]) + REFUSED)
        try:
            reading = read_games(path)
        except InputError as refusal:
            note.write_text(f"{refusal}\n", encoding="utf-8", errors="replace")
            refused += 1
            continue
        note.unlink(missing_ok=True)
        games += reading.games
        for remark in reading.notes:
            context.log.warning(remark)
    outcomes = import_games(store, games).values()
    for outcome in outcomes:
        context.log.info(str(outcome))
    if changed := sum(outcome.change != "unchanged" for outcome in outcomes):
        context.log_event(dg.AssetMaterialization(ASSET, metadata={"new or updated": changed}))
    if refused:
        raise dg.Failure(
            f"Files refused: {refused}. Each has a *{REFUSED} beside it in the inbox, which gives "
            "the cause. The others were imported.",
            allow_retries=False,
        )


@dg.job(description="Imports the recorded Battlegrounds games in the inbox.")
def import_inbox() -> None:
    import_files()


@dg.sensor(job=import_inbox, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Imports each file that is new or has changed in the inbox."""
    store = Warehouse()
    present = sorted(_settled_files(store))
    new = sorted(set(present) - set(json.loads(context.cursor or "[]")))
    context.update_cursor(json.dumps(present))
    if not new:
        return dg.SkipReason(f"Nothing is new in {store.home / INBOX_FOLDER}.")
    return dg.RunRequest(run_config=dg.RunConfig({"import_files": InboxFiles(fingerprints=new)}))


def _settled_files(store: Warehouse) -> dict[str, Path]:
    """By a fingerprint of name, size and time of change."""
    folder, files = store.home / INBOX_FOLDER, {}
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if hidden or path.name.endswith((REFUSED, *_UNFINISHED)) or not path.is_file():
            continue
        with suppress(FileNotFoundError):
            status = path.stat()
            if abs(time.time() - status.st_mtime) >= SETTLING_SECONDS:
                name = bytes(path.relative_to(folder))
                files[f"{named_seed(name, status.st_size, status.st_mtime_ns):016x}"] = path
    return files
