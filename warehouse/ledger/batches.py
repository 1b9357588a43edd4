"""A run's partition, and the batch that one asset writes for it."""

import hashlib
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from arenalab.warehouse.home import DATA_FOLDER


class Partition(BaseModel):
    """The rows of one run."""

    model_config = ConfigDict(frozen=True)

    day: date
    profile: str
    run_seed: int

    @property
    def key(self) -> tuple[date, str, int]:
        """The same as a tuple, which sorts, and is far quicker to compare."""
        return self.day, self.profile, self.run_seed


SHARED = Partition(day=date(2026, 1, 1), profile="", run_seed=0)
"""The partition of rows that belong to no run, and that every run may read."""


class Batch(BaseModel):
    """What one asset wrote for one partition."""

    model_config = ConfigDict(frozen=True)

    batch_id: str
    asset: str
    partition: Partition
    profile_hash: str
    status: Literal["published", "quarantined"]
    written_at: datetime
    files: tuple[str, ...]
    """As `data/<table>/<name>`, from the home folder. In quarantine, only the validations."""
    uses: tuple[str, ...] = ()
    """Other batches' files that must last as long as this one: its models' lineage."""
    inputs: dict[str, str] = {}
    """By asset, the `version` of each batch that this one was computed from."""
    lost: tuple[str, ...] = ()
    """Its shared files that were damaged. The next batch that writes one gives it back."""
    expired: tuple[str, ...] = ()
    """Its files, other than steps, that were dropped with no effect on its version."""
    incomplete: bool = False
    """Whether a repair took out rows that its readers need. It is stale until it is run again."""
    package_version: str = ""
    package_commit: str = ""
    user_code: dict[str, str] = {}
    """By the name of each algorithm or policy of the user's that made it, its code's hash."""
    code_files: dict[str, tuple[str, ...]] = {}
    """By the same names, the files that were hashed."""

    @property
    def version(self) -> str:
        """Equal for batches with equal rows. Steps go with their episodes, and may be dropped."""
        files = self.files + self.lost + self.expired
        rows = [f for f in files if not f.startswith(("data/validations/", "data/steps/"))]
        return hashlib.sha256(" ".join(sorted(rows)).encode()).hexdigest()[:16]

    def files_of(self, table: str) -> list[str]:
        """Its files that hold the table's rows."""
        folder = f"{DATA_FOLDER}/{table}/"
        return [f for f in self.files if f.startswith(folder) and f.endswith(".parquet")]

    def __hash__(self) -> int:
        return hash(self.batch_id)
