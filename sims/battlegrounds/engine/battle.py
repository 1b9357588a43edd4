"""Simulated battles, which change neither side."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.native import CData, constants, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.warband import Warband

Progress = Callable[[int], object]
"""Is told how many more battles are done."""

TRIGGERS = constants("ON_")

_EVENT_KINDS = {value: name for name, value in constants("EVENT_").items()}
_MOST_EVENTS = 3000
_BATTLES_A_CALL = 5000  # Python handles Ctrl-C only between calls


class Tally(NamedTuple):
    """Sums over battles, from the first seat's side."""

    battles: int
    wins: int
    ties: int
    losses: int
    damage_dealt: int
    damage_taken: int
    damage_dealt_squared: int
    damage_taken_squared: int
    lethal_wins: int
    lethal_losses: int
    unfinished: int
    overflowed: int = 0


class EventCard(NamedTuple):
    """A minion, hero power or secret just after an event."""

    card: Facts
    attack: int
    health: int
    keywords: int
    poisoned: bool
    side: int
    position: int


class Event(NamedTuple):
    """See `enum EventKind` in `csrc/include/battle.h`, whose names `kind` has in lower case."""

    kind: str
    amount: int
    actor: EventCard
    other: EventCard


class Trace(NamedTuple):
    """One battle, event by event."""

    opponent: Warband
    result: int
    """The damage that the player deals, or minus that taken."""
    events: list[Event]
    events_left_out: int


class Matchup(NamedTuple):
    """A warband and the opponents that it may meet. Random summons come from `tribes`, or all."""

    player: Warband
    opponents: Sequence[Warband]
    tribes: Tribe | None = None

    def reordered(self, order: Sequence[int]) -> Self:
        return self._replace(player=self.player.reordered(order))

    def simulate(self, battles: int, seed: int, progress: Progress | None = None) -> Tally:
        tally, rng = ffi.new("Tally *"), ffi.new("Rng *", [seed])
        for opponent, share in self._shares(battles, seed):
            for done in range(0, share, _BATTLES_A_CALL):
                now = min(share - done, _BATTLES_A_CALL)
                lib.bg_simulate(*self._sides(opponent), now, rng, tally)
                if progress:
                    progress(now)
        return read_tally(tally)

    def best_order(self, battles: int, seed: int) -> tuple[int, ...]:
        """Present positions, left to right. The given order wins a draw."""
        order, opponents = ffi.new("int[]", lib.MAX_BOARD), [other.c for other in self.opponents]
        patch, player, _, tribes = self._sides(self.opponents[0])
        lib.bg_best_order(patch, player, opponents, len(opponents), tribes, battles, seed, order)
        return tuple(order[0 : player.board_count])

    def first_battle(self, sign: int, battles: int, seed: int) -> Trace | None:
        """The first win (1), tie (0) or loss (-1) among the battles that `simulate` fights."""
        rng = ffi.new("Rng *", [seed])
        for opponent, share in self._shares(battles, seed):
            for _ in range(share):
                start = rng.state
                result = lib.bg_battle(*self._sides(opponent), rng, ffi.NULL)
                if (result > 0) - (result < 0) == sign:
                    return self.trace(opponent, start)
        return None

    def trace(self, opponent: Warband, seed: int) -> Trace:
        events, patch = ffi.new("Event[]", _MOST_EVENTS), self.player.patch
        trace = ffi.new("Trace *", {"events": events, "capacity": _MOST_EVENTS})
        result = lib.bg_battle(*self._sides(opponent), ffi.new("Rng *", [seed]), trace)
        read = [
            Event(_EVENT_KINDS[e.kind], e.amount, _card(patch, e.actor), _card(patch, e.other))
            for e in events[0 : min(trace.count, _MOST_EVENTS)]
        ]
        return Trace(opponent, result, read, trace.count - len(read))

    def _shares(self, battles: int, seed: int) -> Iterator[tuple[Warband, int]]:
        """Opponents take equal shares of the battles, and the seed picks who gets one more."""
        count = len(self.opponents)
        share, spare = divmod(battles, count)
        for nth in range(min(count, battles)):
            yield self.opponents[(seed + nth) % count], share + (nth < spare)

    def _sides(self, opponent: Warband) -> tuple[CData, CData, CData, Tribe]:
        patch = self.player.patch
        return patch.c, self.player.c, opponent.c, self.tribes or patch.rules.tribes


def read_tally(tally: CData) -> Tally:
    return Tally(*(getattr(tally, field) for field in Tally._fields))


def _card(patch: Patch, c: CData) -> EventCard:
    card, poisoned = patch.cards[c.card], bool(c.keywords & lib.KW_POISONED)
    return EventCard(card, c.attack, c.health, c.keywords, poisoned, c.side, c.position)
