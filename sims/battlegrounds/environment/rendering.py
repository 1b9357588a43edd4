"""A seat's view of a game, as text."""

from collections.abc import Sequence

from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lobby import Seat
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.environment.terms import words_of

_SHOWN = VISIBLE_KEYWORDS | Keyword.FROZEN | Keyword.DORMANT | Keyword.TICKET


def render_seat(seat: Seat) -> str:
    lobby = seat.lobby
    counters = [seat.hero, f"{seat.health} health", f"tier {seat.tier}", f"{seat.gold} gold"]
    if seat.tier < sizes.MAX_TIER:
        counters.append(f"upgrade costs {seat.upgrade_cost}")
    lines = [
        f"Turn {lobby.turn}: {', '.join(filter(None, counters))}",
        f"Tribes   {', '.join(words_of(lobby.tribes))}",
    ]
    if seat.power:
        lines.append(f"Power    {seat.power}{' (used)' if seat.power_used else ''}")
    if seat.ongoing:
        lines.append(f"In play  {', '.join(seat.ongoing)}")
    if lobby.turn > 1 or seat.place:
        results = {1: "won, dealing {}", 0: "tied", -1: "lost, taking {}"}
        lines.append(f"Battle   {results[seat.last_result].format(seat.last_damage)}")
    zones = {"Tavern": seat.tavern, "Board": seat.board, "Hand": seat.hand, "Choose": seat.choices}
    for label, cards in zones.items():
        lines += _listing(label, [_card(card) for card in cards])
    others = [other for other in lobby.seats if other.index != seat.index and lobby.turn > 0]
    others.sort(key=lambda other: (other.place, -other.health))
    lines += _listing("Players", [_player(other, seat) for other in others])
    if seat.place:
        lines.append(f"Finished in place {seat.place}.")
    return "\n".join(lines) + "\n"


def _listing(label: str, entries: Sequence[str]) -> list[str]:
    return [f"{'' if row else label:9}{entry}" for row, entry in enumerate(entries)]


def _card(card: Minion) -> str:
    stats = [f"{card.attack}/{card.health}"] if card.health else []
    keywords = words_of(card.keywords & _SHOWN) if card.keywords else []
    return " ".join(["golden"] * card.golden + [card.name] + stats + keywords)


def _player(other: Seat, viewer: Seat) -> str:
    playing = f"{other.health} health, tier {other.tier}"
    standing = f"place {other.place}" if other.place else playing
    is_next = viewer.opponent == other.index and not viewer.place
    return f"{other.hero or f'Seat {other.index + 1}'}: {standing}{' (next)' if is_next else ''}"
