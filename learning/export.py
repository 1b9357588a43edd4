"""Logged episodes as a Minari data set."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import minari
import numpy as np
from gymnasium.envs.registration import EnvSpec
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage
from minari.namespace import create_namespace, list_local_namespaces

from arenalab._errors import InputError
from arenalab.learning.logs import read_chunk, unpack, without_engine_errors
from arenalab.sims.checksums import write_checksums
from arenalab.sims.environments import Observation, dense_space, densify, spaces
from arenalab.sims.episodes import Episodes
from arenalab.sims.folders import new_folder
from arenalab.sims.replay import shown_observations
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec

_DATASET_ID = re.compile(r"([-\w][-\w/]*[-\w]/)?[-\w]+-v(0|[1-9]\d*)")

MINARI_FILES = ("main_data.hdf5", "metadata.json")
RECORD = "arenalab"
"""The key in an episode's `infos` of its labels and origin, as JSON in the first row.

Minari's `combine_datasets` keeps `infos`, and drops the metadata of both sets and episodes.
"""
MARKER = {"policy": "marker"}
"""The labels of the episode that shows d3rlpy how many actions there are."""


def export_minari(
    spec: Spec,
    episodes: Iterable[Episodes],
    destination: Path,
    env_spec: EnvSpec | None = None,
    *,
    scenario: Scenario | None = None,
    dense: bool = False,
    metadata: Mapping[str, Any] | None = None,
) -> int:
    """Write a new folder that `minari.MinariDataset(destination / "data")` opens.

    Returns the number of episodes; those that an engine lost are left out. The folder appears
    whole or not at all. With `env_spec` the data set can recover its environment. With `scenario`
    the episodes are played again, for observations in the environment's own layout. Every column
    of the summaries is stored with its episode.
    """
    dataset_id = dataset_id_of(destination)
    observation_space, action_space = spaces(spec)
    last_action = len(spec.vocabulary.actions) - 1
    with new_folder(destination) as draft:
        shown = dense_space(spec) if dense else observation_space
        storage = MinariStorage.new(
            draft / "data", shown, action_space, env_spec, jpeg_encoding=False
        )
        checksum, highest_action, marker = hashlib.sha256(), -1, None
        origin = {
            "dataset_id": dataset_id,
            "vocabulary_id": spec.vocabulary.id,
            **{
                key: value for key, value in (metadata or {}).items() if key in ("filter", "recipe")
            },
        }
        for chunk in map(without_engine_errors, episodes):
            before = storage.total_episodes
            seen = _observations(spec, chunk, scenario)
            for episode in _buffers(spec, chunk, seen, before, dense, origin):
                storage.update_episodes([episode])
                highest_action = max([highest_action, *(episode.actions or ())])
                if dense and last_action not in (episode.infos or {})["legal"][0]:
                    marker = episode
            facts = [
                {name: "" if fact is None else fact for name, fact in row.items()}
                for row in chunk.summaries.drop_columns(["seed", "steps"]).to_pylist()
            ]
            storage.update_episode_metadata(facts, range(before, storage.total_episodes))
            for column in (chunk.summaries["seed"], chunk.steps["action"], chunk.steps["reward"]):
                checksum.update(column.fill_null(0).to_numpy().tobytes())
            for rows in seen.values():
                checksum.update(rows.tobytes())
        if not (count := int(storage.total_episodes)):
            raise InputError(f"There are no {spec.game} {spec.scenario} episodes to export.")
        if marker is not None and highest_action < last_action:
            storage.update_episodes([_marker(marker, last_action, count)])
            storage.update_episode_metadata([MARKER], [count])
        identity: dict[str, Any] = {
            "dataset_id": dataset_id,
            "checksum": checksum.hexdigest(),
            "dense": dense,
        }
        identity["marker_episodes"] = int(storage.total_episodes) - count
        storage.update_metadata(_described(spec) | identity | dict(metadata or {}))
        write_checksums(draft / "data", MINARI_FILES)
    namespace = dataset_id.rpartition("/")[0]
    if namespace and namespace not in list_local_namespaces():
        create_namespace(namespace)
    return count


def minari_folder() -> Path:
    """Where Minari keeps its data sets. Its own function for this would create the folder."""
    return Path(os.environ.get("MINARI_DATASETS_PATH") or Path.home() / ".minari" / "datasets")


def dataset_id_of(destination: Path) -> str:
    """In Minari's folder the path is the id, and a wrong one breaks the listing of every set."""
    path, root = destination.resolve(), minari_folder().resolve()
    if not path.is_relative_to(root):
        name = re.sub(r"[^-\w]", "_", path.name)
        return name if _DATASET_ID.fullmatch(name) else f"{name}-v0"
    inside = path.relative_to(root)
    if not _DATASET_ID.fullmatch(str(inside)) or "data" in inside.parts:
        raise InputError(
            f'In Minari\'s folder, "{inside}" must be an id such as "expert-v0" or '
            '"lab/expert-v0": letters, digits, "-" and "_", and a version at the end. '
            'A namespace has two characters or more, and is not "data".'
        )
    for parent in inside.parents:
        if (root / parent / "data").exists():
            raise InputError(
                f"{root / parent} is a data set, and Minari would list none within it."
            )
    return str(inside)


