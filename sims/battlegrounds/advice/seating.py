"""A written position as a lobby of one seat, with a guess for each counter that it leaves out."""

from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lobby import Seat
from arenalab.sims.battlegrounds.formats.fights.fight import Fight

# The turn on which players commonly reach each tier, from the first.
_USUAL_TURNS = (1, 2, 5, 7, 9, 11)


def take_seat(fight: Fight) -> tuple[Seat, list[str]]:
    """The seat of the fight's player, and a sentence for each guess that had to be made."""
    patch, rules, turn, guesses = fight.patch, fight.patch.rules, fight.turn or 1, []
    gold = min(rules.first_gold + turn - 1, rules.max_gold)
    position = fight.player._replace(turn_gold=gold)
    unguessed = position.seat(patch, turn)
    if position.gold is None:
        position = position._replace(gold=gold)
        guesses.append(f"gold: {gold}, as at the start of the turn")
    if position.health is None:
        guesses.append(f"health: {unguessed.health}, as at the start of the game")
    if position.upgrade_cost is None:
        cost = _usual_upgrade_cost(unguessed)
        position = position._replace(upgrade_cost=cost)
        if 1 < position.tier < sizes.MAX_TIER:
            guesses.append(f"upgrade_cost: {cost}, as after upgrading at the usual pace")
    return position.seat(patch, turn, fight.tribes), guesses


def _usual_upgrade_cost(seat: Seat) -> int:
    """The seat still has the cost of the first upgrade, with any surcharge of its hero."""
    tier, costs = seat.tier, seat.patch.rules.upgrade_cost
    if tier > len(costs):
        return 0
    turns_at_tier = max(seat.lobby.turn - _USUAL_TURNS[tier - 1], tier > 1)
    return max(0, costs[tier - 1] + seat.upgrade_cost - costs[0] - turns_at_tier)
