"""What a new user sees in the UI. The tests share one server, whose home starts empty."""

import re
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from arenalab.warehouse.store import Warehouse
from tests.arenalab.serving import SMALLEST, browser_page, graphql, serving
from tests.assets.test_assets import materialise
from tests.commands import arenalab, wait_for
from tests.sims.battlegrounds.formats.recorded.logs import TYPED

CLICKED = f"""{SMALLEST}
nethack.behaviour = false
battlegrounds.six_turns = {{ games = 2, stand_in_games = 1, policies = ["expert"] }}
"""
RESULTS = ("nethack_evaluation_episodes", "nethack_results")
BROKEN_POLICY = "def charge(observation):\n    return observation['hp']\n"


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    """After the first run: one game's job, launched with nothing typed and nothing to confirm."""
    folder = tmp_path_factory.mktemp("ui")
    (profile := folder / "clicked.toml").write_text(CLICKED)
    with serving(folder / "home", f'profile = "{profile}"') as url, browser_page() as page:
        page.goto(f"{url}/locations/pipelines.definitions/jobs/nethack")
        page.get_by_role("button", name="Materialize all").click()
        launch(page, "All")
        ui = SimpleNamespace(url=url, page=page, home=folder / "home", profile=profile)
        assert wait_for(lambda: finished(ui), 400) == ["SUCCESS"]
        yield ui


@pytest.fixture(autouse=True)
def today(ui, home, monkeypatch):
    monkeypatch.setenv("ARENALAB_HOME", str(ui.home))
    return Warehouse().ledger().batches[0].partition.day


def launch(page, choice=None):
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Partition selection")  # and no warning came first
    if choice:
        dialog.get_by_text(choice, exact=True).click()
    dialog.get_by_role("button", name="Launch 1 run").click()
    expect(page.get_by_text("Launched run")).to_be_visible()


def finished(ui):
    runs = graphql(ui.url, "{ runsOrError { ... on Runs { results { status } } } }")
    statuses = [run["status"] for run in runs["runsOrError"]["results"]]
    return set(statuses) <= {"SUCCESS", "FAILURE"} and statuses


def causes(ui, asset, key):
    node = f'assetNodeOrError(assetKey: {{path: ["nethack", "{asset}"]}})'
    field = f'staleCauses(partition: "{key}") {{ category }}'
    found = graphql(ui.url, f"{{ {node} {{ ... on AssetNode {{ {field} }} }} }}")
    return [cause["category"] for cause in found["assetNodeOrError"]["staleCauses"]]


def open_partition(ui, asset, key):
    ui.page.goto(f"{ui.url}/assets/{asset}?view=partitions&partition={quote(key)}")
    expect(ui.page.get_by_text("Latest materialization").first).to_be_visible()
    return ui.page.locator("body")


def test_after_the_first_run_the_lineage_is_green(ui):
    ui.page.goto(f"{ui.url}/assets/nethack/results?view=lineage&lineageScope=neighbors")
    expect(ui.page.get_by_text("100% filled")).to_have_count(3)
    nodes = graphql(
        ui.url, "{ assetNodes { groupName partitionStats { numMaterialized numPartitions } } }"
    )
    filled = [n["partitionStats"] for n in nodes["assetNodes"] if n["groupName"] == "nethack"]
    assert filled == [{"numMaterialized": 1, "numPartitions": 1}] * len(filled)


def test_results_show_the_printed_table_a_plot_and_the_columns(ui):
    ui.page.goto(f"{ui.url}/assets/nethack/results")
    expect(ui.page.get_by_role("columnheader", name="over baseline", exact=True)).to_be_visible()
    expect(ui.page.get_by_role("cell", name="expert", exact=True)).to_be_visible()
    expect(ui.page.get_by_text("Lower end of the 95% Wilson interval")).to_be_visible()
    ui.page.get_by_text("[Show Markdown]").first.click()
    expect(ui.page.get_by_role("dialog").locator("img")).to_have_js_property("complete", True)


