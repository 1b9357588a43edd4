"""The report's templates."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby
from pathlib import Path

import jinja2


def load_templates() -> jinja2.Environment:
    """They escape all that they are given."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["days"] = _day_ranges
    return templates


def _day_ranges(days: Iterable[date]) -> str:
    """Newest first, with each unbroken stretch as its two ends."""
    numbered = enumerate(sorted(set(days)))
    stretches = [
        [day for _, day in stretch]
        for _, stretch in groupby(numbered, lambda pair: pair[1].toordinal() - pair[0])
    ]
    return ", ".join(f"{s[0]} to {s[-1]}" if s[1:] else str(s[0]) for s in reversed(stretches))
