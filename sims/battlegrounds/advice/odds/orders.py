"""The best order of a board, by a race between all of its orders."""

import random

from arenalab.sims.battlegrounds.engine.battle import Matchup, Tally

Order = tuple[int, ...]

_BATTLES_A_ROUND = 45_000
_FEWEST_BATTLES, _MOST_BATTLES = 16, 15_000  # for one order in one round
_ONE_IN = 3  # goes on to the next round
_WORTH_OF_DAMAGE = 0.01  # beside 1 for a win; it decides where the result is certain


def score(tally: Tally) -> float:
    """Wins minus losses, per battle. One that kills a hero counts twice."""
    results = tally.wins - tally.losses + tally.lethal_wins - tally.lethal_losses
    return (results + _WORTH_OF_DAMAGE * (tally.damage_dealt - tally.damage_taken)) / tally.battles


def best_order(matchup: Matchup, seed: int) -> Order:
    """Successive halving. The given order runs in every round, and wins a draw.

    The winner was lucky as well as good, so measure it on battles with another seed.
    """
    orders = matchup.player.different_orders()
    given, seeds = orders[0], random.Random(seed)
    totals = dict.fromkeys(orders, 0.0)
    while len(orders) > 1:
        battles = min(max(_BATTLES_A_ROUND // len(orders), _FEWEST_BATTLES), _MOST_BATTLES)
        shared_seed = seeds.getrandbits(64)  # all orders meet the same opponents
        for order in orders:
            totals[order] += battles * score(
                matchup.reordered(order).simulate(battles, shared_seed)
            )
        ranked = sorted(orders, key=lambda order: -totals[order])
        if len(orders) <= _ONE_IN:
            return ranked[0]
        orders = list(dict.fromkeys([given, *ranked[: max(2, len(orders) // _ONE_IN)]]))
    return given
