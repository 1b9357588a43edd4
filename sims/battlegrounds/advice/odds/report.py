"""Odds as lines of text."""

from arenalab.sims.battlegrounds.advice.odds.commentary import Outcome
from arenalab.sims.battlegrounds.advice.odds.odds import BestOrder, Odds
from arenalab.sims.battlegrounds.formats.fights.fight import Fight


def report(fight: Fight, odds: Odds, sampled: Outcome | None, number: int | None) -> list[str]:
    """`number` is the fight's among several."""
    name = fight.id or (number and f"Fight {number}")
    title = f"{odds.battles:,} battles{against(fight)}, with 95% intervals (patch {odds.patch})"
    lines = [f"{name}: {title}" if name else title, *odds_table(fight, odds)]
    if odds.best_order:
        lines += ["", *_order(fight, odds.best_order)]
    if odds.sample:
        lines += ["", f"A sample {sampled}", *(f"  {line}" for line in odds.sample)]
    elif sampled:
        lines += ["", f"No battle was a {sampled}. More --battles may find a rare one."]
    return lines


def against(fight: Fight) -> str:
    return "" if fight.opponent else f" against typical boards of turn {fight.turn}"


def odds_table(fight: Fight, odds: Odds) -> list[str]:
    """A lethal rate is left out where it is zero and no health was given."""
    rows = [_rate(odds, outcome, outcome) for outcome in ("win", "tie", "loss")]
    for name in ("damage_dealt", "damage_taken"):
        low, high = odds.intervals[name]
        label = name.replace("_", " ")
        rows.append(f"  {label:<13}{getattr(odds, name):6.2f}   ({low:.2f} to {high:.2f})")
    if odds.lethal_win or (fight.opponent and fight.opponent.health):
        rows.append(_rate(odds, "lethal_win", "lethal win"))
    if odds.lethal_loss or fight.player.health:
        rows.append(_rate(odds, "lethal_loss", "lethal loss"))
    if odds.unfinished:
        rows.append(f"  {odds.unfinished:,} battles were too long to finish, and count as ties.")
    if odds.overflowed:
        rows.append(
            f"  {odds.overflowed:,} battles passed a limit of the engine, and lost an effect."
        )
    if odds.not_modelled:
        rows.append(f"  Not modelled, so left out of these odds: {'; '.join(odds.not_modelled)}.")
    return rows


def percent(rate: float) -> str:
    """Only what always or never happened is shown as 100% or 0%."""
    if 0 < rate < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < rate < 1 else f"{rate:.1%}"


def _rate(odds: Odds, name: str, label: str) -> str:
    low, high = odds.intervals[name]
    return f"  {label:<13}{percent(getattr(odds, name)):>6}   ({percent(low)} to {percent(high)})"


def _order(fight: Fight, best: BestOrder) -> list[str]:
    if best.positions == sorted(best.positions):
        return ["No order was found that beats the given one."]
    minions = [
        f"  {place}. {minion}{'' if source == place else f'  (from place {source})'}"
        for place, (source, minion) in enumerate(zip(best.positions, best.board, strict=True), 1)
    ]
    return ["The best order found", *minions, "", "In that order", *odds_table(fight, best.odds)]
