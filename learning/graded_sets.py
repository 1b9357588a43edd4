"""The episodes of D4RL's four kinds of data set, and the scores that normalise a return."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from arenalab._errors import InputError
from arenalab.learning.linear_imitator import LinearImitator
from arenalab.learning.logs import labelled
from arenalab.sims.episodes import Episodes
from arenalab.sims.games import scenario_from_json
from arenalab.sims.rollout import play
from arenalab.sims.seeds import episode_seeds
from arenalab.sims.simulator import ENGINE_ERROR, Policy, Scenario, Simulator

KINDS = ("random", "medium", "expert", "replay")
EPISODES = 1200
"""The standard size of each set but `replay`."""
MEDIUM_SCORE = 0.5
"""The normalised score at which the learner stops."""

_SLOTS = 240
_ROUND_EPISODES, _MOST_ROUNDS = 120, 100
_REFERENCE_EPISODES = {"nethack": 1200, "battlegrounds": 200}


@dataclass(frozen=True)
class ReferenceScores:
    """The mean returns of random play and of the scripted expert, under Minari's names."""

    ref_min_score: float
    ref_max_score: float
    num_episodes_average_score: int

    def normalised(self, chunks: Iterable[Episodes]) -> float:
        """The episodes' mean return, where random play has 0 and the expert 1."""
        span = self.ref_max_score - self.ref_min_score
        return (_mean_return(chunks) - self.ref_min_score) / span


def reference_scores(scenario: Scenario) -> ReferenceScores:
    """Measured on the evaluation seeds of run seed 0."""
    return _reference_scores(scenario.game, scenario.model_dump_json())


@cache
def _reference_scores(game: str, settings: str) -> ReferenceScores:
    seeds = episode_seeds("evaluation", 0, day="")[: _REFERENCE_EPISODES[game]]
    with scenario_from_json(game, settings).open(_SLOTS) as simulator:
        low, high = (
            _mean_return(_played(simulator, simulator.scripted_policy(name), seeds, name))
            for name in ("random", "expert")
        )
    return ReferenceScores(low, high, len(seeds))


def graded_sets(
    scenario: Scenario, episodes: int, seed: int, kinds: Collection[str] = KINDS
) -> Iterator[tuple[str, list[Episodes]]]:
    """Each kind with its episodes. The learner trains first, as that alone can fail."""
    with scenario.open(_SLOTS) as simulator:
        learner = LinearImitator(simulator.spec.vocabulary)
        if "replay" in kinds or "medium" in kinds:
            yield "replay", _train_to_medium(simulator, learner, seed)
        for kind in (kind for kind in kinds if kind != "replay"):
            policy = learner.act if kind == "medium" else simulator.scripted_policy(kind)
            seeds = episode_seeds("behaviour", seed, day="", stream=kind)[:episodes]
            yield kind, _played(simulator, policy, seeds, kind)


def _train_to_medium(simulator: Simulator, learner: LinearImitator, seed: int) -> list[Episodes]:
    references, teacher = reference_scores(simulator.scenario), simulator.scripted_policy("expert")
    if references.ref_max_score <= references.ref_min_score:
        raise InputError("The expert is no better than random play in this scenario.")
    seeds = episode_seeds("online", seed, day="", stream="replay")
    history: list[Episodes] = []
    for done in range(_MOST_ROUNDS):
        latest = _played(
            simulator,
            lambda seen: learner.act(seen, teacher(seen)),
            seeds[done * _ROUND_EPISODES :][:_ROUND_EPISODES],
            f"learner after {done} updates",
        )
        history += latest
        if (score := references.normalised(latest)) >= MEDIUM_SCORE:
            return history
        learner.update()
    raise InputError(
        f"The learner behind the medium set reached a normalised score of {score:.2f} in "
        f"{simulator.spec.scenario}, and needs {MEDIUM_SCORE}. Export a run's episodes instead."
    )


def _played(simulator: Simulator, policy: Policy, seeds: range, name: str) -> list[Episodes]:
    chunks: list[Episodes] = []
    play(simulator, policy, seeds, lambda chunk: chunks.append(labelled(chunk, policy=name)))
    return chunks


def _mean_return(chunks: Iterable[Episodes]) -> float:
    returns = [
        row["total_reward"]
        for chunk in chunks
        for row in chunk.summaries.select(["outcome", "total_reward"]).to_pylist()
        if row["outcome"] != ENGINE_ERROR
    ]
    return math.fsum(returns) / len(returns)
