"""Seeds, derived from names and never from the clock, the batch size or the worker count."""

import hashlib
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

Purpose = Literal["behaviour", "online", "selection", "evaluation"]

# purpose | stream | index fills 53 bits, so that a seed survives JSON and spreadsheets' doubles.
_STREAM_BITS = 24
_INDEX_BITS = 26
MAX_EPISODES = 1 << _INDEX_BITS
FREE_SEEDS = 1 << (_STREAM_BITS + _INDEX_BITS)
"""Seeds below this belong to no purpose. They are for tuning, and for users."""


def named_seed(*names: object) -> int:
    """A 63-bit seed that depends on these names alone."""
    digest = hashlib.sha256("\x1f".join(map(str, names)).encode()).digest()
    return int.from_bytes(digest[:8]) >> 1


def episode_seeds(purpose: Purpose, run_seed: int, day: str, stream: str = "") -> range:
    """The consecutive seeds of one stream of episodes; slice it for as many as are needed.

    Purposes own separate ranges, so they never share a seed. Evaluation seeds ignore `day` and
    `stream`: every policy meets the same fights on every day. Selection seeds ignore `stream`, so
    that candidates are paired.
    """
    names = {"evaluation": (), "selection": (day,)}.get(purpose, (day, stream))
    block = named_seed(purpose, run_seed, *names) % (1 << _STREAM_BITS)
    first = (((get_args(Purpose).index(purpose) + 1) << _STREAM_BITS) | block) << _INDEX_BITS
    return range(first, first + MAX_EPISODES)


def purpose_of(seed: int) -> Purpose | None:
    """The purpose whose range holds this seed."""
    purposes: dict[int, Purpose] = dict(enumerate(get_args(Purpose), 1))
    return purposes.get(seed // FREE_SEEDS)


def mix(numbers: ArrayLike, salt: ArrayLike = 0) -> NDArray[np.uint64]:
    """Hash each number with its salt to 64 random-looking bits (the SplitMix64 finaliser)."""
    step = np.atleast_1d(salt).astype(np.uint64) + np.uint64(1)
    bits = np.atleast_1d(numbers).astype(np.uint64) + step * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def uniform(numbers: ArrayLike, salt: ArrayLike = 0) -> NDArray[np.float64]:
    """As `mix`, scaled to [0, 1)."""
    return (mix(numbers, salt) >> np.uint64(11)) * 2.0**-53
