"""Choosing published episodes by a filter, and streaming them to a learner or an export."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import PositiveInt

from arenalab._errors import InputError, did_you_mean
from arenalab._settings import Settings
from arenalab.sims.episodes import Episodes
from arenalab.sims.seeds import Purpose
from arenalab.sims.simulator import ENGINE_ERROR, Scenario
from arenalab.sims.spec import Spec
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.episode_index import Log, logs_by_run
from arenalab.warehouse.ledger.integrity import LOGS, NAMED_BY_ID, Digests, log_file, verify
from arenalab.warehouse.reading.versions import still_replaying, stored_versions, verified_scenario
from arenalab.warehouse.store import Warehouse, log
from arenalab.warehouse.tables.episodes import as_record

_OTHER_VERSION = "other settings, engine or vocabulary"
_NOT_REPLAYING = "from another engine, and no longer replays"
_LOST = "engine error"
_NO_STEPS = "steps no longer kept"
_REPEATED = "a copy of another episode"
_OVER_CAP = "over max_steps"

_ORDER = ("day", "profile", "run_seed", "purpose", "policy", "variant", "seed")
_IDENTITY = ("policy", "variant", "model_id", "purpose", "seed", "steps", "total_reward")


class EpisodeFilter(Settings):
    """Which of a scenario's published episodes to take. An empty list allows every value."""

    policies: tuple[str, ...] = ()
    """The policies that played them."""
    variants: tuple[str, ...] = ()
    """The variants of those policies."""
    purposes: tuple[Purpose, ...] = ("behaviour", "online")
    """A profile cannot name `selection` or `evaluation`, as those episodes judge the model."""
    profiles: tuple[str, ...] = ()
    """In a profile, by default the run's own."""
    run_seeds: tuple[int, ...] = ()
    """In a profile, by default the run's own."""
    opponents: tuple[str, ...] = ()
    """Monsters, or the policies in a lobby's other seats."""
    first_day: date | None = None
    """The first day to take."""
    last_day: date | None = None
    """The last day to take. A run never takes a day later than its own."""
    max_steps: PositiveInt | None = None
    """A cap on the actions taken in all: the newest days first, and a random share of the last."""

    def allows_run(self, run: Partition) -> bool:
        """Whether the run's episodes can pass."""
        in_range = (self.first_day or run.day) <= run.day <= (self.last_day or run.day)
        return (
            in_range and _among(run.profile, self.profiles) and _among(run.run_seed, self.run_seeds)
        )

    def count(self, log: Log) -> tuple[int, int]:
        """How many of the log's episodes pass, and how many of those the engine lost."""
        if not (
            _among(log.policy, self.policies)
            and _among(log.variant, self.variants)
            and _among(log.purpose, self.purposes)
        ):
            return 0, 0
        if not self.opponents:
            return sum(log.episodes.values()), sum(log.engine_errors.values())
        episodes, errors = (
            sum(counts.get(name, 0) for name in set(self.opponents))
            for counts in (log.episodes, log.engine_errors)
        )
        return episodes, errors


@dataclass(frozen=True)
class Selection:
    """The episodes that a filter chose. All play out as stored in one version of a scenario."""

    home: Path
    scenario: Scenario
    spec: Spec
    scenario_id: str
    ids_by_file: Mapping[str, list[str]]
    """By the path of its file of `episodes`, from the home folder."""
    digests: Digests
    steps: int
    left_out: Mapping[str, int]
    """Episodes that passed the filter and still were not taken, by reason."""

    @property
    def episodes(self) -> int:
        """How many were taken."""
        return sum(map(len, self.ids_by_file.values()))

    def lineage(self) -> dict[str, Any]:
        """What to store with a model that learned from these episodes."""
        return {
            "files": [log_file(file, table) for file in self.ids_by_file for table in LOGS],
            "episodes": self.episodes,
            "steps": self.steps,
            "left_out": dict(self.left_out),
        }

    def rows(self) -> Iterator[tuple[pa.Table, pa.Table]]:
        """The stored rows of `episodes` and `steps` in a fixed order, a row group at a time."""
        for file, ids in self.ids_by_file.items():
            yield from _read_log(self.home, self.digests, file, pc.field("episode_id").isin(ids))

    def summaries(self) -> pa.Table:
        """Their rows of `episodes` alone, in the same order."""
        verify(self.home, self.digests, self.ids_by_file)
        return pa.concat_tables(
            pq.read_table(self.home / file, partitioning=None).filter(
                pc.field("episode_id").isin(ids)
            )
            for file, ids in self.ids_by_file.items()
        )

    def chunks(self) -> Iterator[Episodes]:
        """The same, as episode records."""
        return (as_record(self.spec, *rows) for rows in self.rows())


