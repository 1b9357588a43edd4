"""What a profile may set about the fights of `dungeon`."""

from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from arenalab._settings import Settings
from arenalab.sims.nethack.catalog import ROLES, species_named
from arenalab.sims.nethack.dungeon.killers import DEPTH_WEIGHTS, can_be_foe
from arenalab.sims.nethack.settings import Reward, Whole, each_once, role_named
from arenalab.sims.simulator import Scenario

MAX_FOES = 8


class DungeonRewards(Settings):
    """What an action earns. By default only a success earns anything, so stalling gains nothing."""

    win: Reward = 9.0
    """If every foe is dead."""
    escaped: Reward = 8.5
    """If the hero got away, or the foes that are left did."""
    health: Reward = 0.75
    """Added to either, times the fraction of full health that is left."""
    supplies: Reward = 0.25
    """Added too, times the fraction that is left of the potions, scrolls, charges and prayer."""
    failure: Reward = 0.0
    """If the hero dies, or reaches `max_actions`."""
    step: Reward = 0.0
    """Otherwise."""


class DungeonSettings(Scenario):
    """A hero of any role against one monster or a group, on a level of the real game."""

    game: ClassVar[str] = "nethack"

    monsters: tuple[str, ...] = ()
    """Names to draw the foes from: those that fit the depth, if any do. By default, all."""
    roles: tuple[str, ...] = ROLES
    """The hero has one of these, and any race, alignment and gender that it allows."""
    min_depth: Whole = Field(default=1, ge=1, le=len(DEPTH_WEIGHTS))
    """Depths are drawn from this range, about as often as players die there."""
    max_depth: Whole = Field(default=12, ge=1, le=len(DEPTH_WEIGHTS))
    """The hero's level and gear, and the foes, follow from the depth."""
    danger: float = Field(default=1.0, strict=True, ge=0.1, le=10)
    """Scales the strength of the foes against the hero's."""
    max_foes: Whole = Field(default=MAX_FOES, ge=1, le=MAX_FOES)
    """The most that a fight starts with. More may be summoned, or wander in."""
    moves_only: float = Field(default=0.0, strict=True, ge=0, le=1)
    """The share of fights in which the hero can only move and strike, as in MiniHack's tasks."""
    max_actions: Whole = Field(default=200, ge=1, le=5_000)
    """A fight that lasts this long ends as a `timeout`, which is a failure."""
    rewards: DungeonRewards = DungeonRewards()

    @field_validator("monsters")
    @classmethod
    def _check_monsters(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        names = each_once(tuple(species_named(name).name for name in given))
        for name in names:
            if not can_be_foe(name):
                raise ValueError(f"the {name} cannot be a foe, as it never comes at the hero.")
        return names

    @field_validator("roles")
    @classmethod
    def _check_roles(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        if not given:
            raise ValueError('list at least one role, such as ["valkyrie"].')
        return each_once(tuple(map(role_named, given)))

    @model_validator(mode="after")
    def _check_depths(self) -> Self:
        if self.min_depth > self.max_depth:
            raise ValueError(
                f"min_depth is {self.min_depth}, which is deeper than max_depth, {self.max_depth}."
            )
        return self
