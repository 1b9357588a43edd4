"""Schemas for what players type, whatever its letter case, spacing and punctuation.

They are pydantic-core's, as importing pydantic's models would slow `arenalab odds` by a third.
A function in a schema raises its cause alone, and `validate` puts the place before it.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NoReturn

from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_TEXT

after = core_schema.no_info_after_validator_function
before = core_schema.no_info_before_validator_function
around = core_schema.no_info_wrap_validator_function
read_by = core_schema.no_info_plain_validator_function

Fields = dict[str, Any]
"""The checked values of a group of keys. A key that has no value holds None."""

FLAG = before(
    lambda value: value.strip() if isinstance(value, str) else value, core_schema.bool_schema()
)
THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3}){1,5}"
"""The pattern of a number such as 1,008."""
_WHOLE_NUMBER = re.compile(rf"[+-]?(?:{THOUSANDS}|\d{{1,18}})(?=(\.0{{1,2}})?$)")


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


def refuse(place: str, cause: str) -> NoReturn:
    raise InputError(f"{place}: {cause}" if place else cause)


def require(fields: Fields, key: str, hint: str = "") -> Any:
    if fields.get(key) is None:
        raise InputError(f'"{key}" is missing. {hint}'.strip())
    return fields[key]


def as_text(value: object, place: str = "") -> str:
    if not isinstance(value, str):
        refuse(place, f"must be text, not {shown(value)}.")
    if len(value) > MAX_TEXT:
        refuse(place, f"is longer than the limit of {MAX_TEXT} characters.")
    return " ".join(value.split())


def as_whole_number(value: Any, place: str, low: int, high: int) -> int:
    """Stricter than pydantic, which reads both `true` and the ambiguous `1.000` as 1."""
    number = value
    if isinstance(value, str) and (digits := _WHOLE_NUMBER.match(value.strip())):
        number = int(digits[0].replace(",", ""))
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


def whole_number(low: int, high: int) -> CoreSchema:
    return read_by(lambda value: as_whole_number(value, "", low, high))


def list_of(
    most: int, item: CoreSchema | None = None, mend: Callable[[list[Any]], list[Any]] = list
) -> CoreSchema:
    """A list, without its empty rows. Text stands for its parts between commas or the like."""

    def rows(value: object) -> list[Any]:
        if isinstance(value, str):
            value = re.split(r"[,;\n]", value, maxsplit=MAX_TEXT)
        if not isinstance(value, list | tuple):
            raise InputError(f"must be a list, not {shown(value)}.")
        kept = [v for v in value if (v.strip() if isinstance(v, str) else v is not None)]
        if len(kept) > MAX_TEXT or len(kept := mend(kept)) > most:
            raise InputError(f"has room for {most}, not {len(kept):,}.")
        return kept

    return before(rows, core_schema.list_schema(item))


def group(
    keys: Mapping[str, CoreSchema],
    build: Callable[[Fields], object] = dict,
    mend: Callable[[Any], Mapping[Any, Any]] = dict,
) -> CoreSchema:
    """A group of keys, from which `build` makes the result. An unknown key is refused."""

    def respell(given: object) -> Fields:
        if not isinstance(given, Mapping):
            raise InputError(f"expected the keys {', '.join(keys)}, but found {shown(given)}.")
        fields = {}
        for key, value in mend(given).items():
            name = key if key in keys else one_of(key, "", "key", keys)
            if name in fields:
                raise InputError(f'the key "{name}" is given twice.')
            fields[name] = value
        return fields

    optional = {
        key: core_schema.typed_dict_field(core_schema.nullable_schema(schema), required=False)
        for key, schema in keys.items()
    }
    return after(build, before(respell, core_schema.typed_dict_schema(optional)))


def validate(validator: SchemaValidator, given: object, source: str, is_row: bool = False) -> Any:
    """Refuses the first mistake, with its place: `fight.yaml: player, minion 2: ...`."""
    try:
        return validator.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
    path = ", ".join(key if isinstance(key, str) else f"card {key + 1}" for key in first["loc"])
    path = path.replace("others, card", "others, player").replace("line, card", "line, move")
    path = path.replace("heroes, card", "heroes, hero")
    suffix = f", {path}" if is_row else f": {path.replace('board, card', 'minion')}"
    place = source + suffix if path else source
    if first["type"] == "value_error":
        refuse(place, str(first["ctx"]["error"]))
    refuse(place, f"must be true or false, not {shown(first['input'])}.")  # only FLAG is left
