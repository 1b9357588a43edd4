"""A review as lines of text, and the sentences that its page shares."""

from collections.abc import Iterable, Iterator

from arenalab.sims.battlegrounds.advice.futures import NETWORK_ERROR
from arenalab.sims.battlegrounds.advice.moves import Move
from arenalab.sims.battlegrounds.advice.odds.odds import Odds
from arenalab.sims.battlegrounds.advice.odds.report import percent
from arenalab.sims.battlegrounds.advice.review.battles import BattleReview
from arenalab.sims.battlegrounds.advice.review.review import Review
from arenalab.sims.battlegrounds.advice.review.telling import ShownCard
from arenalab.sims.battlegrounds.advice.review.turns import Decision, TurnReview
from arenalab.sims.battlegrounds.formats.recorded.patches import patch_title


def report(review: Review) -> list[str]:
    lines = [f"Game {review.game_id}: {review.hero or 'no hero'}, {patch_title(review.patch)}"]
    lines += [*review.scope, *review.notes]
    lines += ["", f"Skill: {skill(review)}", f"Luck: {game_luck(review)}"]
    if review.costliest:
        lines += ["", "Costliest decisions"]
    for rank, decision in enumerate(review.costliest, 1):
        lines.append(f"  {rank}. Turn {decision.turn} ({standing(decision)}): {cost(decision)}")
        lines += (f"     {line}" for line in (*_position(decision), *_lines(decision)))
    for turn in review.turns:
        lines += ["", f"Turn {turn.turn}{f' ({state})' if (state := standing(turn)) else ''}"]
        lines += (f"  {line}" for line in _turn(turn))
    return lines


def _position(decision: Decision) -> Iterator[str]:
    yield from decision.warnings
    for label, cards in zones(decision).items():
        yield f"{label + ':':<10}{'; '.join(map(str, cards)) or 'empty'}"


def zones(decision: Decision) -> dict[str, list[ShownCard]]:
    shown = {"Board": decision.board, "Hand": decision.hand, "Tavern": decision.tavern}
    return shown | ({"Discover": decision.choices} if decision.choices else {})


def _turn(turn: TurnReview) -> Iterator[str]:
    yield from turn.notes
    for decision in turn.decisions:
        yield from _lines(decision)
        if decision.is_clear:
            yield f"          That is better by {decision.places_lost:.2f} places."
    if turn.decisions:
        yield f"Cost:     {turn_cost(turn)}"
    else:
        yield from _moves("You:", turn.moves)
        yield from _moves("Best:", turn.best)
    if battle := turn.battle:
        yield f"Battle:   {outcome(battle)}"
        yield f"  Yours:  {_board(battle.board)}"
        yield f"  Theirs: {_board(battle.opponent_board)}"
        if battle.odds:
            yield f"  Odds:   {chances(battle.odds)}"
        if battle.not_modelled:
            yield f"          {caveat(battle)}"
        if battle.luck is not None:
            yield f"  Luck:   {luck(battle)}"
        if battle.better_board and battle.best_order_odds:
            yield f"  Order:  {_board(battle.better_board)}"
            yield f"          would have given {chances(battle.best_order_odds)}"
        elif battle.odds and len(battle.board) > 1:
            yield "  Order:  none was clearly better against this opponent."


def _lines(decision: Decision) -> Iterator[str]:
    yield from _moves("You:", decision.moves)
    if decision.is_clear:
        yield from _moves("Best:", decision.best)


def _moves(label: str, moves: Iterable[Move]) -> Iterator[str]:
    for number, move in enumerate(moves):
        yield f"{'' if number else label:<10}{move.text}"


def _board(cards: Iterable[ShownCard]) -> str:
    return "; ".join(map(str, cards)) or "an empty board"


def standing(turn: TurnReview | Decision) -> str:
    facts = {"tier": turn.tier, "gold": turn.gold, "health": turn.health}
    return ", ".join(f"{name} {number}" for name, number in facts.items() if number is not None)


def cost(judged: Decision | TurnReview | Review) -> str:
    if judged.places_lost is None or judged.interval is None:
        return "not judged"
    low, high = judged.interval
    return f"{judged.places_lost:.2f} places ({low:.2f} to {high:.2f})"


def turn_cost(turn: TurnReview) -> str:
    is_vague = round(turn.places_lost or 0, 2) and not any(d.is_clear for d in turn.decisions)
    return cost(turn) + (", but no line is clearly better" if is_vague else "")


def outcome(battle: BattleReview) -> str:
    word = {"win": "Won", "tie": "Tied", "loss": "Lost", None: "Fought"}[battle.result]
    damage = f", for {battle.damage} damage" if battle.damage else ""
    return f"{word}{f' against {battle.opponent}' if battle.opponent else ''}{damage}."


def chances(odds: Odds) -> str:
    return f"win {percent(odds.win)}, tie {percent(odds.tie)}, loss {percent(odds.loss)}"


def caveat(battle: BattleReview) -> str:
    lead = "Not modelled" if battle.odds else "No odds, as the patch lacks"
    return f"{lead}: {', '.join(battle.not_modelled)}."


def luck(judged: BattleReview | Review) -> str:
    health = "" if judged.health_luck is None else f" and {judged.health_luck:+z.1f} health"
    return f"{judged.luck:+z.2f} wins{health}, against what the odds expect."


def skill(review: Review) -> str:
    judged, turns = len(review.judged_turns), len(review.turns)
    if review.places_lost is None:
        return "No turn can be judged."
    loss = f"{cost(review)} lost"
    if judged < turns:
        loss = f"Only {judged} of {turns} turns can be judged, so this rates just those: {loss}"
    elif review.whole_game is False:
        loss = f"The record has only part of the game, so this rates just that part: {loss}"
    return (
        f"{loss}, or {review.places_lost / judged:.2f} in each judged turn. A better line is shown "
        f"where it clearly gains {NETWORK_ERROR} or more, which is the value network's own error."
    )


def game_luck(review: Review) -> str:
    if review.luckier_than is None:
        return "No battle has both odds and a result."
    battles = [turn.battle for turn in review.turns if turn.battle]
    judged = sum(battle.luck is not None for battle in battles)
    return (
        f"{luck(review)} That is luckier than {review.luckier_than:.0%} of replays, over "
        f"{judged} of {len(battles)} battles."
    )
