"""The main job, through the command line."""

import shutil
import signal
import subprocess
from pathlib import Path

import duckdb
import psutil
import pytest

from arenalab.assets.keys import asset_name
from arenalab.warehouse.ledger.run_log import attempts
from tests.commands import COMMAND, SMOKE_DAY, arenalab, environment, sql, wait_for

TINY = """
base = "smoke"
nethack.scenarios.dungeon = false
nethack.online = false
nethack.offline = false
"""


def test_every_asset_is_materialised_and_valid(smoke_run):
    from arenalab.pipelines.definitions import definitions

    assets = {
        asset_name(check.asset_key) for check in definitions.resolve_asset_graph().asset_check_keys
    }
    batches = sql("FROM batches", smoke_run.home)
    assert {batch["asset"] for batch in batches} == assets - {"recorded_games"}
    assert {(b["day"], b["profile"], b["status"]) for b in batches} == {
        (SMOKE_DAY, "smoke", "published")
    }
    assert sql("FROM validations WHERE NOT success", smoke_run.home) == []


def test_results_go_to_standard_output_and_progress_to_standard_error(smoke_run):
    for expected in ("nethack_results", "battlegrounds_turn_results", "offline_cql", "mcts_paper"):
        assert expected in smoke_run.stdout
    assert str(smoke_run.home / "warehouse.duckdb") in smoke_run.stdout
    first, *progress = smoke_run.stderr.splitlines()
    assert first == f"Running profile smoke for {SMOKE_DAY} with seed 0."
    assert all(line.startswith(("nethack_", "battlegrounds_")) for line in progress)
    assert any(line.startswith("nethack_results: published ") for line in progress)
    assert not [line for line in progress if "published 0 " in line or ", 0 " in line]


def test_nothing_is_written_to_the_working_directory(smoke_run):
    assert [path.name for path in Path(smoke_run.cwd).iterdir()] == ["assets.py"]


def test_duckdb_reads_the_results_directly(smoke_run):
    with duckdb.connect(smoke_run.home / "warehouse.duckdb", read_only=True) as connection:
        totals = connection.execute("""
            SELECT policy, episodes, win_rate, over_baseline FROM nethack_results
            WHERE scenario = 'weapons' AND monster = 'all' ORDER BY policy""").fetchall()
        counted = connection.execute("""
            SELECT policy, count(*), avg((outcome = 'win')::INTEGER), list(seed ORDER BY seed)
            FROM episodes WHERE scenario = 'weapons' AND purpose = 'evaluation'
            GROUP BY policy ORDER BY policy""").fetchall()
    assert [row[0] for row in totals] == ["baseline", "dqn", "expert", "offline_cql"]
    assert [row[:3] for row in totals] == [row[:3] for row in counted]
    assert [row[3] for row in totals] == pytest.approx([row[2] - totals[0][2] for row in totals])
    assert all(row[3] == counted[0][3] for row in counted)


def test_offline_models_record_what_they_learned_from(smoke_run):
    (model,) = sql("FROM models WHERE game = 'nethack' AND learning = 'offline'", smoke_run.home)
    (logged,) = sql(
        """SELECT count(*) AS episodes, sum(steps) AS steps FROM episodes
        WHERE scenario = 'weapons' AND purpose IN ('behaviour', 'online')""",
        smoke_run.home,
    )
    assert {name: model["lineage"][name] for name in logged} == logged
    assert all((smoke_run.home / file).exists() for file in model["lineage"]["files"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--profile", "quik"], '"quik" is neither a profile nor a file. Did you mean "quick"?'),
        (["--profile", "."], '"." is neither a profile nor a file.'),
        (["--day", "2025-12-31"], "--day 2025-12-31 is not from 2026-01-01 through today"),
        (["--day", "1.3.2026"], '"1.3.2026" is not a day of the form YYYY-MM-DD'),
        (["--select", "dqm"], 'no asset or learner "dqm". Did you mean "dqn"?'),
        (["--day", "2026-01-02", "--nights", "3"], "--nights 3: the first day 2025-12-31 is not"),
        (["--seed", "-1"], '"-1" is not a whole number'),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(home, words, message):
    done = arenalab("run", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not home.exists()


def test_a_stopped_run_leaves_no_process_and_goes_on_from_where_it_was(home, tmp_path):
    (tmp_path / "own.py").write_text(
        "import pathlib, time\n"
        "def first(observation):\n"
        "    while (hold := pathlib.Path(__file__).with_name('hold')).exists():\n"
        "        hold.with_name('holding').touch()\n"
        "        time.sleep(0.1)\n"
        "    return observation['legal'][0]\n"
    )
    (profile := tmp_path / "tiny.toml").write_text(f'{TINY}nethack.policies.first = "own:first"')
    words = ["run", "--profile", str(profile), "--only", "nethack", "--day", SMOKE_DAY]
    (tmp_path / "hold").touch()

    def stopped_by(stop):
        with subprocess.Popen([*COMMAND, *words], env=environment(), stderr=subprocess.PIPE) as run:
            wait_for((tmp_path / "holding").exists, 300)
            family = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(stop)
            said = run.communicate(timeout=60)[1].decode()
        wait_for(lambda: not any(map(is_alive, family)), 30)
        (tmp_path / "holding").unlink()
        return said

    assert stopped_by(signal.SIGINT).endswith("arenalab: interrupted.\n")
    assert not any((home / "running").iterdir())
    (before,) = sql("FROM batches WHERE asset = 'nethack_behaviour_episodes'")
    assert "Going on from an unfinished run" in stopped_by(signal.SIGKILL)
    assert any((home / "running").iterdir())

    (tmp_path / "hold").unlink()
    again = arenalab(*words)
    assert again.returncode == 0, again.stderr
    assert sql("FROM batches WHERE asset = 'nethack_behaviour_episodes'") == [before]
    policies = sql("SELECT DISTINCT policy FROM nethack_results ORDER BY 1")
    assert [row["policy"] for row in policies] == ["baseline", "expert", "first"]
    assert [attempt.status for attempt in attempts(home)] == ["interrupted", "killed", "succeeded"]
    assert "Its process was killed" not in (home / "reports" / "tiny.html").read_text()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_copied_home_works_after_the_original_is_gone(smoke_home, tmp_path):
    count = "SELECT count(*) AS n FROM steps"
    rows, copy = sql(count), shutil.copytree(smoke_home, tmp_path / "copy", symlinks=True)
    shutil.rmtree(smoke_home)
    assert sql(count, copy) == rows


@pytest.mark.soak
def test_a_selected_learner_is_trained_alone_and_what_follows_it_is_refreshed(
    soak_only, smoke_home
):
    before = sql("FROM batches")
    done = arenalab("run", "--profile", "smoke", "--day", SMOKE_DAY, "--select", "offline_cql")
    assert done.returncode == 0, done.stderr
    known = {batch["batch_id"] for batch in before}
    new = {batch["asset"] for batch in sql("FROM batches") if batch["batch_id"] not in known}
    assert {"nethack_offline_models", "nethack_champions", "nethack_results"} <= new
    assert not {"nethack_behaviour_episodes", "nethack_online_models"} & new
    assert not sql("FROM batches WHERE stale")
