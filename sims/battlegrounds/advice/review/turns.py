"""What each of a turn's decisions cost, in expected final place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import hypot

from arenalab.sims.battlegrounds.advice.futures import NETWORK_ERROR, best_line, places_after
from arenalab.sims.battlegrounds.advice.moves import Move, tell_moves
from arenalab.sims.battlegrounds.advice.review import decisions
from arenalab.sims.battlegrounds.advice.review.battles import BattleReview
from arenalab.sims.battlegrounds.advice.review.telling import ShownCard, shown_cards, tell_recorded
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lines import reseeded
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.recorded.cards import lacking_in_position
from arenalab.sims.battlegrounds.formats.recorded.record import Turn
from arenalab.sims.intervals import margin
from arenalab.sims.seeds import named_seed

Interval = tuple[float, float]

_FUTURES = 96


@dataclass(frozen=True)
class Decision:
    """The player's moves from one position, up to the end of the turn or to a random move."""

    turn: int
    gold: int | None
    tier: int
    health: int | None
    board: list[ShownCard]
    hand: list[ShownCard]
    tavern: list[ShownCard]
    choices: list[ShownCard]
    """The options of an open discovery."""
    offers: list[ShownCard]
    """Those options if there are any, or else the tavern."""
    moves: list[Move]
    best: list[Move]
    """The player's own moves, if the search found nothing better."""
    expected_place: float
    """After the best line."""
    places_lost: float
    interval: Interval
    """95%, of the sampling alone. The value network's own error comes on top."""
    warnings: list[str]
    """Why the judgement is less sure than that."""

    @property
    def is_clear(self) -> bool:
        """Whether the cost is more than both the sampling's error and the network's."""
        return round(self.interval[0], 2) > 0 and self.places_lost >= NETWORK_ERROR


@dataclass(frozen=True)
class TurnReview:
    """One turn: the moves beside the best line, and the battle beside its odds."""

    turn: int
    health: int | None
    tier: int | None
    gold: int | None
    tavern: list[ShownCard]
    board: list[ShownCard]
    """These five are as the turn opened."""
    moves: list[Move]
    best: list[Move] = field(default_factory=list)
    """From the opening, up to the end of the turn or to the first random move."""
    places_lost: float | None = None
    """The sum over `decisions`, or None if the turn cannot be judged."""
    interval: Interval | None = None
    decisions: list[Decision] = field(default_factory=list)
    not_judged: str | None = None
    """The cause, if no decision of the turn is judged."""
    judged_in_part: bool = False
    """Whether the record, or what the engine can repeat of it, misses some of the turn."""
    notes: list[str] = field(default_factory=list)
    """Why it cannot be judged, or what was left out in judging it."""
    battle: BattleReview | None = None


def review_turn(patch: Patch, turn: Turn, tribes: Tribe, seed: int, effort: float) -> TurnReview:
    """The recruit phase alone. Nothing that the player had yet to see is used."""
    seen = turn.opening
    review = TurnReview(
        turn=turn.number,
        health=seen.health if seen else None,
        tier=seen.tier if seen else None,
        gold=seen.gold if seen else None,
        tavern=shown_cards(seen.tavern if seen else ()),
        board=shown_cards(seen.board if seen else ()),
        moves=tell_recorded(turn.moves),
    )
    if reason := decisions.unjudged_because(patch, turn):
        best = _best_of_opening(patch, turn, tribes, seed, effort)
        lacking = ", ".join(decisions.lacking_cards(patch, turn))
        note = f"Not judged, as {reason}{lacking and f': {lacking}'}."
        return replace(review, best=best, not_judged=reason, notes=[note])
    stretches, refused = decisions.cut(patch, turn, tribes)
    gaps = [
        f'Not judged, as patch {patch.version} cannot repeat it from what was read: "{move.text}"'
        for move in tell_recorded(refused)
    ]
    if not stretches:
        return replace(review, not_judged="the engine cannot repeat the moves", notes=gaps)
    if not seen:
        gaps.append("The record misses the start of this turn.")
    if turn.moves[-1].action != "end_turn" and not turn.battle:
        gaps.append("The record stops before this turn ends.")
    warnings = list(_warnings(patch, turn))
    judged = [
        _judge(turn.number, stretch, warnings, named_seed(seed, number), effort)
        for number, stretch in enumerate(stretches)
    ]
    lost, interval = total(judged)
    return replace(
        review,
        best=judged[0].best,
        places_lost=lost,
        interval=interval,
        decisions=judged,
        judged_in_part=bool(gaps),
        notes=gaps + warnings,
    )


def _warnings(patch: Patch, turn: Turn) -> Iterator[str]:
    if offers := decisions.ignored_offers(patch, turn):
        yield f"Less sure, as it leaves out offers that the patch lacks: {', '.join(offers)}."
    if retired := decisions.retired_offers(patch, turn):
        yield f"Less sure, as the value network never played with {', '.join(retired)}."


def total(judged: Sequence[Decision]) -> tuple[float, Interval]:
    """The places lost. Each decision has futures of its own, so the errors are independent."""
    lost = sum(decision.places_lost for decision in judged)
    half = hypot(*(decision.interval[1] - decision.places_lost for decision in judged))
    return lost, (max(0.0, lost - half), lost + half)


def _judge(
    turn: int, stretch: decisions.Stretch, warnings: list[str], seed: int, effort: float
) -> Decision:
    """The best line was lucky as well as good in its search, so both meet fresh futures."""
    seat, seen = stretch.seat, stretch.recorded[0].before
    assert seen
    line = best_line(seat, seed, effort)
    moves, advised = tell_recorded(stretch.recorded), tell_moves(reseeded(seat, seed), line)
    # Lines that read alike differ at most in which of two copies of a card goes first.
    own = (moves, tell_moves(reseeded(seat, seed), stretch.line))
    if any([move.text for move in told] == [move.text for move in advised] for told in own):
        line = stretch.line
    played, best = places_after(seat, [stretch.line, line], named_seed(seed, "judge"), _FUTURES)
    gap, half = float((played - best).mean()), margin(played - best)
    return Decision(
        turn=turn,
        gold=seen.gold,
        tier=seen.tier,
        health=seen.health,
        board=shown_cards(seen.board),
        hand=shown_cards(seen.hand),
        tavern=shown_cards(seen.tavern),
        choices=shown_cards(seen.choices),
        offers=shown_cards(seen.choices or seen.tavern),
        moves=moves,
        best=advised if gap > 0 else moves,
        expected_place=float(min(played.mean(), best.mean())),
        places_lost=max(0.0, gap),
        interval=(max(0.0, gap - half), max(0.0, gap + half)),
        warnings=warnings,
    )


def _best_of_opening(
    patch: Patch, turn: Turn, tribes: Tribe, seed: int, effort: float
) -> list[Move]:
    seen = turn.opening
    if not (seen and patch.rules.has_tavern) or lacking_in_position(patch, seen, turn.power_acted):
        return []
    seat = decisions.sit(patch, turn, seen, tribes)
    return tell_moves(reseeded(seat, seed), best_line(seat, seed, effort))
