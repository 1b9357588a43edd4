"""Review a Battlegrounds game: what each decision cost, and how lucky each battle was.

examples:
  arenalab review Power.log
  arenalab review Hearthstone/Logs --last
  arenalab review 3bcb2ff585637304 --html review.html
  arenalab sql "SELECT game_id, hero, turns FROM recorded_games"
"""

import argparse
import json
import sys
from pathlib import Path

from arenalab._commands import arguments
from arenalab._commands.progress import Progress
from arenalab._files import replacing
from arenalab._outputs import output_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "game",
        metavar="GAME_ID|FILE",
        help="an imported game, or a file or folder that `import` reads",
    )
    parser.add_argument("--last", action="store_true", help="review only the last game in it")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each game")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page")
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N")


def execute(given: argparse.Namespace) -> int:
    """Review every game of the file. Nothing is imported."""
    from arenalab._reviews import find_games
    from arenalab.sims.battlegrounds.advice.review.page import review_page
    from arenalab.sims.battlegrounds.advice.review.report import report
    from arenalab.sims.battlegrounds.advice.review.review import review_game
    from arenalab.sims.battlegrounds.formats.recorded.files import bytes_to_read
    from arenalab.warehouse.home import find_home, refuse_own_path

    source = Path(given.game)
    if given.html:
        refuse_own_path(find_home(), given.html.expanduser())
        given.html = output_file(given.html, "html", [source])
    progress = Progress(bytes_to_read(source), "bytes")
    try:
        games, notes = find_games(given.game, progress=progress.advance)
    finally:
        progress.close()
    games = games[-1:] if given.last else games
    for note in notes:
        print(f"arenalab: {given.game}: {note}", file=sys.stderr)
    progress = Progress(sum(len(game.turns) for game in games), "turns")
    reviews = [review_game(game, given.seed, progress.advance) for game in games]
    progress.clear()
    if given.html:
        with replacing(given.html) as scratch:
            scratch.write_text(review_page(reviews), encoding="utf-8")
    if given.json:
        print(*(json.dumps(review.to_dict()) for review in reviews), sep="\n")
    else:
        print(*("\n".join(report(review)) for review in reviews), sep="\n\n\n")
    return 0
