"""Data sets that leave the warehouse, and come back."""

import json
import tarfile

import d3rlpy
import minari
import numpy as np
import pytest
from PIL import Image

import arenalab
from arenalab._commands.main import main
from tests.commands import ROOT

SMALL = {"episodes": 30}


@pytest.fixture(autouse=True)
def minari_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    return tmp_path / "minari"


@pytest.fixture
def published(home):
    with tarfile.open(ROOT / "tests" / "release" / "home.tar.xz") as archive:
        archive.extractall(home, filter="data")


def assert_same_transitions(first, second):
    assert first.spec == second.spec
    for name in ("features", "values", "legal", "choices", "rewards", "terminated", "following"):
        assert np.array_equal(getattr(first.table, name), getattr(second.table, name))


def test_an_export_replays_to_equal_arrays_and_says_where_it_came_from(published, minari_folder):
    chosen = {"policies": ["expert"], "max_steps": 300}
    arenalab.export(minari_folder / "lab" / "expert-v0", "weapons", **chosen)
    assert list(minari.list_local_datasets()) == ["lab/expert-v0"]
    assert main_of_minari("list", "local").count("lab/expert-v0") == 1
    data = minari.load_dataset("lab/expert-v0")
    assert "total_steps" in str(data[0])
    assert data.storage.metadata["filter"]["policies"] == ["expert"]
    expert = arenalab.evaluate("expert", **data.env_spec.kwargs).mean_return
    assert minari.get_normalized_score(data, expert) == pytest.approx(1)
    labels = data.storage.get_episode_metadata(range(len(data)))
    with data.recover_environment() as env:
        for episode, facts in zip(data, labels, strict=True):
            assert (facts["policy"], facts["model_id"]) == ("expert", "")
            seen = [env.reset(seed=facts["seed"])[0], *(env.step(a)[0] for a in episode.actions)]
            for name, rows in episode.observations.items():
                assert np.array_equal(rows, [one[name] for one in seen])


def main_of_minari(*words):
    from minari.cli import app
    from typer.testing import CliRunner

    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


@pytest.mark.parametrize("form", [{}, {"dense": True}, {"format": "parquet"}], ids=str)
def test_an_export_loads_as_the_warehouse_does(published, tmp_path, form):
    stored = arenalab.load_dataset("weapons", max_steps=300)
    arenalab.export(tmp_path / "set", "weapons", max_steps=300, **form)
    loaded = arenalab.load_dataset(tmp_path / "set")
    assert_same_transitions(loaded, stored)
    assert loaded.model(loaded.network()).lineage["filter"]["max_steps"] == 300
    assert stored.model(stored.network()).lineage["steps"] == stored.transition_count
    with pytest.raises(arenalab.InputError, match="read whole"):
        arenalab.load_dataset(tmp_path / "set", policies=["expert"])
    with pytest.raises(arenalab.InputError, match="is no export"):
        arenalab.load_dataset(tmp_path)


def test_stock_d3rlpy_pairs_each_action_with_its_observation(published, minari_folder):
    assert main(["export", str(minari_folder / "flat-v0"), "--dense", "--max-steps", "300"]) == 0
    buffer, env = d3rlpy.datasets.get_minari("flat-v0")
    stored = minari.load_dataset("flat-v0").storage
    (facts,), last = stored.get_episode_metadata([stored.total_episodes - 1]), buffer.episodes[-1]
    assert len(buffer.episodes) > 1
    with env:
        seen = [env.reset(seed=facts["seed"])[0], *(env.step(a)[0] for a in last.actions[:-1, 0])]
    assert np.array_equal(last.observations, seen)


@pytest.mark.parametrize("name", ["plain", "a/b-v0", "data/b-v0", "my set-v0", "b-v01"])
def test_a_name_that_would_break_minaris_listing_is_refused(minari_folder, name):
    from arenalab.learning.export import dataset_id_of

    with pytest.raises(arenalab.InputError, match='such as "expert-v0"'):
        dataset_id_of(minari_folder / name)


