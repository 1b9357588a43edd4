"""Policies that work in any game."""

import numpy as np

from arenalab.sims.seeds import uniform
from arenalab.sims.simulator import Integers, Observations, Policy

_CHOICE_SALT = 101
_EXPLORE_SALT = 102


def random_policy(observations: Observations) -> Integers:
    """A uniform choice among the legal actions."""
    counts = (observations.legal >= 0).sum(axis=1)
    places = (uniform(observations.dice, _CHOICE_SALT) * counts).astype(np.int64)
    return np.asarray(observations.legal[np.arange(len(places)), places], np.int64)


def exploring(policy: Policy, epsilon: float) -> Policy:
    """`policy`, with a random legal action in its place a fraction `epsilon` of the time."""

    def act(observations: Observations) -> Integers:
        explores = uniform(observations.dice, _EXPLORE_SALT) < epsilon
        return np.where(explores, random_policy(observations), policy(observations))

    vars(act)["plays_alone"] = getattr(policy, "plays_alone", False)
    return act
