"""How a vocabulary's terms map onto a network's weights. It needs NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.spec import Term, Vocabulary

ILLEGAL_Q = -1e4  # finite, as d3rlpy multiplies by a one-hot; -1e9 would swamp float32

_ROW = "row:"


def vector_rows(
    terms: Sequence[Term], share_parts: bool
) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
    """For each term, the rows of a table that add up to its vector, padded with -1.

    Also gives the name of each row of that table: the terms come first, and then their parts.
    """
    shared: dict[str, int] = {}
    bags = [[own] for own in range(len(terms))]
    if share_parts:
        for bag, term in zip(bags, terms, strict=True):
            bag += [shared.setdefault(part, len(terms) + len(shared)) for part in term.parts]
    longest = max(map(len, bags))
    names = [*(f"term {term.name}" for term in terms), *(f"part {part}" for part in shared)]
    return np.array([bag + [-1] * (longest - len(bag)) for bag in bags]), np.array(names)


@dataclass(frozen=True)
class RowBlock:
    """The features of one kind of thing, such as monsters: `count` rows of `width` columns."""

    start: int
    count: int
    width: int

    def of(self, dense: Any) -> Any:
        """This block of a batch of dense observations, as [observation, row, column]."""
        columns = dense[:, self.start : self.start + self.count * self.width]
        return columns.reshape(-1, self.count, self.width)


@dataclass(frozen=True)
class RowLayout:
    """The rows of an observation, and the rows that each action is aimed at.

    A part such as `row:monster 2` puts a feature in a row, and makes that row an action's target.
    The rows of one kind are consecutive and have the same columns. A row's first column is not 0
    while the row is in use. An action's other parts are its verb.
    """

    general: NDArray[np.int64]
    """The features that are in no row."""
    blocks: tuple[RowBlock, ...]
    verbs: NDArray[np.int64]
    """The number of each action's verb."""
    targets: NDArray[np.int64]
    """For each block, each action's row in it, or -1."""

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        """The layout that the terms' parts describe."""
        kinds: dict[str, dict[str, list[int]]] = {}
        for feature, term in enumerate(vocabulary.features):
            for row in _rows_of(term):
                kinds.setdefault(row.split()[0], {}).setdefault(row, []).append(feature)
        blocks = []
        places: dict[str, tuple[int, int]] = {}
        for kind, rows in enumerate(kinds.values()):
            ids = np.array(list(rows.values()))
            assert (np.diff(ids.ravel()) == 1).all(), "the rows of a kind must be consecutive"
            blocks.append(RowBlock(int(ids[0, 0]), *ids.shape))
            places |= {row: (kind, place) for place, row in enumerate(rows)}

        numbers: dict[tuple[str, ...], int] = {}
        verbs, targets = [], np.full((len(blocks), len(vocabulary.actions)), -1)
        for action, term in enumerate(vocabulary.actions):
            verb = tuple(part for part in term.parts if not part.startswith(_ROW))
            verbs.append(numbers.setdefault(verb or (term.name,), len(numbers)))
            for kind, place in (places[row] for row in _rows_of(term)):
                targets[kind, action] = place
        general = np.flatnonzero([not _rows_of(term) for term in vocabulary.features])
        return cls(general, tuple(blocks), np.array(verbs), targets)


def has_rows(vocabulary: Vocabulary) -> bool:
    """Whether its observations have a row for each monster or item."""
    return any(map(_rows_of, vocabulary.features))


def dense_values(features: NDArray[Any], values: NDArray[Any], count: int) -> NDArray[np.float32]:
    """The value of each of a vocabulary's `count` features, in each observation of a batch."""
    if features.shape[1] == count and (features == np.arange(count, dtype=features.dtype)).all():
        return values.astype(np.float32, copy=False)
    dense = np.zeros((len(features), count), np.float32)
    entries = np.flatnonzero(values != 0)
    owners = entries // features.shape[1]
    dense.put(owners * count + features.take(entries).astype(np.int64), values.take(entries))
    return dense


def _rows_of(term: Term) -> list[str]:
    return [part for part in term.parts if part.startswith(_ROW)]
