"""One battle, told in words."""

from typing import Literal

from arenalab.sims.battlegrounds.engine.matchup import Matchup
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.fights.minions import keyword_words, short_form

Outcome = Literal["win", "tie", "loss"]

_MOST_EVENTS = 3000
_OWNERS = ("your", "their")
_ABILITIES = {
    lib.ON_DEATHRATTLE: "Deathrattle",
    lib.ON_OVERKILL: "Overkill",
    lib.ON_FRENZY: "Frenzy",
    lib.ON_COMBAT_START: "Start of Combat",
}


def sample_battle(matchup: Matchup, outcome: Outcome, battles: int, seed: int) -> list[str] | None:
    """The first battle with this outcome among those that `matchup.simulate` fights, if any."""
    patch, rng = matchup.patch, ffi.new("Rng *", [seed])
    wanted = {"win": 1, "tie": 0, "loss": -1}[outcome]
    for opponent, share in matchup.shares(battles, seed):
        sides = (patch.c, matchup.player, opponent, matchup.tribes)
        for _ in range(share):
            start = rng.state
            result = lib.bg_battle(*sides, rng, ffi.NULL)
            if (result > 0) - (result < 0) == wanted:
                events = ffi.new("Event[]", _MOST_EVENTS)
                trace = ffi.new("Trace *", {"events": events, "capacity": _MOST_EVENTS})
                lib.bg_battle(*sides, ffi.new("Rng *", [start]), trace)
                boards = [_board(patch, matchup.player, "Your"), _board(patch, opponent, "Their")]
                return [*boards, *_tell(patch, trace), _ending(result)]
    return None


def _board(patch: Patch, seat: CData, owner: str) -> str:
    minions = [short_form(patch, seat.board[i]) for i in range(seat.board_count)]
    return f"{owner} board: {'; '.join(minions) or 'empty'}."


def _tell(patch: Patch, trace: CData) -> list[str]:
    """A line for each attack, with what follows from it indented below."""
    lines, attacks = [], 0
    for event in trace.events[0 : min(trace.count, trace.capacity)]:
        attacks += event.kind == lib.EVENT_ATTACK
        margin = f"{attacks}." if event.kind == lib.EVENT_ATTACK else ""
        sentence = _sentence(patch, event)
        lines.append(f"{margin:<{4 if margin else 6}}{sentence[0].upper()}{sentence[1:]}.")
    if trace.count > trace.capacity:
        lines.append(f"({trace.count - trace.capacity:,} more events are left out.)")
    return lines


def _sentence(patch: Patch, event: CData) -> str:
    actor = event.actor
    name, stats = _name(patch, actor), f"{actor.attack}/{actor.health}"
    match event.kind:
        case lib.EVENT_ATTACK:
            other = event.other
            target = f"{_name(patch, other)} {other.attack}/{other.health}"
            return f"{name} {stats} attacks {target} in place {other.position + 1}"
        case lib.EVENT_DAMAGE:
            if actor.keywords & lib.KW_POISONED:
                return f"{name} takes {event.amount} and is poisoned"
            left = f", and has {actor.health} left" if actor.health > 0 else ""
            return f"{name} takes {event.amount}{left}"
        case lib.EVENT_SHIELD_LOST:
            return f"{name} loses Divine Shield"
        case lib.EVENT_DEATH:
            return f"{name} dies"
        case lib.EVENT_SUMMON:
            keywords = keyword_words(actor.keywords)
            return f"{name} {stats}{keywords} is summoned in place {actor.position + 1}"
        case lib.EVENT_BUFF:
            return f"{name} is now {stats}{keyword_words(actor.keywords)}"
        case _:
            ability = _ABILITIES.get(event.amount)
            return f"{name} triggers{f' its {ability}' if ability else ''}"


def _name(patch: Patch, glimpse: CData) -> str:
    card = patch.cards[glimpse.card]
    kind = {"power": "hero power ", "secret": "secret "}.get(card.type, "")
    golden = "golden " if glimpse.keywords & lib.KW_GOLDEN else ""
    return f"{_OWNERS[glimpse.side]} {kind}{golden}{card.name}"


def _ending(result: int) -> str:
    if result == 0:
        return "It is a tie."
    return f"You win, and deal {result}." if result > 0 else f"You lose, and take {-result}."
