"""The order of battle that survives most often.

The search's own order counts damage, and can stop at one that no single move improves.
"""

import random
from itertools import permutations

from arenalab.sims.battlegrounds.advice.futures import END_TURN, Judge, arranging
from arenalab.sims.battlegrounds.engine.lines import Moves, after
from arenalab.sims.battlegrounds.engine.lobby import Kind

Order = tuple[int, ...]

_ROUNDS, _SHUFFLES = 3, 60
_HEATS = ((32, 16), (128, 4), (512, 1))  # the battles for each order, and how many orders go on


def safest_order(judge: Judge, line: Moves) -> Moves:
    """A line that ends the turn, with the order that wins races against near and random ones."""
    moves = tuple(move for move in line if move.kind not in (Kind.MOVE, Kind.END_TURN))
    size = len(after(judge.seat, moves).board)
    best = tuple(range(size))
    for move in line[len(moves) : -1]:
        best = _moved(best, move.source, move.position)
    dice = random.Random(judge.seed)
    for number in range(_ROUNDS):
        near = [_moved(best, *pair) for pair in permutations(range(size), 2)]
        far = [tuple(dice.sample(best, size)) for _ in range(judge.scaled(_SHUFFLES) >> number)]
        orders = [*near, *far]
        for battles, kept in _HEATS:
            safety = {
                order: judge.safety((*moves, *arranging(order)), battles, f"order {number} {kept}")
                for order in dict.fromkeys([best, *orders])
            }
            orders = sorted(safety, key=safety.__getitem__, reverse=True)[:kept]
        best = orders[0]
    return (*moves, *arranging(best), END_TURN)


def _moved(order: Order, source: int, place: int) -> Order:
    minions = list(order)
    minions.insert(place, minions.pop(source))
    return tuple(minions)