def test_the_standard_sets_are_graded_and_the_same_every_time(tmp_path, monkeypatch):
    monkeypatch.setattr("arenalab.learning.graded_sets._ROUND_EPISODES", 12)
    first = arenalab.make_datasets(tmp_path / "first", **SMALL)
    again = arenalab.make_datasets(tmp_path / "again", **SMALL)
    for kind, made in first.items():
        for file in ("main_data.hdf5", "metadata.json"):
            ours, theirs = (one.path / "data" / file for one in (made, again[kind]))
            assert ours.read_bytes() == theirs.read_bytes()
    scores = {kind: made.normalised_score for kind, made in first.items()}
    assert scores["random"] < scores["medium"] < scores["expert"]
    assert 0 < scores["replay"] < 0.5
    recipe = json.loads((first["medium"].path / "data" / "metadata.json").read_text())["recipe"]
    assert recipe["kind"] == "medium"
    with pytest.raises(arenalab.InputError, match="already exists"):
        arenalab.make_datasets(tmp_path / "first", **SMALL)


def test_a_replay_becomes_a_gif(published, tmp_path):
    with arenalab.connect() as connection:
        query = """SELECT episode_id, steps FROM episodes
            WHERE scenario = 'weapons' AND purpose = 'behaviour' ORDER BY steps, 1 LIMIT 1"""
        ((episode_id, steps),) = connection.execute(query).fetchall()
    assert main(["replay", episode_id, "--gif", str(tmp_path / "fight.gif")]) == 0
    with Image.open(tmp_path / "fight.gif") as gif:
        assert gif.n_frames == steps + 1
    assert main(["replay", episode_id, "--gif", str(tmp_path / "fight.gif")]) == 0
    (tmp_path / "notes.gif").write_text("mine")
    assert main(["replay", episode_id, "--gif", str(tmp_path / "notes.gif")]) == 2
    assert (tmp_path / "notes.gif").read_text() == "mine"


@pytest.mark.parametrize("form", ["minari", "parquet"])
def test_a_flipped_bit_in_any_file_is_refused(published, tmp_path, form):
    arenalab.export(tmp_path / "set", "weapons", max_steps=100, format=form)
    dice = np.random.default_rng(0)
    for file in sorted(path for path in (tmp_path / "set").rglob("*") if path.is_file()):
        whole = file.read_bytes()
        for bit in dice.integers(8 * len(whole), size=10):
            damaged = bytearray(whole)
            damaged[bit // 8] ^= 1 << bit % 8
            file.write_bytes(damaged)
            with pytest.raises(arenalab.InputError, match="missing or damaged"):
                arenalab.load_dataset(tmp_path / "set")
        file.write_bytes(whole)


@pytest.mark.parametrize("dense", [False, True])
def test_sets_that_minari_combined_keep_their_episodes_and_origin(published, minari_folder, dense):
    parts = []
    for size in (150, 80):
        arenalab.export(minari_folder / f"set{size}-v0", "weapons", max_steps=size, dense=dense)
        parts.append(arenalab.load_dataset(f"set{size}-v0"))
    minari.combine_datasets([*map(minari.load_dataset, ("set150-v0", "set80-v0"))], "both-v0")
    both = arenalab.load_dataset("both-v0")
    assert both.transition_count == sum(part.transition_count for part in parts)
    assert both.table.rewards.sum() == pytest.approx(sum(p.table.rewards.sum() for p in parts))
    origins = both.model(both.network()).lineage["combined"]
    assert [origin["filter"]["max_steps"] for origin in origins] == [150, 80]


def test_a_model_replaces_only_a_model(published, tmp_path):
    data = arenalab.load_dataset("weapons", max_steps=100)
    model, file = data.model(data.network()), tmp_path / "model.safetensors"
    model.save(file)
    model.save(file)
    file.write_text("mine")
    with pytest.raises(arenalab.InputError, match="is no model file"):
        model.save(file)


def test_stock_d3rlpy_counts_an_action_that_no_episode_took(published, minari_folder):
    count = arenalab.export(minari_folder / "flat-v0", "lobby", max_steps=300, dense=True)
    buffer, env = d3rlpy.datasets.get_minari("flat-v0")
    with env:
        assert buffer.dataset_info.action_size == env.action_space.n
    assert len(buffer.episodes) == count == minari.load_dataset("flat-v0").total_episodes - 1
    stored = arenalab.load_dataset("lobby", max_steps=300)
    assert np.array_equal(arenalab.load_dataset("flat-v0").table.choices, stored.table.choices)
    assert "ref_max_score" in minari.load_dataset("flat-v0").storage.metadata  # of an older engine
