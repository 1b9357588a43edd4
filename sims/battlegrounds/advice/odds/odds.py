"""The odds of a fight."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, get_args

from arenalab.sims.battlegrounds.advice.odds.commentary import Outcome, sample_battle
from arenalab.sims.battlegrounds.advice.odds.orders import best_order, score
from arenalab.sims.battlegrounds.engine.battle import Matchup, Progress, Tally
from arenalab.sims.battlegrounds.engine.opponents import typical_opponents
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH
from arenalab.sims.battlegrounds.engine.position import make_warbands, not_modelled
from arenalab.sims.battlegrounds.formats.fights.fields import as_whole_number, one_of
from arenalab.sims.battlegrounds.formats.fights.fight import Fight
from arenalab.sims.battlegrounds.formats.fights.limits import DEFAULT_BATTLES, MAX_BATTLES, MAX_SEED
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.intervals import margin_of, wilson


@dataclass(frozen=True)
class Odds:
    """How a fight ends, from the player's side. Rates are fractions of all battles."""

    win: float
    """The rate of wins."""
    tie: float
    """The rate of ties."""
    loss: float
    """The rate of losses."""
    damage_dealt: float
    """The mean over all battles."""
    damage_taken: float
    """The mean over all battles."""
    lethal_win: float
    """The rate of wins that kill the opponent's hero."""
    lethal_loss: float
    """The rate of losses that kill the player's hero."""
    intervals: dict[str, tuple[float, float]]
    """The 95% interval of each figure above, by its name."""
    battles: int
    """How many were fought."""
    unfinished: int
    """Battles that reached the limit on attacks. They count as ties."""
    id: str | None = None
    """The fight's own, if it has one."""
    best_order: "BestOrder | None" = None
    """The best order of the player's board, if it was asked for."""
    sample: list[str] | None = None
    """The lines of a battle with the outcome asked for, or None if no battle had it."""
    not_modelled: list[str] = field(default_factory=list)
    """The fight's cards that act in combat, and whose effects these odds leave out."""
    overflowed: int = 0
    """Battles in which an effect was dropped, as it passed one of the engine's limits."""
    patch: str = DEFAULT_PATCH
    """The version of the game whose cards and rules were used."""

    def to_dict(self) -> dict[str, Any]:
        """As `arenalab odds --json` prints it."""
        return asdict(self)


@dataclass(frozen=True)
class BestOrder:
    """The best order that was found for the player's minions."""

    positions: list[int]
    """From left to right, where each minion stands in the given board, counting from 1."""
    board: list[str]
    """The same minions, in the short form."""
    odds: Odds
    """Measured on other battles than those that chose the order."""


def fight_odds(
    fight: Fight,
    battles: int = DEFAULT_BATTLES,
    seed: int = 0,
    *,
    reorder: bool = False,
    sample: Outcome | None = None,
    progress: Progress | None = None,
) -> Odds:
    """The result depends on the arguments alone, so not on the fight's place in its file."""
    battles = as_whole_number(battles, "battles", 1, MAX_BATTLES)
    seed = as_whole_number(seed, "seed", 0, MAX_SEED)
    outcome: Any = sample and one_of(sample, "sample", "outcome", get_args(Outcome))
    matchup = make_matchup(fight)
    tally = matchup.simulate(battles, seed, progress)
    counts = {"win": tally.wins, "tie": tally.ties, "loss": tally.losses}
    return replace(
        odds_of(tally, fight.patch.version),
        id=fight.id,
        not_modelled=not_modelled(fight.patch, *filter(None, (fight.player, fight.opponent))),
        best_order=_reorder(matchup, tally, seed, fight.patch.version) if reorder else None,
        sample=sample_battle(matchup, outcome, battles, seed) if counts.get(outcome) else None,
    )


def make_matchup(fight: Fight) -> Matchup:
    if fight.opponent is None:
        (player,) = make_warbands(fight.patch, fight.player)
        opponents = typical_opponents(fight.patch, fight.turn or 1)
        return Matchup(player, opponents, fight.tribes)
    player, opponent = make_warbands(fight.patch, fight.player, fight.opponent)
    return Matchup(player, [opponent], fight.tribes)


def odds_of(tally: Tally, patch: str = DEFAULT_PATCH) -> Odds:
    counts = {
        "win": tally.wins,
        "tie": tally.ties,
        "loss": tally.losses,
        "lethal_win": tally.lethal_wins,
        "lethal_loss": tally.lethal_losses,
    }
    battles = tally.battles
    intervals = {name: _rate_interval(count, battles) for name, count in counts.items()} | {
        "damage_dealt": _mean_interval(tally.damage_dealt, tally.damage_dealt_squared, battles),
        "damage_taken": _mean_interval(tally.damage_taken, tally.damage_taken_squared, battles),
    }
    return Odds(
        win=tally.wins / battles,
        tie=tally.ties / battles,
        loss=tally.losses / battles,
        damage_dealt=tally.damage_dealt / battles,
        damage_taken=tally.damage_taken / battles,
        lethal_win=tally.lethal_wins / battles,
        lethal_loss=tally.lethal_losses / battles,
        intervals=intervals,
        battles=battles,
        unfinished=tally.unfinished,
        overflowed=tally.overflowed,
        patch=patch,
    )


def _rate_interval(count: int, battles: int) -> tuple[float, float]:
    """Rounding must not leave a rate of 0 or 1 outside its own interval."""
    low, high = wilson(count, battles)
    return min(float(low), count / battles), max(float(high), count / battles)


def _mean_interval(total: int, squares: int, count: int) -> tuple[float, float]:
    variance = (squares * count - total**2) / (count * max(count - 1, 1))
    half = margin_of(variance, max(count, 2))
    return max(0.0, total / count - half), total / count + half


def _reorder(matchup: Matchup, as_given: Tally, seed: int, patch: str) -> BestOrder:
    order = best_order(matchup, seed)
    tally = matchup.reordered(order).simulate(as_given.battles, seed)
    # With few battles the race is the better judge. With many, never advise a worse figure.
    if as_given.battles >= DEFAULT_BATTLES and score(tally) <= score(as_given):
        order, tally = tuple(sorted(order)), as_given
    board = [short_form(minion) for minion in matchup.player.reordered(order).board]
    return BestOrder([source + 1 for source in order], board, odds_of(tally, patch))
