"""Other libraries' tools on our environments, and models on other scenarios."""

import sys

import gymnasium as gym
import numpy as np
import pytest
from pettingzoo.test import api_test

import arenalab
from arenalab._registration import ENVIRONMENT_IDS
from arenalab.learning.offline import train_offline
from arenalab.learning.settings import OfflineSettings
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play

WEAPONS, LOBBY = ENVIRONMENT_IDS["weapons"], ENVIRONMENT_IDS["lobby"]


def test_gymnasium_records_a_video(tmp_path):
    env = gym.make(WEAPONS, render_mode="rgb_array", max_actions=10)
    with gym.wrappers.RecordVideo(env, str(tmp_path / "videos")) as env:
        observation, info = env.reset(seed=1)
        while not info["outcome"]:
            observation, *_, info = env.step(observation["legal"][0])
    assert list(tmp_path.glob("videos/*.mp4"))


def test_the_vec_env_plays_as_sb3s_own():
    from stable_baselines3.common.env_util import make_vec_env

    ours = arenalab.sb3_vec_env(WEAPONS, 2, seed=5, max_actions=6)
    theirs = make_vec_env(WEAPONS, 2, seed=5, env_kwargs={"max_actions": 6, "dense": True})
    assert np.array_equal(ours.reset(), theirs.reset())
    for _ in range(18):
        masks = ours.env_method("action_masks")
        assert np.array_equal(masks, theirs.env_method("action_masks"))
        (*got, infos), (*wanted, own) = (env.step(np.argmax(masks, 1)) for env in (ours, theirs))
        assert all(map(np.array_equal, got, wanted))
        for info, other in zip(infos, own, strict=True):
            assert np.array_equal(*(one.get("terminal_observation", 0) for one in (info, other)))
            assert info.get("TimeLimit.truncated", False) == other["TimeLimit.truncated"]
    ours.close(), theirs.close()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ModuleNotFoundError, match=r"\[pettingzoo\]"):
        arenalab.pettingzoo_env()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_has_no_complaint():
    api_test(arenalab.pettingzoo_env(), num_cycles=200)


def test_every_seat_plays_to_its_place_and_the_first_sees_what_one_seat_does():
    lobby, places, rng = arenalab.pettingzoo_env(strict=True), {}, np.random.default_rng(0)
    lobby.reset(seed=3)
    with gym.make(LOBBY) as single:
        alone, _ = single.reset(seed=3)
    assert all(np.array_equal(lobby.observe("seat_0")[name], alone[name]) for name in alone)
    assert not np.array_equal(lobby.observe("seat_1")["legal"], alone["legal"])
    for agent in lobby.agent_iter():
        seen, reward, terminated, _, info = lobby.last()
        if terminated:
            places[agent] = info["place"]
            assert reward == pytest.approx((4.5 - info["place"]) / 3.5)
        lobby.step(None if terminated else rng.choice(np.flatnonzero(seen["action_mask"])))
    assert sorted(places.values()) == list(range(1, 9))


@pytest.mark.parametrize("env_id", ENVIRONMENT_IDS.values())
def test_frames_keep_their_size_and_unknown_options_are_named(env_id):
    with gym.make(env_id, render_mode="rgb_array") as env:
        seen, _ = env.reset(seed=1)
        with pytest.raises(arenalab.InputError, match="no options, such as 'hit_points'"):
            env.reset(seed=1, options={"hit_points": 5})
        first = env.render()
        env.step(seen["legal"][0])
        second = env.render()
    assert (first.shape, first.dtype) == (second.shape, np.uint8)
    assert not np.array_equal(first, second)


def test_messages_do_not_move_the_map():
    with named_scenario("weapons", {}).open(1) as game:
        expert, rows, lengths = game.scripted_policy("expert"), set(), set()
        seen = game.reset([0], [3])
        while seen.running[0]:
            rows.add(game.screen_text(0).partition("HP:")[0].count("\n"))
            lengths.add(game.render(0).partition("HP:")[0].count("\n"))
            seen = game.step(expert(seen)).observations
    assert len(lengths) > len(rows) == 1


@pytest.fixture(scope="module")
def model():
    chunks = []
    with named_scenario("weapons", {}).open(64) as games:
        play(games, games.scripted_policy("expert"), range(240), chunks.append)
    settings = OfflineSettings(algorithm="bc", updates=100, hidden=(32,), learning_rate=0.02)
    return train_offline(games.spec, chunks, settings, seed=0).model


def test_an_adapted_model_plays_a_subset_in_another_order_as_before(model):
    monsters = list(named_scenario("weapons", {}).opponents)
    adapting, fights = arenalab.load_policy(model, adapt=True), {}
    for listed in (monsters, monsters[::-1], monsters[:2]):
        with gym.make(WEAPONS, monsters=listed) as env:
            policy = arenalab.load_policy(model, env, adapt=True)
            assert not policy.unmapped
            # A seed's remainder picks the monster, and these seeds pick the same one in all lists.
            if listed[0] == monsters[0]:
                seen, info = env.reset(seed=24)
                actions = []
                while not info["outcome"]:
                    actions.append(policy(seen))
                    seen, *_, info = env.step(actions[-1])
                assert fights.setdefault("first", actions) == actions
    plain = arenalab.evaluate(arenalab.load_policy(model), episodes=240)
    reordered = arenalab.evaluate(adapting, episodes=240, monsters=monsters[::-1])
    assert plain.ci_low < reordered.ci_high
    assert reordered.ci_low > arenalab.evaluate("random", episodes=120).ci_high


def test_an_adapted_model_reports_what_is_new(model):
    with pytest.warns(UserWarning, match="monster lichen"):
        result = arenalab.evaluate(
            arenalab.load_policy(model, adapt=True), episodes=2, monsters=["lichen"], max_actions=5
        )
    assert "monster lichen" in result.unmapped.features + result.unmapped.features_by_parts
    with pytest.raises(arenalab.InputError, match="does not fit"):
        arenalab.evaluate(arenalab.load_policy(model), monsters=["lichen"])
