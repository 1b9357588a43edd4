"""A policy's memory belongs to one episode, and its failures name their place."""

import threading
from itertools import pairwise

import gymnasium as gym
import numpy as np
import pytest

import arenalab
from arenalab.sims.user_policies import adapt


def pick(legal, count):
    return int(legal[count % (legal >= 0).sum()])


class Counting:
    def __init__(self, spec=None):
        self.steps, self.lock = 0, threading.Lock()

    def __call__(self, observation):
        self.steps += 1
        return pick(observation["legal"], self.steps)


class Resetting(Counting):
    steps_of_all = 0

    def reset(self):
        Resetting.steps_of_all = 0

    def __call__(self, observation):
        Resetting.steps_of_all += 1
        return pick(observation["legal"], Resetting.steps_of_all)


class Batched:
    batched = True

    def __init__(self, spec):
        self.steps = np.zeros(256, int)

    def __call__(self, observations, games, new):
        self.steps[games] = np.where(new, 1, self.steps[games] + 1)
        return list(map(pick, observations["legal"], self.steps[games]))


class BatchedResetting(Batched):
    def reset(self, games):
        self.steps[games] = 0

    def __call__(self, observations, games):
        return super().__call__(observations, games, False)


@pytest.mark.parametrize(
    ("scenario", "env_id"), [("weapons", "NetHackWeapons"), ("lobby", "Battlegrounds")]
)
def test_a_memory_plays_as_in_a_plain_loop(scenario, env_id, monkeypatch):
    monkeypatch.setattr("arenalab._policies._SLOTS", 3)
    policies = (Counting, Counting(), Resetting, Batched, BatchedResetting)
    first, *others = (arenalab.evaluate(one, scenario, episodes=7).episodes for one in policies)
    assert others == [first] * len(others)
    with gym.make(f"ArenaLab/{env_id}-v0") as env:
        for episode in first:
            policy, (seen, _), ended = Counting(), env.reset(seed=episode["seed"]), [False]
            while not any(ended):
                seen, _, *ended, info = env.step(policy(seen))
            assert (policy.steps, info["outcome"]) == (episode["steps"], episode["outcome"])


def test_a_function_that_could_have_a_memory_plays_one_episode_at_a_time():
    seen, count = [], 0

    def appends(observation):
        seen.append(observation)

    def counts(observation):
        nonlocal count
        count += 1

    def plain(observation, wishes=(1, 2)):
        return pick(np.sort(observation["legal"]), sum(wish for wish in wishes))

    policies = (appends, counts, lambda one: counts(one), lambda one, kept=seen: 0, plain)
    assert [adapt(policy, None).plays_alone for policy in policies] == [True] * 4 + [False]


def test_episodes_share_a_random_generator_and_do_not_repeat_its_draws():
    draws = []

    class Drawing:
        def __init__(self, spec):
            self.rng = np.random.default_rng(0)

        def __call__(self, observation):
            draws.append(self.rng.random())
            return observation["legal"][0]

    arenalab.evaluate(Drawing, episodes=3)
    assert len(set(draws)) == len(draws)


def test_a_policy_is_told_its_last_action_and_reward():
    told = []

    def listening(observation, new, last_action, last_reward):
        told.append((new, last_action, last_reward, int(observation["legal"][0])))
        return told[-1][-1]

    played = arenalab.evaluate(listening, "six_turns", episodes=2, battles=10).episodes
    assert [one[1:3] for one in told if one[0]] == [(-1, 0)] * 2
    assert all(now[0] or now[1] == before[3] for before, now in pairwise(told))
    assert len(told) == sum(episode["steps"] for episode in played)
    assert any(one[2] for one in told)


def raises(observation):
    return observation["hp"]


def scalar(observation):
    return observation["legal"][0, 0]


scalar.batched = True


@pytest.mark.parametrize(
    ("policy", "lines_down", "message"),
    [
        (raises, 1, "raised KeyError: 'hp'"),
        (scalar, 0, "must return an action id for each of 4 games"),
        (lambda seen: seen["legal"], 0, "returned int32 values of shape"),
        (lambda seen: 0.5, 0, "returned 0.5, and must return one action id"),
        (lambda seen: None, 0, "returned None"),
        (lambda seen: -1, 0, "chose action -1, which is not legal at step 0"),
    ],
)
def test_a_failure_has_its_name_and_line(policy, lines_down, message):
    with pytest.raises(arenalab.InputError, match=message) as caught:
        arenalab.evaluate(policy, episodes=4)
    line = policy.__code__.co_firstlineno + lines_down
    assert str(caught.value).startswith(f"Policy {policy.__name__} ")
    assert str(caught.value).endswith(f"(test_user_policies.py, line {line})")
    assert isinstance(caught.value, arenalab.IllegalActionError) == ("not legal" in message)
