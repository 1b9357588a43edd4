"""Games typed from a video: a CSV file with one row for each turn."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, get_args

from arenalab.sims.battlegrounds.cards.facts import Rules
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.fights.fields import (
    Fields,
    as_text,
    one_of,
    refuse,
    spelling,
    within,
)
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_HEALTH
from arenalab.sims.battlegrounds.formats.fights.minions import read_card
from arenalab.sims.battlegrounds.formats.fights.names import card_names
from arenalab.sims.battlegrounds.formats.recorded.cards import as_recorded
from arenalab.sims.battlegrounds.formats.recorded.limits import (
    MAX_TURN,
    MAX_TYPED_CHARACTERS,
    check_game_count,
)
from arenalab.sims.battlegrounds.formats.recorded.record import (
    Battle,
    Card,
    Game,
    Hero,
    Opening,
    Reading,
    Refresh,
    Result,
    Side,
    Turn,
    game_id,
)
from arenalab.sims.errors import InputError
from arenalab.sims.text_files import without_fences

_REQUIRED = ("turn", "tier", "tavern", "board", "opponent_tier", "opponent_board")
_REFRESHES = tuple(f"refresh_{number}" for number in range(1, 11))
_COLUMNS = (
    *_REQUIRED,
    *("game", "hero", "power_used", "health", "gold", "upgrade_cost", "hand"),
    *("opponent_hero", "opponent_power_used", "result", "damage", "notes"),
    *_REFRESHES,
)
_TITLE_ROWS = 50
_LACKING = "?"


def read_typed(text: str, place: str) -> Reading:
    """A mistake anywhere refuses the whole file, so that it is mended and imported as one."""
    games: dict[str, dict[int, Fields]] = defaultdict(dict)
    label = ""
    for row in _rows(text, place):
        label = spelling(row.get("game", label))  # spreadsheets often give it once
        number = row.number("turn", 1, MAX_TURN)
        if number in games[label]:
            refuse(row.place, f'turn {number} comes twice. Tell games apart in a column "game".')
        games[label][number] = row
        check_game_count(len(games), place)
    notes = [] if games else ["There is no row under the header."]
    return Reading([_read_game(label, rows) for label, rows in games.items()], notes)


def _rows(text: str, place: str) -> Iterator[Fields]:
    delimiter, titles = _find_header(text, place)
    if len(text) > MAX_TYPED_CHARACTERS:
        refuse(place, f"is longer than the limit of {MAX_TYPED_CHARACTERS:,} characters for a CSV.")
    lines = islice(io.StringIO(without_fences(text)), titles, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    row_place = f"{place}: line {titles + 1}"
    try:
        header = _read_header(next(rows), row_place)
        while True:
            row_place = f"{place}: line {titles + rows.line_num + 1}"
            if (cells := next(rows, None)) is None:
                return
            filled = {column: cell for column, cell in enumerate(cells) if cell.strip()}
            if filled.keys() - header.keys():
                way_out = f'Put quotes around a cell that holds "{delimiter}".'
                refuse(row_place, f"a cell has no column in the header. {way_out}")
            given = {header[column]: cell for column, cell in filled.items()}
            if given.keys() - {"notes"}:
                yield Fields(given, row_place, _COLUMNS)
    except csv.Error:
        refuse(row_place, "a cell is too long. Is a quote left open?")


def _find_header(text: str, place: str) -> tuple[str, int]:
    """The delimiter, and the number of lines above the first that names three columns.

    `csv.Sniffer` knows no column's name, and is misled by the commas and semicolons between cards.
    """
    known = set(map(spelling, _COLUMNS))
    for above, line in enumerate(text[:100_000].split("\n")[:_TITLE_ROWS]):
        for delimiter in ",;\t":
            if len(known.intersection(map(spelling, line.split(delimiter)))) >= 3:
                return delimiter, above
    raise InputError(
        f"{place}: is not a Power.log or an HSReplay file, and has no header of a typed game, "
        f"which is {','.join(_REQUIRED)}."
    )


def _read_header(cells: list[str], place: str) -> dict[int, str]:
    try:
        header = {
            column: one_of(cell, place, "column", _COLUMNS)
            for column, cell in enumerate(cells)
            if cell.strip()
        }
    except InputError as error:
        raise InputError(f'{error} A column "notes" may hold anything.') from None
    names = list(header.values())
    for name in _COLUMNS:
        if names.count(name) > 1:
            refuse(place, f'the column "{name}" is given twice.')
        if name in _REQUIRED and name not in names:
            refuse(place, f'the column "{name}" is missing.')
    return header


def _read_game(label: str, rows: dict[int, Fields]) -> Game:
    turns: list[Turn] = []
    rules, hero, power_uses = load_patch().rules, None, 0
    # What one turn leaves to the next, which is unknown after a row that is left out.
    left: dict[str, Any] = {"tier": 1, "upgrade_cost": rules.upgrade_cost[0]}
    for number, row in sorted(rows.items()):
        hero = _hero(row, "hero") or hero
        player = _side(row, "", hero)
        follows = number == 1 + (turns[-1].number if turns else 0)
        if not follows:
            left = {"tier": player.tier, "upgrade_cost": _upgrade_cost(rules, player.tier)}
        if player.tier < left["tier"]:
            refuse(row.at("tier"), f"cannot fall from {left['tier']} to {player.tier}.")
        if "upgrade_cost" in row:
            left["upgrade_cost"] = row.number("upgrade_cost", 0, 20)
        row.require("tavern", "It lists the minions on offer as the turn opens.")
        opening = Opening(
            tavern=_cards(row, "tavern"),
            hero=hero,
            power_uses=power_uses,
            health=row.optional_number("health", 1, MAX_HEALTH),
            gold=row.optional_number("gold", 0, rules.max_gold),
            effects_pending=True,
            **left,
        )
        turns.append(
            Turn(
                number=number,
                opening=opening if follows else None,
                refreshes=tuple(_refreshes(row, opening.tier, player.tier)),
                battle=_battle(row, player),
            )
        )
        upgraded = player.tier > opening.tier
        cost = _upgrade_cost(rules, player.tier) if upgraded else opening.upgrade_cost
        hand = _cards(row, "hand", sizes.MAX_HAND, ("minion", "spell"))
        left = {"tier": player.tier, "upgrade_cost": max(0, cost - 1)}
        left |= {"board": player.board, "hand": hand}
        power_uses += player.power_armed
    first = rows[min(rows)]
    seen = [[card.id for card in _cards(first, key)] for key in ("tavern", "opponent_board")]
    return Game(game_id=game_id(label, seen), origin="typed", turns=tuple(turns))


def _upgrade_cost(rules: Rules, tier: int) -> int:
    return (*rules.upgrade_cost, 0)[tier - 1]


def _refreshes(row: Fields, first_tier: int, last_tier: int) -> Iterator[Refresh]:
    """The row does not say when in the turn an upgrade came, but the offers can show it."""
    patch, tier = load_patch(), first_tier
    for key in _REFRESHES:
        if tavern := _cards(row, key):
            known = [card for card in tavern if card.keywords is not None]
            highest = max((patch.cards[patch.find(card.id)].tier for card in known), default=1)
            if highest > tier or len(tavern) > patch.rules.tavern_size[tier - 1]:
                tier = last_tier
            yield Refresh(tier=tier, tavern=tavern)


def _battle(row: Fields, player: Side) -> Battle:
    result: Any = None
    if "result" in row:
        result = one_of(row["result"], row.at("result"), "result", get_args(Result))
    damage = row.optional_number("damage", 0, MAX_HEALTH)
    if damage is not None and result is None:
        row.require("result", "Without it, damage means nothing.")
    if damage is not None and (damage == 0) != (result == "tie"):
        refuse(row.at("damage"), f"a {result} cannot do {damage} damage.")
    opponent = _side(row, "opponent_", _hero(row, "opponent_hero"))
    return Battle(player=player, opponent=opponent, result=result, damage=damage)


def _side(row: Fields, prefix: str, hero: Hero | None) -> Side:
    if (armed := row.flag(f"{prefix}power_used")) and hero is None:
        row.require(f"{prefix}hero", f"Without it, {prefix}power_used means nothing.")
    tier = row.number(f"{prefix}tier", 1, sizes.MAX_TIER)
    return Side(tier=tier, board=_cards(row, f"{prefix}board"), hero=hero, power_armed=armed)


def _hero(row: Fields, key: str) -> Hero | None:
    patch = load_patch()
    if key not in row:
        return None
    hero = card_names(patch).find(row[key], row.at(key), "hero")
    return Hero(card=Card(id=hero.id, name=hero.name), power=Card(id=str(hero.power)))


def _cards(
    row: Fields, key: str, most: int = sizes.MAX_BOARD, types: tuple[str, ...] = ("minion",)
) -> tuple[Card, ...]:
    patch = load_patch()
    names = card_names(patch)
    parts = re.split(r"[,;|\n]", row.get(key, ""), maxsplit=100)
    items = names.rejoin_items([part.strip() for part in parts if part.strip(" \t-")])
    if len(items) > most:
        refuse(row.at(key), f"has room for {most}, not {len(items)}.")
    cards = []
    for number, item in enumerate(items, 1):
        place = within(row.place, f"{key}, card {number}")
        if item.startswith(_LACKING):
            cards.append(Card(id=_LACKING, name=as_text(item[1:], place) or None))
        else:
            cards.append(as_recorded(patch, read_card(item, place, names, types)))
    return tuple(cards)
