import hashlib
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import pytest

from arenalab.sims.nethack.catalog import catalog
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS, ArenaScenario
from arenalab.sims.policies import random_policy
from arenalab.sims.simulator import Ending, Scenario


def make_scenario(base="weapons", kit=None, **settings):
    """A paper scenario with some settings changed. `kit` gives the hero exactly these items."""
    if kit is not None:
        settings.setdefault("item_pools", {"kit": {"items": kit, "count": len(kit)}})
    return ArenaScenario.parse(PAPER_SCENARIOS[base].model_dump() | settings, "test")


@pytest.fixture(scope="session")
def scenario():
    return make_scenario


@pytest.fixture(scope="session")
def every_monster():
    return list(dict.fromkeys(entry.name for entry in catalog().species if not entry.refusal))


@pytest.fixture(scope="session")
def every_item():
    return [item.name for item in catalog().items if item.name and not item.refusal]


class Fight:
    """One fight, played by the names of its actions."""

    def __init__(self, simulator):
        self.simulator = simulator
        self._vocabulary = simulator.spec.vocabulary
        self._ids = {term.name: number for number, term in enumerate(self._vocabulary.actions)}

    def start(self, seed):
        self.simulator.reset([0], [seed])
        return self

    def do(self, *actions):
        for action in actions:
            step = self.simulator.step([self._ids[action]])
        return step

    def until(self, feature, action="wait"):
        """Whether the feature showed before the fight ended."""
        while self.running and feature not in self.features:
            self.do(action)
        return self.running

    @property
    def running(self):
        return bool(self.simulator.observations.running[0])

    @property
    def features(self):
        seen = self.simulator.observations
        pairs = zip(seen.features[0], seen.values[0], strict=True)
        return {self._vocabulary.features[id].name: float(value) for id, value in pairs if value}

    @property
    def legal(self):
        ids = self.simulator.observations.legal[0]
        return {self._vocabulary.actions[id].name for id in ids if id >= 0}

    @property
    def view(self):
        return self.simulator.views[0].copy()

    @property
    def screen(self):
        return self.simulator.render(0)

    @property
    def ending(self):
        return self.simulator.ending(0)


@pytest.fixture
def fight():
    """`fight(monster, *items, **settings)` starts one with seed 0."""
    with ExitStack() as stack:

        def start(monster, *kit, **settings):
            chosen = make_scenario(kit=kit, monsters=[monster], **settings)
            return Fight(stack.enter_context(chosen.open(1))).start(0)

        yield start


class Result(NamedTuple):
    ending: Ending
    steps: int
    digest: str


def play_through(simulator, policy, seeds, *, hashed=False):
    """A result for each seed. Its digest covers every observation and reward if `hashed`."""
    if isinstance(policy, str):
        policy = random_policy if policy == "random" else simulator.scripted_policy(policy)
    waiting, results = list(seeds)[::-1], {}
    digests = [None] * simulator.size
    idle = list(range(simulator.size))
    while True:
        if slots := idle[: len(waiting)]:
            simulator.reset(slots, [waiting.pop() for _ in slots])
            for slot in slots:
                digests[slot] = hashlib.sha256()
        before = simulator.observations
        if not before.running.any():
            return dict(sorted(results.items()))
        step = simulator.step(policy(before))
        seen = step.observations
        for slot in np.flatnonzero(before.running) if hashed else ():
            for column in (seen.features, seen.values, seen.legal, step.rewards):
                digests[slot].update(column[slot].tobytes())
        idle = np.flatnonzero(step.terminated | step.truncated).tolist()
        for slot in idle:
            result = Result(simulator.ending(slot), int(seen.t[slot]), digests[slot].hexdigest())
            results[int(simulator.seeds[slot])] = result


@pytest.fixture(scope="session")
def play():
    """`play(scenario or simulator, policy, seeds)`."""

    def run(where, policy, seeds, size=128, **options):
        if not isinstance(where, Scenario):
            return play_through(where, policy, seeds, **options)
        with where.open(size) as simulator:
            return play_through(simulator, policy, seeds, **options)

    return run
