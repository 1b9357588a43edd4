"""The best order of a board, by the engine's one search for orders."""

from arenalab.sims.battlegrounds.engine.battle import Matchup, Tally

Order = tuple[int, ...]

_BATTLES = 150_000
_WORTH_OF_DAMAGE = 0.01  # beside 1 for a win; it decides where the result is certain


def score(tally: Tally) -> float:
    """Wins minus losses, per battle. One that kills a hero counts twice."""
    results = tally.wins - tally.losses + tally.lethal_wins - tally.lethal_losses
    return (results + _WORTH_OF_DAMAGE * (tally.damage_dealt - tally.damage_taken)) / tally.battles


def best_order(matchup: Matchup, seed: int) -> Order:
    """By `score`. The winner was lucky as well as good, so measure it with another seed."""
    return matchup.best_order(_BATTLES, seed % 2**64)
