"""Episodes from outside the warehouse: a standard set by its id, or an export by its path."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from arenalab._errors import InputError, did_you_mean
from arenalab.learning.graded_sets import EPISODES, KINDS, graded_sets
from arenalab.learning.logs import episodes_checksum, without_engine_errors
from arenalab.learning.suite import FrozenSet, suite_names
from arenalab.sims.checksums import verify_checksums
from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec
from arenalab.warehouse.ledger.integrity import digest
from arenalab.warehouse.reading.export import PARQUET_TABLES, read_parquet

EXPORT_RECORD = "export.json"
"""Beside a Parquet export's tables: its filter and reference scores."""
PARQUET_FILES = (*(f"{table}.parquet" for table in PARQUET_TABLES), EXPORT_RECORD)

_PARQUET, _MINARI = "episodes.parquet", "data/metadata.json"
_GRADED = re.compile(rf"(\w+)-({'|'.join(KINDS)})-v0")


@dataclass(frozen=True)
class LoadedData:
    """The episodes of a standard set or an export. It is read as a `Selection` is."""

    spec: Spec
    episodes: Sequence[Episodes]
    lineage: Mapping[str, Any]
    """What a model should record of it."""

    def chunks(self) -> Iterator[Episodes]:
        """The episodes, in a fixed order."""
        return iter(self.episodes)

    def summaries(self) -> pa.Table:
        """A row for each episode in that order, with what the data says of who played it."""
        return pa.concat_tables(chunk.summaries for chunk in self.episodes)


@dataclass(frozen=True)
class NamedData:
    """Where such episodes are, and what they were when they were named."""

    name: str
    folder: str | None
    """None for a standard set, which is played when it is read."""
    version: str
    vocabulary_id: str

    @classmethod
    def find(cls, text: str, folders: Sequence[Path]) -> Self:
        """An export under one of these folders or under Minari's, or else a standard set."""
        from arenalab.learning.export import minari_folder
        from arenalab.learning.export_reading import verified_metadata

        path = Path(text).expanduser()
        for folder in (root / path for root in (*folders, minari_folder())):
            with _reading(folder):
                if (file := folder / _PARQUET).is_file():
                    verify_checksums(folder, PARQUET_FILES)
                    vocabulary = pq.read_table(folder / "scenarios.parquet")["vocabulary_id"][0]
                elif (file := folder / _MINARI).is_file():
                    vocabulary = verified_metadata(folder)["vocabulary_id"]
                else:
                    continue
                return cls(
                    folder.resolve().name, str(folder.resolve()), digest(file), str(vocabulary)
                )
        name = text.lower().removeprefix("arenalab/")
        if name in suite_names():
            scenario = FrozenSet.named(name).scenario
        elif graded := _GRADED.fullmatch(name):
            scenario = named_scenario(graded[1], {})
        else:
            known = [*suite_names(), *(f"weapons-{kind}-v0" for kind in KINDS)]
            raise InputError(
                f"{text} is no export, as it has no {_MINARI} or {_PARQUET}, and no standard set."
                + did_you_mean(name, known)
            )
        return cls(name, None, name, _vocabulary_id(scenario))

    def fits(self, scenario: Scenario) -> bool:
        """Whether its episodes have this scenario's features and actions."""
        return self.vocabulary_id == _vocabulary_id(scenario)

    def load(self) -> LoadedData:
        """Read it whole."""
        return _standard(self.name) if self.folder is None else _exported(Path(self.folder))


@lru_cache(maxsize=1)  # a worker often trains several learners on one set
def _standard(name: str) -> LoadedData:
    if graded := _GRADED.fullmatch(name):
        sets = graded_sets(named_scenario(graded[1], {}), EPISODES, 0, [graded[2]])
        return _loaded(dict(sets)[graded[2]], {"dataset_id": name})
    return _loaded(FrozenSet.named(name).episodes(), {"dataset_id": name})


def _exported(folder: Path) -> LoadedData:
    from arenalab.learning.export_reading import read_minari

    with _reading(folder):
        if not (folder / _PARQUET).is_file():
            _, chunks, lineage = read_minari(folder)
            return _loaded(list(chunks), lineage)
        verify_checksums(folder, PARQUET_FILES)
        record = folder / EXPORT_RECORD
        lineage = json.loads(record.read_bytes()) if record.exists() else {}
        return _loaded([read_parquet(folder)], {"export": folder.name} | lineage)


def _loaded(chunks: Sequence[Episodes], lineage: Mapping[str, Any]) -> LoadedData:
    chunks = [without_engine_errors(chunk) for chunk in chunks]
    identity = {"episodes_checksum": episodes_checksum(chunks)}
    return LoadedData(chunks[0].spec, chunks, {**lineage, **identity})


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, LookupError, RecursionError) as error:
        raise InputError(f"{folder} cannot be read as an export: {error}") from None


def _vocabulary_id(scenario: Scenario) -> str:
    with scenario.open(1) as simulator:
        return simulator.spec.vocabulary.id
