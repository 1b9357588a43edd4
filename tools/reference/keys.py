"""The keys of profiles and of `settings.toml`, from the classes that check them."""

import inspect
import json
from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from arenalab._settings import Settings
from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.profiles.learners import PRESETS, LayerKeys, LoggingKeys, TrainingKeys
from arenalab.experiments.profiles.loading import ProfileFile
from arenalab.learning.settings import (
    OFFLINE_PRESETS,
    PPO_DEFAULTS,
    OfflineSettings,
    OnlineSettings,
)
from arenalab.sims.battlegrounds.environment.scenario import LobbyScenario, SixTurnScenario
from arenalab.sims.battlegrounds.players.search import SEARCHES
from arenalab.sims.nethack.scenario import ArenaScenario, DungeonScenario
from arenalab.warehouse.reading.selection import EpisodeFilter
from tools.reference.markdown import table

_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
_SECTIONS: dict[str, tuple[str, tuple[type[Settings], ...]]] = {
    "Arena scenarios": ("`nethack.scenarios.NAME`", (ArenaScenario,)),
    "Dungeon scenarios": ("`nethack.scenarios.NAME`", (DungeonScenario,)),
    "The lobby": ("`battlegrounds.scenarios.lobby`", (LobbyScenario,)),
    "Six turns": ("`battlegrounds.scenarios.six_turns`", (SixTurnScenario,)),
    "Every learner": ("`GAME.online.NAME` or `GAME.offline.NAME`", (LayerKeys, TrainingKeys)),
    "Online learners": ("`GAME.online.NAME`", (LoggingKeys, OnlineSettings)),
    "Offline learners": ("`GAME.offline.NAME`", (OfflineSettings,)),
    "Filters": ("an offline learner's `data`, or an online one's `replay`", (EpisodeFilter,)),
    **{name: (f"`battlegrounds.search.{name}`", (kind,)) for name, kind in SEARCHES.items()},
}


def profiles_page() -> Iterator[str]:
    """The keys of the file, then those of the tables that depend on what they describe."""
    yield "# Profile keys"
    yield (
        "[Profiles](../profiles.md) explains how they combine. The defaults are those that hold "
        "where no base profile gives the key. A scenario's keys are also keywords of `gym.make`."
    )
    yield _keys(ProfileFile)
    for title, (place, kinds) in _SECTIONS.items():
        yield f"## {title}"
        yield f"Under {place}."
        yield _keys(*kinds)
    yield "## What a name implies"
    rows = [(f"`{name}`", _changes(keys)) for name, keys in PRESETS.items() if keys]
    yield table(("Learner", "Defaults"), [*rows, ('`algorithm = "ppo"`', _changes(PPO_DEFAULTS))])


def settings_page() -> Iterator[str]:
    """The keys of `settings.toml`."""
    yield "# Settings"
    yield "`settings.toml` in the home is optional. Restart `arenalab ui` after a change."
    yield _keys(HomeSettings)


def _keys(*kinds: type[Settings]) -> str:
    rows = (row for kind in kinds for row in _rows(kind, ""))
    return table(("Key", "Default", "Values", "Meaning"), rows)


def _rows(kind: type[Settings], prefix: str) -> Iterator[tuple[str, str, str, str]]:
    for name, field in kind.model_fields.items():
        if name == "name" and kind is not ProfileFile:  # a scenario is named by its table
            continue
        inner = next(_tables_in(field.annotation), None)
        meaning = field.description or (inspect.getdoc(inner) if inner else None)
        if not meaning:
            raise LookupError(f"{kind.__qualname__}.{name} has no docstring.")
        yield f"`{prefix}{name}`", _default(field), _values(field), meaning
        if inner:
            by_name = get_origin(field.annotation) is dict
            yield from _rows(inner, f"{prefix}{name}.{'NAME.' * by_name}")


def _tables_in(annotation: Any) -> Iterator[type[Settings]]:
    if get_origin(annotation) is None and isinstance(annotation, type):
        yield from [annotation] if issubclass(annotation, Settings) else []
    for argument in get_args(annotation):
        yield from _tables_in(argument)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "" if any(_tables_in(field.annotation)) else "required"
    if field.default_factory or field.default is None or isinstance(field.default, Settings):
        return ""
    return f"`{_toml(field.default)}`"


def _values(field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return ", ".join(f"`{choice}`" for choice in get_args(field.annotation))
    limits = (
        f"{word} {getattr(limit, name):,}".removesuffix(".0")
        for name, word in _BOUNDS.items()
        for limit in field.metadata
        if hasattr(limit, name)
    )
    return ", ".join(limits)


def _changes(keys: Mapping[str, Any]) -> str:
    usual = {} if keys in OFFLINE_PRESETS.values() else OnlineSettings().model_dump()
    return ", ".join(f"`{k} = {_toml(v)}`" for k, v in keys.items() if usual.get(k) != v)


def _toml(value: object) -> str:
    return json.dumps(to_jsonable_python(value), ensure_ascii=False)
