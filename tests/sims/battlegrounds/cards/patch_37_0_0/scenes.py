"""Short battles, told as the list of what the cards did.

In a board, `X` is the card under test, a 5/5. A tribe's name is a 1/1 of that tribe that does
nothing, `Plain` has no tribe, and `Fodder` is a Plain with Taunt. The player attacks first.
In the telling, `+` is a summon, `-` is damage, and a bare minion is how a buff left it.
"""

import re
from typing import NamedTuple

from arenalab.sims.battlegrounds.advice.odds.odds import make_matchup
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight
from arenalab.sims.battlegrounds.formats.fights.minions import keyword_words

EXTRAS = {
    "Aberration": "Joyous",
    "Beast": "Snarky Shark",
    "Demon": "Wrath Weaver",
    "Dragon": "Hired Mount",
    "Elemental": "Sellemental",
    "Mech": "Glambot",
    "Murloc": "Tad",
    "Pirate": "Proud Privateer",
    "Plain": "Tyrael",
    "Quilboar": "Gem Rat",
    "Undead": "Dead Bellringer",
    "Enemy": "Balinda Stonehearth",
}
WALL = "Enemy 0/999"  # never attacks, and never hits back
# The Deity shows each card that reaches the hand, as +4/+5.
HAND_WATCHERS = "The Shadow of Doubt 0/1; C'Thun 0/1"
CAMPER = "Tusked Camper 1/50"  # its Rally shows what a Blood Gem gives


def times(count, told):
    return ", ".join([told] * count)


def cards_gained(count):
    return ", ".join(f"C'Thun {4 * nth}/{1 + 5 * nth}" for nth in range(1, count + 1))


def fodder(count, then=""):
    return "; ".join(["Fodder"] * count + [then] * bool(then))


class Scene(NamedTuple):
    """`plain` and `golden` are the tellings that the card's text implies. `*` is any words."""

    board: str
    plain: str
    golden: str | None = None
    attacks: int = 1
    against: str = "Enemy 9/999"
    show: tuple[str, ...] = ("buff", "summon")
    side: dict | None = None

    def check(self, expected, card="", **side):
        told = self.tell(card, **side)
        assert re.fullmatch(re.escape(expected).replace(r"\*", "[^,]*"), told), told

    def tell(self, card, gift=None, **side):
        side = {"tier": 6, "board": self.board} | (self.side or {}) | side
        sides = {"player": side, "opponent": {"tier": 1, "board": self.against}}
        for keys in sides.values():
            for zone in {"board", "hand"} & set(keys):
                keys[zone] = [
                    _minion(text, card, gift) for text in keys[zone].split(";") if text.strip()
                ]
        matchup = make_matchup(parse_fight({"patch": "37.0.0", **sides}, "scene"))
        traces = (matchup.trace(matchup.opponents[0], seed).events for seed in range(30))
        events = next(
            events
            for events in traces
            if next((e.actor.side for e in events if e.kind == "attack"), 0) == 0
        )
        aliases = {name: alias for alias, name in EXTRAS.items()}
        aliases[card.removeprefix("golden ")] = "X"
        told, attacks = [], 0
        for event in events:
            attacks += event.kind == "attack"
            if attacks <= self.attacks and event.kind in self.show:
                told.append(_told(event, aliases))
        return ", ".join(told)


def _minion(text, card, gift):
    first, _, rest = text.strip().replace("Fodder", "Plain taunt").partition(" ")
    if first != "X" and first not in EXTRAS:
        return text
    stats = "" if "/" in rest else "5/5" if first == "X" else "1/1"
    gifted = f" with {gift}" if gift and first == "X" else ""
    return f"{EXTRAS.get(first, card)} {stats} {rest}{gifted}"


def _told(event, aliases):
    actor = event.actor
    name = aliases.get(actor.card.name, actor.card.name)
    if event.kind in ("attack", "death"):
        return f"{name} {'attacks' if event.kind == 'attack' else 'dies'}"
    if event.kind == "damage":
        return f"{name} -{event.amount}"
    state = f"{name} {actor.attack}/{actor.health}{keyword_words(actor.keywords)}"
    state = state.replace("divine shield", "shield")
    if event.kind == "summon":
        return f"+{'golden ' * bool(actor.keywords & Keyword.GOLDEN)}{state}"
    return state
