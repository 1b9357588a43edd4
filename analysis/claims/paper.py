"""A paper as a list of claims, each with the function that tests it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from arenalab.analysis.claims.estimates import Verdict

Evidence = TypeVar("Evidence")
Finding = tuple[Verdict, str]
"""The verdict, and what was measured."""
Test = Callable[[Evidence], Finding]


class NoEvidenceError(Exception):
    """The run lacks what a test needs. The message says what."""


@dataclass(frozen=True)
class Paper(Generic[Evidence]):
    """Its claims stand in the order in which they are declared."""

    name: str
    claims: list[tuple[dict[str, str], Test[Evidence]]] = field(default_factory=list)
    ours: set[str] = field(default_factory=set)
    """The claims that carry the paper's over to our own experiments. It never made them."""

    def claim(
        self, claim: str, *, reported: str, method: str, is_ours: bool = False
    ) -> Callable[[Test[Evidence]], Test[Evidence]]:
        """Declare a claim, above its test."""
        if is_ours:
            self.ours.add(claim)

        def declare(test: Test[Evidence]) -> Test[Evidence]:
            self.claims.append(({"claim": claim, "reported": reported, "method": method}, test))
            return test

        return declare

    def judge(self, evidence: Evidence) -> list[dict[str, object]]:
        """The paper's rows of `paper_claims`, without the run's columns."""
        rows: list[dict[str, object]] = []
        for number, (wording, test) in enumerate(self.claims, 1):
            try:
                verdict, measured = test(evidence)
                found = {"verdict": verdict, "measured": measured, "reason": None}
            except NoEvidenceError as lack:
                found = {"verdict": "untested", "measured": None, "reason": str(lack)}
            rows.append({"paper": self.name, "number": number, **wording, **found})
        return rows
