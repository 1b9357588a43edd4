import minari
import numpy as np
import pytest

from arenalab._errors import InputError
from arenalab.learning.export import export_minari
from arenalab.sims.environments import as_dict


def test_minari_loads_episodes_that_replay_to_what_it_stores(
    duel, spec, logged, tmp_path, monkeypatch
):
    chunks = logged(episodes=12, max_steps=4) + logged("expert", episodes=3)
    assert export_minari(spec, chunks, tmp_path / "duels-v1") == 15
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    dataset = minari.load_dataset("duels-v1")
    assert (dataset.spec.dataset_name, dataset.total_episodes) == ("duels", 15)
    assert dataset.storage.metadata["action_names"][1] == "strike"

    games, outcomes = duel(max_steps=4).open(1), set()
    for episode, facts in zip(
        dataset, dataset.storage.get_episode_metadata(range(15)), strict=True
    ):
        seen = [games.reset([0], [facts["seed"]])]
        steps = [games.step([action]) for action in episode.actions]
        seen += [step.observations for step in steps]
        assert episode.rewards.tolist() == [step.rewards[0] for step in steps]
        assert episode.terminations.tolist() == [step.terminated[0] for step in steps]
        assert episode.truncations.tolist() == [step.truncated[0] for step in steps]
        assert facts["outcome"] == games.ending(0).outcome
        outcomes.add(facts["outcome"])
        assert len(episode.observations["legal"]) == len(seen)
        for t, observations in enumerate(seen):
            live = as_dict(observations, 0)
            stored = {name: column[t] for name, column in episode.observations.items()}
            assert dataset.observation_space.contains(stored)
            assert np.array_equal(stored["legal"], live["legal"])
            for name in ("features", "values"):
                kept = stored[name][stored["values"] != 0]
                assert np.array_equal(kept, live[name][live["values"] != 0])
    assert outcomes == {"win", "death", "timeout"}


def test_any_folder_name_will_do(spec, logged, tmp_path):
    export_minari(spec, logged(episodes=2), tmp_path / "new" / "my fights.2")
    dataset = minari.MinariDataset(tmp_path / "new" / "my fights.2" / "data")
    assert dataset.spec.dataset_id == "my_fights_2-v0"


def test_nothing_is_overwritten(spec, logged, tmp_path):
    (tmp_path / "notes").write_text("mine")
    for taken in (tmp_path, tmp_path / "notes", tmp_path / "notes" / "below"):
        with pytest.raises(InputError, match=r"already exists|cannot be written"):
            export_minari(spec, logged(episodes=2), taken)
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_failed_export_leaves_nothing(spec, tmp_path):
    with pytest.raises(InputError, match="no toy duel episodes"):
        export_minari(spec, [], tmp_path / "empty")
    assert not list(tmp_path.iterdir())
