"""Give the odds of the Battlegrounds fights in a JSON, YAML or JSON Lines file.

examples:
  arenalab odds fight.yaml
  arenalab odds fight.yaml --best-order --sample loss
  arenalab odds fights.jsonl --battles 50000 --json

a fight:
  player:
    tier: 3                  # optional beside it: hero, health
    board:
      - {name: Rat Pack, attack: 4, health: 4, keywords: [taunt]}
      - golden Kaboom Bot 6/6 divine shield
      - Alleycat
  opponent: {tier: 2, board: [Harvest Golem]}    # or `typical`, with `turn: 5`

The cards tell the patch. Where they fit both, add `patch: 20.0.2` or `patch: 37.0.0`.
"""

import argparse
import json
from pathlib import Path

from arenalab._commands import arguments
from arenalab._commands.progress import Progress
from arenalab.sims.battlegrounds.formats.fights.limits import DEFAULT_BATTLES, MAX_BATTLES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--battles",
        type=arguments.whole_number(1, MAX_BATTLES),
        default=DEFAULT_BATTLES,
        metavar="N",
        help="for each fight (default: %(default)s)",
    )
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N")
    parser.add_argument("--best-order", action="store_true", help="search the player's orders")
    parser.add_argument(
        "--sample",
        type=str.lower,
        choices=["win", "tie", "loss"],
        help="tell one battle that ends so",
    )
    parser.add_argument("--json", action="store_true", help="print one line for each fight")


def execute(given: argparse.Namespace) -> int:
    """A mistake anywhere in the file is reported before any odds are."""
    from arenalab.sims.battlegrounds.advice.odds.odds import fight_odds
    from arenalab.sims.battlegrounds.advice.odds.report import report
    from arenalab.sims.battlegrounds.formats.fights.fight import read_fights

    fights = read_fights(given.file)
    progress = Progress(len(fights) * given.battles, "battles")
    for number, fight in enumerate(fights, 1):
        odds = fight_odds(
            fight,
            given.battles,
            given.seed,
            reorder=given.best_order,
            sample=given.sample,
            progress=progress.advance,
        )
        progress.clear()
        if given.json:
            print(json.dumps(odds.to_dict()))
        else:
            lines = report(fight, odds, given.sample, number if len(fights) > 1 else None)
            print(*lines, sep="\n", end="\n\n" if number < len(fights) else "\n")
    return 0
