"""Record sets of the frozen suite. This is how they were made, and nobody needs it to use them.

    python -m benchmarks.record_suite MODELS items-stitch-v1

MODELS is a folder of models named SCENARIO-ROLE.safetensors. A missing `novice` or `dqn` is trained
into it, `night_N` is the champion after N nights of `climb`, and `early` a brief clone of the
expert. Trainings differ between processors, so a set that is recorded again needs a new version.
"""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from arenalab.experiments.players import searching
from arenalab.learning.logs import episodes_checksum, labelled, without_engine_errors
from arenalab.learning.model import Model
from arenalab.learning.offline import train_offline
from arenalab.learning.online import train_online
from arenalab.learning.packaged import packaged_file
from arenalab.learning.settings import OFFLINE_PRESETS, OfflineSettings, OnlineSettings
from arenalab.learning.suite import FrozenSet
from arenalab.sims.battlegrounds.players.search import ValueSearch
from arenalab.sims.episodes import Episodes
from arenalab.sims.policies import exploring, random_policy
from arenalab.sims.rollout import play
from arenalab.sims.seeds import episode_seeds
from arenalab.sims.simulator import Integers, Observations, Policy, Simulator

SEARCH = "search"
DQN_STEPS = {"novice": {"weapons": 15_000, "items": 30_000}, "dqn": {"weapons": 150_000}}
CLONED_GAMES = {"novice": 60, "clone": 400}
UNSEEN = ("lich", "ice devil", "Olog-hai", "Nazgul")
SPECIALISTS = 6
EPSILON = 0.05
REFERENCE_EPISODES = {"nethack": 2400, "battlegrounds": 400}


@dataclass(frozen=True)
class Players:
    """The policies that can play in one simulator."""

    simulator: Simulator
    folder: Path

    def model(self, role: str) -> Model:
        """The model with this role."""
        name = self.simulator.spec.scenario
        if role == "packaged":
            return Model.load(packaged_file(name))
        if not (file := self.folder / f"{name}-{role}.safetensors").exists():
            (self._clone(role) if name == "lobby" else self._dqn(role)).save(file)
        return Model.load(file)

    def greedy(self, role: str) -> Policy:
        """A model's best actions, or the search at its smallest budget."""
        if role == SEARCH:
            return searching(ValueSearch(battles=1), self.simulator)
        return self.model(role).policy(self.simulator.spec)

    def specialist(self, number: int) -> Policy:
        """`packaged` against every sixth monster, and `novice` against the others."""
        strong, weak = self.greedy("packaged"), self.greedy("novice")
        return lambda seen: np.where(
            self.simulator.seeds % SPECIALISTS == number, strong(seen), weak(seen)
        )

    def divided(self, arming: str, fighting: str) -> Policy:
        """One model decides what to wield and wear, and the other everything else."""
        actions = self.simulator.spec.vocabulary.actions
        is_arming = np.array([term.name.startswith(("equip", "unequip")) for term in actions])
        armer, fighter = self.greedy(arming), self.model(fighting)

        def act(seen: Observations) -> Integers:
            scores = fighter.action_values(seen.features, seen.values, seen.legal)
            best = np.where(is_arming[seen.legal], -np.inf, scores).argmax(axis=1)
            wish = armer(seen)
            return np.where(is_arming[wish], wish, seen.legal[np.arange(len(best)), best])

        return act

    def _dqn(self, role: str) -> Model:
        steps = DQN_STEPS[role][self.simulator.spec.scenario]
        settings, seeds = OnlineSettings(steps=steps, hidden=(128, 64)), range(10**6, 10**7)
        with self.simulator.scenario.open(settings.actors) as simulator:
            return train_online(simulator, settings, seeds=seeds, seed=0).model

    def _clone(self, role: str) -> Model:
        games = played(self.simulator, self.greedy(SEARCH), range(CLONED_GAMES[role]))
        settings = OfflineSettings(**OFFLINE_PRESETS["offline_bc"], updates=2 * CLONED_GAMES[role])
        return train_offline(self.simulator.spec, games, settings, seed=0).model


Maker = Callable[[Players], Policy]


@dataclass(frozen=True)
class Recipe:
    """How one set is made."""

    description: str
    players: Mapping[str, tuple[Maker, int]]
    """By name, a policy and its episodes."""
    champion: str = "packaged"
    tested_on: Sequence[str] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)


