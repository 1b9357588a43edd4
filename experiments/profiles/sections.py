"""The pieces that both games' sections of a profile are made of."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from arenalab._errors import InputError, did_you_mean
from arenalab._settings import Settings
from arenalab.experiments import players
from arenalab.experiments.plan import CHAMPION, MODEL_ID, PolicyFactory, StoredModel
from arenalab.experiments.user_code import UserCode
from arenalab.sims.seeds import MAX_EPISODES

Keys = dict[str, Any]


def _check_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if not (0 < len(name) <= 60 and all(c.isalnum() or c in "_-. " for c in name)):
        raise ValueError(f'"{name}" is not up to 60 letters, digits, spaces, "_", "-" and ".".')
    return name


Name = Annotated[str, AfterValidator(_check_name)]
Count = Annotated[int, Field(ge=0, le=MAX_EPISODES, strict=True)]


@dataclass(frozen=True)
class Place:
    """A key of a profile, for messages."""

    source: str
    keys: tuple[str, ...]
    import_folders: tuple[Path, ...]
    """Where this profile's `module:callable` policies are also looked for."""

    def __truediv__(self, key: str) -> "Place":
        return replace(self, keys=(*self.keys, key))

    def __str__(self) -> str:
        return f"{self.source}: {'.'.join(self.keys)}"

    def check(self, name: object, known: Collection[str], kind: str) -> None:
        """Refuse a name that is not among the known ones."""
        if not isinstance(name, str) or name not in known:
            hint = did_you_mean(str(name), known) or f" The choices are {', '.join(known)}."
            raise InputError(f'{self}: there is no {kind} "{name}".{hint}')


class Behaviour(Settings):
    """The episodes that fixed policies play each day for the offline learners."""

    episodes: dict[str, Count] = Field(default_factory=dict)
    """By policy, in each scenario."""
    epsilon: float = Field(default=0.1, ge=0, le=1)
    """How often an `exploring_` policy takes a random legal action."""


class GameSection(Settings):
    """The keys that every game has."""

    scenarios: dict[str, Keys] = Field(default_factory=dict)
    """Each scenario's settings, by its name. In NetHack, `base` names the built-in scenario that
    they change, and `models_of` a scenario whose models are evaluated here in place of training."""
    behaviour: Behaviour = Behaviour()
    online: dict[Name, Keys] = Field(default_factory=dict)
    """The online learners, by policy name. Their `replay` is a filter."""
    offline: dict[Name, Keys] = Field(default_factory=dict)
    """The offline learners, by policy name. Their `data` is a filter, a standard set or an
    export."""
    policies: dict[Name, str] = Field(default_factory=dict)
    """The user's own, as `module:callable` or a model id. They are evaluated with the rest."""

    def factories(
        self,
        place: Place,
        scripts: Collection[str],
        others: Mapping[str, PolicyFactory | StoredModel],
    ) -> dict[str, PolicyFactory | StoredModel]:
        """Every policy that needs no training. No two policies may share a name."""
        names = [prefix + script for prefix in ("", players.EXPLORING) for script in scripts]
        found: dict[str, PolicyFactory | StoredModel] = {
            **{name: partial(players.scripted, name, self.behaviour.epsilon) for name in names},
            **others,
        }
        taken = {*found, "human"}
        for table in ("online", "offline", "policies"):
            for name in getattr(self, table):
                if name in taken:
                    raise InputError(f'{place / table}: "{name}" is the name of another policy.')
                taken.add(name)
        for name, epsilon in (
            (CHAMPION, 0),
            (players.EXPLORING + CHAMPION, self.behaviour.epsilon),
        ):
            if name not in taken:  # a profile may have used the name for a policy of its own
                found[name] = StoredModel(CHAMPION, epsilon)
        for name, target in self.policies.items():
            if MODEL_ID.fullmatch(target):
                found[name] = StoredModel(target)
                continue
            try:
                code = UserCode.find(target, place.import_folders)
            except InputError as error:
                raise InputError(f"{place / 'policies' / name}: {error}") from None
            found[name] = partial(players.plugged_in, code)
        for name in self.behaviour.episodes:
            (place / "behaviour" / "episodes").check(name, found, "policy")
        return found
