"""One battle, told in words."""

from itertools import zip_longest
from typing import Literal

from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.battle import TRIGGERS, Event, EventCard, Matchup, Trace
from arenalab.sims.battlegrounds.engine.position import DEITY_CARD
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.formats.fights.minions import keyword_words, short_form

Outcome = Literal["win", "tie", "loss"]

_OWNERS = ("your", "their")
_ABILITIES = {
    TRIGGERS["deathrattle"]: "Deathrattle",
    TRIGGERS["overkill"]: "Overkill",
    TRIGGERS["frenzy"]: "Frenzy",
    TRIGGERS["combat_start"]: "Start of Combat",
    TRIGGERS["combat_start_in_hand"]: "Start of Combat",
    TRIGGERS["rally"]: "Rally",
    TRIGGERS["avenge"]: "Avenge",
}
# These are heard far more often than they act, so they are told only with a buff that they give.
_MOSTLY_IDLE = {TRIGGERS[name] for name in ("avenge", "buffed", "died", "damage_dealt")}
_OF_THE_HERO = {"power": "hero power ", "secret": "secret ", "trinket": "trinket "}


def sample_battle(matchup: Matchup, outcome: Outcome, battles: int, seed: int) -> list[str] | None:
    """The first battle with this outcome among those that `matchup.simulate` fights, if any."""
    trace = matchup.first_battle({"win": 1, "tie": 0, "loss": -1}[outcome], battles, seed)
    if trace is None:
        return None
    boards = [_board(matchup.player, "Your"), _board(trace.opponent, "Their")]
    return [*boards, *_tell(trace), _ending(trace.result)]


def _board(warband: Warband, owner: str) -> str:
    return f"{owner} board: {'; '.join(map(short_form, warband.board)) or 'empty'}."


def _tell(trace: Trace) -> list[str]:
    """A line for each attack, with what follows from it indented below."""
    lines, attacks = [], 0
    for event, following in zip_longest(trace.events, trace.events[1:]):
        if _is_idle(event, following):
            continue
        attacks += event.kind == "attack"
        margin = f"{attacks}." if event.kind == "attack" else ""
        sentence = _sentence(event)
        lines.append(f"{margin:<{4 if margin else 6}}{sentence[0].upper()}{sentence[1:]}.")
    if trace.events_left_out:
        lines.append(f"({trace.events_left_out:,} more events are left out.)")
    return lines


def _is_idle(event: Event, following: Event | None) -> bool:
    """Whether the event would tell a player nothing."""
    if event.kind == "buff":
        return event.actor.health <= 0
    if event.kind != "trigger":
        return False
    if event.amount not in _MOSTLY_IDLE:
        return event.actor.card.name == DEITY_CARD
    giver = event.actor.card.name if event.actor.card.type == "minion" else ""
    return not (following and following.kind == "buff" and following.other.card.name == giver)


def _sentence(event: Event) -> str:
    actor = event.actor
    name, stats = _name(actor), f"{actor.attack}/{actor.health}"
    match event.kind:
        case "attack":
            other = event.other
            target = f"{_name(other)} {other.attack}/{other.health}"
            return f"{name} {stats} attacks {target} in place {other.position + 1}"
        case "damage":
            if actor.poisoned:
                return f"{name} takes {event.amount} and is poisoned"
            left = f", and has {actor.health} left" if actor.health > 0 else ""
            return f"{name} takes {event.amount}{left}"
        case "shield_lost":
            return f"{name} loses Divine Shield"
        case "death":
            return f"{name} dies"
        case "summon":
            keywords = keyword_words(actor.keywords)
            return f"{name} {stats}{keywords} is summoned in place {actor.position + 1}"
        case "buff":
            return f"{name} is now {stats}{keyword_words(actor.keywords)}"
        case _:
            ability = _ABILITIES.get(event.amount)
            return f"{name} triggers{f' its {ability}' if ability else ''}"


def _name(actor: EventCard) -> str:
    card = actor.card
    kind = _OF_THE_HERO.get(card.type, "")
    golden = "golden " if actor.keywords & Keyword.GOLDEN else ""
    return f"{_OWNERS[actor.side]} {kind}{golden}{card.name}"


def _ending(result: int) -> str:
    if result == 0:
        return "It is a tie."
    return f"You win, and deal {result}." if result > 0 else f"You lose, and take {-result}."
