"""Advise on a Battlegrounds turn, from a position in a JSON or YAML file.

examples:
  arenalab advise position.yaml
  arenalab advise position.yaml --seconds 10 --json
  arenalab advise heroes.yaml            # with only `heroes: [Rafaam, Kragg, Millhouse]`

a position:
  turn: 6
  hero: Rakanishu
  health: 31
  gold: 8
  tier: 3
  upgrade_cost: 7
  tavern: [Rat Pack, Houndmaster, Kaboom Bot, Alleycat]
  hand: [Gold Coin]
  board: [Kindly Grandmother 4/4, Scavenging Hyena, golden Harvest Golem taunt]
  opponent: {tier: 3, board: [Imp Gang Boss, Soul Juggler]}    # optional
  others: [28, 19, 35, 40, 22, 9]        # optional: the health of the rest of the lobby
  line: buy Rat Pack, play Rat Pack      # optional: moves of your own, to be scored
"""

import argparse
import json
from pathlib import Path

from arenalab._commands import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--seconds",
        type=float,
        metavar="S",
        help="think for about this long (default: a fixed number of battles, a second's worth)",
    )
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N")
    parser.add_argument(
        "--model-id",
        metavar="ID",
        help="a value network of the home, or champion for its newest (default: the packaged one)",
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def execute(given: argparse.Namespace) -> int:
    """Search the turn, and print the best line and the next best."""
    from arenalab._battlegrounds import value_network
    from arenalab.sims.battlegrounds.advice.advice import advise
    from arenalab.sims.battlegrounds.advice.report import report
    from arenalab.sims.battlegrounds.formats.fights.documents import read_document
    from arenalab.sims.battlegrounds.formats.fights.position import parse_position

    place, content = read_document(given.file, "position")
    position = parse_position(content, place)
    advice = advise(position, given.seconds, given.seed, value_network(given.model_id))
    print(json.dumps(advice.to_dict()) if given.json else "\n".join(report(position, advice)))
    return 0
