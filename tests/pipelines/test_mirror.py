import dagster as dg
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.loader import LoadingContextForTest

from arenalab._commands.main import main
from arenalab.assets.keys import asset_key, asset_name
from arenalab.assets.partitions import runs
from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.mirror import mirror_runs, rename_partitions
from arenalab.pipelines.partitions import of_other_games
from arenalab.pipelines.updating import stale_batches
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from tests.assets.test_assets import materialise
from tests.commands import SMOKE_DAY
from tests.warehouse.batches import ask
from tests.warehouse.damage import unpack_release

FIRST, SECOND = (f"released/2026-03-0{day}/0" for day in (1, 2))
SMOKE_RUN = Partition(day=SMOKE_DAY, profile="smoke", run_seed=0)
SMOKE = f"smoke/{SMOKE_DAY}/0"


def unsynced(instance, key):
    """The reasons that the UI gives, for each asset that stores rows."""
    graph = definitions.resolve_asset_graph()
    judge = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
    return {
        asset_name(node.key): {cause.reason for cause in causes}
        for node in graph.asset_nodes
        if node.is_partitioned and node.check_keys
        if (causes := judge.get_stale_causes(node.key, key))
    }


def stale():
    return {asset for (asset,) in ask(Warehouse(), "SELECT asset FROM batches WHERE stale")}


def test_every_batch_that_sql_calls_stale_is_unsynced_and_keeps_its_plot(smoke_home):
    results = asset_key("nethack_results")
    with open_instance(smoke_home) as instance:
        assert unsynced(instance, SMOKE) == {}
        mirror_runs(instance, Warehouse())
        assert instance.get_latest_materialization_event(results).run_id  # none was needed

        with Warehouse().stage("nethack_evaluation_episodes", SMOKE_RUN, "") as stage:
            Warehouse().commit(stage, passed=True)
        stale_batches(dg.build_sensor_context(instance=instance))
        assert unsynced(instance, SMOKE).keys() == stale() > {"nethack_paper_claims"}
        assert unsynced(instance, SMOKE)["nethack_paper_claims"] == {
            "has a new dependency data version"
        }
        shown = instance.get_latest_materialization_event(results).asset_materialization
        assert {"plot", "run", "ArenaLab"} <= shown.metadata.keys()

        assert materialise("nethack_evaluation_episodes").success
        assert unsynced(instance, SMOKE).keys() == stale() == set()


def test_after_forget_a_run_is_not_the_latest_and_has_no_checks(smoke_home):
    study, history = asset_key("battlegrounds_study"), asset_key("nethack_earlier_nights")
    assert materialise(asset_name(study), asset_name(history), day="2026-03-09").success
    assert main(["forget", "--day", "2026-03-09", "--profile", "smoke"]) == 0
    with open_instance(smoke_home) as instance:
        for asset in (study, history):
            assert instance.get_materialized_partitions(asset) == {SMOKE}
            shown = instance.get_latest_materialization_event(asset).asset_materialization
            assert (shown.partition, "run" in shown.metadata) == (SMOKE, True)
        for check in definitions.resolve_asset_graph().get(study).check_keys:
            (kept,) = instance.event_log_storage.get_asset_check_execution_history(check, 9)
            assert (kept.partition, kept.status.name) == (SMOKE, "SUCCEEDED")
        assert unsynced(instance, SMOKE) == {}


def test_dagster_shows_what_repair_and_forget_unpublished_as_missing(home, capsys):
    unpack_release(home)
    store = Warehouse()
    with open_instance(home) as instance:
        mirror_runs(instance, store)
        newest = [batch for batch in store.ledger().batches if batch.asset == "nethack_results"]
        (home / (file := newest[-1].files_of("nethack_results")[0])).write_bytes(b"")
        assert [main(["doctor", *more]) for more in ([], ["--repair"], [])] == [1, 0, 0]
        said = capsys.readouterr().out
        assert f"{file} has changed since it was written (nethack_results, 2026-03-02" in said
        assert "run --profile released --day 2026-03-02 --seed 0 --select nethack_results" in said
        assert instance.get_materialized_partitions(asset_key("nethack_results")) == {FIRST}
        models = asset_key("nethack_online_models")
        assert instance.get_materialized_partitions(models) == {FIRST, SECOND}
        assert unsynced(instance, SECOND).keys() == stale()

        forget = ["forget", "--day", "2026-03-01", "--profile", "released"]
        assert [main(forget), main(forget), main(["doctor"])] == [0, 2, 0]
        assert instance.get_dynamic_partitions("runs") == [SECOND]
        assert instance.get_materialized_partitions(models) == {SECOND}
    assert ask(store, "SELECT DISTINCT day(day) FROM episodes") == [(2,)]


def test_partitions_with_the_names_of_the_release_keep_their_status(home):
    unpack_release(home)
    results, models = asset_key("nethack_results"), asset_key("nethack_online_models")
    old = [*(f"2026-03-0{day} released seed 0" for day in (1, 2, 3, 4)), "2026-03-01 quik seed 0"]
    with open_instance(home) as instance:
        instance.add_dynamic_partitions("runs", old)
        (batch,) = Warehouse().ledger().find(asset="nethack_results", day="2026-03-01")
        version = {"dagster/data_version": batch.version}
        instance.report_runless_asset_event(
            dg.AssetMaterialization(results, None, {"plot": "kept"}, old[0], version)
        )
        job = definitions.resolve_job_def("nethack").get_subset(asset_selection={results})
        for key in (old[1], old[2], old[4]):
            tags = {"dagster/partition": key}
            instance.report_run_failed(instance.create_run_for_job(job, tags=tags))

        rename_partitions(instance, Warehouse())
        keys = instance.get_dynamic_partitions("runs")
        assert keys == [f"released/2026-03-0{day}/0" for day in (1, 2, 3, 4)]

        def statuses(asset):
            found = instance.get_status_by_partition(asset, keys, runs)
            return [getattr(found[key], "name", None) for key in keys]

        assert statuses(results) == ["MATERIALIZED", "FAILED", "FAILED", None]
        assert statuses(models) == ["MATERIALIZED", "MATERIALIZED", None, None]
        first = dg.AssetRecordsFilter(results, asset_partitions=[FIRST])
        (shown,) = instance.fetch_materializations(first, 9).records
        assert shown.asset_materialization.metadata["plot"].value == "kept"
        assert of_other_games(instance, "battlegrounds") == set(keys[1:3])
