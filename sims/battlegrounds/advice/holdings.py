"""What a player has after some moves, for comparisons that need no network and no battle."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from arenalab.sims.battlegrounds.engine.lines import lasting_gains, power_progress
from arenalab.sims.battlegrounds.engine.lobby import Seat
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.warband import Warband


class Holdings(NamedTuple):
    """Gold is left out, as it does not outlast the turn."""

    board: list[Minion]
    hand: list[Minion]
    counters: tuple[int, ...]
    power_progress: int

    @classmethod
    def of(cls, seat: Seat) -> Self:
        return cls(seat.board, seat.hand, lasting_gains(seat), power_progress(seat))

    def covers(self, other: "Holdings") -> bool:
        """Whether it has all that the other has, and nothing smaller."""
        return (
            self.power_progress == other.power_progress
            and all(mine >= its for mine, its in zip(self.counters, other.counters, strict=True))
            and _covers(self.board, other.board)
            and _covers(self.hand, other.hand)
        )

    def beats(self, other: "Holdings") -> bool:
        return self.covers(other) and not other.covers(self)


def stats_of(warband: Warband) -> int:
    """The attack and health of all its minions."""
    return sum((minion.attack or 0) + (minion.health or 0) for minion in warband.board)


def _covers(mine: Sequence[Minion], theirs: Sequence[Minion]) -> bool:
    """Whether each of their cards can be given a match of its own among mine."""
    return not theirs or any(
        _is_match(card, theirs[0]) and _covers([*mine[:i], *mine[i + 1 :]], theirs[1:])
        for i, card in enumerate(mine)
    )


def _is_match(card: Minion, other: Minion) -> bool:
    if card.name != other.name:
        return False
    keywords = int(other.keywords or 0)
    return (
        all(mine >= its for mine, its in zip(_sizes(card), _sizes(other), strict=True))
        and int(card.keywords or 0) & keywords == keywords
    )


def _sizes(card: Minion) -> tuple[int, ...]:
    return card.attack or 0, card.health or 0, card.discovers or 0, len(card.deathrattles)
