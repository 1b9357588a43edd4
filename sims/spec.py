"""What a learner or the warehouse may know about a scenario."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Term:
    """One feature or one action."""

    name: str
    """In the game's words, and unique among the features or among the actions."""
    parts: tuple[str, ...] = ()
    """What it shares with related terms, such as `verb:zap` and `item:wand of cold`.

    Learners may tie weights between terms that share a part.
    """


@dataclass(frozen=True)
class Vocabulary:
    """The meaning of feature ids and action ids: an id is an index here."""

    features: tuple[Term, ...]
    actions: tuple[Term, ...]

    @cached_property
    def id(self) -> str:
        """A hash of the names. A model can use the episodes whose vocabulary has the same id."""
        names = [[term.name for term in terms] for terms in (self.features, self.actions)]
        return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]

    def __deepcopy__(self, _: object) -> "Vocabulary":
        """It never changes, so the copies of a network share it."""
        return self


@dataclass(frozen=True)
class Spec:
    """The fixed facts of one scenario."""

    game: str
    scenario: str
    engine_version: str
    """Changes whenever a seed and a list of actions could give another episode."""
    vocabulary: Vocabulary
    max_features: int
    """The width of an observation's `features` and `values`."""
    max_legal: int
    """The width of an observation's `legal`."""
    max_steps: int
    """The episode is truncated after this many actions."""
