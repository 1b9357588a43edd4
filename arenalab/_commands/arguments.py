"""Argument types that several commands take."""

import argparse
from collections.abc import Callable
from datetime import date


def day(text: str) -> date:
    """A date in ISO form."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f'"{text}" is not a day of the form YYYY-MM-DD') from None


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """A whole number within limits."""

    def convert(text: str) -> int:
        try:
            if low <= int(text) <= high:
                return int(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number from {low} to {high}')

    return convert


seed = whole_number(0, 2**31 - 1)
