"""Putting recorded games into the warehouse, for the command line and the inbox alike."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from arenalab._errors import InputError, did_you_mean
from arenalab.analysis.battlegrounds.recorded import (
    GameRows,
    one_import_at_a_time,
    publish_games,
    publish_reviews,
    stored_games,
    stored_reviews,
)
from arenalab.sims.battlegrounds.advice.recorded.tabulating import game_row, turn_rows
from arenalab.sims.battlegrounds.engine.battle import Progress
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.recorded.identity import identified
from arenalab.sims.battlegrounds.formats.recorded.patches import build_note, patch_for
from arenalab.sims.battlegrounds.formats.recorded.record import Game
from arenalab.warehouse.store import Warehouse

Change = Literal["new", "updated", "unchanged"]


class Imported(NamedTuple):
    """What became of one game."""

    change: Change
    rows: GameRows
    patch: str
    note: str | None
    """On the cards in which the game's build differs from the patch."""

    def __str__(self) -> str:
        game = self.rows.game
        use = f"{game['usable_turns']} of {game['turns']} turns usable"
        if not load_patch(self.patch).rules.has_tavern:
            odds = [turn["win"] is not None for turn in self.rows.turns if turn["tier"]]
            use = f"{sum(odds)} of {len(odds)} battles with odds on patch {self.patch}"
        return f"game {game['game_id']} ({game['hero'] or 'no hero'}), {use}: {self.change}"


def import_games(
    store: Warehouse, games: Iterable[Game], progress: Progress | None = None
) -> dict[str, Imported]:
    """Join each game with what is stored of it. Nothing is published unless that adds something.

    The result is by the ids that the games came with. A mended typed game keeps its stored one.
    """
    games = list(games)
    with one_import_at_a_time(store):
        stored, joined = stored_games(store), dict[str, Game]()
        typed, stored_ids = _typed_games(stored), {}
        arriving = {game.game_id for game in games}
        for given in games:
            game = given
            if given.origin == "typed":
                # A stored game that arrives under its own id is not also mended by another.
                free = (typed.keys() - arriving) | (typed.keys() & {given.game_id})
                game = identified(given, {key: typed[key] for key in sorted(free)})
                typed[game.game_id] = game
                arriving.add(game.game_id)
            stored_ids[given.game_id] = game.game_id
            if game.game_id in stored and game.game_id not in joined:
                joined[game.game_id] = Game.from_json(stored[game.game_id].game["record"])
            joined[game.game_id] = game.completed_by(joined.get(game.game_id, game))
        outcomes = {}
        for game_id, game in joined.items():
            patch = patch_for(game)
            rows = GameRows.of(game_row(patch, game), list(turn_rows(patch, game)))
            change: Change = "unchanged" if rows == stored.get(game_id) else "updated"
            change = change if game_id in stored else "new"
            outcomes[game_id] = Imported(change, rows, patch.version, build_note(patch, game))
            stored[game_id] = rows
            if progress:
                progress(1)
        if any(outcome.change != "unchanged" for outcome in outcomes.values()):
            _publish(store, stored)
    return {given_id: outcomes[game_id] for given_id, game_id in stored_ids.items()}


def _typed_games(stored: dict[str, GameRows]) -> dict[str, Game]:
    rows = (one.game for one in stored.values() if one.game["origin"] == "typed")
    return {row["game_id"]: Game.from_json(row["record"]) for row in rows}


def remove_games(store: Warehouse, game_ids: Iterable[str]) -> None:
    """Their reviews go too. Other results stay until their day is run again."""
    with one_import_at_a_time(store):
        stored = stored_games(store)
        for game_id in dict.fromkeys(game_ids):
            if stored.pop(game_id, None) is None:
                raise InputError(f'no imported game "{game_id}".{did_you_mean(game_id, stored)}')
        _publish(store, stored)
        if (reviews := stored_reviews(store)).keys() - stored.keys():
            publish_reviews(store, reviews)


def _publish(store: Warehouse, games: dict[str, GameRows]) -> None:
    receipt = publish_games(store, games)
    if broken := [f'"{f.expectation}" {f.offending[:3]}' for f in receipt.findings if f.blocks]:
        raise InputError(
            f"Nothing was changed, as these checks failed: {', '.join(broken)}. "
            f"The rows are in {receipt.quarantine}."
        )
