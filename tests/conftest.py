import gc
import json
import os
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from arenalab._files import locked
from tests.commands import SMOKE_DAY, arenalab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# Test processes share the cores, and torch's threads would spin while they wait for one.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="run fault and volume checks at full size")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the tests import lasts to the end, so the garbage collector need not go through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session")
def sized(request):
    """`sized(small, full)` picks the size of a check that is marked `soak`."""
    return lambda small, full: full if request.config.getoption("--soak") else small


@pytest.fixture(scope="session")
def soak_only(sized):
    """For a check that is marked `soak` and has no small size. Ask for it before other fixtures."""
    if sized(True, False):
        pytest.skip("runs only with --soak")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is no part of the project."""
    folder = os.environ.get("ARENALAB_REFERENCE_DATA")
    if not folder:
        pytest.skip("ARENALAB_REFERENCE_DATA names no folder of reference data")
    return Path(folder)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own home folder."""
    monkeypatch.setenv("ARENALAB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """One `arenalab run --profile smoke`, shared by all test processes. Copy it to change it."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if os.environ.get("PYTEST_XDIST_WORKER") else root
    home, record = root / "smoke-home", root / "smoke-run.json"
    with locked(root):
        if not record.exists():
            (folder := root / "smoke-folder").mkdir()
            (folder / "assets.py").write_text("raise SystemExit('a file of the user was imported')")
            done = arenalab("run", "--profile", "smoke", "--day", SMOKE_DAY, home=home, cwd=folder)
            record.write_text(json.dumps(vars(done) | {"cwd": str(folder)}))
    run = SimpleNamespace(home=home, **json.loads(record.read_text()))
    assert run.returncode == 0, run.stderr
    return run


@pytest.fixture
def smoke_home(smoke_run, home):
    """A copy of the smoke run's home, as this test's own."""
    return shutil.copytree(smoke_run.home, home, symlinks=True)
