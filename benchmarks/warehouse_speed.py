"""How fast the warehouse takes in steps, and how long a publish takes after a year of nights.

    python -m benchmarks.warehouse_speed [--steps 500000] [--nights 365]

The steps are real fights. Their parts are staged side by side, one a core, as a run's workers
stage them. The peer loads the same rows into a DuckDB file through Arrow, and checks nothing.

A night is the 32 batches of the tests' stored home, with each log linked under several names,
so that it has about as many files as a night of `full`.
"""

import argparse
import hashlib
import multiprocessing
import os
import resource
import tarfile
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from arenalab.sims.simulator import Simulator
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import install
from arenalab.warehouse.ledger.integrity import LOGS, NAMED_BY_ID, table_of
from arenalab.warehouse.ledger.records import Attempt, Record
from arenalab.warehouse.store import Stage, Warehouse
from arenalab.warehouse.writing.staging import Player

STORED_HOME = Path(__file__).parents[1] / "tests" / "release" / "home.tar.xz"
LAST_NIGHT = Partition(day=date(2027, 1, 3), profile="benchmark", run_seed=0)
CORES = len(os.sched_getaffinity(0))
NAMES_PER_LOG = 8
RESULTS = "nethack_results"


class Seconds(NamedTuple):
    """How long something took."""

    wall: float
    cpu: float


def timed(work: Callable[[], object]) -> Seconds:
    """Do the work once."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Seconds(time.perf_counter() - wall, time.process_time() - cpu)


def summary(trials: Sequence[Seconds]) -> str:
    """The medians and ranges."""
    wall, cpu = (
        f"{median(own):.2f}" + (f" ({min(own):.2f} to {max(own):.2f})" if len(own) > 1 else "")
        for own in zip(*trials, strict=True)
    )
    return f"{len(trials)} | {wall} | {cpu}"


def publish(store: Warehouse, stage: Stage) -> None:
    """Validate and publish, or stop."""
    if (receipt := store.publish(stage)).quarantine:
        raise SystemExit(f"The batch failed validation: {receipt.findings}")


def take_in(store: Warehouse, simulator: Simulator, chunks: list[Episodes], parts: int) -> None:
    """Stage, validate and publish a new batch, each of whose parts has all the chunks."""
    asset = f"benchmark_{len(store.ledger().batches)}"
    with store.stage(asset, LAST_NIGHT, "") as stage:

        def write(part: int) -> None:
            player = Player("baseline", f"{asset} {part}")
            with stage.part(part).episode_log(simulator, player, "behaviour") as log:
                for chunk in chunks:
                    log(chunk)

        with ThreadPoolExecutor(CORES) as workers:
            list(workers.map(write, range(parts)))
        publish(store, stage)


def insert(path: Path, chunks: list[Episodes], parts: int) -> None:
    """The peer."""
    with duckdb.connect(path) as peer:
        peer.execute("SET enable_progress_bar = false")
        peer.register("part", pa.concat_tables(chunk.steps for chunk in chunks))
        peer.execute("CREATE TABLE steps AS FROM part LIMIT 0")
        for _ in range(parts):
            peer.execute("INSERT INTO steps FROM part")


def print_intake(folder: Path, steps: int) -> None:
    """The first batch also pays for the home's empty catalogue, and for starting the validator."""
    chunks: list[Episodes] = []
    with named_scenario("items", {}).open(256) as simulator:
        play(simulator, simulator.scripted_policy("baseline"), range(2000), chunks.append)
        rows = sum(len(chunk.steps) for chunk in chunks)
        parts = max(1, round(steps / rows))
        batch = partial(take_in, Warehouse(folder / "intake"), simulator, chunks, parts)
        first, *later = (timed(batch) for _ in range(4))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    peer = timed(partial(insert, folder / "peer.duckdb", chunks, parts))
    print(f"| {rows * parts:,} steps | Trials | Seconds | CPU-seconds | Steps a second |")
    print("|---|---|---|---|---|")
    for name, trials in (
        ("Staged, validated and published", later),
        ("The same, first in a new home and process", [first]),
        ("Unchecked DuckDB inserts", [peer]),
    ):
        speed = rows * parts / median(trial.wall for trial in trials)
        print(f"| {name} | {summary(trials)} | {speed:,.0f} |")
    print(f"\nPeak memory: {peak:.0f} MB.\n", flush=True)


