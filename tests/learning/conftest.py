"""A duel small enough to solve by hand: arm against one of three foes, then strike twice."""

import pickle

import numpy as np
import pytest

from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import play
from arenalab.sims.seeds import uniform
from arenalab.sims.simulator import (
    ENGINE_ERROR,
    Effect,
    EncodedObservations,
    Ending,
    Scenario,
    Simulator,
)
from arenalab.sims.spec import Spec, Term, Vocabulary

FOES = ("bat", "ghost", "troll")
WEAPONS = ("bow", "silver", "axe")
WAIT, STRIKE, WISH, FIRST_WIELD = range(4)
VOCABULARY = Vocabulary(
    features=(
        *(Term(f"foe {foe}") for foe in FOES),
        *(Term(f"wielding {weapon}", ("slot:hand", f"item:{weapon}")) for weapon in WEAPONS),
        Term("wounds"),
    ),
    actions=(
        Term("wait"),
        Term("strike"),
        Term("wish"),
        *(Term(f"wield {weapon}", ("verb:wield", f"item:{weapon}")) for weapon in WEAPONS),
    ),
)


class Duel(Scenario):
    """The second strike wins with the foe's own weapon, and loses with any other."""

    game = "toy"
    name: str = "duel"
    max_steps: int = 8
    failure_rate: float = 0
    """The share of the episodes in which the engine fails at the first strike, paying 1000."""

    def open(self, size):
        return Duels(self, Spec("toy", self.name, "1", VOCABULARY, 3, 4, self.max_steps), size)


class Duels(Simulator):
    def __init__(self, scenario, spec, size):
        super().__init__(scenario, spec, size)
        self.state = np.zeros((size, 4), np.int64)  # foe, weapon, wounds, failed

    def _start(self, slots, seeds):
        self.state[slots] = 0, -1, 0, 0
        self.state[slots, 0] = seeds % len(FOES)
        return self._sight(slots)

    def _advance(self, slots, actions):
        foe, weapon, wounds, _ = self.state[slots].T
        weapon = np.where(actions >= FIRST_WIELD, actions - FIRST_WIELD, weapon)
        wounds = wounds + (actions == STRIKE)
        failed = (wounds == 1) & (uniform(self.seeds[slots]) < self.scenario.failure_rate)
        self.state[slots] = np.stack([foe, weapon, wounds, failed], axis=1)
        rewards = np.select([failed, wounds < 2, weapon == foe], [1000, -0.1, 10], -1)
        return Effect(self._sight(slots), rewards.astype(np.float32), wounds == 2, failed)

    def _sight(self, slots):
        foe, weapon, wounds, _ = self.state[slots].T
        armed = weapon >= 0
        features = np.stack([foe, 3 + weapon, np.full_like(foe, 6)], axis=1)
        values = np.stack([np.ones_like(foe), armed, wounds / 2], axis=1)
        legal = np.where(armed[:, None], [WAIT, STRIKE, -1, -1], [WAIT, 3, 4, 5])
        return EncodedObservations(
            features.astype(np.int32), values.astype(np.float32), legal.astype(np.int32)
        )

    def ending(self, slot):
        foe, weapon, wounds, failed = self.state[slot]
        outcome = "timeout" if wounds < 2 else "win" if weapon == foe else "death"
        return Ending(FOES[foe], ENGINE_ERROR if failed else outcome, {})

    def render(self, slot):
        return str(self.state[slot])

    def scripted_policy(self, name):
        assert name == "expert"
        return lambda _: np.where(self.state[:, 1] < 0, FIRST_WIELD + self.state[:, 0], STRIKE)

    def close(self):
        pass

    def _save(self, slot):
        return pickle.dumps(self.state[slot])

    def _load(self, slot, saved):
        self.state[slot] = pickle.loads(saved)
        return self._sight(np.array([slot]))


@pytest.fixture(scope="session")
def duel():
    return Duel


@pytest.fixture(scope="session")
def spec():
    return Duel().open(1).spec


@pytest.fixture(scope="session")
def logged():
    """`logged(policy, episodes, **scenario)` plays duels and returns their chunks."""

    def run(policy=random_policy, episodes=600, **scenario):
        simulator, chunks = Duel(**scenario).open(16), []
        if isinstance(policy, str):
            policy = simulator.scripted_policy(policy)
        play(simulator, policy, range(episodes), chunks.append)
        return chunks

    return run


@pytest.fixture(scope="session")
def win_rate(logged, spec):
    def measure(model):
        (chunk,) = logged(model.policy(spec), episodes=30)
        return np.mean(np.array(chunk.summaries["outcome"]) == "win")

    return measure


@pytest.fixture(scope="session")
def same_weights():
    def compare(first, second):
        pairs = zip(first.networks.parameters(), second.networks.parameters(), strict=True)
        return all(ours.equal(theirs) for ours, theirs in pairs)

    return compare


@pytest.fixture
def killed_at():
    """A progress callback that interrupts a training at this share of it."""

    def callback(share):
        def progress(done, total):
            if done >= share * total:
                raise KeyboardInterrupt

        return progress

    return callback
