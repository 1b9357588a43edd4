"""The manifest: the one record of which files are published. All else derives from it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import SHARED, Batch, Partition
from arenalab.warehouse.ledger.integrity import LOGS

MANIFEST_NAME = "manifest.json"

_LOG_FOLDERS = tuple(f"{DATA_FOLDER}/{table}/" for table in LOGS)


@dataclass(frozen=True)
class Week:
    """The batches of one week's days. A publish changes one, and the rest keep their caches."""

    monday: date
    batches: tuple[Batch, ...] = ()
    digests: dict[str, str] = field(default_factory=dict)
    """Those of its logs. A log's rows name their day, so no other week has that file."""

    @classmethod
    def of(cls, monday: date, batches: Iterable[Batch], digests: Mapping[str, str]) -> "Week":
        """These batches, with their share of the digests."""
        own = tuple(batches)
        logs = (file for batch in own for file in batch.files if file.startswith(_LOG_FOLDERS))
        return cls(monday, own, {file: digests[file] for file in logs if file in digests})

    def __hash__(self) -> int:
        return hash((self.monday, self.batches[-1:]))

    @cached_property
    def size(self) -> int:
        """How many times its batches name a file."""
        return sum(len(batch.files) + len(batch.uses) for batch in self.batches)

    @cached_property
    def needed(self) -> frozenset[str]:
        """The files that its batches have or use."""
        return frozenset().union(*(batch.files + batch.uses for batch in self.batches))

    @cached_property
    def lost(self) -> frozenset[str]:
        """The files that its batches have lost."""
        return frozenset().union(*(batch.lost for batch in self.batches))

    @cached_property
    def runs(self) -> dict[tuple[date, str, int], dict[str, Batch]]:
        """The published batches, by their partition's key and their asset."""
        runs: dict[tuple[date, str, int], dict[str, Batch]] = {}
        for batch in self.batches:
            if batch.status == "published":
                runs.setdefault(batch.partition.key, {})[batch.asset] = batch
        return runs


