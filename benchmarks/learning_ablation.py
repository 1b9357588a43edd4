"""Win rates of learner variants on tuning seeds, which no published result uses.

    python -m benchmarks.learning_ablation online --scenario items --steps 2000000
    python -m benchmarks.learning_ablation offline --scenario weapons default alpha=1

A variant is a name from the tables below, or settings such as `n_steps=3,discount=0.9`.
Without any, the whole table is run. That takes many trainings, so it is not a quick benchmark.
"""

import argparse
import re
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arenalab.learning.offline import train_offline
from arenalab.learning.online import train_online
from arenalab.learning.settings import PAPER_DQN, OfflineSettings, OnlineSettings
from arenalab.learning.training import Training
from arenalab.sims.episodes import Episodes
from arenalab.sims.intervals import margin
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.policies import exploring
from arenalab.sims.rollout import play
from arenalab.sims.simulator import ENGINE_ERROR, Policy, Scenario, Simulator

ONLINE: dict[str, dict[str, Any]] = {
    "default": {},
    "no_shrinkage": {"feature_decay": 0, "feature_sparsity": 0},
    "narrow": {"hidden": (128, 64)},
    "no_shared_parts": {"share_parts": False},
    "one_step": {"n_steps": 1},
    "no_advantage_learning": {"advantage_learning": 0},
    "no_annealing": {"learning_rate_decay": 0, "averaging": 0},
    "paper": PAPER_DQN.model_dump(exclude={"steps"}),
}
OFFLINE: dict[str, dict[str, Any]] = {
    "default": {},
    "dqn": {"algorithm": "dqn"},
    "bc": {"algorithm": "bc"},
    "zero_rewards": {"zero_rewards": True},
}

TEST_SEEDS = 1 << 40
_STREAM = 1 << 30
_SLOTS = 256


def played(
    scenario: Scenario, player: Callable[[Simulator], Policy], first_seed: int, count: int
) -> list[Episodes]:
    """The episodes of consecutive seeds."""
    chunks: list[Episodes] = []
    with scenario.open(_SLOTS) as games:
        play(games, player(games), range(first_seed, first_seed + count), chunks.append)
    return chunks


def scripted(name: str, epsilon: float, games: Simulator) -> Policy:
    """A game's own player, which explores if its name starts with `exploring_`."""
    policy = games.scripted_policy(name.removeprefix("exploring_"))
    return exploring(policy, epsilon) if name.startswith("exploring_") else policy


def column(chunks: list[Episodes], name: str) -> NDArray[Any]:
    """A column of the summaries, but for the episodes that the engine lost."""
    rows = [row for chunk in chunks for row in chunk.summaries.to_pylist()]
    return np.array([row[name] for row in rows if row["outcome"] != ENGINE_ERROR])


def discounted_return(chunks: list[Episodes], discount: float) -> float:
    """The mean over the episodes."""
    total = sum(
        chunk.steps["reward"].fill_null(0).to_numpy() @ discount ** chunk.steps["t"].to_numpy()
        for chunk in chunks
    )
    return float(total) / sum(len(chunk.summaries) for chunk in chunks)


def table_row(name: str, tests: list[list[Episodes]], *notes: str) -> str:
    """A line of the table. The interval is over training seeds, or over fights if there is one."""
    outcomes = [column(chunks, "outcome") for chunks in tests]
    rates = np.array([np.mean(outcome == "win") for outcome in outcomes])
    sample = rates if len(rates) > 1 else outcomes[0] == "win"
    timeouts = np.mean(np.concatenate(outcomes) == "timeout")
    actions = np.mean([column(chunks, "steps").mean() for chunks in tests])
    each = " ".join(f"{100 * rate:.1f}" for rate in rates)
    cells = f"{100 * rates.mean():.1f} ± {100 * margin(sample):.1f}", each, f"{100 * timeouts:.1f}"
    return "| " + " | ".join([name, *cells, f"{actions:.0f}", *notes]) + " |"


def changes(variant: str, table: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """The settings that a variant's name stands for."""
    if variant in table:
        return table[variant]
    return tomllib.loads(re.sub(r",(?=\w+=)", "\n", variant))


def trainer(arguments: argparse.Namespace, variant: str, seed: int) -> Callable[[], Training]:
    """One training, with the logs that it needs already played."""
    scenario = PAPER_SCENARIOS[arguments.scenario]
    first_seed = 16 * seed * _STREAM
    if arguments.mode == "offline":
        given = {"updates": arguments.updates} | changes(variant, OFFLINE)
        logs = [
            chunk
            for index, name in enumerate(arguments.mix.split(","))
            for chunk in played(
                scenario,
                partial(scripted, name, arguments.epsilon),
                first_seed + index * _STREAM,
                arguments.episodes,
            )
        ]
        offline = OfflineSettings.parse(given, variant)
        return partial(train_offline, logs[0].spec, logs, offline, seed=seed)
    online = OnlineSettings.parse({"steps": arguments.steps} | changes(variant, ONLINE), variant)

    def train() -> Training:
        with scenario.open(online.actors) as games:
            seeds = range(first_seed, first_seed + _STREAM)
            return train_online(games, online, seeds=seeds, seed=seed)

    return train


def rows(arguments: argparse.Namespace) -> Iterator[str]:
    """The table, a line at a time."""
    test = partial(
        played, PAPER_SCENARIOS[arguments.scenario], first_seed=TEST_SEEDS, count=arguments.fights
    )
    yield "| Variant | Win % | By seed | Timeout % | Actions | Learner CPU s | Return (estimate) |"
    yield "|---" * 7 + "|"
    for name in ("baseline", "expert"):
        yield table_row(f"scripted {name}", [test(partial(scripted, name, 0))], "", "")
    for variant in arguments.variants or (ONLINE if arguments.mode == "online" else OFFLINE):
        tests, seconds, returns = [], [], []
        for seed in range(arguments.seeds):
            train = trainer(arguments, variant, seed)
            start = time.process_time()
            training = train()
            seconds.append(time.process_time() - start)
            model, estimate = training.model, training.estimated_return
            policy = model.policy(model.spec)
            tests.append(test(lambda _, policy=policy: policy))  # type: ignore[misc]
            real = f"{discounted_return(tests[-1], model.config['discount']):.2f}"
            returns.append(real if estimate is None else f"{real} ({estimate:.2f})")
        yield table_row(variant, tests, f"{np.mean(seconds):.0f}", " ".join(returns))


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["online", "offline"])
    parser.add_argument("variants", nargs="*")
    parser.add_argument("--scenario", choices=PAPER_SCENARIOS, default="weapons")
    parser.add_argument("--seeds", type=int, default=3, help="trainings of each variant")
    parser.add_argument("--fights", type=int, default=4800, help="test fights of each model")
    parser.add_argument("--steps", type=int, default=OnlineSettings().steps)
    parser.add_argument("--updates", type=int, default=OfflineSettings().updates)
    parser.add_argument("--mix", default="baseline,exploring_baseline", help="the logs' players")
    parser.add_argument("--episodes", type=int, default=10_000, help="logged for each player")
    parser.add_argument("--epsilon", type=float, default=0.1, help="of the exploring players")
    for line in rows(parser.parse_intermixed_args()):
        print(line, flush=True)


if __name__ == "__main__":
    main()