def _described(spec: Spec) -> dict[str, Any]:
    features, actions = spec.vocabulary.features, spec.vocabulary.actions
    return {
        "minari_version": minari.__version__,
        "description": f"ArenaLab episodes of {spec.game} {spec.scenario}.",
        "engine_version": spec.engine_version,
        "vocabulary_id": spec.vocabulary.id,
        "feature_names": [term.name for term in features],
        "action_names": [term.name for term in actions],
        # As text, which Minari's listings and documentation pages pass over.
        "parts": json.dumps([[term.parts for term in terms] for terms in (features, actions)]),
        "game_spec": {name: fact for name, fact in vars(spec).items() if name != "vocabulary"},
    }


def _observations(spec: Spec, chunk: Episodes, scenario: Scenario | None) -> Observation:
    table = read_chunk(spec, chunk)
    # The table holds values at half precision, and an export must be exact.
    values = np.zeros(table.values.shape, np.float32)
    unpack(chunk.steps["feature_values"], values)
    stored = {
        "features": table.features.astype(np.int32),
        "values": values,
        "legal": table.legal.astype(np.int32),
    }
    if scenario is None or not len(values):
        return stored
    shown = shown_observations(scenario, chunk)
    same = np.array_equal(shown["legal"], stored["legal"]) and all(
        np.array_equal(shown[name][shown["values"] != 0], stored[name][values != 0])
        for name in ("features", "values")
    )
    if not same:
        raise InputError(
            f"Some {spec.scenario} episodes do not play again as they were stored. "
            "The Parquet format exports them as they are."
        )
    return shown


def _buffers(
    spec: Spec,
    chunk: Episodes,
    observations: Observation,
    first_id: int,
    dense: bool,
    origin: Mapping[str, Any],
) -> Iterator[EpisodeBuffer]:
    actions = chunk.steps["action"].fill_null(-1).to_numpy().astype(np.int64)
    rewards = chunk.steps["reward"].fill_null(0).to_numpy()
    terminated, truncated = (chunk.steps[name].to_numpy() for name in ("terminated", "truncated"))
    first = 0
    for index, summary in enumerate(chunk.summaries.to_pylist()):
        after = first + summary["steps"] + 1
        acted, reached = slice(first, after - 1), slice(first + 1, after)
        seen: Any = {name: rows[first:after] for name, rows in observations.items()}
        # d3rlpy joins all episodes' observations end to end, and pairs them with the actions by
        # position. A last observation would shift every later episode by one.
        shown: Any = densify(seen, len(spec.vocabulary.features))[:-1] if dense else seen
        infos = _with_record(seen if dense else {}, summary | {"origin": origin}, after - first)
        yield EpisodeBuffer(
            id=first_id + index,
            seed=summary["seed"],
            observations=shown,
            actions=actions[acted].tolist(),
            rewards=rewards[acted].tolist(),
            terminations=terminated[reached].tolist(),
            truncations=truncated[reached].tolist(),
            infos=infos,
        )
        first = after


def _with_record(infos: Observation, record: Mapping[str, Any], rows: int) -> dict[str, Any]:
    return infos | {RECORD: [json.dumps(record), *[""] * (rows - 1)]}


def _marker(like: EpisodeBuffer, action: int, episode_id: int) -> EpisodeBuffer:
    """An episode that starts as `like` does, takes one illegal action, and is cut off.

    d3rlpy's `get_minari` counts the actions by the highest one that was taken. It learns nothing
    from an episode that is cut off after one step.
    """
    arrays = {name: rows for name, rows in (like.infos or {}).items() if name != RECORD}
    return EpisodeBuffer(
        id=episode_id,
        seed=like.seed,
        observations=[np.asarray(like.observations)[0]],
        actions=[action],
        rewards=[0.0],
        terminations=[False],
        truncations=[True],
        infos=_with_record({name: rows[[0, 0]] for name, rows in arrays.items()}, MARKER, 2),
    )
