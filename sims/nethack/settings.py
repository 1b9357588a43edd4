"""What a profile may set about an arena fight."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, StrictBool, field_validator, model_validator

from arenalab._errors import did_you_mean
from arenalab._settings import Settings
from arenalab.sims.nethack import paper
from arenalab.sims.nethack.catalog import ROLES, Item, catalog, item_named, species_named
from arenalab.sims.simulator import Scenario

MAX_LEVEL = 30
MAX_KIT = 40
_SPARE_STACKS = 2  # for picked-up projectiles that do not stack with those carried

Whole = Annotated[int, Field(strict=True)]
Reward = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]


def each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    """The names, unless one is repeated."""
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f'"{name}" is listed {times} times. List it once.')
    return names


def role_named(role: str) -> str:
    """One of `ROLES`, from any letter case."""
    if role.casefold() not in ROLES:
        hint = did_you_mean(role, ROLES) or f" The roles are {', '.join(ROLES)}."
        raise ValueError(f'no role "{role}".{hint}')
    return role.casefold()


def _item_names(names: tuple[str, ...]) -> tuple[str, ...]:
    return each_once(tuple(item_named(name).name for name in names))


_Items = Annotated[tuple[str, ...], AfterValidator(_item_names)]


class DifficultyRange(Settings):
    """Every monster in this range that the game makes at random and that keeps its shape."""

    min_difficulty: Whole = Field(ge=0)
    max_difficulty: Whole = Field(ge=0)

    def names(self) -> tuple[str, ...]:
        ordinary = sorted(
            (species for species in catalog().species if species.is_ordinary),
            key=lambda species: species.difficulty,
        )
        low, high = self.min_difficulty, self.max_difficulty
        names = tuple(species.name for species in ordinary if low <= species.difficulty <= high)
        if not names:
            raise ValueError(
                f"no monster has a difficulty from {low} to {high}. Difficulties run from "
                f"{ordinary[0].difficulty} to {ordinary[-1].difficulty}."
            )
        return names


class ItemPool(Settings):
    """Items of which the hero is given some at random."""

    items: _Items
    """The game's names, in any letter case, such as `wand of cold`."""
    count: Whole = Field(default=1, ge=0)
    """How many different ones are drawn. 0 switches the pool off."""

    @model_validator(mode="after")
    def _has_enough(self) -> Self:
        if self.count > len(self.items):
            raise ValueError(
                f"count is {self.count}, but the pool has {len(self.items)} items. "
                "Lower it or list more."
            )
        return self


class Rewards(Settings):
    """What an action earns."""

    win: Reward = 10.0
    """If the monster dies."""
    death: Reward = -1.0
    """If the hero dies."""
    step: Reward = -0.01
    """Otherwise."""


class ArenaSettings(Scenario):
    """One hero against one monster, from opposite corners of a lit room."""

    game: ClassVar[str] = "nethack"

    monsters: tuple[str, ...] = paper.MONSTERS
    """Names, or a table of `min_difficulty` and `max_difficulty`. Seeds take them in turn."""
    role: str = "barbarian"
    """Any of the 13. The hero is human, and chaotic if the role allows it."""
    level_offset: Whole = Field(default=2, ge=-60, le=MAX_LEVEL)
    """The hero's experience level is the monster's difficulty plus this, kept from 1 to 30."""
    level: Whole | None = Field(default=None, ge=1, le=MAX_LEVEL)
    """One experience level for every fight, in place of `level_offset`."""
    room_width: Whole = Field(default=16, ge=2, le=76)
    """Floor squares."""
    room_height: Whole = Field(default=8, ge=2, le=19)
    """Floor squares."""
    item_pools: dict[str, ItemPool] = Field(default_factory=dict)
    """By name. `weapons` has `iron`, `silver`, `wood`, `metal` and `launcher`, and `items` adds
    `armor`, `potion`, `scroll` and `wand`. The hero can start with at most 40 items."""
    projectiles: _Items = paper.PROJECTILES
    """Each launcher comes with one of these that fits it. The hero can pick up any of them."""
    projectile_count: Whole = Field(default=10, ge=1, le=100)
    """The size of a stack of projectiles."""
    max_actions: Whole = Field(default=200, ge=1, le=10_000)
    """A fight that lasts this long ends as a `timeout`."""
    rewards: Rewards = Rewards()
    summoning: StrictBool = False
    """Whether more monsters can be made. Puddings divide either way. Only the first has to die."""

    @property
    def opponents(self) -> tuple[str, ...]:
        """The monster of an episode is `opponents[seed % len(opponents)]`."""
        return self.monsters

    @property
    def pools(self) -> dict[str, ItemPool]:
        """The pools that are drawn from, in an order that does not depend on the profile's."""
        return {name: pool for name, pool in sorted(self.item_pools.items()) if pool.count}

    @property
    def items(self) -> list[Item]:
        """Every kind of item that the hero can come to carry, in NetHack's order."""
        names = {name for pool in self.pools.values() for name in pool.items}
        return sorted(map(item_named, names.union(self.projectiles)), key=lambda item: item.id)

    @property
    def pack_size(self) -> int:
        """The most stacks that the hero can carry."""
        return self.kit_size + _SPARE_STACKS

    @property
    def item_use_count(self) -> int:
        """The most potions, scrolls and wands that the hero can have to use."""
        return self.most_drawn("potion", "scroll", "wand")

    def level_against(self, monster: str) -> int:
        """The hero's experience level."""
        level = self.level or species_named(monster).difficulty + self.level_offset
        return min(max(level, 1), MAX_LEVEL)

    def projectiles_for(self, launcher: str) -> tuple[str, ...]:
        """Those of `projectiles` that it shoots."""
        items = map(item_named, self.projectiles)
        skill = item_named(launcher).skill
        return tuple(i.name for i in items if i.skill == skill and "needs launcher" in i.traits)

    def most_drawn(self, *categories: str) -> int:
        """The most items of these categories that the pools can give together."""
        return sum(
            min(pool.count, sum(item_named(name).category in categories for name in pool.items))
            for pool in self.pools.values()
        )

    @property
    def kit_size(self) -> int:
        """The most items that the hero starts with."""
        return sum(pool.count for pool in self.pools.values()) + self.most_drawn("launcher")

    @field_validator("monsters", mode="before")
    @classmethod
    def _expand_range(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return DifficultyRange.parse(given, "").names()
        if not isinstance(given, list | tuple) or not given:
            raise ValueError(
                'give a list of names, such as ["lich"], or a range, such as '
                "{ min_difficulty = 14, max_difficulty = 17 }."
            )
        return given

    @field_validator("monsters")
    @classmethod
    def _check_monsters(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return each_once(tuple(species_named(name).name for name in names))

    @field_validator("role")
    @classmethod
    def _check_role(cls, role: str) -> str:
        return role_named(role)

    @field_validator("projectiles")
    @classmethod
    def _check_projectiles(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if item_named(name).category != "projectile":
                raise ValueError(f'"{name}" is not a projectile. Put it in one of item_pools.')
        return names

    @model_validator(mode="after")
    def _check_kit(self) -> Self:
        for label, pool in self.pools.items():
            for name in pool.items:
                if item_named(name).category == "launcher" and not self.projectiles_for(name):
                    raise ValueError(
                        f'item_pools.{label}: nothing in projectiles fits "{name}". Add its '
                        "ammunition there."
                    )
        if self.kit_size > MAX_KIT:
            raise ValueError(
                f"item_pools: the hero could start with {self.kit_size} items, and the most is "
                f"{MAX_KIT}. Lower a count."
            )
        return self
