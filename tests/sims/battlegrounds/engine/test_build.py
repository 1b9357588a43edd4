import os
import subprocess
import sys
from pathlib import Path

import pytest

from arenalab.nethack_patch.toolchain import BuildError, find_compiler, run_tool
from arenalab.sims.battlegrounds.engine.build import DEFAULT_DESTINATION, LIBRARY, build

ROOT = Path(__file__).parents[4]
SANITIZERS = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def test_an_up_to_date_build_needs_no_compiler(monkeypatch):
    build(DEFAULT_DESTINATION)
    built = (DEFAULT_DESTINATION / LIBRARY).stat().st_mtime_ns
    monkeypatch.setenv("CC", "no-such-compiler")
    build(DEFAULT_DESTINATION)
    assert (DEFAULT_DESTINATION / LIBRARY).stat().st_mtime_ns == built


def test_a_missing_compiler_is_named_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(BuildError, match="no-such-compiler"):
        build(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.soak
def test_play_is_clean_under_the_sanitizers(tmp_path, sized):
    runtime = run_tool([*find_compiler(), "-print-file-name=libasan.so"]).strip()
    if not Path(runtime).is_absolute():
        pytest.skip("this compiler has no libasan")
    build(tmp_path, SANITIZERS)
    assert b"__asan_report" in (tmp_path / LIBRARY).read_bytes()
    games = sized(20, 1000)
    watched = os.environ | {
        "ARENALAB_BATTLEGROUNDS_LIB": str(tmp_path),
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",  # Python keeps memory to the end; the engine takes none
    }
    program = [
        sys.executable,
        "-m",
        "tests.sims.battlegrounds.environment.watched_play",
        str(games),
    ]
    run = subprocess.run(
        program, cwd=ROOT, env=watched, capture_output=True, text=True, check=False
    )
    assert (run.returncode, run.stdout) == (0, f"played {games} lobbies\n"), run.stderr[-4000:]
