"""One contract, held by every game's environments."""

import copy
import warnings
from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import arenalab
from arenalab._registration import ENVIRONMENT_IDS


@pytest.fixture(params=ENVIRONMENT_IDS.values())
def env_id(request):
    return request.param


@pytest.fixture
def env(env_id):
    with gym.make(env_id, render_mode="ansi") as made:
        yield made


def choose(legal, t):
    return int(legal[(7 * t + 3) % (legal >= 0).sum()])


def play_on(env, observation, steps=10_000):
    history = []
    for t in range(steps):
        history.append(env.step(choose(observation["legal"], t)))
        observation, _, terminated, truncated, _ = history[-1]
        if terminated or truncated:
            break
    return history


def test_gymnasium_has_no_complaint(env):
    with warnings.catch_warnings(action="error", category=UserWarning):
        check_env(env)


def test_an_episode_stays_in_its_spaces_and_ends_once(env):
    history = play_on(env, env.reset(seed=1)[0])
    assert all(observation in env.observation_space for observation, *_ in history)
    last, _, terminated, truncated, info = history[-1]
    assert terminated != truncated
    assert (last["legal"] == -1).all() == terminated
    assert all(info[key] for key in ("outcome", "opponent", "details"))
    assert {frozenset(step[-1]) for step in history} == {frozenset(info)}
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)


def test_the_mask_is_the_legal_list(env):
    legal = env.reset(seed=2)[0]["legal"]
    count = (legal >= 0).sum()
    assert (legal[:count] >= 0).all()
    assert np.flatnonzero(env.action_masks()).tolist() == sorted(legal[:count])


def test_an_illegal_action_changes_nothing_and_counts_toward_the_cap(env):
    first, _ = env.reset(seed=3)
    illegal = int(np.argmin(env.action_masks()))
    for _ in range(env.game_spec.max_steps):
        observation, reward, terminated, truncated, info = env.step(illegal)
        assert (reward, terminated, info["illegal"]) == (0, False, True)
    assert truncated
    assert data_equivalence(observation, first)


def test_a_strict_environment_raises_on_an_illegal_action(env_id):
    with gym.make(env_id, strict=True) as env:
        env.reset(seed=3)
        with pytest.raises(arenalab.IllegalActionError, match="not legal at step 0"):
            env.step(int(np.argmin(env.action_masks())))


def test_a_copy_made_midway_has_the_same_future(env):
    observation = play_on(env, env.reset(seed=4)[0], steps=3)[-1][0]
    snapshot, picture = env.snapshot(), env.render()
    with copy.deepcopy(env) as twin:
        future = play_on(env, observation)
        assert data_equivalence(play_on(twin, observation), future)
    env.reset(seed=99)
    assert data_equivalence(env.restore(snapshot), observation)
    assert env.render() == picture
    assert data_equivalence(play_on(env, observation), future)


def test_a_copy_of_something_else_is_refused(env):
    with pytest.raises(arenalab.InputError, match="not a copy"):
        env.restore(b"some other bytes")


def test_each_game_of_a_batch_plays_as_a_single_environment(env, env_id):
    slot = 2
    with closing(gym.make_vec(env_id, num_envs=3)) as batch:
        mode = batch.metadata["autoreset_mode"]
        assert getattr(mode, "value", mode) == "NextStep"
        seen, _ = batch.reset(seed=10)
        alone, ended, endings = env.reset(seed=10 + slot)[0], False, 0
        for t in range(500):
            assert seen in batch.observation_space
            assert data_equivalence({name: rows[slot] for name, rows in seen.items()}, alone)
            assert (batch.action_masks()[slot] == env.action_masks()).all()
            actions = [choose(legal, t) if legal[0] >= 0 else 0 for legal in seen["legal"]]
            seen, rewards, terminated, truncated, info = batch.step(np.array(actions))
            if ended:
                alone, ended = env.reset()[0], False
                continue
            alone, reward, *flags, own = env.step(actions[slot])
            assert [rewards[slot], terminated[slot], truncated[slot]] == [reward, *flags]
            if ended := any(flags):
                endings += 1
                assert info["outcome"][slot] == own["outcome"]
    assert endings


def test_dense_observations_hold_the_same_values(env, env_id):
    sparse, _ = env.reset(seed=5)
    expected = np.zeros(len(env.game_spec.vocabulary.features), np.float32)
    np.add.at(expected, sparse["features"], sparse["values"])
    assert (arenalab.DenseObservation(env).reset(seed=5)[0] == expected).all()
    with closing(arenalab.DenseVectorObservation(gym.make_vec(env_id, num_envs=2))) as batch:
        assert (batch.reset(seed=4)[0][1] == expected).all()
        assert (batch.action_masks()[1] == env.action_masks()).all()


def test_a_seed_that_does_not_fit_is_refused(env):
    with pytest.raises(arenalab.InputError, match="seed must be below"):
        env.reset(seed=2**64)


def test_a_seed_of_64_bits_as_minari_draws_them_picks_an_episode(env):
    seeds = [env.reset(seed=seed)[1]["seed"] for seed in (2**63, 2**63, 2**64 - 1)]
    assert seeds[0] == seeds[1] != seeds[2]


def test_a_misspelt_setting_is_refused():
    with pytest.raises(arenalab.InputError, match='Did you mean "monsters"'):
        gym.make("ArenaLab/NetHackWeapons-v0", monster=["lich"])
