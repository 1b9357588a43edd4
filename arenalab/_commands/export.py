"""Write a selection of episodes as a Minari data set, or as Parquet files.

examples:
  arenalab export weapons-expert-v0 --scenario weapons --policy expert
  arenalab export fights --scenario items --purpose evaluation --format parquet
  arenalab export lobby-expert-v0 --scenario lobby --purpose evaluation --opponent greedy
"""

import argparse
from typing import get_args

from arenalab._commands import arguments
from arenalab.sims.seeds import Purpose

_FILTERS = (
    "policies",
    "variants",
    "purposes",
    "profiles",
    "run_seeds",
    "opponents",
    "first_day",
    "last_day",
    "max_steps",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("destination", metavar="DESTINATION", help="a new folder")
    parser.add_argument(
        "--scenario",
        default="weapons",
        metavar="NAME",
        help="weapons (default), items, lobby, six_turns or a profile's own",
    )
    parser.add_argument("--format", choices=["minari", "parquet"], default="minari")
    parser.add_argument("--dense", action="store_true", help="flat observations, for stock d3rlpy")
    only = parser.add_argument_group("filters", "Repeat any of the first six to allow several.")
    only.add_argument("--policy", dest="policies", action="append", metavar="NAME")
    only.add_argument("--variant", dest="variants", action="append", metavar="NAME")
    only.add_argument(
        "--purpose",
        dest="purposes",
        action="append",
        choices=get_args(Purpose),
        help="default: behaviour and online",
    )
    only.add_argument("--profile", dest="profiles", action="append", metavar="NAME")
    only.add_argument("--seed", dest="run_seeds", action="append", type=arguments.seed, metavar="N")
    only.add_argument(
        "--opponent",
        dest="opponents",
        action="append",
        metavar="NAME",
        help="a monster, or the bot in a lobby's other seats. One export holds one bot's lobbies",
    )
    only.add_argument("--first-day", type=arguments.day, metavar="YYYY-MM-DD")
    only.add_argument("--last-day", type=arguments.day, metavar="YYYY-MM-DD")
    only.add_argument("--max-steps", type=int, metavar="N", help="a cap; the newest are kept")


def execute(given: argparse.Namespace) -> int:
    """Export, and say how much."""
    from arenalab._exports import export

    filters = {name: value for name in _FILTERS if (value := getattr(given, name)) is not None}
    count = export(
        given.destination, given.scenario, format=given.format, dense=given.dense, **filters
    )
    print(f"Wrote {count:,} episodes to {given.destination}.")
    return 0
