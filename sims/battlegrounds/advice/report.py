"""Advice as lines of text."""

from itertools import takewhile

from arenalab.sims.battlegrounds.advice.advice import Advice, Option
from arenalab.sims.battlegrounds.advice.odds.report import against, odds_table, percent
from arenalab.sims.battlegrounds.formats.fights.fight import Fight


def report(fight: Fight, advice: Advice) -> list[str]:
    lines = [f"{number:>2}. {move.text}" for number, move in enumerate(advice.moves, 1)]
    if not advice.ends_turn:
        lines.append("    What comes of that is random. Enter the new position, and ask again.")
    lines += ["", "Final order" if advice.ends_turn else "Final order of the minions so far"]
    board = [f"  {place}. {minion}" for place, minion in enumerate(advice.board, 1)]
    lines += board or ["  (an empty board)"]
    rest = "" if advice.ends_turn else ", once a scripted player has finished the turn"
    lines += ["", f"Odds{against(fight) or ' against your opponent'}{rest}"]
    lines += odds_table(fight, advice.odds)
    lines += ["", f"Expected final place: {advice.expected_place:.2f}"]
    if advice.alternatives:
        lines += ["", "Alternatives"]
    for option in advice.alternatives:
        lines += _alternative(option, advice)
    if advice.assumed:
        lines += ["", "Assumed, as the position does not say"]
    return lines + [f"  {guess}" for guess in advice.assumed]


def _alternative(option: Option, best: Option) -> list[str]:
    """Only from where it differs from the best option."""
    pairs = zip(option.moves[:-1], best.moves, strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    odds = f"win {percent(option.odds.win)}, loss {percent(option.odds.loss)}"
    heading = (
        f"  Place {option.expected_place:.2f}, {odds}{f'. After move {shared}' * bool(shared)}:"
    )
    return [heading, *(f"    {move.text}" for move in option.moves[shared:])]
