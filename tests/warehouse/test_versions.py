"""What is stored outlives a change of engine, wherever it still plays the same."""

import inspect
from datetime import date

import pyarrow.parquet as pq
import pytest

from arenalab.experiments.lab import Lab
from arenalab.experiments.profiles.loading import load_profile
from arenalab.experiments.titles import policy_title
from arenalab.sims.games import named_scenario
from arenalab.sims.nethack import simulator
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.reading.export import export_parquet
from arenalab.warehouse.reading.selection import EpisodeFilter, select
from tests.warehouse.batches import ask, staged
from tests.warehouse.damage import commit, unpack_release


def test_episodes_of_another_engine_are_taken_where_they_replay(
    store, monkeypatch, caplog, tmp_path
):
    with monkeypatch.context() as patch:
        patch.setattr(simulator, "_REVISION", "older")
        with staged(store, day=1) as stage:
            (path,) = stage.folder.glob("steps/*")
            steps = pq.read_table(path)
            rows = steps.to_pylist()
            rows[0]["reward"] += 1  # as if that engine had paid more for one action
            pq.write_table(steps.from_pylist(rows, steps.schema), path)
            store.commit(stage, passed=True)
    commit(store, day=2, seeds=range(10, 12))
    selection = select(store, "weapons", EpisodeFilter())
    assert selection.episodes == 7
    assert caplog.messages == [
        "weapons: episodes left out, from another engine, and no longer replays: 1."
    ]
    export_parquet(selection, tmp_path / "export")
    assert len(pq.read_table(tmp_path / "export" / "scenarios.parquet")) == 2


def test_a_champion_defends_its_title_on_another_engine(store, monkeypatch):
    unpack_release(store.home)
    ((holder,),) = ask(store, "SELECT model_id FROM latest_champions WHERE game = 'nethack'")
    monkeypatch.setattr(simulator, "_REVISION", "newer")
    tonight = Partition(day=date(2026, 3, 3), profile="released", run_seed=0)
    lab = Lab(load_profile(str(store.home / "released.toml")), tonight, store, None)
    assert policy_title(lab, "nethack", "weapons").champion.model_id == holder
    assert policy_title(lab, "nethack", "items").champion is None


@pytest.mark.parametrize("name", ["weapons", "lobby"])
def test_an_engines_version_is_a_constant_that_no_source_file_enters(name):
    with named_scenario(name, {}).open(1) as opened:
        source = inspect.getsource(inspect.getmodule(type(opened)))
        revision = opened.spec.engine_version.partition("-")[2]
    assert f'\n_REVISION = "{revision}"\n' in source
