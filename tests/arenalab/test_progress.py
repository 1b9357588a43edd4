import tqdm.std

from arenalab._commands.progress import Progress


def test_only_long_work_shows_its_progress_and_time_left(monkeypatch, capsys):
    seconds = [0]
    monkeypatch.setattr(tqdm.std, "time", lambda: seconds[0])
    progress = Progress(10_000, "battles")
    seconds[0] = 1
    progress.advance(1000)
    progress.clear()
    assert capsys.readouterr() == ("", "")
    seconds[0] = 12
    progress.advance(1000)
    assert "2000/10000 [00:12<00:4" in capsys.readouterr().err
