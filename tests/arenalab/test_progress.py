import time

from arenalab._commands.progress import Progress


def test_only_long_work_shows_its_progress_and_time_left(monkeypatch, capsys):
    clock = iter([0, 1, 4, 5])
    monkeypatch.setattr(time, "monotonic", lambda: next(clock))
    progress = Progress(10_000, "battles")
    for _ in range(3):
        progress.advance(1000)
    monkeypatch.undo()
    assert capsys.readouterr() == ("", "2,000 of 10,000 battles, about 16 s left\n")
