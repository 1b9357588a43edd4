"""How fast the warehouse takes in steps, and how it holds up after a year of nights.

    python -m benchmarks.warehouse_speed [--steps 500000] [--nights 365]

The peer loads the same rows into a DuckDB file through Arrow, and checks nothing. The year is
made of copies of the largest run in $ARENALAB_HOME, which is only read.
"""

import argparse
import multiprocessing
import resource
import shutil
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from statistics import median

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from arenalab.warehouse.custody import stored_files, write_manifest
from arenalab.warehouse.integrity import LOGS, table_of
from arenalab.warehouse.manifest import Batch, Partition
from arenalab.warehouse.staging import Player
from arenalab.warehouse.store import Warehouse

PARTITION = Partition(day=date(2026, 1, 1), profile="benchmark", run_seed=0)
REPEATS = 5


def take_in(folder: Path, steps: int) -> tuple[int, float, float, float]:
    """Rows, our seconds, our peak megabytes and the peer's seconds, in a fresh process."""
    import arenalab.warehouse.validation  # noqa: F401  # a run imports it once, not once a batch

    chunks: list[Episodes] = []
    store = Warehouse(folder / f"home-{steps}")
    with named_scenario("items", {}).open(256) as simulator:
        play(simulator, simulator.scripted_policy("baseline"), range(4000), chunks.append)
        copies = max(1, round(steps / sum(len(chunk.steps) for chunk in chunks)))
        started = time.perf_counter()
        with store.stage("benchmark", PARTITION, "") as stage:
            for copy in range(copies):
                player = Player("baseline", f"copy {copy}")
                with stage.part(copy).episode_log(simulator, player, "behaviour") as log:
                    for chunk in chunks:
                        log(chunk)
            receipt = store.publish(stage)
    ours = time.perf_counter() - started
    if receipt.quarantine:
        raise SystemExit(f"The batch failed validation: {receipt.findings}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    started = time.perf_counter()
    with duckdb.connect(folder / f"peer-{steps}.duckdb") as peer:
        peer.execute("SET enable_progress_bar = false")
        peer.register("chunk", pa.concat_tables(chunk.steps for chunk in chunks))
        peer.execute("CREATE TABLE steps AS FROM chunk LIMIT 0")
        for _ in range(copies):
            peer.execute("INSERT INTO steps FROM chunk")
    return receipt.rows["steps"], ours, peak, time.perf_counter() - started


def fill_year(source: Warehouse, home: Path, nights: int) -> int:
    """Copy the source's largest run for each night, and return the number of files."""
    sizes: Counter[Partition] = Counter()
    for batch in source.manifest().batches:
        sizes[batch.partition] += len(batch.files)
    run = source.manifest().published(sizes.most_common(1)[0][0]).values()
    shutil.copytree(source.home / "data", home / "data")
    batches = [_copy(home, batch, night) for night in range(nights) for batch in run]
    digests = {
        file: Path(file).stem for batch in batches for file in batch.files if table_of(file) in LOGS
    }  # of the right length, but made up
    originals = source.manifest().changed(replaced=tuple(stored_files(source.home)), inherited=())
    write_manifest(home, originals.with_batches(batches, digests))
    return len({file for batch in batches for file in batch.files})


def _copy(home: Path, batch: Batch, night: int) -> Batch:
    """Results get the night's own day. Logs are linked as they are, which saves the disk."""
    day, files = PARTITION.day + timedelta(night), []
    for file in map(Path, batch.files):
        shared = file.parent.name in ("scenarios", "vocabulary")
        copy = file if shared else file.with_stem(f"{file.stem[:12]}{night:04}")
        if file.parent.name.endswith("_results"):
            rows = pq.read_table(home / file)
            rows = rows.set_column(rows.column_names.index("day"), "day", pa.repeat(day, len(rows)))
            pq.write_table(rows, home / copy)
        elif not (home / copy).exists():
            (home / copy).hardlink_to(home / file)
        files.append(copy.as_posix())
    partition = batch.partition.model_copy(update={"day": day})
    changes = {
        "batch_id": f"{batch.batch_id}{night}",
        "partition": partition,
        "files": tuple(files),
    }
    return batch.model_copy(update=changes)


def time_year(store: Warehouse) -> tuple[float, float]:
    """Median seconds to publish a night's results again, and to connect and query them."""
    publishes, queries = [], []
    for _ in range(REPEATS + 1):
        started = time.perf_counter()
        with store.connect() as connection:
            query = "FROM nethack_results WHERE day = (SELECT max(day) FROM nethack_results)"
            rows = connection.sql(query).to_arrow_table()
        queries.append(time.perf_counter() - started)
        with store.stage("benchmark", PARTITION, "") as stage:
            stage.part().write_rows("nethack_results", rows)
            started = time.perf_counter()
            store.publish(stage)
            publishes.append(time.perf_counter() - started)
    return median(publishes[1:]), median(queries[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=500_000, help="and ten times as many; 0 skips")
    parser.add_argument("--nights", type=int, default=365)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for steps in (given.steps, 10 * given.steps) if given.steps else ():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                rows, ours, peak, peers = fresh.submit(take_in, folder, steps).result()
            print(
                f"{rows:>10,} steps staged, validated and published in {ours:5.1f} s: "
                f"{rows / ours:,.0f} a second, peak {peak:.0f} MB. "
                f"Unchecked DuckDB inserts: {rows / peers:,.0f} a second ({peers / ours:.2f}x)."
            )
        if not Warehouse().manifest().batches:
            print("The year of nights is left out: it needs a run in $ARENALAB_HOME to copy.")
            return
        files = fill_year(Warehouse(), folder / "year", given.nights)
        publish, query = time_year(Warehouse(folder / "year"))
        print(
            f"With {given.nights} nights in {files:,} files: a publish takes {publish:.2f} s, "
            f"and a result query {query:.2f} s (medians of {REPEATS})."
        )


if __name__ == "__main__":
    main()
