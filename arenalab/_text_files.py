"""Reading the text files that people type, however their editor saved them."""

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import charset_normalizer

from arenalab._errors import InputError

# What a file may be in, by what its first bytes suggest. With a free choice, the detector takes
# short Windows-1252 files for UTF-16.
_CANDIDATES = {"utf-8": ["utf-8", "cp1252"], "utf-8-sig": ["utf-8"]}
_MARKDOWN_FENCE = re.compile(r"^[ \t]*+(```++|~~~++) ?\w*+[ \t]*+$", re.MULTILINE)
_MAX_TOML_BYTES = 100_000
_MAX_KEY_PARTS = 20
# tomllib's time and memory grow with the square of the number of a key's parts.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{_MAX_KEY_PARTS}}}")
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\xa0\u2212", "''\"\" -")
_BOOLEAN = re.compile(r"= *(true|false)\b", re.IGNORECASE)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > max_bytes
            raw = b"" if too_large else file.read(max_bytes + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if too_large or len(raw) > max_bytes:
        raise InputError(f"{path}: is larger than the limit of {max_bytes:,} bytes.")
    return raw


def read_text(path: Path, max_bytes: int) -> str:
    return decode(read_bytes(path, max_bytes), str(path))


def decode(raw: bytes, place: str) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    suggested = json.detect_encoding(raw)
    # A sample of one character turns off the statistics, which misjudge emoji and symbols.
    match = charset_normalizer.from_bytes(
        raw,
        cp_isolation=_CANDIDATES.get(suggested, [suggested]),
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{place}: is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def without_fences(text: str) -> str:
    """Empties the lines that open and close a Markdown code block, so line numbers still hold."""
    return _MARKDOWN_FENCE.sub("", text)


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables."""
    text = read_text(path, _MAX_TOML_BYTES)
    plain = _BOOLEAN.sub(lambda word: word[0].lower(), text.translate(_TYPOGRAPHY))
    if deep := _DEEP_KEY.search(text) or _DEEP_KEY.search(plain):
        line = text.count("\n", 0, deep.start()) + 1
        raise InputError(f"{path}: line {line}: a key is nested more than {_MAX_KEY_PARTS} deep.")
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
        # Only now, as valid text may hold these characters on purpose.
        return tomllib.loads(without_fences(plain))
    except ValueError as error:  # which also covers a number of thousands of digits
        raise InputError(f"{path}: is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path}: its lists or tables are nested too deeply.") from None
