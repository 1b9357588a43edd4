"""Advice as lines of text."""

from textwrap import wrap

from arenalab.sims.battlegrounds.advice.advice import Advice, Option
from arenalab.sims.battlegrounds.advice.futures import NETWORK_ERROR
from arenalab.sims.battlegrounds.advice.odds.report import odds_table, percent
from arenalab.sims.battlegrounds.formats.fights.position import Question

_WIDTH = 96


def report(question: Question, advice: Advice) -> list[str]:
    if question.heroes:
        return _heroes(advice)
    lines = [f"{number:>2}. {move.text}" for number, move in enumerate(advice.moves, 1)]
    if not advice.ends_turn:
        lines.append("    What comes of that is random. Enter the new position, and ask again.")
    lines += ["", *wrap(advice.summary, _WIDTH)]
    lines += ["", "Final order" if advice.ends_turn else "Final order of the minions so far"]
    board = [f"  {place}. {minion}" for place, minion in enumerate(advice.board, 1)]
    lines += board or ["  (an empty board)"]
    rest = "" if advice.ends_turn else ", once the network has finished the turn"
    lines += ["", f"Odds{_against(question)}{rest}", *odds_table(question.fight, advice.odds)]
    lines += ["", f"Expected final place: {_place(advice)}", f"Patch {advice.patch}"]
    if advice.own_line:
        lines += ["", "Your line", *_other(advice.own_line)]
    if advice.alternatives:
        lines += ["", "Alternatives"]
    for option in advice.alternatives:
        lines += _other(option)
    if advice.assumed:
        lines += ["", "Assumed, as the position does not say"]
    return lines + [f"  {guess}" for guess in advice.assumed]


def _against(question: Question) -> str:
    if question.fight.opponent:
        return " against your opponent"
    if question.others:
        return " against the other players"
    return f" against the league's typical boards of turn {question.fight.turn}"


def _place(option: Option) -> str:
    return f"{option.expected_place:.2f} +/- {option.place_error:.2f}"


def _other(option: Option) -> list[str]:
    odds = option.odds
    figures = f"win {percent(odds.win)}, loss {percent(odds.loss)}"
    figures += f", death {percent(odds.lethal_loss)}" * bool(odds.lethal_loss)
    return [
        *wrap(option.summary, _WIDTH, initial_indent="- ", subsequent_indent="  "),
        f"  Place {_place(option)}, {figures}",
        *(f"    {move.text}" for move in option.moves),
    ]


def _heroes(advice: Advice) -> list[str]:
    options = [advice, *advice.alternatives]
    width = max(len(option.moves[0].card or "") for option in options)
    return [
        f" 1. {advice.moves[0].text}",
        "",
        "Expected final place",
        *(f"  {option.moves[0].card:<{width}}  {_place(option)}" for option in options),
        "",
        f"Heroes within {NETWORK_ERROR} of a place of each other are too close to call.",
        f"Patch {advice.patch}",
    ]
