"""Checked values from a document, whatever their letter case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping
from numbers import Real
from typing import Any, NoReturn

from arenalab.sims.battlegrounds.formats.fights.limits import MAX_TEXT
from arenalab.sims.errors import InputError, did_you_mean

_TRUTHS = dict.fromkeys((True, "true", "yes", "1"), True)
_TRUTHS |= dict.fromkeys((False, "false", "no", "0"), False)
_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,18}(?=(\.0{1,2})?$)")


def spelling(text: str) -> str:
    """The letters and digits alone, so that `Mal'Ganis` is `malganis` and `Divine Shield` a key."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[\W_\N{MODIFIER LETTER APOSTROPHE}]", "", plain)


def shown(value: object) -> str:
    """A user's value in a message: short, and with no control characters."""
    if isinstance(value, Mapping):
        return "a group of keys"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None:
        return "nothing"
    if isinstance(value, int) and value.bit_length() > 128:
        return "so long a number"
    text = str(value) if len(str(value)) <= 50 else f"{str(value)[:50]}..."
    return '"' + "".join(c if c.isprintable() else "?" for c in text) + '"'


def within(place: str, part: str) -> str:
    """A place further in, as in `fight.yaml: player, minion 2`. A source's place ends in `:`."""
    return f"{place} {part}" if place.endswith(":") else f"{place}, {part}"


def refuse(place: str, cause: str) -> NoReturn:
    raise InputError(f"{place.removesuffix(':')}: {cause}")


def as_text(value: object, place: str) -> str:
    if not isinstance(value, str):
        refuse(place, f"must be text, not {shown(value)}.")
    if len(value) > MAX_TEXT:
        refuse(place, f"is longer than the limit of {MAX_TEXT} characters.")
    return " ".join(value.split())


def as_whole_number(value: Any, place: str, low: int, high: int) -> int:
    number = value
    if isinstance(value, str) and (digits := _WHOLE_NUMBER.match(value.strip())):
        number = int(digits[0])
    is_number = isinstance(number, Real) and not isinstance(value, bool)
    if not (is_number and low <= number <= high and number == int(number)):
        refuse(place, f"must be a whole number from {low:,} to {high:,}, not {shown(value)}.")
    return int(number)


def one_of(value: object, place: str, kind: str, known: Iterable[str]) -> str:
    """The known word that the value spells."""
    text, words = as_text(value, place), {spelling(word): word for word in known}
    if spelling(text) not in words:
        listed = f" The {kind}s are {', '.join(words.values())}." if len(words) < 25 else ""
        hint = did_you_mean(text, words.values()) or listed
        refuse(place, f"unknown {kind} {shown(text)}.{hint}")
    return words[spelling(text)]


class Fields:
    """A group of keys. An unknown key is refused, and one without a value counts as left out."""

    def __init__(self, given: object, place: str, keys: Collection[str]) -> None:
        if not isinstance(given, Mapping):
            refuse(place, f"expected the keys {', '.join(keys)}, but found {shown(given)}.")
        self.place = place
        self._values: dict[str, Any] = {}
        for key, value in given.items():
            name = key if key in keys else one_of(key, place, "key", keys)
            if name in self._values:
                refuse(place, f'the key "{name}" is given twice.')
            self._values[name] = value

    def __contains__(self, key: str) -> bool:
        return self._values.get(key) is not None

    def __getitem__(self, key: str) -> Any:
        self.require(key)
        return self._values[key]

    def get(self, key: str, default: Any = None) -> Any:
        value = self._values.get(key)
        return default if value is None else value

    def mentions(self, key: str) -> bool:
        """Whether the key is there at all, even without a value."""
        return key in self._values

    def at(self, key: str) -> str:
        return within(self.place, key)

    def require(self, key: str, hint: str = "") -> None:
        if key not in self:
            refuse(self.place, f'"{key}" is missing. {hint}'.strip())

    def number(self, key: str, low: int, high: int) -> int:
        return as_whole_number(self[key], self.at(key), low, high)

    def optional_number(self, key: str, low: int, high: int) -> int | None:
        return self.number(key, low, high) if key in self else None

    def flag(self, key: str) -> bool:
        value = self.get(key, False)
        word = value.strip().lower() if isinstance(value, str) else value
        if not isinstance(word, Hashable) or word not in _TRUTHS:
            refuse(self.at(key), f"must be true or false, not {shown(value)}.")
        return _TRUTHS[word]

    def items(self, key: str, most: int) -> list[Any]:
        """A list, without its empty rows. Text stands for its parts between commas or the like."""
        value = self._values.get(key)
        if isinstance(value, str):
            value = re.split(r"[,;\n]", value, maxsplit=MAX_TEXT)
        if not isinstance(value, list | tuple | None):
            refuse(self.at(key), f"must be a list, not {shown(value)}.")
        kept = [v for v in value or () if (v.strip() if isinstance(v, str) else v is not None)]
        if len(kept) > most:
            refuse(self.at(key), f"has room for {most}, not {len(kept):,}.")
        return kept
