"""Train BC, filtered BC, CQL, BCQ and IQL on the frozen suite, and print one table.

examples:
  arenalab suite --results suite-results
  arenalab suite items-stitch-v1 --methods filtered_bc cql --seeds 10 --updates 2000
"""

import argparse
from pathlib import Path

from arenalab._commands import arguments

_METHODS = ("bc", "filtered_bc", "cql", "bcq", "iql")
_NOTE = """
Each cell is the interquartile mean (IQM) over its trainings, with a 95% interval. Scores
are the win % in weapons and items, the survival % in dungeon and the mean place in lobby. The last
row is over all sets and trainings, where random play scores 0 and the champion 1."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("sets", nargs="*", metavar="SET", help="default: all of them")
    parser.add_argument(
        "--methods",
        nargs="+",
        type=str.lower,
        choices=_METHODS,
        default=_METHODS,
        metavar="NAME",
        help=f"the first is the baseline; default: {' '.join(_METHODS)}",
    )
    for option, low, high, default, meaning in (
        ("--seeds", 1, 100, 3, "trainings of each method on each set"),
        ("--updates", 1, 10**7, 400, "gradient steps in each, on 1,024 transitions"),
        ("--fights", 24, 10**5, 1200, "test fights for each model, or 12 times its lobbies"),
    ):
        kind, text = arguments.whole_number(low, high), f"{meaning}; default: {default}"
        parser.add_argument(option, type=kind, default=default, metavar="N", help=text)
    parser.add_argument(
        "--results",
        type=Path,
        metavar="FOLDER",
        help="keeps each training's settings and scores as JSON, and a rerun goes on from them",
    )


def execute(given: argparse.Namespace) -> int:
    """Train what `--results` lacks, and print the table."""
    from arenalab._commands.formats import write_table
    from arenalab._commands.progress import Progress
    from arenalab.analysis.suite import suite_table
    from arenalab.experiments.suite import Sizes, run_suite
    from arenalab.learning.suite import suite_names

    names = list(dict.fromkeys(name.lower() for name in given.sets)) or suite_names()
    methods = list(dict.fromkeys(given.methods))
    if results := given.results and given.results.expanduser():
        results.mkdir(parents=True, exist_ok=True)
    progress, trainings = Progress(len(names) * len(methods) * given.seeds, "trainings"), []
    for tested in run_suite(
        names, methods, Sizes(given.seeds, given.updates, given.fights), results
    ):
        trainings.append(tested)
        progress.advance(1)
    progress.clear()
    write_table(*suite_table(trainings))
    print(_NOTE)
    return 0
