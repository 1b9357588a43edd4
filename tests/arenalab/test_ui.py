"""What a new user sees in the UI. The tests share one server, whose home starts empty."""

import re
import subprocess
from time import sleep
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import pytest
from distributed import LocalCluster
from playwright.sync_api import expect

from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.partitions import add_partitions
from arenalab.warehouse.ledger.run_log import attempts
from arenalab.warehouse.store import Warehouse
from tests.arenalab.serving import SMALLEST, browser_page, graphql, press_ctrl_c, serving
from tests.assets.test_assets import materialise
from tests.commands import COMMAND, arenalab, environment, sql, wait_for
from tests.listening import listening
from tests.sims.battlegrounds.formats.recorded.logs import TYPED

CLICKED = f"""{SMALLEST}
nethack.behaviour = false
battlegrounds.six_turns = {{ games = 2, stand_in_games = 1, policies = ["expert"] }}
"""
RESULTS = ("nethack_evaluation_episodes", "nethack_results")
BROKEN_POLICY = "def charge(observation):\n    return __import__('os')._exit(3)\n"
HANGING_POLICY = """
import pathlib, time
def hang(observation):
    pathlib.Path(__file__).with_name("hanging").touch()
    time.sleep(900)
"""
LAUNCH = """mutation {
    launchRun(executionParams: {
        selector: {
            repositoryLocationName: "pipelines.definitions",
            repositoryName: "__repository__",
            jobName: "nethack",
            assetSelection: [{path: ["nethack", "%s"]}]
        },
        runConfigData: "resources: {run: {config: {%s}}}",
        executionMetadata: {tags: [{key: "dagster/partition", value: "%s"}]}
    }) { __typename }
}"""
JOB_BACKFILL = """mutation {
    launchPartitionBackfill(backfillParams: {
        selector: {
            partitionSetName: "nethack_partition_set",
            repositorySelector: {
                repositoryLocationName: "pipelines.definitions", repositoryName: "__repository__"
            }
        },
        assetSelection: [{path: ["nethack", "earlier_nights"]}],
        partitionNames: ["clicked/2026-03-04/2", "clicked/2026-03-02/2"]
    }) { __typename }
}"""


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    """After the first run: one game's job, launched with nothing typed and nothing to confirm."""
    folder = tmp_path_factory.mktemp("ui")
    (profile := folder / "clicked.toml").write_text(CLICKED)
    with (
        listening() as (service, told),
        serving(folder / "home", f'profile = "{profile}"\nnotify.url = "{service}"') as (
            url,
            server,
        ),
        browser_page() as page,
    ):
        page.goto(f"{url}/locations/pipelines.definitions/jobs/nethack")
        page.get_by_role("button", name="Materialize all").click()
        launch(page, "All")
        ui = SimpleNamespace(url=url, server=server, page=page, told=told, profile=profile)
        ui.home, ui.location = folder / "home", f"{url}/locations/pipelines.definitions"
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
    return set(statuses) <= {"SUCCESS", "FAILURE", "CANCELED"} and statuses


def causes(ui, asset, key):
    node = f'assetNodeOrError(assetKey: {{path: ["nethack", "{asset}"]}})'
    field = f'staleCauses(partition: "{key}") {{ category }}'
    found = graphql(ui.url, f"{{ {node} {{ ... on AssetNode {{ {field} }} }} }}")
    return [cause["category"] for cause in found["assetNodeOrError"]["staleCauses"]]


def unsynced_in_graph(ui):
    nodes = graphql(ui.url, "{ assetNodes { assetKey { path } staleStatus } }")["assetNodes"]
    return {"_".join(n["assetKey"]["path"]) for n in nodes if n["staleStatus"] == "STALE"}


def partitions(ui):
    with open_instance(ui.home) as instance:
        return instance.get_dynamic_partitions("runs")


def launch_with(ui, asset, key, config=""):
    """As the Launchpad does."""
    assert "LaunchRunSuccess" in str(graphql(ui.url, LAUNCH % (asset, config, key)))


def hanging_profile(ui):
    """Its file, and the one that its policy makes once it hangs."""
    ui.profile.with_name("slow.py").write_text(HANGING_POLICY)
    (profile := ui.profile.with_name("hangs.toml")).write_text(f"""{SMALLEST}
        nethack.policies.hang = "slow:hang"
        nethack.behaviour.episodes.hang = 1""")
    (mark := profile.with_name("hanging")).unlink(missing_ok=True)
    return profile, mark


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


