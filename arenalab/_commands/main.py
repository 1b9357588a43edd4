"""`arenalab`: exit status 0 for success, 2 for bad input and 1 for a failed run."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from arenalab._commands import (
    advise,
    clean,
    datasets,
    doctor,
    export,
    forget,
    import_,
    odds,
    replay,
    review,
    run,
    sql,
    suite,
    ui,
)
from arenalab._errors import InputError
from arenalab.nethack_patch.toolchain import BuildError

_COMMANDS = (
    run,
    ui,
    sql,
    odds,
    advise,
    import_,
    review,
    replay,
    export,
    datasets,
    suite,
    doctor,
    forget,
    clean,
)
_INTERRUPTED = 130
_EXAMPLES = """examples:
  arenalab run
  arenalab sql "FROM latest_nethack_results WHERE monster = 'all'"
  arenalab odds fight.yaml
  arenalab advise --help

Everything that a run writes goes under $ARENALAB_HOME."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack some characters
    given = build_parser().parse_args(arguments)
    try:
        status: int = given.execute(given)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `arenalab sql ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, BuildError, OSError) as error:
        print(f"arenalab: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("arenalab: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    return status


def build_parser() -> argparse.ArgumentParser:
    """The parser of every command."""
    parser = argparse.ArgumentParser(
        prog="arenalab",
        description="Play, learn and evaluate NetHack arena fights and Hearthstone Battlegrounds.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        summary, _, examples = str(module.__doc__).partition("\n\n")
        command = commands.add_parser(
            module.__name__.rpartition(".")[2].rstrip("_"),
            help=summary,
            description=summary,
            epilog=examples,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser
