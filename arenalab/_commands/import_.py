"""Import recorded Battlegrounds games: Power.log, HSReplay XML or a typed CSV, gzipped or not.

examples:
  arenalab import Power.log replays/*.xml.gz
  arenalab import Hearthstone/Logs
  arenalab import --remove 3bcb2ff585637304
  arenalab sql "SELECT game_id, turn, reason FROM recorded_turns WHERE NOT usable"

a typed game:
  turn,tier,tavern,board,opponent_tier,opponent_board,result
  1,1,Alleycat; Scallywag; Red Whelp,Alleycat; Tabbycat,1,Red Whelp,loss
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from arenalab._commands.progress import Progress
from arenalab._errors import InputError

if TYPE_CHECKING:
    from arenalab.warehouse.store import Warehouse

_BAD_INPUT = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument(
        "files",
        type=Path,
        nargs="*",
        default=[],
        metavar="FILE",
        help="a file, or the client's Logs folder",
    )
    choice.add_argument("--remove", nargs="+", metavar="GAME_ID", help="take imported games out")


def execute(given: argparse.Namespace) -> int:
    """A file that is refused does not keep the others out, but the exit status is then 2."""
    from arenalab.experiments.importing import import_games, remove_games
    from arenalab.sims.battlegrounds.formats.recorded.files import bytes_to_read, read_games
    from arenalab.warehouse.store import Warehouse

    store = Warehouse()
    if given.remove:
        remove_games(store, given.remove)
        _tell_dagster(store)
        print(f"Removed {', '.join(given.remove)}.")
        return 0
    found, status, progress = [], 0, Progress(bytes_to_read(*given.files), "bytes")
    for path in given.files:
        try:
            games, notes = read_games(path, progress.advance)
            found += [(path, game) for game in games]
            notes = [f"{path}: {note}" for note in notes]
        except InputError as refusal:
            notes, status = [str(refusal)], _BAD_INPUT
        progress.clear()
        for note in notes:
            print(f"arenalab: {note}", file=sys.stderr)
    progress.close()
    if found:
        progress = Progress(len(found), "games")
        outcomes = import_games(store, [game for _, game in found], progress.advance)
        progress.clear()
        _tell_dagster(store)
        for path, game in found:
            print(f"{path}: {outcomes[game.game_id]}")
            if difference := outcomes[game.game_id].note:
                print(f"arenalab: {path}: {difference}", file=sys.stderr)
        print("`arenalab review GAME_ID` shows where a game was won and lost.")
        print("`arenalab run --only battlegrounds` compares the policies on the usable turns.")
    return status


def _tell_dagster(store: "Warehouse") -> None:
    """So that a UI that is open shows the comparison as stale."""
    if (store.home / "dagster").exists():
        from arenalab.pipelines.instance import open_instance
        from arenalab.pipelines.mirror import mirror_games

        with open_instance(store.home) as instance:
            mirror_games(instance, store)
