"""Make the random, medium, expert and replay data sets of a scenario, for Minari.

examples:
  arenalab datasets ~/.minari/datasets/arenalab
  arenalab datasets sets --scenario items --episodes 5000 --seed 1
  arenalab datasets sets --scenario lobby --suite
"""

import argparse

from arenalab._commands import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("destination", metavar="FOLDER", help="gets a new folder for each set")
    parser.add_argument("--scenario", default="weapons", metavar="NAME", help="default: weapons")
    parser.add_argument(
        "--episodes", type=int, default=1200, metavar="N", help="in all but replay; default: 1200"
    )
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N", help="default: 0")
    parser.add_argument("--dense", action="store_true", help="flat observations, for stock d3rlpy")
    parser.add_argument("--suite", action="store_true", help="its sets of the frozen suite instead")


def execute(given: argparse.Namespace) -> int:
    """Make the sets, and list them with the checksums that a colleague should get."""
    from tabulate import tabulate

    from arenalab._exports import make_datasets

    options = {
        "episodes": given.episodes,
        "seed": given.seed,
        "dense": given.dense,
        "suite": given.suite,
    }
    rows = [
        (made.path, made.episodes, made.steps, made.normalised_score, made.checksum[:16])
        for made in make_datasets(given.destination, given.scenario, **options).values()
    ]
    headers = ("folder", "episodes", "steps", "normalised score", "checksum")
    print(tabulate(rows, headers, floatfmt=".2f", intfmt=",", disable_numparse=[4]))
    return 0
