"""What is recorded of a run."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from arenalab._files import unique_name
from arenalab.warehouse.ledger.batches import Partition

Launcher = Literal["command", "schedule", "ui"]
Status = Literal["running", "succeeded", "failed", "interrupted", "killed", "missed"]


class Attempt(BaseModel):
    """One row of `runs`."""

    model_config = ConfigDict(frozen=True)

    run_id: str = Field(default_factory=unique_name)
    partition: Partition
    launched_by: Launcher
    status: Status = "running"
    started_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    ended_at: datetime | None = None
    assets: tuple[str, ...] = ()
    error: str | None = None

    def ended(self, status: Status, error: str | None = None) -> "Attempt":
        """This attempt, with its outcome."""
        ended_at = None if status == "killed" else datetime.now(UTC)
        return self.model_copy(update={"status": status, "error": error, "ended_at": ended_at})
