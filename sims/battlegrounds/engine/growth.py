"""What a seat's cards will bring in later turns. See `csrc/include/growth.h`."""

from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import Keyword, Tribe
from arenalab.sims.battlegrounds.engine.lobby import Seat
from arenalab.sims.battlegrounds.engine.native import ffi, lib


class Growth(NamedTuple):
    """The points of attack and health that one minion adds to its warband for good."""

    each_turn: int
    each_play: int
    fed_by: Tribe | Keyword
    """What a played minion must be or have, to count."""


def board_growth(seat: Seat) -> list[Growth]:
    growths = ffi.new("Growth[]", lib.MAX_BOARD)
    lib.bg_growth(seat.lobby.c, seat.index, growths)
    return [
        Growth(c.each_turn, c.each_play, Tribe(c.fed_by_tribes) or Keyword(c.fed_by_having))
        for c in growths[0 : seat.c.board_count]
    ]


def power_progress(seat: Seat) -> tuple[int, int]:
    """What the hero power has counted, and the count that earns its reward or else 0."""
    return int(seat.c.power_counter), int(lib.bg_power_goal(seat.patch.c, seat.c.power))


def has_limited_power(seat: Seat) -> bool:
    """Whether its hero power can be used only a few times in a game."""
    patch, counter = seat.patch.c, ffi.offsetof("Seat", "power_counter")
    power = patch.cards[seat.c.power]
    conditions = [patch.effects[power.first_condition + i] for i in range(power.condition_count)]
    return any(c.a.variable == lib.VAR_COUNTER and c.a.counter == counter for c in conditions)


def tavern_buffs(seat: Seat) -> int:
    """The points of attack and health that the tavern gives for good, summed over tribes."""
    return int(sum(seat.c.offer_attack) + sum(seat.c.offer_health))


def offers_with(seat: Seat, keyword: Keyword) -> list[str]:
    """The names of the offers that are frozen, or dormant."""
    offers = seat.c.tavern[0 : seat.c.tavern_count]
    return [seat.patch.cards[offer.card].name for offer in offers if offer.keywords & keyword]
