import gc
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from arenalab.nethack_patch.library import PACKAGE
from arenalab.sims.nethack.catalog import catalog
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.nethack.wire import ORDER, Request, Verb

WEAPONS = PAPER_SCENARIOS["weapons"]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(signal.SIGSEGV, "crashed (Segmentation fault)"), (signal.SIGSTOP, "hung")],
    ids=["crash", "hang"],
)
def test_a_lost_worker_is_replaced_and_its_fights_are_no_results(play, fault, cause):
    with WEAPONS.open(4) as simulator:
        expected = play(simulator, "expert", range(8), hashed=True)
        simulator.reset(range(4), range(4))
        lost = simulator.engine.pid
        simulator.engine.timeout_seconds = 0.3 if fault == signal.SIGSTOP else 30
        os.kill(lost, fault)
        step = simulator.step([Verb.WAIT] * 4)
        simulator.engine.timeout_seconds = 30

        assert (step.failed & step.truncated & ~step.terminated & (step.rewards == 0)).all()
        for slot in range(4):
            assert simulator.ending(slot).outcome == "engine_error"
            assert cause in simulator.ending(slot).details["error"]
        assert not is_alive(lost)
        assert play(simulator, "expert", range(8), hashed=True) == expected


def test_a_loss_found_at_a_reset_spares_new_and_decided_fights(scenario):
    chosen = scenario(monsters=["newt"], kit=["wand of death"], room_width=9, room_height=9)
    with chosen.open(3) as simulator:
        zap = simulator.reset(range(3), [0, 0, 0]).legal.max()
        simulator.step([zap, Verb.WAIT, Verb.WAIT])
        os.kill(simulator.engine.pid, signal.SIGKILL)
        simulator.reset([1], [5])
        assert simulator.step([Verb.WAIT] * 3).failed.tolist() == [False, False, True]
        assert simulator.ending(0).outcome == "win"
        assert "crashed (Killed)" in simulator.ending(2).details["error"]


def test_a_panic_loses_one_fight_and_no_other():
    with WEAPONS.open(2) as simulator:
        simulator.reset([0, 1], [0, 1])
        worker = simulator.engine.pid
        opening = simulator._openings.draw(np.array([0]), np.array([0]))
        # NetHack has spare scroll labels, and does not know what to do when one is read.
        spare = next(i.id for i in catalog().items if i.category == "scroll" and not i.name)
        opening["kit"][0, 0] = (spare, 1)
        simulator.engine.ask(Request.START, opening.tobytes())
        simulator.engine.ask(Request.ACT, np.array([(0, (Verb.READ, spare, 8))], ORDER).tobytes())
        assert simulator.step([Verb.WAIT] * 2).failed.tolist() == [True, False]
        assert "weird effect" in simulator.ending(0).details["error"]
        assert simulator.engine.pid == worker


def test_closing_or_dropping_a_simulator_ends_its_worker():
    closed, dropped = WEAPONS.open(1), WEAPONS.open(1)
    workers = [closed.engine.pid, dropped.engine.pid]
    assert all(map(is_alive, workers))
    closed.close()
    closed.close()
    del dropped
    gc.collect()
    assert not any(map(is_alive, workers))
    with pytest.raises(RuntimeError, match="closed"):
        closed.reset([0], [0])


def test_no_worker_or_file_outlives_a_killed_parent(tmp_path):
    code = (
        "from arenalab.sims.nethack.scenario import PAPER_SCENARIOS as s; "
        "games = s['weapons'].open(1); print(games.engine.pid, flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code],
        cwd=PACKAGE.parent,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as parent:
        worker = int(parent.stdout.readline())
        assert is_alive(worker)
        parent.kill()
    deadline = time.monotonic() + 20
    while is_alive(worker) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not is_alive(worker)
    assert not list(tmp_path.iterdir())


def test_a_temporary_folder_too_long_for_a_socket_does_no_harm(tmp_path, monkeypatch):
    (folder := tmp_path / ("long" * 30)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    with WEAPONS.open(1) as simulator:
        assert simulator.reset([0], [0]).running.all()
