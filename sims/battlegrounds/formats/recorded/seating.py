"""Setting a record's positions and battles up in the engine. Every card must be the patch's."""

from collections.abc import Iterator, Sequence

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import CData, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.fights.minions import make_card
from arenalab.sims.battlegrounds.formats.fights.warbands import Warband, make_seats
from arenalab.sims.battlegrounds.formats.recorded.cards import as_written, known_id
from arenalab.sims.battlegrounds.formats.recorded.record import (
    Battle,
    Card,
    Game,
    Hero,
    Opening,
    Side,
)

_FEWEST_TRIBES = 4  # as in the lobbies of 2019
# The powers whose counter is their number of uses, and the number at which it starts again.
_COUNTED_POWERS = {
    "Buried Treasure": 5,
    "Gonna Be Rich!": 1000,
    "Piggy Bank": 1000,
    "Saturday C'Thuns!": 1000,
    "Three Wishes": 1000,
}


def lobby_tribes(patch: Patch, game: Game) -> Tribe:
    """Players are told the tribes and logs are not, so these are the ones that Bob offered."""
    tribes = Tribe(0)
    for card in _offers(game):
        if card_id := known_id(patch, card, "minion"):
            own = patch.cards[patch.find(card_id)].lobby_tribes
            tribes |= own if len(own) == 1 else Tribe(0)
    return tribes if len(tribes) >= _FEWEST_TRIBES else Tribe.ALL


def _offers(game: Game) -> Iterator[Card]:
    for turn in game.turns:
        for shown in (turn.opening, *turn.refreshes):
            yield from shown.tavern if shown else ()


def battle_seats(patch: Patch, battle: Battle) -> list[CData]:
    """A new `Seat *` for the player, and one for the opponent."""
    sides = (battle.player, battle.opponent)
    return make_seats(patch, *(_warband(patch, side) for side in sides))


def _warband(patch: Patch, side: Side) -> Warband:
    return Warband(
        tier=side.tier,
        board=tuple(as_written(patch, card) for card in side.board),
        hero=_hero_with_power(patch, side.hero),
        power_used=side.power_armed,
        secrets=tuple(str(known_id(patch, secret, "secret")) for secret in side.secrets),
    )


def _hero_with_power(patch: Patch, hero: Hero | None) -> str | None:
    """The hero that has this power in the patch. It may have been Finley's choice in the game."""
    power = known_id(patch, hero.power if hero else None, "power")
    return next((card.name for card in patch.cards if power and card.power == power), None)


def sit_at(patch: Patch, number: int, opening: Opening, tribes: Tribe, seed: int) -> Seat:
    """The one seat of a new lobby, in the player's position at the opening of turn `number`."""
    lobby = Lobby(seed, seats=1, hero_choices=0, tribes=tribes, patch=patch)
    (seat,) = lobby.seats
    if hero := _hero_with_power(patch, opening.hero):
        seat.set_hero(hero)
    lobby.c.turn, seat.c.tier = number, opening.tier
    if number > 1 or not opening.effects_pending:  # or else the hero's gifts are still to be had
        seat.c.choice_count = seat.c.pending_count = 0
        seat.set_hand([])
        board = Warband(opening.tier, tuple(as_written(patch, c) for c in opening.board), hero)
        (described,) = make_seats(patch, board)
        _place(seat, "board", described.board[0 : described.board_count])
        _place(seat, "hand", [_held(patch, card, opening.tier) for card in opening.hand])
    lib.bg_reseed(lobby.c, seed)
    if opening.effects_pending:
        lib.bg_begin_seat_turn(lobby.c, seat.index)
    show_offers(seat, opening.tavern)
    _set_counters(seat, number, opening)
    return seat


def show_offers(seat: Seat, offers: Sequence[Card], kept: int = 0) -> None:
    """Put logged offers in the place of the seat's own, but for its first `kept`."""
    patch = seat.lobby.patch
    made = [make_card(patch, as_written(patch, card)) for card in offers[kept:]]
    _place(seat, "tavern", [minion[0] for minion in made], kept)


def _held(patch: Patch, card: Card, tier: int) -> CData:
    made = make_card(patch, as_written(patch, card))
    if known_id(patch, card, "spell"):
        made.level = card.discovers or min(tier + 1, lib.MAX_TIER)
    return made[0]


def _place(seat: Seat, zone: str, cards: Sequence[CData], kept: int = 0) -> None:
    slots = getattr(seat.c, zone)
    for position in range(kept, getattr(seat.c, f"{zone}_count")):
        lib.bg_release(seat.lobby.c, slots + position)
    for position, card in enumerate(cards, kept):
        slots[position] = card
        lib.bg_claim(seat.lobby.c, slots + position)
    setattr(seat.c, f"{zone}_count", kept + len(cards))


def _set_counters(seat: Seat, number: int, opening: Opening) -> None:
    patch, own = seat.lobby.patch, seat.c
    if number > 1 or not opening.effects_pending:
        own.upgrade_cost = opening.upgrade_cost
    if opening.gold is not None:
        own.gold = own.turn_gold = opening.gold
    own.health = opening.health or own.health
    own.minion_cost = opening.minion_cost or own.minion_cost
    own.refresh_cost = opening.refresh_cost or own.refresh_cost
    own.free_refreshes = max(own.free_refreshes, opening.refresh_cost == 0)
    if opening.hero and opening.hero.power_cost is not None:
        own.power_cost = opening.hero.power_cost
    if period := _COUNTED_POWERS.get(str(seat.power)):
        own.power_counter = opening.power_uses % period
    own.hoppers_played = sum(minion.name == "Pogo-Hopper" for minion in seat.board)
    own.ongoing = [patch.find(str(known_id(patch, s, "secret")), "secret") for s in opening.secrets]
    own.ongoing_count = len(opening.secrets)
