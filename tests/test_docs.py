"""The manual's links, commands and profiles. Its Python and SQL are run beside their subjects."""

import re
import shlex

import pytest

from arenalab._commands.main import build_parser
from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.profiles.loading import load_profile
from tests.commands import ROOT
from tools.reference.pages import FOLDER, pages

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
SCRIPT_PAGES = ["python.md", "datasets.md", "nethack.md", "play.md"]
"""Those whose Python examples each run alone."""
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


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
    assert all(f"({page.relative_to(ROOT)})" in PAGES[0].read_text() for page in PAGES[1:])


@each_page
def test_commands_exist_with_their_options(page):
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make (\w+)", page.read_text(), re.MULTILINE)) <= set(targets)
    for module in re.findall(r"python -m ((?:arenalab|benchmarks|tests)\.\S*\w)", page.read_text()):
        assert (ROOT / f"{module.replace('.', '/')}.py").exists()
    for block in blocks(page, "sh"):
        for command in re.findall(r"^(?:\.venv/bin/)?arenalab (.*)", block, re.MULTILINE):
            build_parser().parse_args(shlex.split(command, comments=True))


def test_the_profile_loads(tmp_path):
    (example,) = blocks(DOCS / "profiles.md", "toml")
    (file := tmp_path / "example.toml").write_text(example)
    assert load_profile(str(file)).hash != load_profile("quick").hash


def test_the_settings_load(home):
    (example,) = blocks(DOCS / "nights.md", "toml")
    home.mkdir()
    (home / "settings.toml").write_text(example)
    assert HomeSettings.read().keep_step_days == 30


def test_no_page_has_python_that_no_test_runs():
    with_their_own_tests = ["research.md", "fighter.md"]
    with_python = {page.name for page in PAGES if blocks(page, "python")}
    assert with_python == {*SCRIPT_PAGES, *with_their_own_tests}


def test_the_reference_is_up_to_date():
    stored = {file.name: file.read_text(encoding="utf-8") for file in FOLDER.iterdir()}
    assert stored == pages(), "Run `make reference`."
