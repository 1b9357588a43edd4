"""What a review judged and what it did not, which a reader needs before any of its figures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arenalab.sims.battlegrounds.advice.review.turns import TurnReview
from arenalab.sims.battlegrounds.formats.recorded.power_log import TRUNCATION_ADVICE
from arenalab.sims.battlegrounds.formats.recorded.record import Game


def is_whole(game: Game) -> bool | None:
    """Whether the record has every turn from the first to the game's end, or None if unknown."""
    if _missing_turns(game):
        return False
    return None if game.ending is None else game.ending == "finished"


def describe_scope(game: Game, turns: Sequence[TurnReview]) -> list[str]:
    return [*_record(game), *_decisions(turns), *_battles(turns)]


def _missing_turns(game: Game) -> list[int]:
    numbers = {turn.number for turn in game.turns}
    return [number for number in range(1, max(numbers)) if number not in numbers]


def _record(game: Game) -> Iterator[str]:
    last = game.turns[-1].number
    if missing := _missing_turns(game):
        yield f"This is not the whole game: the record misses {_named(missing)}."
    if game.ending == "truncated":
        yield (
            f"This is not the whole game: the client cut its log in turn {last}, as that reached "
            f"its size limit. {TRUNCATION_ADVICE}"
        )
    elif game.ending == "cut_off":
        yield f"This is not the whole game: the record is cut off in turn {last}, before the end."
    elif game.ending is None:
        yield f"The record stops in turn {last}, and does not say whether the game ended there."


def _decisions(turns: Sequence[TurnReview]) -> Iterator[str]:
    if judged := [turn.turn for turn in turns if turn.decisions]:
        yield f"Decisions are judged in {len(judged)} of {_count(len(turns))}: {_ranges(judged)}."
    causes = defaultdict(list)
    for turn in turns:
        if turn.not_judged:
            causes[turn.not_judged].append(turn.turn)
    for cause, numbers in causes.items():
        yield f"Decisions are not judged in {_named(numbers)}, as {cause}."
    if partly := [turn.turn for turn in turns if turn.judged_in_part]:
        yield f"Some moves are missing or not judged in {_named(partly)}."
    if unsure := [turn.turn for turn in turns if turn.decisions and turn.decisions[0].warnings]:
        yield f"The judgement is less sure in {_named(unsure)}, for cards from another patch."


def _battles(turns: Sequence[TurnReview]) -> Iterator[str]:
    battles = {turn.turn: turn.battle for turn in turns if turn.battle}
    without = [number for number, battle in battles.items() if not battle.odds]
    if battles:
        cause = f" The patch lacks a card in {_named(without)}." if without else ""
        yield f"Battles with odds: {len(battles) - len(without)} of {len(battles)}.{cause}"
    if rough := [number for number, b in battles.items() if b.odds and b.not_modelled]:
        yield f"The odds leave out a card that is not modelled in {_named(rough)}."


def _count(turns: int) -> str:
    return f"{turns} turn{'s' * (turns != 1)}"


def _named(numbers: Sequence[int]) -> str:
    return f"turn{'s' * (len(numbers) > 1)} {_ranges(numbers)}"


def _ranges(numbers: Sequence[int]) -> str:
    """As in `1 to 3, 5, 6`."""
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or number != runs[-1][-1] + 1:
            runs.append([])
        runs[-1].append(number)
    return ", ".join(
        f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs
    )