def pure(role: str) -> Maker:
    """One policy as it is."""
    return lambda players: players.greedy(role)


def noisy(make: Maker) -> Maker:
    """With a random action now and then."""
    return lambda players: exploring(make(players), EPSILON)


def ladder(**episodes: int) -> dict[str, tuple[Maker, int]]:
    """Models of several strengths, each exploring."""
    return {f"exploring_{role}": (noisy(pure(role)), count) for role, count in episodes.items()}


def _specialist(number: int) -> Maker:
    return noisy(lambda players: players.specialist(number))


RECIPES = {
    "weapons-specialists-v1": Recipe(
        "Six players, each as strong as packaged against two monsters and a novice otherwise.",
        {f"specialist_{n + 1}": (_specialist(n), 1200) for n in range(SPECIALISTS)},
    ),
    "items-stitch-v1": Recipe(
        "One player equips itself as packaged and fights as a novice. The other does the reverse.",
        {
            "armourer": (noisy(lambda players: players.divided("packaged", "novice")), 3600),
            "tactician": (noisy(lambda players: players.divided("novice", "packaged")), 3600),
        },
    ),
    "weapons-unseen-v1": Recipe(
        "Models of three strengths fight eight monsters, and the test is against the other four.",
        ladder(novice=3600, dqn=1200, packaged=1200),
        tested_on=UNSEEN,
    ),
    "items-narrow-v1": Recipe(
        "A few fights of packaged, which never explores.", {"packaged": (pure("packaged"), 240)}
    ),
    "dungeon-mixed-v1": Recipe(
        "Models of three strengths, and most of the fights are the weakest one's.",
        ladder(early=1800, night_1=600, night_3=600),
        champion="night_3",
    ),
    "lobby-mixed-v1": Recipe(
        "The search and two clones of it that saw few of its games, among seven experts.",
        {
            "novice": (pure("novice"), 600),
            "clone": (pure("clone"), 300),
            SEARCH: (pure(SEARCH), 300),
        },
        champion=SEARCH,
        settings={"field": "expert"},
    ),
    "lobby-search-v1": Recipe(
        "The search, at a budget of one battle, among seven experts.",
        {SEARCH: (pure(SEARCH), 4000)},
        champion=SEARCH,
        settings={"field": "expert"},
    ),
}


def played(simulator: Simulator, policy: Policy, seeds: Iterable[int]) -> list[Episodes]:
    """The episodes that have a result."""
    chunks: list[Episodes] = []
    play(simulator, policy, seeds, lambda chunk: chunks.append(without_engine_errors(chunk)))
    return chunks


def record(name: str, folder: Path) -> None:
    """Play the set and its two reference players, and write its file into the package."""
    recipe = RECIPES[name]
    kinds = dict.fromkeys(recipe.players, "trained model")
    kinds |= {SEARCH: "search with a trained model"} if SEARCH in kinds else {}
    draft = FrozenSet(name, recipe.description, recipe.settings, kinds, recipe.tested_on, 0, 0, "")
    scenario, chunks = draft.scenario, []
    with scenario.open(240) as simulator:
        players = Players(simulator, folder)

        def score(own: Sequence[Episodes]) -> float:
            scores = np.concatenate([scenario.measure.of(chunk.summaries) for chunk in own])
            return round(float(scores.mean()), 4)

        for policy, (make, count) in recipe.players.items():
            seeds = episode_seeds("behaviour", 0, day="", stream=f"{name} {policy}")
            allowed = (
                seed for seed in seeds if simulator.opponent_of(seed) not in recipe.tested_on
            )
            own = played(simulator, make(players), islice(allowed, count))
            chunks += [labelled(chunk, policy=policy) for chunk in own]
            print(name, policy, score(own))
        champion = players.greedy(recipe.champion)
        tests = list(islice(draft.test_seeds(simulator), REFERENCE_EPISODES[scenario.game]))
        high = score(played(simulator, champion, tests))
        low = score(played(simulator, random_policy, tests[: len(tests) // 4]))
    checksum = episodes_checksum(chunks)
    replace(draft, champion_score=high, random_score=low, checksum=checksum).write(chunks)
    print(name, "champion", high, "random", low, checksum)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("sets", nargs="+", choices=RECIPES)
    given = parser.parse_args()
    for chosen in given.sets:
        record(chosen, given.models)