def select(
    store: Warehouse, scenario: str, wanted: EpisodeFilter, scenario_id: str | None = None
) -> Selection:
    """Apply a filter. Without `scenario_id`, the version that was played last is taken.

    Only the logs of the days that are taken are opened. The others are counted from the index.
    """
    ledger = store.published()
    days = _passing_logs(ledger, scenario, wanted)
    if scenario_id is None:
        scenario_id = max(own.scenario_id for own in days[max(days)]) if days else ""
    played = {own.scenario_id for logs in days.values() for own in logs}
    older = {
        name: version.today
        for name, version in stored_versions(ledger).items()
        if name in played - {scenario_id} and version.became(scenario_id) and version.today
    }
    today = next(iter(older.values()), None)
    chooser = _Chooser(ledger, wanted, scenario_id, older)
    for day in sorted(days, reverse=True):
        chooser.take_day(days[day])
    left_out = {reason: count for reason, count in sorted(chooser.left_out.items()) if count}
    if not chooser.taken:
        raise InputError(
            f'No published episode of "{scenario}" fits the filter '
            f"{wanted.model_dump_json(exclude_defaults=True)}."
            + "".join(f" Left out, {reason}: {count}." for reason, count in left_out.items())
        )
    for reason in sorted(left_out.keys() - {_OVER_CAP}):
        log.warning("%s: episodes left out, %s: %d.", scenario, reason, left_out[reason])
    settings, spec = today[1:] if today else verified_scenario(ledger, scenario_id)
    ids_by_file = {file: ids for _, file, ids in sorted(chooser.taken)}
    logs = {log_file(file, table) for file in ids_by_file for table in LOGS}
    digests = ledger.digests(logs.union(*map(ledger.files_of, NAMED_BY_ID)))
    return Selection(
        ledger.home, settings, spec, scenario_id, ids_by_file, digests, chooser.steps, left_out
    )


def _passing_logs(ledger: Ledger, scenario: str, wanted: EpisodeFilter) -> dict[date, list[Log]]:
    days, known = defaultdict(list), set()
    for run, own in logs_by_run(ledger, wanted.allows_run):
        known.add(own.scenario)
        if own.scenario == scenario and wanted.count(own)[0]:
            days[run.day].append(own)
    if scenario not in known:
        known |= {version.scenario for version in stored_versions(ledger).values()}
    if scenario not in known:
        hint = did_you_mean(scenario, known)
        raise InputError(f'No episode of a scenario "{scenario}" is published.{hint}')
    return days


