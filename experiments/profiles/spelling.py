"""A profile's words in our letter case, so that only the user's own names depend on theirs."""

from collections.abc import Collection
from typing import Any

from arenalab._errors import InputError

# Under these keys stand names that users choose, their paths, and their `module:callable`s.
_NAMING = {"name", "base", "profiles", "variants", "policies", "episodes", "games"}
_NAMING |= {"online", "offline", "start", "changes"}
_MAX_DEPTH = 20


def respelt(keys: dict[str, Any], ours: Collection[str], place: str) -> dict[str, Any]:
    """Keys and text in lower case and without stray spaces, but for names that are not `ours`."""

    def word(text: str, under: str) -> str:
        plain = " ".join(text.split()).lower()
        return text.strip() if under in _NAMING and plain not in ours else plain

    def walk(value: Any, path: tuple[str, ...], depth: int) -> Any:
        under = path[-1] if path else ""
        if depth > _MAX_DEPTH:
            raise InputError(f"{place}: is nested more than {_MAX_DEPTH} deep.")
        if under == "options" and path[1:2] == ("offline",) and len(path) > 3:
            return value  # the settings of a user's own algorithm
        if isinstance(value, str):
            is_callable = path[-2:-1] == ("policies",) or (under == "algorithm" and ":" in value)
            return value.strip() if is_callable or under == "data" else word(value, under)
        if isinstance(value, list):
            return [walk(item, path, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        table: dict[str, Any] = {}
        for typed, item in value.items():
            key = word(typed, under)
            put(table, (*path, key), walk(item, (*path, key), depth + 1))
        return table

    def put(table: dict[str, Any], path: tuple[str, ...], value: Any) -> None:
        key = path[-1]
        if key not in table:
            table[key] = value
        elif isinstance(table[key], dict) and isinstance(value, dict):  # two spellings of one
            for inner, item in value.items():
                put(table[key], (*path, inner), item)
        else:
            raise InputError(f"{place}: {'.'.join(path)}: is given twice, in two spellings.")

    return dict(walk(keys, (), 0))
