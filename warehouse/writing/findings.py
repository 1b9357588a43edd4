"""The outcome of one expectation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

_NAMED_ROWS = 20

USER_CODE = "user_code"
"""The `table_name` of the finding that the user's code failed."""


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


def user_code_finding(failures: Sequence[str]) -> Finding:
    """It blocks nothing, as the rows of the other policies are sound."""
    finding = Finding(USER_CODE, "your algorithms and policies run", "warning")
    return finding.add(len(failures), len(failures), failures)