@dataclass
class _Chooser:
    """Takes day after day, the newest first, until the cap is reached."""

    ledger: Ledger
    wanted: EpisodeFilter
    scenario_id: str
    older: Mapping[str, tuple[str, Scenario, Spec]]
    """The versions that differ from the wanted one only in their engine, and what they are now."""
    taken: list[tuple[tuple[Any, ...], str, list[str]]] = field(default_factory=list)
    """For each file: its place in the order of reading, its path, and the chosen ids."""
    steps: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    is_full: bool = False
    seen: dict[int, tuple[tuple[str, str], ...]] = field(default_factory=dict)
    """By a hash of who played which seed and to what end, the files and ids of such episodes."""
    actions: dict[str, dict[str, int]] = field(default_factory=dict)

    def take_day(self, logs: Sequence[Log]) -> None:
        candidates = []
        for own in logs:
            episodes, errors = self.wanted.count(own)
            if own.scenario_id != self.scenario_id and own.scenario_id not in self.older:
                self.left_out[_OTHER_VERSION] += episodes
                continue
            self.left_out[_LOST] += errors
            if log_file(own.file, "steps") not in self.with_steps:
                self.left_out[_NO_STEPS] += episodes - errors
            elif self.is_full:
                self.left_out[_OVER_CAP] += episodes - errors
            else:
                candidates.append((own.file, self._usable_rows(own)))
        if candidates:
            self._take_within_cap(candidates)

    @cached_property
    def with_steps(self) -> frozenset[str]:
        return frozenset(self.ledger.files_of("steps"))

    def _usable_rows(self, own: Log) -> pa.Table:
        (path,) = self.ledger.verified([own.file])
        columns = {"episode_id", "scenario_id", "opponent", "outcome", *_ORDER, *_IDENTITY}
        with pq.ParquetFile(path) as file:  # a scanner takes longer to set up
            rows = file.read(sorted(columns), use_threads=False)
        passes = pc.not_equal(rows["outcome"], ENGINE_ERROR)
        for label in ("scenario_id", "policy", "variant", "purpose"):
            passes = pc.and_(passes, pc.equal(rows[label], getattr(own, label)))
        if self.wanted.opponents:
            passes = pc.and_(passes, pc.is_in(rows["opponent"], pa.array(self.wanted.opponents)))
        rows = rows.filter(passes)
        if today := self.older.get(own.scenario_id):
            same: set[int] = set()
            digests = self.ledger.digests(log_file(own.file, table) for table in LOGS)
            for stored in _read_log(self.ledger.home, digests, own.file, pc.scalar(True)):
                same |= still_replaying(today[1], as_record(today[2], *stored))
            rows = self._only(rows, [s in same for s in rows["seed"].to_pylist()], _NOT_REPLAYING)
        return self._only(rows, self._are_new(own.file, rows), _REPEATED)

    def _are_new(self, file: str, rows: pa.Table) -> list[bool]:
        """Two profiles of one day and seed play the same episodes, as does each evaluation."""
        identities = zip(*(rows[name].to_numpy().tolist() for name in _IDENTITY), strict=True)
        new = []
        for name, identity in zip(rows["episode_id"].to_numpy(), identities, strict=True):
            alike = self.seen.get(key := hash(identity), ())
            is_copy = bool(alike) and any(
                self._actions(other)[twin] == self._actions(file)[name] for other, twin in alike
            )
            new.append(not is_copy)
            if not is_copy:  # tuples, as the garbage collector would walk a list an episode
                self.seen[key] = (*alike, (file, name))
        return new

    def _actions(self, file: str) -> Mapping[str, int]:
        """By episode, a hash of its actions. Few logs are ever asked for theirs."""
        if file not in self.actions:
            rows = self.ledger.read(log_file(file, "steps"), columns=["episode_id", "action"])
            lists = rows.group_by("episode_id", use_threads=False).aggregate([("action", "list")])
            self.actions[file] = {
                row["episode_id"]: hash(tuple(row["action_list"])) for row in lists.to_pylist()
            }
        return self.actions[file]

    def _take_within_cap(self, candidates: Sequence[tuple[str, pa.Table]]) -> None:
        """Ids are hashes, so the first in their order are a random share of the day."""
        day = pa.concat_tables(rows.select(["episode_id", "steps"]) for _, rows in candidates)
        order = pc.sort_indices(day["episode_id"]).to_numpy()
        fits = np.ones(len(day), np.bool_)
        if cap := self.wanted.max_steps:
            fits[order] = self.steps + day["steps"].to_numpy()[order].cumsum() <= cap
        self.is_full, first = not fits.all(), 0
        for file, rows in candidates:
            chosen = self._only(rows, fits[first : first + len(rows)].tolist(), _OVER_CAP)
            first += len(rows)
            if len(chosen):
                place = tuple(pc.min(chosen[name]).as_py() for name in _ORDER)
                self.taken.append((place, file, chosen["episode_id"].to_numpy().tolist()))
                self.steps += pc.sum(chosen["steps"]).as_py()

    def _only(self, rows: pa.Table, kept: Sequence[bool], reason: str) -> pa.Table:
        self.left_out[reason] += len(rows) - sum(kept)
        return rows.filter(pa.array(kept, pa.bool_()))


def _read_log(
    home: Path, digests: Digests, file: str, wanted: pc.Expression
) -> Iterator[tuple[pa.Table, pa.Table]]:
    files = [log_file(file, table) for table in LOGS]
    verify(home, digests, files)
    with pq.ParquetFile(home / files[0]) as summaries, pq.ParquetFile(home / files[1]) as steps:
        for group in range(summaries.num_row_groups):
            if len(chosen := summaries.read_row_group(group).filter(wanted)):
                yield chosen, steps.read_row_group(group).filter(wanted)


def _among(value: object, allowed: Sequence[object]) -> bool:
    return not allowed or value in allowed
