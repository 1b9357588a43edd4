from arenalab._commands.main import main
from arenalab.assets.keys import asset_key
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.mirror import mirror_runs
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask
from tests.warehouse.damage import unpack_release

FIRST, SECOND = (f"2026-03-0{day} released seed 0" for day in (1, 2))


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

        forget = ["forget", "--day", "2026-03-01", "--profile", "released"]
        assert [main(forget), main(forget), main(["doctor"])] == [0, 2, 0]
        assert instance.get_dynamic_partitions("runs") == [SECOND]
        assert instance.get_materialized_partitions(models) == {SECOND}
    assert ask(store, "SELECT DISTINCT day(day) FROM episodes") == [(2,)]
