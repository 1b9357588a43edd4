"""The public calls that write data sets for others."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
from gymnasium.envs.registration import EnvSpec

from arenalab._data import Folder
from arenalab._environments import environment_spec
from arenalab._errors import InputError
from arenalab.experiments.named_data import EXPORT_RECORD, PARQUET_FILES
from arenalab.learning.graded_sets import EPISODES, KINDS, graded_sets, reference_scores
from arenalab.learning.suite import FrozenSet, suite_names
from arenalab.sims.checksums import write_checksums
from arenalab.sims.episodes import Episodes
from arenalab.sims.folders import new_folder, require_unused
from arenalab.sims.games import named_scenario
from arenalab.sims.seeds import MAX_EPISODES
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec
from arenalab.warehouse.home import find_home, refuse_own_path
from arenalab.warehouse.reading.export import export_parquet
from arenalab.warehouse.reading.selection import EpisodeFilter, Selection, select
from arenalab.warehouse.reading.versions import still_replaying
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.episodes import as_record

_LABELS = ("episode_id", "policy", "variant", "model_id", "purpose", "profile", "day")


def export(
    destination: Folder,
    scenario: str,
    *,
    format: Literal["minari", "parquet"] = "minari",
    dense: bool = False,
    home: Folder | None = None,
    **filters: Any,
) -> int:
    """Write a scenario's published episodes into a new folder, and return how many they are."""
    if format not in ("minari", "parquet"):
        raise InputError(f'The formats are minari and parquet, not "{format}".')
    if dense and format == "parquet":
        raise InputError("Only the minari format has a dense form.")
    wanted, folder = EpisodeFilter.parse(filters, "filter"), Path(destination).expanduser()
    for own in (find_home(home), find_home()):
        refuse_own_path(own, folder)
    require_unused(folder)
    selection = select(Warehouse(home), scenario, wanted)
    record: dict[str, Any] = {"filter": wanted.model_dump(mode="json", exclude_none=True)}
    if current := _spec_today(selection):
        selection = replace(selection, spec=current)
        record |= asdict(reference_scores(selection.scenario))
    else:
        warnings.warn(
            f"These episodes are from engine {selection.spec.engine_version}, which this one does "
            "not replay. The export has no reference scores, and features stand at the front.",
            stacklevel=2,
        )
    if format == "parquet":
        with new_folder(folder) as draft:
            count = export_parquet(selection, draft)
            (draft / EXPORT_RECORD).write_text(json.dumps(record, indent=2))
            write_checksums(draft, PARQUET_FILES)
        return count

    from arenalab.learning.export import export_minari

    return export_minari(
        selection.spec,
        _labelled(selection),
        folder,
        _environment(selection.scenario, selection.spec, dense),
        scenario=selection.scenario if current else None,
        dense=dense,
        metadata=record,
    )


@dataclass(frozen=True)
class MadeDataset:
    """One of the sets that `make_datasets` wrote."""

    path: Path
    """Its folder."""
    episodes: int
    """How many it has."""
    steps: int
    """The actions in all of them."""
    normalised_score: float
    """Of its mean return: 0 for random play and 1 for the scripted expert."""
    checksum: str
    """The SHA-256 of its seeds, actions, rewards and observations."""


def make_datasets(
    destination: Folder,
    scenario: str = "weapons",
    *,
    episodes: int = EPISODES,
    seed: int = 0,
    dense: bool = False,
    suite: bool = False,
    **settings: Any,
) -> dict[str, MadeDataset]:
    """Write the Minari sets `random`, `medium`, `expert` and `replay` into a folder.

    They depend on these arguments and on the engine's version alone, and need no warehouse.
    With `suite`, the scenario's sets of the frozen suite are written instead.
    """
    from arenalab.learning.export import dataset_id_of, export_minari

    if not (isinstance(episodes, int) and 0 < episodes <= MAX_EPISODES):
        raise InputError(f"episodes must be a whole number from 1 to {MAX_EPISODES}: {episodes!r}.")
    chosen, root = named_scenario(scenario, settings), Path(destination).expanduser()
    if suite:
        if (episodes, seed, settings) != (EPISODES, 0, {}):
            raise InputError("The suite is frozen, so it takes no episodes, seed or settings.")
        frozen = {name.split("-")[1]: FrozenSet.named(name) for name in suite_names(chosen.name)}
        if not frozen:
            raise InputError(f"The suite has no set of {chosen.name}: {', '.join(suite_names())}.")
        chosen = next(iter(frozen.values())).scenario
        versions = {kind: one.name.rpartition("-")[2] for kind, one in frozen.items()}
        sets: Iterator[tuple[str, list[Episodes]]]
        sets = ((kind, one.episodes()) for kind, one in frozen.items())
    else:
        versions, sets = dict.fromkeys(KINDS, "v0"), graded_sets(chosen, episodes, seed)
    paths = {
        kind: root / f"{chosen.name}-{kind}{'-dense' * dense}-{version}"
        for kind, version in versions.items()
    }
    for path in paths.values():
        refuse_own_path(find_home(), path)
        dataset_id_of(path)
        require_unused(path)
    references, made = reference_scores(chosen), {}
    recipe = {"scenario": scenario, **({} if suite else {"episodes": episodes, "seed": seed})}
    for kind, chunks in sets:
        spec, score = chunks[0].spec, references.normalised(chunks)
        export_minari(
            spec,
            chunks,
            paths[kind],
            _environment(chosen, spec, dense),
            scenario=chosen,
            dense=dense,
            metadata=asdict(references) | {"recipe": recipe | {"kind": kind}},
        )
        written = json.loads((paths[kind] / "data" / "metadata.json").read_text())
        markers = written["marker_episodes"]
        sizes = written["total_episodes"] - markers, written["total_steps"] - markers
        made[kind] = MadeDataset(paths[kind], *sizes, score, written["checksum"])
    return {kind: made[kind] for kind in versions}


def _spec_today(selection: Selection) -> Spec | None:
    """The scenario's facts on this engine, if it plays these episodes as they are stored."""
    with selection.scenario.open(1) as simulator:
        now, then = simulator.spec, selection.spec
    same = now.vocabulary.id == then.vocabulary.id and (
        now.engine_version == then.engine_version
        or all(
            still_replaying(selection.scenario, chunk) == set(chunk.summaries["seed"].to_pylist())
            for chunk in selection.chunks()
        )
    )
    return now if same else None


def _environment(scenario: Scenario, spec: Spec, dense: bool) -> EnvSpec:
    """d3rlpy unwraps the environment, and puts it in a time limit of the spec's length."""
    plain = environment_spec(scenario)
    if not dense:
        return plain
    return replace(plain, kwargs=plain.kwargs | {"dense": True}, max_episode_steps=spec.max_steps)


def _labelled(selection: Selection) -> Iterator[Episodes]:
    for rows, steps in selection.rows():
        record = as_record(selection.spec, rows, steps)
        summaries = record.summaries.append_column("run_seed", rows["run_seed"])
        for label in _LABELS:
            summaries = summaries.append_column(label, rows[label].cast(pa.string()))
        yield replace(record, summaries=summaries)
