"""Training the standard offline methods on the frozen suite, and testing what they learn."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from typing import Any

import pyarrow as pa

from arenalab._files import replacing
from arenalab._provenance import package_version
from arenalab.analysis.suite import Tested
from arenalab.experiments.named_data import LoadedData, NamedData
from arenalab.experiments.offline_data import players_of
from arenalab.learning.best_episodes import are_best, flagged
from arenalab.learning.logs import without_engine_errors
from arenalab.learning.settings import OFFLINE_PRESETS, OfflineSettings
from arenalab.learning.suite import FrozenSet
from arenalab.sims.episodes import Episodes
from arenalab.sims.rollout import play
from arenalab.sims.seeds import named_seed

_LABELS = {"bc": "BC", "filtered_bc": "filtered BC", "cql": "CQL", "bcq": "BCQ", "iql": "IQL"}

_SHARED: dict[str, Any] = {
    "batch_size": 1024,
    "learning_rate": 0.012,
    "target_interval": 4,
    "hidden": (64, 32),
}
_BY_GAME: dict[str, dict[str, Any]] = {
    "nethack": {"n_steps": 5, "alpha": 0.03},
    # A lobby has 200 actions and one reward, so a discount would pay for ending turns early.
    "battlegrounds": {
        "n_steps": 10,
        "discount": 1,
        "alpha": 10,
        "feature_decay": 0,
        "feature_sparsity": 0,
    },
}
_FIGHTS_PER_LOBBY = 12
_SLOTS = 600


@dataclass(frozen=True)
class Sizes:
    """How much work goes into each cell of the table."""

    seeds: int
    updates: int
    fights: int
    """Test fights for each model. A Battlegrounds model plays a twelfth as many lobbies."""


def run_suite(
    names: Sequence[str], methods: Sequence[str], sizes: Sizes, results: Path | None
) -> Iterator[Tested]:
    """Train and test each method on each set. What is already in `results` is not done again."""
    for frozen in [FrozenSet.named(name) for name in names]:
        bench = _Bench(frozen, sizes)
        for method, seed in product(methods, range(sizes.seeds)):
            settings = bench.settings(method)
            identity = frozen.checksum, settings.in_use(), seed, sizes.fights, package_version()
            file = results and results / f"{frozen.name}-{named_seed(*identity):016x}.json"
            if file and file.exists():
                yield Tested(**json.loads(file.read_bytes()))
                continue
            tested = Tested(
                frozen.name,
                _LABELS[method],
                seed,
                settings.in_use(),
                bench.players,
                bench.test(settings, seed),
            )
            if file:
                with replacing(file) as draft:
                    draft.write_text(json.dumps(vars(tested)))
            yield tested


@dataclass(frozen=True)
class _Bench:
    """One set, which is played again only if something has to be trained on it."""

    frozen: FrozenSet
    sizes: Sizes

    @cached_property
    def data(self) -> LoadedData:
        return NamedData.find(self.frozen.name, []).load()

    @cached_property
    def players(self) -> list[dict[str, Any]]:
        return players_of(self.data.summaries(), self.frozen.scenario.measure)

    def settings(self, method: str) -> OfflineSettings:
        keys = _SHARED | _BY_GAME[self.frozen.scenario.game] | OFFLINE_PRESETS[f"offline_{method}"]
        return OfflineSettings(**keys, updates=self.sizes.updates)

    def test(self, settings: OfflineSettings, seed: int) -> list[float | None]:
        """Train a model, and score its test episodes. One that the engine lost has None."""
        from arenalab.learning.offline import train_offline

        data, scenario = self.data, self.frozen.scenario
        episodes = flagged(data.chunks(), are_best(data.summaries(), settings.best_share))
        model = train_offline(data.spec, episodes, settings, seed=seed).model
        count = self.sizes.fights // (1 if scenario.game == "nethack" else _FIGHTS_PER_LOBBY)
        chunks: list[Episodes] = []
        with scenario.open(min(count, _SLOTS)) as simulator:
            seeds = list(islice(self.frozen.test_seeds(simulator), count))
            play(simulator, model.policy(simulator.spec), seeds, chunks.append)
        played = pa.concat_tables(without_engine_errors(chunk).summaries for chunk in chunks)
        scores = dict(
            zip(played["seed"].to_pylist(), scenario.measure.of(played).tolist(), strict=True)
        )
        return [scores.get(seed) for seed in seeds]