@dataclass(frozen=True)
class Ledger:
    """Every batch that the warehouse shows."""

    weeks: tuple[Week, ...] = ()
    """Oldest first."""
    other_digests: dict[str, str] = field(default_factory=dict)
    """Those that no week holds: of scenarios, vocabularies, and logs that are only used."""
    replaced: tuple[str, ...] = ()
    """Files that were published and no longer are. Housekeeping deletes these, and no others."""
    inherited: tuple[str, ...] | None = ()
    """Files that format 1 had left unlisted, with no record of why. None until they are listed."""

    @classmethod
    def of(cls, batches: Iterable[Batch], digests: Mapping[str, str]) -> "Ledger":
        """The manifest of these batches, with nothing replaced."""
        by_monday = defaultdict(list)
        for batch in batches:
            by_monday[_monday(batch.partition.day)].append(batch)
        weeks = tuple(Week.of(day, by_monday[day], digests) for day in sorted(by_monday))
        held = set[str]().union(*(week.digests for week in weeks))
        return cls(weeks, {file: digest for file, digest in digests.items() if file not in held})

    def __hash__(self) -> int:
        return hash(self.weeks)

    @cached_property
    def batches(self) -> tuple[Batch, ...]:
        """In the order of their writing."""
        batches = (batch for week in self.weeks for batch in week.batches)
        return tuple(sorted(batches, key=lambda batch: batch.written_at))

    @cached_property
    def digests(self) -> dict[str, str]:
        """The digest of each file that is not named by it."""
        digests = dict(self.other_digests)
        for week in self.weeks:
            digests |= week.digests
        return digests

    def digests_on(self, day: date) -> dict[str, str]:
        """Enough of `digests` for the files of one day's batches, and far quicker to gather."""
        return self.other_digests | self.week_of(day).digests

    def week_of(self, day: date) -> Week:
        """The week that has, or would have, the day's batches."""
        return self._by_monday.get(monday := _monday(day)) or Week(monday)

    @cached_property
    def files(self) -> tuple[str, ...]:
        """Every published file, once."""
        return tuple(dict.fromkeys(file for batch in self.batches for file in batch.files))

    @cached_property
    def needed(self) -> frozenset[str]:
        """The files that are published, or that a published batch uses."""
        return frozenset().union(*(batch.files + batch.uses for batch in self.batches))

    @cached_property
    def explained(self) -> frozenset[str]:
        """Every file that it has a record of."""
        return self.needed.union(self.replaced, self.inherited or ())

    def published(self, partition: Partition) -> dict[str, Batch]:
        """The partition's published batches, by asset."""
        return dict(self._run(partition))

    def input(self, asset: str, partition: Partition) -> Batch | None:
        """The asset's batch that a run of this partition reads."""
        return self._run(partition).get(asset) or self._run(SHARED).get(asset)

    def version(self, asset: str, partition: Partition) -> str:
        """The version of that batch, or nothing if there is none."""
        batch = self.input(asset, partition)
        return batch.version if batch else ""

    def is_stale(self, batch: Batch) -> bool:
        """Whether rows that the batch was computed from have changed since, or are stale too."""
        if batch.batch_id not in self._staleness:
            self._staleness[batch.batch_id] = any(
                source.version != version or self.is_stale(source)
                if (source := self.input(asset, batch.partition))
                else bool(version)
                for asset, version in batch.inputs.items()
            )
        return self._staleness[batch.batch_id]

    @cached_property
    def _staleness(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _by_monday(self) -> dict[date, Week]:
        return {week.monday: week for week in self.weeks}

    def _run(self, partition: Partition) -> Mapping[str, Batch]:
        return self.week_of(partition.day).runs.get(partition.key, {})

    def with_batch(self, batch: Batch, digests: Mapping[str, str]) -> "Ledger":
        """This manifest, with `batch` in the place of those that it supersedes."""
        weeks = {week.monday: week for week in self.weeks}
        for week in self.weeks:
            if not week.lost.isdisjoint(batch.files):
                healed = tuple(_healed(old, batch) for old in week.batches)
                weeks[week.monday] = replace(week, batches=healed)
        monday = _monday(batch.partition.day)
        before = weeks.get(monday, Week(monday)).batches
        known = self.digests_on(monday) | dict(digests)
        kept = [old for old in before if not batch.supersedes(old)]
        own = weeks[monday] = Week.of(monday, [*kept, batch], known)
        gone = {file for old in before if batch.supersedes(old) for file in old.files + old.uses}
        for week in weeks.values() if gone else ():
            gone = gone - week.needed
        added = {*batch.files, *batch.uses}
        return Ledger(
            tuple(weeks[day] for day in sorted(weeks)),
            {file: known[file] for file in known.keys() - own.digests.keys() - gone},
            replaced=tuple(sorted(gone.union(self.replaced) - added)),
            inherited=self.inherited and tuple(f for f in self.inherited if f not in added),
        )

    def with_batches(self, batches: Iterable[Batch], digests: Mapping[str, str]) -> "Ledger":
        """The manifest of these batches. What only this one needed counts as replaced."""
        new = Ledger.of(batches, digests)
        return new.changed(
            other_digests={f: digest for f, digest in new.other_digests.items() if f in new.needed},
            replaced=tuple(sorted(self.needed.union(self.replaced) - new.needed)),
            inherited=self.inherited and tuple(f for f in self.inherited if f not in new.needed),
        )

    def changed(self, **fields: Any) -> "Ledger":
        """A copy with other values."""
        return replace(self, **fields)


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())


def _healed(old: Batch, new: Batch) -> Batch:
    if not old.lost:
        return old
    found = tuple(file for file in old.lost if file in new.files)
    lost = tuple(file for file in old.lost if file not in found)
    return old.model_copy(update={"files": old.files + found, "lost": lost})
