"""The imported games. They are one batch of no profile, which each import that adds replaces."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import pyarrow as pa

from arenalab._files import locked
from arenalab.warehouse.ledger.batches import SHARED, Batch
from arenalab.warehouse.store import Receipt, Stage, Warehouse
from arenalab.warehouse.tables.schema import tables

Row = dict[str, Any]

ASSET = "recorded_games"
REVIEWS = "recorded_reviews"
INBOX_FOLDER = "inbox"


class GameRows(NamedTuple):
    """One game's row of `recorded_games` and its rows of `recorded_turns`, with every column."""

    game: Row
    turns: list[Row]

    @classmethod
    def of(cls, game: Row, turns: list[Row]) -> "GameRows":
        """Columns that are left out become NULL, as they would be when read back."""
        blank = dict.fromkeys(tables()["recorded_turns"].types)
        return cls(game, [blank | turn for turn in turns])


def stored_games(store: Warehouse) -> dict[str, GameRows]:
    """Every imported game, by id."""
    rows = partial(_rows, store, store.ledger().published(SHARED).get(ASSET))
    games = {row["game_id"]: GameRows(row, []) for row in rows("recorded_games")}
    for row in rows("recorded_turns"):
        if row["game_id"] in games:
            games[row["game_id"]].turns.append(row)
    return games


def lost_games(store: Warehouse) -> set[str]:
    """The ids of the games whose turns are stored, but whose own row a repair has taken out."""
    turns = _rows(store, store.ledger().published(SHARED).get(ASSET), "recorded_turns")
    return {row["game_id"] for row in turns} - stored_games(store).keys()


def stored_reviews(store: Warehouse) -> dict[str, list[Row]]:
    """The rows of `recorded_reviews`, by game."""
    reviews: dict[str, list[Row]] = {}
    for row in _rows(store, store.ledger().published(SHARED).get(REVIEWS), REVIEWS):
        reviews.setdefault(row["game_id"], []).append(row)
    return reviews


def _rows(store: Warehouse, batch: Batch | None, table: str) -> Iterator[Row]:
    ledger = store.ledger()
    for file in batch.files_of(table) if batch else ():
        yield from ledger.read(file).to_pylist()


def _write(stage: Stage, table: str, rows: Iterable[Row]) -> None:
    """A file for each start of a game's id, so that damage to one costs few games."""
    for _, own in groupby(rows, lambda row: row["game_id"][:2]):
        stage.part().write_rows(table, pa.Table.from_pylist(list(own), tables()[table].arrow))


@contextmanager
def one_import_at_a_time(store: Warehouse) -> Iterator[None]:
    """Hold this from reading the games to publishing them, or another import's could be lost."""
    inbox = store.home / INBOX_FOLDER
    inbox.mkdir(parents=True, exist_ok=True)
    with locked(inbox):
        yield


def publish_games(store: Warehouse, games: dict[str, GameRows]) -> Receipt:
    """Make these the imported games, unless they fail validation."""
    ordered = [games[game_id] for game_id in sorted(games)]
    with store.stage(ASSET, SHARED, profile_hash="") as stage:
        _write(stage, "recorded_games", (own.game for own in ordered))
        _write(stage, "recorded_turns", (turn for own in ordered for turn in own.turns))
        return store.publish(stage)


def publish_reviews(store: Warehouse, reviews: dict[str, list[Row]]) -> Receipt:
    """Make these the reviews, less those of games that have been taken out."""
    kept = sorted(reviews.keys() & stored_games(store).keys())
    with store.stage(REVIEWS, SHARED, profile_hash="") as stage:
        _write(stage, REVIEWS, (row for game_id in kept for row in reviews[game_id]))
        return store.publish(stage)
