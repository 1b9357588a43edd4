"""A record's openings and battles as the engine's positions. Every card must be the patch's."""

from collections.abc import Iterable, Iterator

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lobby import Kind
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.position import (
    TURN_COUNTER,
    Position,
    make_warbands,
    not_modelled,
)
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.formats.recorded import counters as logged_counters
from arenalab.sims.battlegrounds.formats.recorded.cards import (
    POWER_FORMS,
    as_minion,
    as_minions,
    known_id,
    lacking_beside_board,
)
from arenalab.sims.battlegrounds.formats.recorded.record import (
    Battle,
    Card,
    Game,
    Hero,
    Opening,
    Side,
)

ZONES = {
    Kind.BUY: "tavern",
    Kind.SELL: "board",
    Kind.MOVE: "board",
    Kind.PLAY: "hand",
    Kind.MAGNETISE: "hand",
    Kind.CHOOSE: "choices",
}
"""Where the card that a move names lies, as an attribute of `Seat`."""

_FEWEST_TRIBES = 4  # as in the lobbies of 2019
_TRIBES_IN_SEASON_14 = 5
# The powers whose counter is their number of uses, and the number at which it starts again.
_COUNTED_POWERS = {
    "Buried Treasure": 5,
    "Gonna Be Rich!": 1000,
    "Piggy Bank": 1000,
    "Saturday C'Thuns!": 1000,
    "Three Wishes": 1000,
}


def lobby_tribes(patch: Patch, game: Game) -> Tribe:
    """Players are told the tribes and logs are not, so these are the ones that Bob offered."""
    tribes = Tribe(0)
    for card in _offers(game):
        if card_id := known_id(patch, card, "minion"):
            own = patch.cards[patch.find(card_id)].lobby_tribes
            tribes |= own if len(own) == 1 else Tribe(0)
    fewest = _FEWEST_TRIBES if patch.rules.has_tavern else _TRIBES_IN_SEASON_14
    return tribes if len(tribes) >= fewest else patch.rules.tribes


def _offers(game: Game) -> Iterator[Card]:
    for turn in game.turns:
        for shown in (turn.opening, *turn.refreshes):
            yield from shown.tavern if shown else ()


def battle_warbands(patch: Patch, battle: Battle, turn: int) -> list[Warband]:
    """The player's, and the opponent's."""
    return make_warbands(patch, *_sides(patch, battle, turn))


def left_out(patch: Patch, battle: Battle, turn: int) -> list[str]:
    """The cards of a battle that its odds take no account of."""
    sides = (battle.player, battle.opponent)
    unknown = [name for side in sides for name in lacking_beside_board(patch, side)]
    positions = list(_sides(patch, battle, turn))
    unread = [f"the growth of {name}" for side in positions for name in _grown_unseen(patch, side)]
    return list(dict.fromkeys([*not_modelled(patch, *positions), *unknown, *unread]))


def _grown_unseen(patch: Patch, side: Position) -> Iterator[str]:
    """The cards that grow over a game by a count which is not read from a log."""
    for minion in side.board:
        if (name := patch.cards[patch.find(minion.name)].name) in patch.improving:
            yield name
    powers = [(side.power, "power")] if side.power else []
    for card_id, card_type in (*powers, *((trinket, "trinket") for trinket in side.trinkets)):
        name = patch.cards[patch.find(card_id, card_type)].name
        if any(c[0] != "_" for c in patch.counters_of(card_type, name) - logged_counters.READ):
            yield name


def _sides(patch: Patch, battle: Battle, turn: int) -> Iterator[Position]:
    for side in (battle.player, battle.opponent):
        position = _position(patch, side)._replace(power_used=side.power_armed, health=side.health)
        if patch.rules.phased_combat:
            counters = side.counters | {TURN_COUNTER: turn}
            has_deity = known_id(patch, side.deity, "minion")
            position = position._replace(
                hero=None,
                power=known_id(patch, side.hero.power if side.hero else None, "power"),
                hand=as_minions(patch, (c for c in side.hand if known_id(patch, c, "minion"))),
                trinkets=_known_ids(patch, side.trinkets, "trinket"),
                trinkets_left=tuple(t.left for t in side.trinkets if known_id(patch, t, "trinket")),
                deity=as_minion(patch, side.deity) if side.deity and has_deity else None,
                counters={name: n for name, n in counters.items() if name in patch.counters},
                damage_cap=battle.damage_cap,
            )
        yield position


def _known_ids(patch: Patch, cards: Iterable[Card], *types: str) -> tuple[str, ...]:
    return tuple(filter(None, (known_id(patch, card, *types) for card in cards)))


def _position(patch: Patch, seen: Side | Opening) -> Position:
    return Position(
        tier=seen.tier,
        board=as_minions(patch, seen.board),
        hero=_hero_with_power(patch, seen.hero),
        secrets=_known_ids(patch, seen.secrets, "secret", "spell"),
    )


def _hero_with_power(patch: Patch, hero: Hero | None) -> str | None:
    """The hero that has this power in the patch. It may have been Finley's choice in the game."""
    power = known_id(patch, hero.power if hero else None, "power")
    return next((card.name for card in patch.cards if power and card.power == power), None)


def opening_position(patch: Patch, turn: int, opening: Opening) -> Position:
    """A spell in hand whose tier was not logged discovers from the next one."""
    position, next_tier = _position(patch, opening), min(opening.tier + 1, sizes.MAX_TIER)
    hand = as_minions(patch, opening.hand)
    power = known_id(patch, opening.hero.power, "power") if position.hero and opening.hero else None
    period = power and _COUNTED_POWERS.get(patch.cards[patch.find(power, "power")].name)
    counter = opening.power_uses % period if period else None
    if power and opening.hero and opening.hero.power and opening.hero.power.id in POWER_FORMS:
        _, counter = POWER_FORMS[opening.hero.power.id]
    board = [patch.cards[patch.find(minion.name)].name for minion in position.board]
    return position._replace(
        tavern=as_minions(patch, opening.tavern),
        hand=tuple(card._replace(discovers=card.discovers or next_tier) for card in hand),
        choices=as_minions(patch, opening.choices),
        effects_pending=opening.effects_pending,
        health=opening.health or None,
        gold=opening.gold,
        turn_gold=opening.gold,
        upgrade_cost=None if turn == 1 and opening.effects_pending else opening.upgrade_cost,
        minion_cost=opening.minion_cost or None,
        refresh_cost=opening.refresh_cost or None,
        free_refreshes=1 if opening.refresh_cost == 0 else None,
        power_cost=opening.hero.power_cost if opening.hero else None,
        power_counter=counter,
        power_used=opening.power_used,
        hoppers_played=board.count("Pogo-Hopper"),
    )
