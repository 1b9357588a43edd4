"""Choosing a learner's episodes, and looking for a mistyped id, with a year of nights stored.

    python -m benchmarks.warehouse_year [--nights 358]

A night is 80 logs of 1,000 real fights, in 10 batches. Earlier nights are hard links to its files.
Each measurement is a fresh process. The peer is DuckDB's scan of the same files.
"""

import argparse
import subprocess
import sys
import tempfile
import zlib
from datetime import date, timedelta
from pathlib import Path

from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import install
from arenalab.warehouse.ledger.episode_index import index
from arenalab.warehouse.ledger.integrity import LOGS, table_of
from arenalab.warehouse.ledger.records import Record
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
import arenalab.warehouse.reading.lookup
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
    digests = ledger.digests(ledger.files)
    indexes = {batch: index(ledger, batch) for batch in ledger.batches}
    copies = [(b, back) for back in range(1, nights) for b in ledger.batches]
    records = [_copy(store.home, batch, back, digests) for batch, back in copies]
    install(store.home, [*records, *map(ledger.revised, ledger.batches)], [])
    (ledger := store.ledger()).rows("BEGIN")
    for batch, back in [*copies, *((batch, 0) for batch in indexes)]:
        counts, keys = indexes[batch]  # reading a year of logs for these would take minutes
        name, rest = f"{batch.batch_id}{back or ''}", counts.partition(b",")[2]
        rest = rest.replace(b".parquet", _suffix(back).encode())
        counts = b'{"crc32":"%08x",%s' % (zlib.crc32(rest), rest)
        ledger.rows("INSERT INTO episode_index VALUES (?, ?, ?)", name, counts, keys)
    ledger.rows("COMMIT")
    store.relink()


def _suffix(back: int) -> str:
    return f"-{back}.parquet" if back else ".parquet"


def _copy(home: Path, batch: Batch, back: int, digests: dict[str, str]) -> Record:
    names = {
        file: file.replace(".parquet", _suffix(back)) if table_of(file) in LOGS else file
        for file in batch.files
    }
    for file, name in names.items():
        if name != file:
            (home / name).hardlink_to(home / file)
    changes = {
        "batch_id": f"{batch.batch_id}{back}",
        "partition": LAST_NIGHT.model_copy(update={"day": LAST_NIGHT.day - timedelta(back)}),
        "files": tuple(names.values()),
    }
    own = {name: digests[file] for file, name in names.items()}
    return Record(batches=(batch.model_copy(update=changes),), digests=own)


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