def test_the_report_opens_by_a_link_that_names_no_host(ui):
    ui.page.goto(f"{ui.url}/assets/nethack/report")
    link = ui.page.locator("a[href='/reports/clicked.html']")
    with ui.page.context.expect_page() as opened:
        link.first.click()
    expect(opened.value.get_by_text("baseline").first).to_be_visible()
    opened.value.close()


def test_stale_results_stay_flagged_after_another_seed_has_run(ui, today):
    ui.profile.write_text(f"{CLICKED}nethack.evaluation.fights_per_monster = 4")
    assert materialise(RESULTS[0], day=today, profile=ui.profile).success
    models = ("nethack_behaviour_episodes", "nethack_online_models", "nethack_offline_models")
    assets = (*models, *RESULTS, "nethack_report")
    assert materialise(*assets, day=today, profile=ui.profile, seed=1).success
    shown = open_partition(ui, "nethack/results", f"clicked/{today}/0")
    expect(shown).to_contain_text("Unsynced")
    expect(shown).to_contain_text("Materialized (2)")
    ui.page.goto(f"{ui.url}/reports/clicked.html")
    expect(ui.page.get_by_text(re.compile("stale", re.IGNORECASE)).first).to_be_visible()


def test_a_failing_policy_is_named_and_turns_only_its_own_partition_red(ui, today):
    (module := ui.profile.with_name("my_policies.py")).write_text(BROKEN_POLICY)
    (profile := module.with_name("broken.toml")).write_text(f"""{SMALLEST}
        nethack.policies.charge = "my_policies:charge"
        nethack.behaviour.episodes.charge = 1""")
    message = "Policy charge raised KeyError: 'hp' (my_policies.py, line 2)"
    words = ["--profile", profile, "--day", today, "--select", "nethack_behaviour_episodes"]
    done = arenalab("run", *words)
    assert (done.returncode, done.stderr.count(message)) == (1, 1)
    assert "Traceback" not in done.stderr

    ui.page.goto(f"{ui.url}/runs?q[0]=tag:profile=broken")
    expect(ui.page.get_by_text("seed: 0").first).to_be_visible()
    ui.page.get_by_role("link", name="View", exact=True).first.click()
    expect(ui.page.get_by_text(message).first).to_be_visible()
    shown = open_partition(ui, "nethack/behaviour_episodes", f"clicked/{today}/0")
    expect(shown).to_contain_text("Failed (1)")
    expect(shown).to_contain_text("Materialized (2)")

    # Mended, it runs from its partition with its own profile, which is not the home's.
    module.write_text(BROKEN_POLICY.replace("'hp']", "'legal'][0]"))
    ui.page.get_by_role("button", name="Materialize").first.click()
    launch(ui.page, "Failed")
    assert wait_for(lambda: finished(ui), 400)[0] == "SUCCESS"
    assert Warehouse().ledger().batches[-1].partition.profile == "broken"

    module.write_text(BROKEN_POLICY.replace("'hp']", "'legal'][-1]"))
    wait_for(lambda: causes(ui, "behaviour_episodes", f"broken/{today}/0") == ["CODE"], 120)
    assert causes(ui, "behaviour_episodes", f"clicked/{today}/0") == []


def test_an_imported_game_makes_the_comparison_stale(ui, today):
    assets = ("battlegrounds_six_turn_episodes", "battlegrounds_turn_results")
    assert materialise(*assets, day=today, profile=ui.profile).success
    (game := ui.profile.with_name("game.csv")).write_text(TYPED)
    assert arenalab("import", game).returncode == 0
    shown = open_partition(ui, "battlegrounds/turn_results", f"clicked/{today}/0")
    expect(shown).to_contain_text("Unsynced")
    ledger = Warehouse().ledger()
    assert ledger.is_stale(next(b for b in ledger.batches if b.asset == assets[1]))
