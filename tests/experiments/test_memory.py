import pytest

from arenalab._commands.main import main
from arenalab._errors import InputError
from arenalab.experiments import memory
from arenalab.experiments.profiles.loading import load_profile


def test_a_replay_that_cannot_fit_is_refused_before_the_run(tmp_path, home, capsys):
    (path := tmp_path / "huge.toml").write_text(
        'base = "smoke"\n[nethack.online.dqn]\n'
        "steps = 1_000_000_000_000\nreplay_size = 1_000_000_000_000\n"
    )
    assert main(["run", "--profile", str(path)]) == 2
    assert "Set its replay_size" in capsys.readouterr().err
    assert not (home / "data").exists()


def test_the_full_profile_fits_a_laptop_and_not_a_small_container(monkeypatch):
    profile = load_profile("full")
    monkeypatch.setattr(memory, "memory_limit", lambda: 8 * 10**9)
    memory.check_memory(profile)
    monkeypatch.setattr(memory, "memory_limit", lambda: 10**8)
    with pytest.raises(InputError, match=r"this machine has 0\.1 GB"):
        memory.check_memory(profile)


@pytest.mark.parametrize(
    ("gigabytes", "workers", "turns"),
    [
        (32, 4, [[0, 1, 2, 3]]),
        (11, 2, [[0, 1, 2, 3]]),
        (8, 2, [[0, 1], [2, 3]]),
        (6, 1, [[0, 1, 2, 3]]),
    ],
)
def test_only_as_many_learners_start_as_fit_together(gigabytes, workers, turns, monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: gigabytes * 10**9)
    assert memory.in_turns([n * 10**9 for n in (1, 5, 4, 3)], workers) == turns
