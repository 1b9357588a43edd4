"""Logged episodes as a Minari data set."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import minari
import numpy as np
from gymnasium.envs.registration import EnvSpec
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage

from arenalab.learning.logs import read_chunk, unpack, without_engine_errors
from arenalab.sims.environments import spaces
from arenalab.sims.episodes import Episodes
from arenalab.sims.errors import InputError
from arenalab.sims.folders import new_folder
from arenalab.sims.spec import Spec


def export_minari(
    spec: Spec, episodes: Iterable[Episodes], destination: Path, env_spec: EnvSpec | None = None
) -> int:
    """Write a new folder that `minari.MinariDataset(destination / "data")` opens.

    Returns the number of episodes; those that an engine lost are left out. The folder appears
    whole or not at all. With `env_spec` the data set can recover its environment.
    """
    with new_folder(destination) as draft:
        storage = MinariStorage.new(draft / "data", *spaces(spec), env_spec, jpeg_encoding=False)
        storage.update_metadata(
            {
                "dataset_id": _dataset_id(destination.resolve().name),
                "minari_version": minari.__version__,
                "description": f"ArenaLab episodes of {spec.game} {spec.scenario}.",
                "engine_version": spec.engine_version,
                "vocabulary_id": spec.vocabulary.id,
                "feature_names": [term.name for term in spec.vocabulary.features],
                "action_names": [term.name for term in spec.vocabulary.actions],
            }
        )
        for chunk in map(without_engine_errors, episodes):
            before = storage.total_episodes
            storage.update_episodes(_buffers(spec, chunk, before))
            facts = chunk.summaries.select(["opponent", "outcome"]).to_pylist()
            storage.update_episode_metadata(facts, range(before, storage.total_episodes))
        if not (count := int(storage.total_episodes)):
            raise InputError(f"There are no {spec.game} {spec.scenario} episodes to export.")
    return count


def _dataset_id(folder: str) -> str:
    name = re.sub(r"[^-\w]", "_", folder)
    return name if re.fullmatch(r".+-v\d+", name) else f"{name}-v0"


def _buffers(spec: Spec, chunk: Episodes, first_id: int) -> Iterator[EpisodeBuffer]:
    table = read_chunk(spec, chunk)
    # The table holds values at half precision, and an export must be exact.
    values = np.zeros(table.values.shape, np.float32)
    unpack(chunk.steps["feature_values"], values)
    actions = chunk.steps["action"].fill_null(-1).to_numpy().astype(np.int64)
    truncated = chunk.steps["truncated"].to_numpy()
    first = 0
    for index, summary in enumerate(chunk.summaries.select(["seed", "steps"]).to_pylist()):
        after = first + summary["steps"] + 1
        seen, acted, reached = slice(first, after), slice(first, after - 1), slice(first + 1, after)
        yield EpisodeBuffer(
            id=first_id + index,
            seed=summary["seed"],
            observations={
                "features": table.features[seen].astype(np.int32),
                "values": values[seen],
                "legal": table.legal[seen].astype(np.int32),
            },
            actions=actions[acted].tolist(),
            rewards=table.rewards[acted].tolist(),
            terminations=table.terminated[reached].tolist(),
            truncations=truncated[reached].tolist(),
        )
        first = after
