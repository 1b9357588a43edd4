"""Choosing a learner's episodes, and looking for a mistyped id, with a year of nights stored.

    python -m benchmarks.warehouse_year [--nights 358]

A night is 80 logs of 1,000 real fights, in 10 batches. Earlier nights are hard links to its files.
Each measurement is a fresh process. The peer is DuckDB's scan of the same files.
"""

import argparse
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.custody import write_manifest
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import LOGS, table_of
from arenalab.warehouse.ledger.log_index import index_path, sealed
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.writing.staging import Player

LAST_NIGHT = Partition(day=date(2026, 12, 24), profile="benchmark", run_seed=0)
TRIALS = {
    "choosing 1M steps": """
from arenalab.warehouse.reading.selection import EpisodeFilter, select
from arenalab.warehouse.store import Warehouse
loaded = time.process_time()
assert select(Warehouse(home), "weapons", EpisodeFilter(max_steps=10**6)).steps > 999_000""",
    "replay of a mistyped id": """
import arenalab.warehouse.tables.episodes.lookup
from arenalab._commands.main import main
loaded, os.environ["ARENALAB_HOME"] = time.process_time(), home
assert main(["replay", "0123456789abcdef"]) == 2""",
    "DuckDB's scan for that id": """
import duckdb
loaded, files = time.process_time(), f"{home}/data/episodes/*.parquet"
duckdb.execute(f"FROM '{files}' WHERE episode_id = '0123456789abcdef'").fetchall()""",
}
# The kernel's own peak, as that of getrusage starts from the parent's.
REPORT = """
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
seconds = time.process_time() - loaded
print(f"{seconds:5.2f} CPU-seconds after {loaded:.2f} of imports, {int(peak) / 1024:4.0f} MB")"""


def play_night(store: Warehouse) -> None:
    """Publish the last night."""
    chunks: list[Episodes] = []
    with named_scenario("weapons", {}).open(256) as simulator:
        play(simulator, simulator.scripted_policy("baseline"), range(1000), chunks.append)
        for asset in range(10):
            with store.stage(f"asset_{asset}", LAST_NIGHT, "") as stage:
                for part in range(8):
                    player = Player("baseline", f"copy {asset} {part}")
                    with stage.part(part).episode_log(simulator, player, "behaviour") as log:
                        for chunk in chunks:
                            log(chunk)
                store.commit(stage, passed=True)


def add_nights(store: Warehouse, nights: int) -> None:
    """Put copies of the last night before it."""
    ledger = store.ledger()
    digests = dict(ledger.digests)
    copies = [
        _copy(store.home, b, back, digests) for back in range(1, nights) for b in ledger.batches
    ]
    write_manifest(store.home, Ledger.of((*copies, *ledger.batches), digests))


def _copy(home: Path, batch: Batch, back: int, digests: dict[str, str]) -> Batch:
    suffix, files = f"-{back}.parquet", []
    for file in batch.files:
        files.append(file.replace(".parquet", suffix) if table_of(file) in LOGS else file)
        if files[-1] != file:
            (home / files[-1]).hardlink_to(home / file)
            digests[files[-1]] = digests[file]
    partition = LAST_NIGHT.model_copy(update={"day": LAST_NIGHT.day - timedelta(back)})
    changes = {"batch_id": f"{batch.batch_id}{back}", "partition": partition, "files": tuple(files)}
    copy = batch.model_copy(update=changes)
    counts, _, keys = index_path(home, batch).read_bytes().partition(b"\n")
    index_path(home, copy).write_bytes(
        sealed(counts[8:].replace(b".parquet", suffix.encode())) + keys
    )
    return copy


def measure(home: Path) -> None:
    """Print each trial's time and peak memory."""
    for name, trial in TRIALS.items():
        script = f"import os, sys, time\nhome = sys.argv[1]{trial}{REPORT}"
        done = subprocess.run(
            [sys.executable, "-c", script, home], capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise SystemExit(done.stderr)
        print(f"  {name:26} {done.stdout.splitlines()[-1]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=358)
    nights = parser.parse_args().nights
    with tempfile.TemporaryDirectory() as folder:
        play_night(store := Warehouse(folder))
        add_nights(store, nights)
        print(f"{nights} nights, {len(store.ledger().files):,} files:")
        measure(store.home)


if __name__ == "__main__":
    main()
