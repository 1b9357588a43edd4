"""Any torch module as a model, sequences, and the learners in examples/."""

import importlib
import sys

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import arenalab
from arenalab.learning.dataset import build_dataset
from arenalab.learning.model_file import MODEL_FORMAT
from arenalab.learning.own_algorithm import OwnTraining
from arenalab.learning.settings import OfflineSettings
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from tests.commands import ROOT

MINE = """
import dataclasses, numpy, torch
from torch import nn

@dataclasses.dataclass(frozen=True)
class Shape:
    width: int

class Mine(nn.Module):
    def __init__(self, data):
        super().__init__()
        self.spec, self.shape, self.table = data.game_spec, Shape(4), numpy.arange(3)
        self.inner, self.act = data.network(hidden=[4]), nn.functional.gelu
        legal = self.spec.max_legal
        self.head = nn.Sequential(nn.Linear(legal, legal), nn.Dropout(), nn.Linear(legal, legal))
        self.head[2].weight = self.head[0].weight
        self.register_buffer("mask", torch.tensor([0, -torch.inf], dtype=torch.bfloat16))

    def forward(self, observations):
        return self.head(self.act(self.inner(observations))) * self.shape.width + self.mask[0]
"""


@pytest.fixture(scope="module")
def logs():
    chunks = []
    with named_scenario("weapons", {}).open(64) as simulator:
        play(simulator, simulator.scripted_policy("expert"), range(240), chunks.append)
    return simulator.spec, chunks


@pytest.fixture
def data(logs):
    return build_dataset(*logs)


def test_sequences_are_the_logged_episodes_with_their_returns_to_go(data, logs):
    steps, batch = logs[1][0].steps.to_pydict(), data.sequences([0, 1], discount=0.5)
    length = steps["action"].index(None)
    actions, rewards = steps["action"][:length], steps["reward"][:length]
    assert batch.actions[0][batch.mask[0]].tolist() == actions
    assert batch.last_actions[0][batch.mask[0]].tolist() == [-1, *actions[:-1]]
    wanted = [sum(r * 0.5**n for n, r in enumerate(rewards[t:])) for t in range(length)]
    assert batch.returns_to_go[0, :length].tolist() == pytest.approx(wanted)
    assert batch.terminated[0].nonzero().tolist() == [[length - 1]]
    assert data.episode_returns == pytest.approx(logs[1][0].summaries["total_reward"].to_numpy())

    def steps_of(batch):
        columns = batch.timesteps, batch.actions, batch.last_actions, batch.returns_to_go
        return set(zip(*(column[batch.mask].tolist() for column in columns), strict=True))

    windows = data.sample_sequences(200, 3)
    assert steps_of(windows) <= steps_of(data.sequences(range(240)))
    assert not windows.returns_to_go[~windows.mask].any()
    with pytest.raises(arenalab.InputError, match="from 0 to 239"):
        data.sequences([240])


def test_a_module_is_stored_whole_and_loads_only_with_its_code(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_network.py").write_text(MINE)
    module = importlib.import_module("my_network").Mine(data).eval()
    arenalab.load_policy(data.model(module)).save("mine.safetensors")
    del sys.modules["my_network"]
    with pytest.raises(arenalab.InputError, match='code="my_network"'):
        arenalab.load_policy("mine.safetensors")
    with pytest.raises(arenalab.InputError, match="does not define my_network:Mine"):
        arenalab.load_policy("mine.safetensors", code="json")
    assert "my_network" not in sys.modules

    policy = arenalab.load_policy("mine.safetensors", code="my_network", adapt=True)
    seen = data.sample(8).observations
    named = dict(zip(("features", "values", "legal"), (x.numpy() for x in seen), strict=True))
    legal = named["legal"] >= 0
    assert np.array_equal(policy.action_values(named)[legal], module(seen).detach()[legal])
    with pytest.warns(UserWarning, match="New to this model"):
        assert arenalab.evaluate(policy, "items", episodes=4).unmapped.actions

    header, arrays = MODEL_FORMAT.read_arrays(tmp_path / "mine.safetensors")
    header["module"] = ["object", "pathlib:Path", ["dict", []]]
    MODEL_FORMAT.write_arrays(tmp_path / "other.safetensors", header, arrays)
    with pytest.raises(arenalab.InputError, match="no part of the code that was named"):
        arenalab.load_policy("other.safetensors", code="my_network")


def test_a_module_that_cannot_play_or_be_stored_is_refused(data):
    class Hidden(nn.Module):
        calls = 0

        def forward(self, observations):
            self.calls += 1
            return (observations[2] * self.calls).float().sin()

    class Resets(Hidden):
        def reset(self):
            self.calls = 0

    class Narrow(nn.Module):
        def forward(self, observations):
            return observations[1][:, :2]

    def played(module, episodes=3):
        return arenalab.evaluate(arenalab.load_policy(data.model(module)), episodes=episodes)

    for module, message in ((Hidden(), "has a memory"), (Narrow(), r"shape \(3, 2\)")):
        with pytest.raises(arenalab.InputError, match=rf"{message}.*test_own_modules.py, line"):
            played(module)
    assert played(Resets()).episodes[:1] == played(Resets(), 1).episodes
    (module := Narrow()).act = lambda x: x
    with pytest.raises(arenalab.InputError, match=r"Narrow\.act is a lambda"):
        data.model(module)


@pytest.mark.parametrize("name", ["recurrent", "decision_transformer"])
def test_an_example_learns_and_plays_in_a_batch_as_it_does_alone(name, logs, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    settings = OfflineSettings(updates=60, batch_size=24, hidden=(32,), learning_rate=0.01)
    train, options = importlib.import_module(name).train, {"context": 3}
    training = OwnTraining(train, None, options, 0, None, lambda *_: None).offline(*logs, settings)
    training.model.save(tmp_path / "model")
    policy = arenalab.load_policy(tmp_path / "model", code=name)
    monkeypatch.setattr("arenalab._policies._SLOTS", 40)
    played = arenalab.evaluate(policy, episodes=120)
    assert played.ci_low > arenalab.evaluate("random", episodes=120).ci_high
    with gym.make("ArenaLab/NetHackWeapons-v0") as env:
        for episode in played.episodes[-6:]:
            policy.reset()
            (seen, _), rewards, ended = env.reset(seed=episode["seed"]), [0], [False]
            while not any(ended):
                seen, reward, *ended, _ = env.step(policy(seen, last_reward=rewards[-1]))
                rewards.append(reward)
            assert len(rewards) - 1 == episode["steps"]
            assert sum(rewards) == pytest.approx(episode["total_reward"])


def test_the_transformer_plays_with_the_scores_that_it_trains(data, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    episode = int(data.sequences(range(20)).mask.sum(1).argmax())
    batch, target = data.sequences([episode]), float(data.episode_returns[episode])
    kind = importlib.import_module("decision_transformer").DecisionTransformer
    module, state = kind(data.game_spec, 8, 3, target).eval(), None
    features, values, legal = batch.observations
    tokens = module.tokens(
        features, values, batch.last_actions, batch.returns_to_go, batch.timesteps
    )
    rewards = nn.functional.pad(batch.rewards, (1, 0))
    for t in range(6):
        seen = [part[:, t] for part in batch.observations]
        scores, state = module(seen, state, batch.last_actions[:, t], rewards[:, t])
    trained = module.scores(module.layers(tokens[:, 3:6], module.causal), legal[:, 3:6])[:, -1]
    assert torch.allclose(scores, trained, atol=1e-4)
