"""The outcome of one expectation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

_NAMED_ROWS = 20


@dataclass
class Finding:
    """How one table fared against one expectation: a row of `validations`."""

    table_name: str
    expectation: str
    severity: Literal["error", "warning"] = "error"
    success: bool = True
    checked_rows: int = 0
    failed_rows: int = 0
    offending: list[str] = field(default_factory=list)

    @property
    def blocks(self) -> bool:
        """Whether this keeps its batch unpublished."""
        return self.severity == "error" and not self.success

    def add(self, checked: int, failed: int, offending: Sequence[str]) -> Self:
        """Count another chunk of rows."""
        self.success &= not failed
        self.checked_rows += checked
        self.failed_rows += failed
        self.offending = [*self.offending, *offending][:_NAMED_ROWS]
        return self