def test_the_graph_shows_all_that_is_stale_and_one_launch_brings_it_up_to_date(ui):
    def stale():
        return {row["asset"] for row in sql("FROM batches WHERE stale")}

    assert unsynced_in_graph(ui) - {"nethack_report"} == stale() > {"nethack_paper_claims"}
    ui.page.goto(f"{ui.url}/assets/nethack/paper_claims?view=lineage&lineageScope=neighbors")
    ui.page.get_by_text("Unsynced (1)").last.hover()
    expect(ui.page.get_by_text(re.compile("is stale in clicked/.*/0"))).to_be_visible()
    ui.page.get_by_role("button", name="Materialize all").locator("//following::button[1]").click()
    ui.page.get_by_text("Materialize unsynced").click()
    expect(ui.page.get_by_role("dialog").last).to_contain_text("nethack / paper_claims")

    ui.page.goto(f"{ui.location}/jobs/update_stale/playground")
    ui.page.get_by_role("button", name="Launch Run").click()
    expect(ui.page.get_by_text("Queueing clicked/").first).to_be_visible()
    ui.page.goto("about:blank")
    wait_for(lambda: sleep(2) or (not stale() and finished(ui)), 400)
    assert (finished(ui)[0], unsynced_in_graph(ui)) == ("SUCCESS", set())


def test_a_policy_that_ends_its_process_turns_only_its_own_partition_red(ui, today):
    (module := ui.profile.with_name("my_policies.py")).write_text(BROKEN_POLICY)
    (profile := module.with_name("broken.toml")).write_text(f"""{SMALLEST}
        nethack.policies.charge = "my_policies:charge"
        nethack.behaviour.episodes.charge = 1""")
    message = "exit status 3."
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
    module.write_text("def charge(seen): return seen['legal'][0]")
    ui.page.get_by_role("button", name="Materialize").first.click()
    launch(ui.page, "Failed")
    assert wait_for(lambda: finished(ui), 400)[0] == "SUCCESS"
    assert Warehouse().ledger().batches[-1].partition.profile == "broken"

    module.write_text("def charge(seen): return seen['legal'][-1]")
    wait_for(lambda: causes(ui, "behaviour_episodes", f"broken/{today}/0") == ["CODE"], 120)
    assert causes(ui, "behaviour_episodes", f"clicked/{today}/0") == []
    assert "nethack_behaviour_episodes" in unsynced_in_graph(ui)


def test_an_imported_game_makes_the_comparison_stale(ui, today):
    assets = ("battlegrounds_six_turn_episodes", "battlegrounds_turn_results")
    assert materialise(*assets, day=today, profile=ui.profile).success
    (game := ui.profile.with_name("game.csv")).write_text(TYPED)
    assert arenalab("import", game).returncode == 0
    shown = open_partition(ui, "battlegrounds/turn_results", f"clicked/{today}/0")
    expect(shown).to_contain_text("Unsynced")
    ledger = Warehouse().ledger()
    assert ledger.is_stale(next(b for b in ledger.batches if b.asset == assets[1]))


def test_typed_partitions_are_checked_belong_to_their_game_and_run_in_order_of_day(ui):
    page, dialog, before = ui.page, ui.page.get_by_role("dialog").first, partitions(ui)

    def add(name):
        page.get_by_placeholder("name", exact=True).fill(name)
        page.get_by_role("button", name="Save").click()

    page.goto(f"{ui.url}/assets/nethack/earlier_nights")
    page.get_by_role("button", name="Materialize").first.click()
    page.get_by_text("Add a partition").click()
    for slip, hint in (
        ("2026-03-03_clicked_2", "clicked/2026-03-03/2"),
        ("clikced/2026-03-03/2", "clicked"),
    ):
        add(slip)
        expect(page.get_by_text(f'Did you mean "{hint}"?')).to_be_visible()
        page.get_by_role("button", name="OK").click()
    assert partitions(ui) == before
    add("clicked/2026-03-03/2")
    expect(dialog).to_contain_text("1 partition")
    page.get_by_text("Add a partition", exact=True).click()
    add("clicked/2026-03-01/2")
    expect(dialog).to_contain_text("2 partitions")
    expect(dialog).to_contain_text(re.compile(r"clicke\w*….*3-03/2.*clicke\w*….*3-01/2"))

    later = {"first_day": "2026-03-02", "last_day": "2026-03-04", "seed": 2, "only": "nethack"}
    with open_instance(ui.home) as instance:
        add_partitions.execute_in_process({"ops": {"add_days": {"config": later}}}, instance)
    dialog.get_by_role("button", name="Launch backfill").click()
    assert "LaunchBackfillSuccess" in str(graphql(ui.url, JOB_BACKFILL))

    for job in ("battlegrounds", "everything"):
        page.goto(f"{ui.location}/jobs/{job}")
        page.get_by_role("button", name="Materialize all").click()
        dialog.get_by_text("Missing", exact=True).click()
        expect(dialog).to_contain_text("1 partition")  # the one that was run in both games
    page.get_by_text("Add a partition", exact=True).click()
    add("clicked/2026-03-04/2")  # so far NetHack's alone
    expect(dialog).to_contain_text("2 partitions")
    page.goto("about:blank")

    def days_run():
        sleep(2)
        own = [run for run in attempts(ui.home) if run.partition.run_seed == 2]
        return [run.partition.day.day for run in own if run.status == "succeeded"]

    wait_for(lambda: len(days_run()) == 4, 600)
    assert days_run() == [1, 2, 3, 4]


