"""A player who types each position into `advise`, and makes exactly the moves that it says."""

from typing import Any

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.advice import advise
from arenalab.sims.battlegrounds.advice.futures import Adviser
from arenalab.sims.battlegrounds.advice.own_line import own_moves
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.lines import END_TURN, Moves, up_to_chance
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Seat
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.battlegrounds.formats.fights.position import parse_position


def typed_position(seat: Seat) -> dict[str, Any]:
    """What a position file can say of a seat, with the others' health and tiers."""
    lobby = seat.lobby
    tribes = [str(tribe.name) for tribe in lobby.tribes]
    if lobby.turn == 0 and not seat.hero:
        return {"heroes": [hero.name for hero in seat.choices], "tribes": tribes}
    others = [other for other in lobby.seats if other.index != seat.index and not other.place]
    offers = zip(seat.tavern, seat.c.tavern, strict=False)
    return {
        "turn": max(lobby.turn, 1),
        "tribes": tribes,
        "hero": seat.hero,
        "power": seat.power,
        "power_used": bool(seat.power_used),
        "power_counter": seat.c.power_counter,
        "secrets": seat.ongoing,
        "health": seat.health,
        "tier": seat.tier,
        "gold": seat.gold,
        "upgrade_cost": seat.upgrade_cost,
        "free_refreshes": seat.c.free_refreshes,
        "board": _written(seat.board),
        "hand": _written(seat.hand),
        "tavern": _written([offer for offer, c in offers if not c.keywords & Keyword.DORMANT]),
        "discover": _written(seat.choices),
        "others": [{"health": max(other.health, 1), "tier": other.tier} for other in others],
    }


def follow_advice(seat: Seat, seed: int) -> None:
    """Play a turn. Lord Barov's wager cannot be typed, so it takes the first player."""
    while not seat.ready:
        if seat.c.choosing_wager or seat.must_end_turn:
            seat.apply(Action(Kind.CHOOSE) if seat.choices else END_TURN)
            continue
        position = typed_position(seat)
        advice = advise(parse_position(position, "position"), seed=seed)
        if seat.lobby.turn == 0:
            seat.choose([option.name for option in seat.choices].index(advice.moves[0].card or ""))
            continue
        line = [move.text for move in advice.moves]
        for move in up_to_chance(seat, _moves_of(line, position, Adviser(seat, seed))):
            if advice.ends_turn or move != END_TURN:
                seat.apply(move)


def _moves_of(line: list[str], position: dict[str, Any], adviser: Adviser) -> Moves:
    """A move can be random for a reason that no position states. A player would stop there."""
    try:
        return own_moves(adviser, parse_position(position | {"line": line}, "position"))
    except InputError as error:
        if "random result" not in str(error):
            raise
        return _moves_of(line[:-1], position, adviser)


def _written(cards: list[Minion]) -> list[str]:
    return [short_form(card) for card in cards]
