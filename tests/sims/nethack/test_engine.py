import gc
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from arenalab.nethack_patch.library import PACKAGE
from arenalab.sims.nethack.catalog import catalog
from arenalab.sims.nethack.channels import SocketPair
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.nethack.wire import ORDER, Request, Verb

WEAPONS = PAPER_SCENARIOS["weapons"]
LARGE_BATCH = 1000  # whose messages go over ZMQ


@pytest.fixture(params=["socket pair", "zmq"])
def either_channel(request, monkeypatch):
    if request.param == "zmq":
        monkeypatch.setattr(SocketPair, "can_carry", lambda _: False)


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
@pytest.mark.usefixtures("either_channel")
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


@pytest.mark.usefixtures("either_channel")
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


@pytest.mark.parametrize("size", [1, LARGE_BATCH])
def test_no_worker_or_file_outlives_a_killed_parent(tmp_path, size):
    code = (
        "from arenalab.sims.nethack.scenario import PAPER_SCENARIOS as s; "
        f"games = s['weapons'].open({size}); print(games.engine.pid, flush=True); input()"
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
    with WEAPONS.open(LARGE_BATCH) as simulator:
        assert simulator.reset([0], [0]).running[0]


def test_both_channels_carry_the_same_fights(play):
    alike = [play(WEAPONS, "random", range(6), size, hashed=True) for size in (2, LARGE_BATCH)]
    assert alike[0] == alike[1]


def test_the_longest_fight_with_the_largest_kit_fits_in_a_message(fight):
    armor = [item.name for item in catalog().items if item.category == "armor" and item.name]
    game = fight("brown mold", *armor[:40], max_actions=10_000)
    copy = game.simulator.snapshot(0) + np.full(9_999, Verb.WAIT, "<i8").tobytes()
    game.simulator.restore(0, copy)
    assert game.view["turns"] == 9_999


def test_a_default_timeout_for_sockets_does_not_reach_the_worker():
    socket.setdefaulttimeout(1e-6)
    try:
        with WEAPONS.open(1) as simulator:
            simulator.reset([0], [0])
            assert not simulator.step([Verb.WAIT]).failed[0]
    finally:
        socket.setdefaulttimeout(None)


def test_a_single_game_whose_worker_is_lost_is_cut_off():
    with WEAPONS.open(1) as simulator:
        simulator.reset([0], [0])
        os.kill(simulator.engine.pid, signal.SIGKILL)
        assert simulator.step_one(Verb.WAIT) == (0, False, True, False)
        assert "crashed (Killed)" in simulator.ending(0).details["error"]
        simulator.reset([0], [0])
        assert not simulator.step_one(Verb.WAIT).truncated
