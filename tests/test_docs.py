"""The manual's links, commands and profiles. Its Python and SQL are run beside their subjects."""

import re
import shlex

import pytest

from arenalab._commands.main import build_parser
from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.profiles.loading import load_profile
from arenalab.learning.settings import OfflineSettings, OnlineSettings
from tests.commands import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text(), re.DOTALL)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])


@each_page
def test_commands_exist_with_their_options(page):
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make (\w+)", page.read_text(), re.MULTILINE)) <= set(targets)
    for module in re.findall(r"python -m ((?:arenalab|benchmarks|tests)\.\S*\w)", page.read_text()):
        assert (ROOT / f"{module.replace('.', '/')}.py").exists()
    for block in blocks(page, "sh"):
        for command in re.findall(r"^(?:\.venv/bin/)?arenalab (.*)", block, re.MULTILINE):
            build_parser().parse_args(shlex.split(command, comments=True))


@pytest.mark.parametrize(
    "name", ["profiles.md", "nethack.md", "dungeon.md", "learning.md", "loop.md"]
)
def test_the_profiles_load(name, tmp_path):
    for example in blocks(ROOT / "docs" / name, "toml") or pytest.fail("no example"):
        (file := tmp_path / "example.toml").write_text(example)
        assert load_profile(str(file)).hash != load_profile("quick").hash


def test_the_settings_load(home):
    (example,) = blocks(ROOT / "docs" / "pipeline.md", "toml")
    home.mkdir()
    (home / "settings.toml").write_text(example)
    assert HomeSettings.read().keep_step_days == 30


def test_every_hyperparameter_is_documented():
    manual = (ROOT / "docs" / "learning.md").read_text()
    keys = OnlineSettings.model_fields | OfflineSettings.model_fields
    assert [key for key in keys if f"`{key}`" not in manual] == []
