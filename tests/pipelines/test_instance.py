import re
import tomllib

import pytest

from arenalab._errors import InputError
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.server import LOCATION
from tests.commands import ROOT


@pytest.mark.parametrize("name", ["lab [2026]", "lab*", "lab #1 100%"])
def test_a_home_has_its_own_settings_and_history_whatever_it_is_called(tmp_path, name):
    (neighbour := tmp_path / "labs" / "dagster").mkdir(parents=True)
    (neighbour / "dagster.yaml").write_text("sensors: {num_workers: 7}")
    with open_instance(tmp_path / name) as instance:
        assert not instance.telemetry_enabled
        assert not instance.nux_enabled
        assert instance.get_settings("sensors") == {}
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([name, "labs"])


@pytest.mark.parametrize("name", ["lab?", "my%20lab"])
def test_a_name_that_would_put_the_history_elsewhere_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="Rename the folder"):
        open_instance(tmp_path / name)


def test_one_file_alone_imports_what_is_private_to_dagster():
    private = re.compile(r"^\s*(from|import) dagster(\._|_| import _)", re.MULTILINE)
    files = [file for folder in ("pipelines", "assets") for file in (ROOT / folder).glob("*.py")]
    assert [f.name for f in files if private.search(f.read_text())] == ["dagster_internals.py"]


def test_the_location_keeps_the_name_that_the_releases_history_and_switch_are_stored_under():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["dagster"]
    assert LOCATION == declared["code_location_name"] == "pipelines.definitions"
