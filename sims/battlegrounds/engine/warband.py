"""One side of a battle."""

from collections.abc import Iterable, Sequence

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.minion import Minion, make_minion, read_minion
from arenalab.sims.battlegrounds.engine.native import CData, ffi
from arenalab.sims.battlegrounds.engine.patch import Patch


class Counter:
    """A read-only attribute for the C seat's field of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, warband: "Warband", owner: type) -> int:
        return int(getattr(warband.c, self._name))

    def __set__(self, warband: "Warband", value: int) -> None:
        raise AttributeError(f"{self._name} is set by filling a seat from a Position.")


class Warband:
    """What a player takes into battle. `c` is a `Seat *`, which need not be of a lobby."""

    tier = Counter()
    health = Counter()
    power_used = Counter()

    def __init__(self, patch: Patch, c: CData) -> None:
        self.patch, self.c = patch, c

    @property
    def board(self) -> list[Minion]:
        return self._read(self.c.board, self.c.board_count)

    @property
    def hero(self) -> str | None:
        return self.patch.cards[self.c.hero].name or None

    @property
    def power(self) -> str | None:
        return self.patch.cards[self.c.power].name or None

    @property
    def ongoing(self) -> list[str]:
        """Secrets and lasting prizes."""
        return [self.patch.cards[card].name for card in self.c.ongoing[0 : self.c.ongoing_count]]

    def reordered(self, order: Sequence[int]) -> "Warband":
        """A copy with the minions, counted from 0, in this order."""
        copy = ffi.new("Seat *", self.c[0])
        copy.board = [self.c.board[source] for source in order]
        return Warband(self.patch, copy)

    def fill_zone(self, zone: str, cards: Iterable[Minion | str], kept: int = 0) -> None:
        """Replace the board, hand, tavern or choices after the first `kept`. Nothing triggers."""
        slots, count = getattr(self.c, zone), f"{zone.removesuffix('s')}_count"
        any_type = zone in ("hand", "choices")
        made = [make_minion(self.patch, card, any_type=any_type) for card in cards]
        total = kept + len(made)
        if total > len(slots):
            raise InputError(f"a {zone} holds {len(slots)} cards at most, not {total}.")
        self._trade_with_pool([slots + i for i in range(kept, getattr(self.c, count))], made)
        slots[kept:total] = [card[0] for card in made]
        setattr(self.c, count, total)

    def _trade_with_pool(self, returned: list[CData], taken: list[CData]) -> None:
        """Outside a lobby there is no pool."""

    def _read(self, minions: CData, count: int) -> list[Minion]:
        return [read_minion(self.patch, minion) for minion in minions[0:count]]
