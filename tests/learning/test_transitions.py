import itertools

import numpy as np
import pytest

from arenalab.learning.logs import read_logs
from arenalab.learning.transitions import Replay
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout

WAIT, STRIKE, WIELD_BOW = 0, 1, 3


def played(scenario, actions, source, random=None):
    """Duels against bats, as either the online or the offline learner holds them."""
    games, chunks = scenario.open(1), []
    rollout = Rollout(games, itertools.count(step=3), chunks.append)
    replay = Replay(games.spec, 100, 1)
    for action in np.array(actions)[:, None]:
        replay.add(rollout.observations, action, rollout.step(action), action == random)
    rollout.flush()
    return replay if source == "replay" else read_logs(games.spec, chunks)


def stretches(table, n_steps):
    batch = table.sample(np.random.default_rng(0), 200, n_steps, discount=0.5)
    wounds = batch.next_observations[1].sum(axis=1) - 2
    columns = batch.returns.astype(float).round(3), batch.lengths, 2 * wounds, batch.terminated
    return set(zip(*(column.tolist() for column in columns), strict=True))


@pytest.mark.parametrize("source", ["replay", "logs"])
def test_after_a_timeout_comes_the_true_last_observation_and_its_value_counts(duel, source):
    table = played(duel(max_steps=2), [WIELD_BOW, STRIKE] * 2, source)
    assert stretches(table, n_steps=5) == {(-0.15, 2, 1, False), (-0.1, 1, 1, False)}


@pytest.mark.parametrize("source", ["replay", "logs"])
def test_a_kill_on_the_last_allowed_action_is_a_true_end(duel, source):
    table = played(duel(max_steps=3), [WIELD_BOW, STRIKE, STRIKE] * 2, source)
    assert stretches(table, n_steps=2) == {
        (-0.15, 2, 1, False),
        (4.9, 2, 2, True),
        (10, 1, 2, True),
    }


def test_a_step_at_which_the_engine_failed_is_left_out(duel):
    table = played(duel(failure_rate=1), [WIELD_BOW, STRIKE] * 2, "replay")
    assert stretches(table, n_steps=5) == {(-0.1, 1, 0, False)}


def test_a_return_stops_before_a_random_action_and_may_start_with_one(duel):
    table = played(duel(), [WIELD_BOW, WAIT, STRIKE, STRIKE], "replay", random=WAIT)
    assert {stretch[:2] for stretch in stretches(table, n_steps=5)} == {
        (-0.1, 1),
        (2.35, 3),
        (4.9, 2),
        (10, 1),
    }


def test_a_full_replay_keeps_its_episodes_apart(duel):
    games = duel().open(5)
    rollout, replay = Rollout(games, itertools.count()), Replay(games.spec, 23, 5)
    for _ in range(200):
        actions = random_policy(rollout.observations)
        replay.add(rollout.observations, actions, rollout.step(actions), np.zeros(5, bool))
        batch = replay.sample(np.random.default_rng(0), 50, n_steps=4, discount=1)
        assert np.array_equal(batch.observations[0][:, 0], batch.next_observations[0][:, 0])
        assert (batch.next_observations[1] >= batch.observations[1]).all()
        assert (batch.observations[2][np.arange(50), batch.choices] >= 0).all()
    assert replay.filled == 23
