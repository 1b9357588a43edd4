"""Unfolding lists of values into a grid of variants."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from arenalab._errors import InputError
from arenalab._settings import overlay
from arenalab.experiments.profiles.sections import Keys, Place

MAX_GRID = 256
"""Trainings that one table may unfold into."""


def sweep(variant: str, keys: Keys, seeds: int, place: Place) -> Iterator[tuple[str, Keys]]:
    """Each point's variant name and keys, as in `alpha=0.1, seed=2`. Seed 0 goes unnamed."""
    axes = dict(_axes(keys, ()))
    for path, values in axes.items():
        if not values or len({_label(path, value) for value in values}) < len(values):
            raise InputError(f"{place / '.'.join(path)}: list one value or more, each once.")
    if (size := seeds * prod(map(len, axes.values()))) > MAX_GRID:
        raise InputError(f"{place}: makes {size:,} trainings, and the limit is {MAX_GRID}.")
    for point, seed in product(product(*axes.values()), range(seeds)):
        chosen, words = keys, [] if variant == "default" else [variant]
        for path, value in zip(axes, point, strict=True):
            words += [_label(path, value)] if len(axes[path]) > 1 else []
            for key in reversed(path):
                value = {key: value}
            chosen = overlay(chosen, value)
        yield ", ".join([*words, f"seed={seed}"] if seed else words) or "default", chosen


def _axes(keys: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """`hidden` is a list already, so its axis is a list of lists."""
    for key, value in keys.items():
        if key == "options" and isinstance(value, dict) and not path:
            yield from _axes(value, (key,))
        elif isinstance(value, list) and (
            key != "hidden" or (value and all(isinstance(item, list) for item in value))
        ):
            yield (*path, key), value


def _label(path: tuple[str, ...], value: object) -> str:
    text = "x".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"{path[-1]}={text.lower() if isinstance(value, bool) else text}"
