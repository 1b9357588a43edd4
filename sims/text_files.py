"""Reading the text files that people type, however their editor saved them."""

import codecs
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from arenalab.sims.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, with which it starts
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_MAX_TOML_BYTES = 1_000_000
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\xa0\u2212", "''\"\" -")
_BOOLEAN = re.compile(r"= *(true|false)\b", re.IGNORECASE)


def read_text(path: Path, max_bytes: int) -> str:
    """A file's text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(raw) > max_bytes:
        raise InputError(f"{path}: is larger than the limit of {max_bytes:,} bytes.")
    return decode(raw, str(path))


def decode(raw: bytes, place: str) -> str:
    """As `read_text`, for bytes that are already at hand."""
    encodings = [name for mark, name in _MARKS if raw.startswith(mark)][:1]
    if not encodings and b"\0" in raw[:2]:
        encodings = ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    for encoding in encodings or ("utf-8", "cp1252"):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{place}: is not a text file. Save it as UTF-8.")


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables."""
    text = read_text(path, _MAX_TOML_BYTES)
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
        # Only now, as valid text may hold these characters on purpose.
        plain = _BOOLEAN.sub(lambda word: word[0].lower(), text.translate(_TYPOGRAPHY))
        return tomllib.loads(plain)
    except ValueError as error:  # which also covers a number of thousands of digits
        raise InputError(f"{path}: is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path}: its lists or tables are nested too deeply.") from None
