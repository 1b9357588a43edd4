"""A seat and the opponents that it may meet, ready for any number of battles."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.battle import Tally
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch

_BATTLES_A_CALL = 5000  # Ctrl-C is heard only between calls

Progress = Callable[[int], object]
"""Is told how many more battles are done."""


class Matchup(NamedTuple):
    patch: Patch
    player: CData
    opponents: Sequence[CData]
    tribes: Tribe = Tribe.ALL

    def reordered(self, order: Sequence[int]) -> Self:
        """With the player's minions, counted from 0, in this order."""
        seat = ffi.new("Seat *", self.player[0])
        for position, source in enumerate(order):
            seat.board[position] = self.player.board[source]
        return self._replace(player=seat)

    def shares(self, battles: int, seed: int) -> Iterator[tuple[CData, int]]:
        """Opponents take equal shares of the battles, and the seed picks who gets one more."""
        count = len(self.opponents)
        share, spare = divmod(battles, count)
        for nth in range(min(count, battles)):
            yield self.opponents[(seed + nth) % count], share + (nth < spare)

    def simulate(self, battles: int, seed: int, progress: Progress | None = None) -> Tally:
        tally, rng = ffi.new("Tally *"), ffi.new("Rng *", [seed])
        for opponent, share in self.shares(battles, seed):
            for done in range(0, share, _BATTLES_A_CALL):
                now = min(share - done, _BATTLES_A_CALL)
                lib.bg_simulate(self.patch.c, self.player, opponent, self.tribes, now, rng, tally)
                if progress:
                    progress(now)
        return Tally(*(getattr(tally, field) for field in Tally._fields))
