"""The commands, from their parsers."""

import argparse
from collections.abc import Iterator
from textwrap import dedent

from arenalab._commands.main import build_parser
from tools.reference.markdown import table


def page() -> Iterator[str]:
    """Every command with its options and examples."""
    yield "# Commands"
    yield (
        "Results go to standard output, and progress to standard error. The exit status is 0 for "
        "success, 1 if a run failed or `doctor` found damage, 2 for bad input and 130 after Ctrl-C."
    )
    (commands,) = (a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    for name, parser in commands.choices.items():
        yield f"## arenalab {name}"
        yield str(parser.description)
        options = [action for action in parser._actions if action.dest != "help"]
        rows = ((_usage(o), _default(o), (o.help or "") % vars(o)) for o in options)
        yield table(("Argument", "Default", "Meaning"), rows)
        if parser.epilog:
            yield f"```text\n{dedent(parser.epilog).strip()}\n```"


def _usage(option: argparse.Action) -> str:
    value = option.metavar or "|".join(map(str, option.choices or ())) or option.dest.upper()
    words = [", ".join(option.option_strings), "" if option.nargs == 0 else str(value)]
    return f"`{' '.join(words).strip()}{'...' * (option.nargs in ('+', '*'))}`"


def _default(option: argparse.Action) -> str:
    return f"`{option.default}`" if type(option.default) in (str, int) else ""
