"""The public call that reviews a recorded Battlegrounds game."""

import os
import re
from pathlib import Path

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.battlegrounds.advice.review.review import Review, review_game
from arenalab.sims.battlegrounds.engine.battle import Progress
from arenalab.sims.battlegrounds.formats.recorded.files import read_games
from arenalab.sims.battlegrounds.formats.recorded.record import Game, Reading

Location = str | os.PathLike[str]


def review(
    game: Location, *, game_id: str | None = None, seed: int = 0, home: Location | None = None
) -> Review:
    """The review of an imported game, given by its id, or of the game in a file.

    Of a file or a Logs folder with several games, `game_id` picks one.
    """
    games = {found.game_id: found for found in find_games(game, home).games}
    if game_id is None and len(games) == 1:
        (game_id,) = games
    if game_id not in games:
        raise InputError(f"{game}: game_id must be one of its games: {', '.join(games)}.")
    return review_game(games[game_id], seed)


def find_games(
    source: Location, home: Location | None = None, progress: Progress | None = None
) -> Reading:
    """The games of a file or, for a bare word that names none, the imported game with that id."""
    path = Path(source)
    if not (isinstance(source, str) and re.fullmatch(r"\w{1,64}", source)) or path.exists():
        return read_games(path, progress)
    from arenalab.analysis.battlegrounds.recorded import stored_games  # a file needs no warehouse
    from arenalab.warehouse.store import Warehouse

    stored = stored_games(Warehouse(home))
    if source.lower() not in stored:
        hint = did_you_mean(source, stored) or " The table recorded_games has the ids."
        raise InputError(f'no file and no imported game "{source}".{hint}')
    return Reading([Game.from_json(stored[source.lower()].game["record"])], [])