def fill(home: Path, nights: int) -> int:
    """Store that many nights, and return the number of files."""
    with tarfile.open(STORED_HOME) as archive:
        archive.extractall(home, filter="data")
    originals = Warehouse(home).ledger()
    assets = tuple(batch.asset for batch in originals.batches)
    records, runs = [Record(replaced=tuple(originals.needed))], []
    for back in reversed(range(nights)):
        night = LAST_NIGHT.model_copy(update={"day": LAST_NIGHT.day - timedelta(back)})
        for batch in (_copy(home, original, night) for original in originals.batches):
            logs = (file for file in batch.files if table_of(file) in LOGS)  # none is read
            records.append(Record(batches=(batch,), digests=dict.fromkeys(logs, "0" * 25)))
        attempt = Attempt(partition=night, launched_by="schedule", assets=assets)
        runs.append(attempt.ended("succeeded"))
    install(home, records, runs)
    Warehouse(home).relink()
    return len(Warehouse(home).ledger().files)


def _copy(home: Path, batch: Batch, night: Partition) -> Batch:
    """Results get the night's own day. Other files are linked as they are, which saves the disk."""
    for file in batch.files:
        for name in set(_names(file, night.day)) - {file}:
            if table_of(file) == RESULTS:
                rows = pq.read_table(home / file)
                days = pa.repeat(night.day, len(rows))
                pq.write_table(
                    rows.set_column(rows.column_names.index("day"), "day", days), home / name
                )
            else:
                os.link(f"{home}/{file}", f"{home}/{name}")
    files, uses = (
        tuple(sorted(name for file in own for name in _names(file, night.day)))
        for own in (batch.files, batch.uses)
    )
    changes = {
        "batch_id": _name(batch.batch_id, night.day),
        "partition": night.model_copy(update={"run_seed": batch.partition.day.day}),
        "profile_hash": "",
        "files": files,
        "uses": uses,
    }
    return batch.model_copy(update=changes)


def _names(file: str, day: date) -> list[str]:
    if (table := table_of(file)) in NAMED_BY_ID:
        return [file]
    stem, suffix = file.rpartition("/")[2].split(".")
    copies = range(NAMES_PER_LOG if table in LOGS else 1)
    return [f"data/{table}/{_name(stem, day, copy)}.{suffix}" for copy in copies]


def _name(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def print_publishes(folder: Path, nights: int) -> None:
    """Validate and publish one night's results under a new seed, again and again."""
    store = Warehouse(folder / f"{nights} nights")
    # In another process, so that nothing of this home is in memory yet.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        files = other.submit(fill, store.home, nights).result()
    rows = pq.read_table(min(store.home.glob(f"data/{RESULTS}/*")))

    def results(seed: int) -> None:
        with store.stage(RESULTS, LAST_NIGHT.model_copy(update={"run_seed": seed}), "") as stage:
            stage.part().write_rows(RESULTS, rows)
            publish(store, stage)

    def query() -> None:
        with store.connect() as connection:
            connection.execute(f"FROM {RESULTS} WHERE day = ?", [LAST_NIGHT.day]).fetchall()

    first, *later = (timed(partial(results, seed)) for seed in range(10, 20))
    for name, trials in (
        ("A publish", later),
        ("A process's first in that home", [first]),
        ("Connecting, and querying a night's results", [timed(query) for _ in range(3)]),
    ):
        print(f"| {nights} | {files:,} | {name} | {summary(trials)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=500_000, help="0 skips the batch")
    parser.add_argument("--nights", type=int, default=365, help="0 skips the publishes")
    given = parser.parse_args()
    import arenalab.warehouse.writing.validation  # noqa: F401  # a run imports it once, not once a batch

    print(f"Cores: {CORES}. Times are medians, with their ranges.\n")
    with tempfile.TemporaryDirectory() as folder:
        if given.steps:
            print_intake(Path(folder), given.steps)
        if given.nights:
            print("| Nights stored | Files | Work | Trials | Seconds | CPU-seconds |")
            print("|---|---|---|---|---|---|")
            for nights in sorted({1, given.nights}):
                print_publishes(Path(folder), nights)


if __name__ == "__main__":
    main()
