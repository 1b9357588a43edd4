"""Games typed from a video: a CSV file with one row for each turn."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import Any, get_args

from pydantic_core import CoreSchema, SchemaValidator, core_schema

from arenalab._errors import InputError
from arenalab._text_files import without_fences
from arenalab.sims.battlegrounds.cards.facts import Rules
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse, require, spelling
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_HEALTH
from arenalab.sims.battlegrounds.formats.fights.minions import card_schema
from arenalab.sims.battlegrounds.formats.fights.names import CardNames, card_names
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
    games: dict[str, dict[int, tuple[str, Fields]]] = defaultdict(dict)
    label = ""
    for line, cells in _rows(text, place):
        label = spelling(cells.get("game", label))  # spreadsheets often give it once
        number = fields.as_whole_number(cells.get("turn"), f"{line}, turn", 1, MAX_TURN)
        if number in games[label]:
            refuse(line, f'turn {number} comes twice. Tell games apart in a column "game".')
        games[label][number] = line, cells
        check_game_count(len(games), place)
    notes = [] if games else ["There is no row under the header."]
    return Reading([_read_game(label, rows) for label, rows in games.items()], notes)


def _rows(text: str, place: str) -> Iterator[tuple[str, Fields]]:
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
                yield row_place, given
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
            column: fields.one_of(cell, place, "column", _COLUMNS)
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


def _read_game(label: str, rows: dict[int, tuple[str, Fields]]) -> Game:
    turns: list[Turn] = []
    seen: list[list[str]] = []
    rules, hero, power_uses = load_patch().rules, None, 0
    # What one turn leaves to the next, which is unknown after a row that is left out.
    left: dict[str, Any] = {"tier": 1, "upgrade_cost": rules.upgrade_cost[0]}
    for number, (place, cells) in sorted(rows.items()):
        hero_above: Fields = {"hero": hero.card.id} if hero else {}
        row = fields.validate(_row_validator(), hero_above | cells, place, is_row=True)
        battle, hero = row["battle"], row.get("hero")
        player = battle.player
        seen = seen or [
            [card.id for card in cards] for cards in (row["tavern"], battle.opponent.board)
        ]
        follows = number == 1 + (turns[-1].number if turns else 0)
        if not follows:
            left = {"tier": player.tier, "upgrade_cost": _upgrade_cost(rules, player.tier)}
        if player.tier < left["tier"]:
            refuse(f"{place}, tier", f"cannot fall from {left['tier']} to {player.tier}.")
        left["upgrade_cost"] = row.get("upgrade_cost", left["upgrade_cost"])
        opening = Opening(
            tavern=row["tavern"],
            hero=hero,
            power_uses=power_uses,
            health=row.get("health"),
            gold=row.get("gold"),
            effects_pending=True,
            **left,
        )
        turns.append(
            Turn(
                number=number,
                opening=opening if follows else None,
                refreshes=tuple(_refreshes(row, opening.tier, player.tier)),
                battle=battle,
            )
        )
        upgraded = player.tier > opening.tier
        cost = _upgrade_cost(rules, player.tier) if upgraded else opening.upgrade_cost
        left = {"tier": player.tier, "upgrade_cost": max(0, cost - 1)}
        left |= {"board": player.board, "hand": row.get("hand", ())}
        power_uses += player.power_armed
    return Game(game_id=game_id(label, seen), origin="typed", turns=tuple(turns))


def _upgrade_cost(rules: Rules, tier: int) -> int:
    return (*rules.upgrade_cost, 0)[tier - 1]


def _refreshes(row: Fields, first_tier: int, last_tier: int) -> Iterator[Refresh]:
    """The row does not say when in the turn an upgrade came, but the offers can show it."""
    patch, tier = load_patch(), first_tier
    for key in _REFRESHES:
        if tavern := row.get(key):
            known = [card for card in tavern if card.keywords is not None]
            highest = max((patch.cards[patch.find(card.id)].tier for card in known), default=1)
            if highest > tier or len(tavern) > patch.rules.tavern_size[tier - 1]:
                tier = last_tier
            yield Refresh(tier=tier, tavern=tavern)


@cache
def _row_validator() -> SchemaValidator:
    names = card_names(load_patch())
    minions = _cards(names, sizes.MAX_BOARD, "minion")
    side = {
        "tier": fields.whole_number(1, sizes.MAX_TIER),
        "board": minions,
        "hero": fields.read_by(partial(_hero, names)),
        "power_used": fields.FLAG,
    }
    columns = {
        **dict.fromkeys(("game", "turn", "notes"), core_schema.any_schema()),
        **dict.fromkeys(("tavern", *_REFRESHES), minions),
        **{prefix + key: side[key] for prefix in ("", "opponent_") for key in side},
        "hand": _cards(names, sizes.MAX_HAND, "minion", "spell"),
        "health": fields.whole_number(1, MAX_HEALTH),
        "gold": fields.whole_number(0, names.patch.rules.max_gold),
        "upgrade_cost": fields.whole_number(0, 20),
        "result": fields.read_by(lambda word: fields.one_of(word, "", "result", get_args(Result))),
        "damage": fields.whole_number(0, MAX_HEALTH),
    }
    return SchemaValidator(fields.group(columns, _with_battle))


def _with_battle(row: Fields) -> Fields:
    require(row, "tavern", "It lists the minions on offer as the turn opens.")
    result, damage = row.get("result"), row.get("damage")
    if damage is not None:
        require(row, "result", "Without it, damage means nothing.")
        if (damage == 0) != (result == "tie"):
            raise InputError(f"a {result} cannot do {damage} damage.")
    player, opponent = _side(row, ""), _side(row, "opponent_")
    return row | {"battle": Battle(player=player, opponent=opponent, result=result, damage=damage)}


def _side(row: Fields, prefix: str) -> Side:
    if armed := row.get(f"{prefix}power_used", False):
        require(row, f"{prefix}hero", f"Without it, {prefix}power_used means nothing.")
    tier, board = require(row, f"{prefix}tier"), row.get(f"{prefix}board", ())
    return Side(tier=tier, board=board, hero=row.get(f"{prefix}hero"), power_armed=armed)


def _hero(names: CardNames, name: str) -> Hero:
    hero = names.find(name, "hero")
    return Hero(card=Card(id=hero.id, name=hero.name), power=Card(id=str(hero.power)))


def _cards(names: CardNames, most: int, *types: str) -> CoreSchema:
    def split(cell: str) -> list[str]:
        parts = re.split(r"[,;|\n]", cell, maxsplit=100)
        return [part.strip() for part in parts if part.strip(" \t-")]

    def read(item: str, read_known: Any) -> Card:
        if item.startswith(_LACKING):
            return Card(id=_LACKING, name=fields.as_text(item[1:]) or None)
        return as_recorded(names.patch, read_known(item))

    card = fields.around(read, card_schema(names, *types))
    return fields.after(tuple, fields.before(split, fields.list_of(most, card, names.rejoin_items)))
