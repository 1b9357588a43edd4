"""A position as a lobby of one seat, which is all that a search needs."""

from collections.abc import Sequence

from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import lib
from arenalab.sims.battlegrounds.formats.fights.minions import Written, make_card
from arenalab.sims.battlegrounds.formats.fights.position import Position
from arenalab.sims.battlegrounds.formats.fights.warbands import make_seats

# The turn on which players commonly reach each tier, from the first.
_USUAL_TURNS = (1, 2, 5, 7, 9, 11)


def take_seat(position: Position) -> tuple[Seat, list[str]]:
    """The seat, and a sentence for each guess that had to be made."""
    fight, player = position.fight, position.fight.player
    patch, rules = fight.patch, fight.patch.rules
    lobby = Lobby(0, seats=1, hero_choices=0, tribes=fight.tribes, patch=patch)
    (seat,) = lobby.seats
    for name, card_type in ((player.hero, "hero"), (player.power, "power")):
        if name:
            lib.bg_set_hero(lobby.c, seat.index, patch.find(name, card_type))
    # Whatever a power summons or discovers on being gained is history by now.
    seat.set_board([])
    seat.set_tavern([])
    seat.c.choice_count = seat.c.pending_count = 0
    _deal(seat, "tavern", position.tavern)
    _deal(seat, "hand", position.hand, player.tier)
    _deal(seat, "choices", position.discover, player.tier)
    (written,) = make_seats(patch, player)
    seat.c.board, seat.c.board_count = written.board, written.board_count
    seat.c.ongoing, seat.c.ongoing_count = written.ongoing, written.ongoing_count
    for place in range(written.board_count):
        lib.bg_claim(lobby.c, seat.c.board + place)

    lobby.c.turn = position.turn
    seat.c.tier = player.tier
    seat.c.health = player.health or seat.c.health
    seat.c.turn_gold = min(rules.first_gold + position.turn - 1, rules.max_gold)
    seat.c.gold = seat.c.turn_gold if position.gold is None else position.gold
    seat.c.free_refreshes = position.free_refreshes
    seat.c.power_used, seat.c.power_counter = player.power_used, position.power_counter
    surcharge = seat.c.upgrade_cost - rules.upgrade_cost[0]
    guessed = position.upgrade_cost is None
    seat.c.upgrade_cost = (
        _usual_upgrade_cost(position, surcharge) if guessed else position.upgrade_cost
    )

    guesses = []
    if position.gold is None:
        guesses.append(f"gold: {seat.c.gold}, as at the start of the turn")
    if player.health is None:
        guesses.append(f"health: {seat.c.health}, as at the start of the game")
    if guessed and 1 < player.tier < lib.MAX_TIER:
        guesses.append(f"upgrade_cost: {seat.c.upgrade_cost}, as after upgrading at the usual pace")
    return seat, guesses


def _deal(seat: Seat, zone: str, cards: Sequence[Written], tier: int = 1) -> None:
    """A spell that discovers from a tier is taken to have been gained at this one."""
    lobby, slots = seat.lobby, getattr(seat.c, zone)
    for place, written in enumerate(cards):
        card = make_card(lobby.patch, written)
        if not card.health:
            card.level = min(tier + (card.card == lobby.patch.c.triple_reward), lib.MAX_TIER)
        lib.bg_claim(lobby.c, card)
        slots[place] = card[0]
    setattr(seat.c, f"{zone.removesuffix('s')}_count", len(cards))


def _usual_upgrade_cost(position: Position, surcharge: int) -> int:
    tier, costs = position.fight.player.tier, position.fight.patch.rules.upgrade_cost
    if tier > len(costs):
        return 0
    turns_at_tier = max(position.turn - _USUAL_TURNS[tier - 1], tier > 1)
    return max(0, costs[tier - 1] + surcharge - turns_at_tier)
