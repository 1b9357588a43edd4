import time
from datetime import datetime
from datetime import time as clock
from zoneinfo import ZoneInfo

import pytest

from arenalab._commands.main import main
from arenalab.experiments.home_settings import HomeSettings


@pytest.fixture
def save(home):
    home.mkdir()
    return (home / "settings.toml").write_text


@pytest.mark.parametrize("typed", ['"2:30"', '"02:30"', "02:30:00", '"02:30:00"', '"2:30 AM"'])
def test_a_plain_time_is_understood_and_the_schedule_climbs(save, typed):
    save(f"nightly.time = {typed}")
    night = HomeSettings.read().nightly
    assert (night.time, night.profile) == (clock(2, 30), "climb")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((f"nightly.time = {t}", "is not a time of day") for t in (23, 2.30, '"2.30"', '"24:00"')),
        *((f'nightly.time = "02:00{zone}"', "the key time_zone") for zone in ("Z", "+09:00")),
        *(
            (f"{key} = true", f"{key}: give a number, not true.")
            for key in ("keep_step_days", "stall_minutes", "nightly.seed", "nightly.catch_up")
        ),
        ('nightly.profile = "climbb"', 'Did you mean "climb"?'),
        ('profile = "/nowhere/mine.toml"', "is neither a profile nor a file"),
    ],
)
@pytest.mark.parametrize("command", ["run", "ui"])
def test_a_slip_is_refused_when_the_file_is_read(save, capsys, command, text, message):
    save(text)
    assert main([command]) == 2
    assert message in capsys.readouterr().err


def test_a_profiles_path_may_start_at_the_home(save, home):
    (home / "mine.toml").touch()
    save('nightly.profile = "mine.toml"')
    assert HomeSettings.read().nightly.profile == str(home / "mine.toml")


@pytest.mark.parametrize(
    "text",
    [
        'notify = "json://127.0.0.1/SECRET"',
        'notify = "curl -u SECRET"',
        'notify.url = ["json://127.0.0.1/SECRET"]',
        'notify.command = ["curl", "-u", "SECRET"]',
        'notify.SECRET = "x"',
        'notify.url = "jsno://SECRET@127.0.0.1"',
        'notify.url = "slack://SECRET"',
        'notify.url = "SECRET"',
        '[[notify]]\nurl = "json://127.0.0.1/SECRET"',
        '[notify]\n[nightly]\nenabled = "json://127.0.0.1/SECRET"',
        'profile = "json://127.0.0.1/SECRET"',
        '"json://127.0.0.1/SECRET" = 1',
    ],
)
def test_no_slip_shows_a_secret(save, capsys, caplog, text):
    caplog.set_level(1)
    save(text)
    assert main(["run"]) == 2
    said = capsys.readouterr().err
    assert "settings.toml" in said
    assert "SECRET" not in said + caplog.text


@pytest.mark.parametrize(
    ("variable", "winter", "summer"),
    [("JST-9", 9, 9), ("IST-5:30", 5.5, 5.5), ("CET-1CEST,M3.5.0,M10.5.0/3", 1, 2), ("UTC", 0, 0)],
)
def test_the_zone_is_this_machines_however_tz_spells_it(variable, winter, summer):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", variable)
        time.tzset()
        zone = ZoneInfo(HomeSettings.read().time_zone)
    time.tzset()
    year = datetime.now().year + 1
    offsets = [zone.utcoffset(datetime(year, month, 15)) for month in (1, 7)]
    assert [offset.total_seconds() / 3600 for offset in offsets] == [winter, summer]