def test_a_preview_of_the_schedule_adds_no_partition(ui):
    before = partitions(ui)
    ui.page.goto(f"{ui.location}/schedules/nightly")
    ui.page.get_by_role("button", name="Preview tick result").click()
    ui.page.get_by_role("button", name="Continue").click()
    expect(ui.page.get_by_role("dialog")).to_contain_text("Requested runs")
    assert partitions(ui) == before
    ui.page.goto("about:blank")


@pytest.mark.parametrize("header", [{"Sec-Fetch-Site": "cross-site"}, {"Host": "other.invalid"}])
def test_a_request_from_another_sites_page_is_refused(ui, header):
    with pytest.raises(HTTPError, match=r"40[03]"):
        urlopen(Request(f"{ui.url}/graphql?query={quote('{version}')}", headers=header))


def test_a_run_plays_on_a_cluster(ui):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **loopback) as cluster:
        config = f"cluster: '{cluster.scheduler_address}'"
        launch_with(ui, "behaviour_episodes", "smoke/2026-02-01/0", config)
        assert wait_for(lambda: sleep(2) or finished(ui), 400)[0] == "SUCCESS"
        assert cluster.workers[0].state.executed_count > 0
    assert sql("FROM episodes WHERE profile = 'smoke' LIMIT 1")


def test_a_run_that_fails_is_sent_once_without_the_secret(ui):
    ui.told.clear()
    launch_with(ui, "offline_models", "smoke/2026-02-01/0", "learners: [dqn]")
    assert wait_for(lambda: sleep(2) or finished(ui), 400)[0] == "FAILURE"
    (message,) = ui.told
    assert message["title"] == "ArenaLab: 2026-02-01 smoke seed 0 failed"
    assert 'No asset of this run trains "dqn".' in message["message"]
    stored = [*ui.home.glob("dagster/**/*.db*"), *ui.home.glob("reports/*")]
    assert not any(b"SECRET" in file.read_bytes() for file in [*stored, ui.home.parent / "ui.log"])


def test_terminate_stops_a_run_of_the_command_line_and_the_step_says_so(ui):
    profile, hanging = hanging_profile(ui)
    words = [*COMMAND, "run", "--profile", profile, "--select", "nethack_behaviour_episodes"]
    with subprocess.Popen(words, env=environment(), stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_for(hanging.exists, 400)
            ui.page.goto(f"{ui.url}/runs/{attempts(ui.home)[-1].run_id}")
            ui.page.get_by_role("button", name="Terminate").click()
            ui.page.get_by_role("button", name="Terminate 1 run").click()
            expect(ui.page.get_by_role("dialog")).to_contain_text("Successfully requested")
            said = run.communicate(timeout=120)[1]
        finally:
            run.kill()
    sentence = "The run was stopped with Terminate in the UI."
    assert (run.returncode, said.count(sentence), attempts(ui.home)[-1].error) == (130, 1, sentence)
    expect(ui.page.get_by_text(f"{sentence} The assets that it finished").first).to_be_visible()
    ui.page.goto("about:blank")


def test_ctrl_c_stops_the_run_and_its_workers_and_says_so(ui):
    """The last test, as it ends the server."""
    profile, hanging = hanging_profile(ui)
    launch_with(ui, "behaviour_episodes", "hangs/2026-02-01/0", f"profile: '{profile}'")
    wait_for(hanging.exists, 400)
    press_ctrl_c(ui.server)
    assert ui.server.returncode == 0
    assert "Stopping the run of hangs/2026-02-01/0." in (ui.home.parent / "ui.log").read_text()
    assert attempts(ui.home)[-1].status == "interrupted"
