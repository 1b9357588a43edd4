"""Reading a Minari export back as logged episodes."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from minari.dataset.minari_storage import MinariStorage

from arenalab._errors import InputError
from arenalab.learning.export import MARKER, MINARI_FILES, RECORD
from arenalab.sims.checksums import verify_checksums
from arenalab.sims.episodes import SUMMARY_SCHEMA, Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.recorder import step_table
from arenalab.sims.spec import Spec, Term, Vocabulary

_EPISODES_PER_CHUNK = 1000
_PLAYER = [(name, pa.string()) for name in ("policy", "variant", "model_id", "purpose", "kind")]


def read_minari(folder: Path) -> tuple[Spec, Iterator[Episodes], dict[str, Any]]:
    """An export's scenario, its episodes, and what a model should record of it."""
    metadata = verified_metadata(folder)
    spec = _spec(metadata)
    recorded = ("dataset_id", "checksum", "filter", "recipe", "combined")
    lineage = {name: metadata[name] for name in recorded if name in metadata}
    return spec, _chunks(spec, MinariStorage.read(folder / "data")), lineage


def verified_metadata(folder: Path) -> dict[str, Any]:
    """What Minari's `combine_datasets` dropped of it is taken from the episodes."""
    verify_checksums(folder / "data", MINARI_FILES)
    metadata = MinariStorage.read_raw_metadata(folder / "data")
    has_spaces = {"observation_space", "action_space"} <= set(metadata)
    if has_spaces and "vocabulary_id" in metadata:
        return metadata
    records = []
    if has_spaces and "combined_datasets" in metadata:
        storage = MinariStorage.read(folder / "data")
        records = [_record(one) for one in storage.get_episodes(range(storage.total_episodes))]
    if not (records and all(records)):
        raise InputError(f"{folder} is a Minari data set that ArenaLab did not export.")
    origins = {json.dumps(one["origin"]): one["origin"] for one in records if one != MARKER}
    vocabularies = {origin["vocabulary_id"] for origin in origins.values()}
    if len(vocabularies) != 1:
        raise InputError(f"{folder} combines sets of different vocabularies.")
    return metadata | {"vocabulary_id": vocabularies.pop(), "combined": [*origins.values()]}


def _record(episode: Mapping[str, Any]) -> dict[str, Any]:
    rows = (episode.get("infos") or {}).get(RECORD)
    return {} if rows is None else dict(json.loads(rows[0]))


def _spec(metadata: Mapping[str, Any]) -> Spec:
    if "game_spec" in metadata:
        names = metadata["feature_names"], metadata["action_names"]
        features, actions = (
            tuple(map(Term, terms, map(tuple, parts)))
            for terms, parts in zip(names, json.loads(metadata["parts"]), strict=True)
        )
        return Spec(vocabulary=Vocabulary(features, actions), **metadata["game_spec"])
    # Combined sets and the first release's exports hold only the arguments of their environment.
    settings = json.loads(metadata["env_spec"])["kwargs"]
    settings.pop("dense", None)
    with named_scenario(settings.pop("scenario"), settings).open(1) as simulator:
        if simulator.spec.vocabulary.id != metadata["vocabulary_id"]:
            raise InputError("This export is of a vocabulary that the game no longer has.")
        return simulator.spec


def _chunks(spec: Spec, storage: MinariStorage) -> Iterator[Episodes]:
    numbers = range(storage.total_episodes)
    stored = zip(storage.get_episodes(numbers), storage.get_episode_metadata(numbers), strict=True)
    played = ((one, _record(one) | facts) for one, facts in stored if _record(one) != MARKER)
    while some := list(islice(played, _EPISODES_PER_CHUNK)):
        summaries = [facts | {"steps": len(episode["actions"])} for episode, facts in some]
        rows = [_rows(episode) for episode, _ in some]
        steps = step_table({name: np.concatenate([one[name] for one in rows]) for name in rows[0]})
        yield Episodes(
            spec, pa.Table.from_pylist(summaries, pa.schema([*SUMMARY_SCHEMA, *_PLAYER])), steps
        )


def _rows(episode: Mapping[str, Any]) -> dict[str, Any]:
    is_dense = not isinstance(episode["observations"], Mapping)
    sparse = episode["infos" if is_dense else "observations"]
    return {
        **{name: sparse[name] for name in ("features", "values", "legal")},
        "t": np.arange(len(episode["actions"]) + 1),
        "action": np.append(episode["actions"], -1),
        "reward": np.append(episode["rewards"], 0).astype(np.float32),
        "terminated": np.append(False, episode["terminations"]),
        "truncated": np.append(False, episode["truncations"]),
    }
