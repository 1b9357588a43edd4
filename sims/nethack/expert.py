"""The scripted expert: fixed rules over what the player sees, with no search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.actions import Actions
from arenalab.sims.nethack.expert_tables import ExpertTables, Numbers
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.variants import keys_of
from arenalab.sims.nethack.wire import Fact, Records, Verb, holds
from arenalab.sims.simulator import Flags, Integers

_NORMAL_SPEED = 12
_HINDERED = Fact.ENGULFED | Fact.HELD | Fact.CONFUSED | Fact.STUNNED | Fact.PUNISHED

# Tuned on seeds below 10,000.
_HEAL_BELOW = 0.3
_RETREAT_BELOW = 0.7
_RETREAT_UNTIL_TURN = 120
_WAND_RANGE = 8
_POTION_RANGE = (2, 4)  # any nearer, and the hero breathes the vapour
_RAY_CLEARANCE = 4  # squares up to the wall, short of which a ray tends to come back
_ASLEEP_AFTER = 2  # actions in which the monster neither moved nor struck
_WORTH_POLYMORPHING = 10  # difficulty
_TRIES = 2  # zaps of a wand whose effect is permanent
_SHIELD_WORTH = 1.2  # in damage
_SWITCHING_MARGIN = 1.1
_CURSE_DISCOUNT = 0.7


class _Pack(NamedTuple):
    """A column for each entry of the pack."""

    kinds: NDArray[np.intp]
    uses: NDArray[np.int32]
    throws: NDArray[np.int32]
    usable: Flags
    equipped: Flags
    cursed: Flags


class _Choice(NamedTuple):
    """The best entry of each pack by some score. There is none where the score is 0 or less."""

    place: tuple[NDArray[np.intp], NDArray[np.intp]]
    score: Numbers

    @classmethod
    def by(cls, scores: NDArray[np.generic]) -> "_Choice":
        place = np.arange(len(scores)), scores.argmax(axis=1)
        return cls(place, scores[place].astype(np.float64))


class Expert:
    """Takes the first rule that applies, from healing down to closing in."""

    def __init__(self, scenario: ArenaSettings, actions: Actions) -> None:
        self._actions = actions
        self._tables = ExpertTables(scenario)
        self._room = np.array([scenario.room_width, scenario.room_height])

    def choose(self, views: Records, dice: NDArray[np.uint64]) -> Integers:
        """An action for each view."""
        tables, pack = self._tables, self._pack(views)
        adjacent, lined_up = holds(views, Fact.MONSTER_ADJACENT), holds(views, Fact.LINED_UP)
        located = holds(views, Fact.MONSTER_LOCATED)
        health = views["health"] / np.maximum(views["max_health"], 1)

        strengths, shot = self._weapon_strengths(views, pack)
        weapon = _Choice.by(strengths)
        unarmed = (weapon.score > 0) & ~pack.equipped[weapon.place]
        shoots = (shot.score > 0) & (
            (weapon.score <= 0) | tables.is_launcher[pack.kinds[weapon.place]]
        )
        cure = _Choice.by(tables.healing[pack.kinds] * pack.usable)
        armor = _Choice.by(self._armor_worths(views, pack, strengths))
        preparation = _Choice.by(tables.is_preparation[pack.kinds] & pack.usable & ~pack.cursed)
        launches = np.where(tables.is_wand[pack.kinds], pack.uses, pack.throws)
        worths = self._missile_worths(views, pack) * (launches >= 0)
        missile = _Choice.by(worths * self._reaches(views, pack))

        rules = [
            ((cure.score > 0) & (health < _HEAL_BELOW), pack.uses[cure.place]),
            (missile.score > weapon.score * (adjacent | unarmed), launches[missile.place]),
            (unarmed, pack.uses[weapon.place]),
            ((armor.score > 0) & ~adjacent, pack.uses[armor.place]),
            ((preparation.score > 0) & ~adjacent, pack.uses[preparation.place]),
            (~located, Verb.MOVE_RANDOMLY.value),
            (self._can_hit_and_run(views) & (health < _RETREAT_BELOW), Verb.LINE_UP_FARTHER.value),
            (shoots & lined_up & (views["distance"] <= _WAND_RANGE), pack.uses[shot.place]),
            (adjacent, Verb.ATTACK.value),
            (~lined_up & (shoots | worths.any(axis=1)), Verb.LINE_UP_CLOSER.value),
        ]
        conditions, actions = zip(*rules, strict=True)
        return np.asarray(np.select(conditions, actions, Verb.APPROACH.value), np.int64)

    def _pack(self, views: Records) -> _Pack:
        entries, keys = views["pack"], keys_of(views)
        uses = self._actions.uses(views, keys)
        return _Pack(
            kinds=entries["kind"].astype(np.intp),
            uses=uses,
            throws=self._actions.throws(views, keys),
            usable=uses >= 0,
            equipped=entries["equipped"] != 0,
            cursed=entries["variant"] % 6 < 2,
        )

    def _weapon_strengths(self, views: Records, pack: _Pack) -> tuple[Numbers, _Choice]:
        """The expected damage of an attack with each weapon, and the projectile to shoot."""
        tables, kinds, species = self._tables, pack.kinds, views["species"][:, None]
        variant, unskilled = views["pack"]["variant"], views["pack"]["skilled"] == 0
        accuracy = views["level"][:, None] + tables.armor_class[species] + tables.to_hit[kinds]
        chance = ((accuracy + 3 - 4 * unskilled) / 20).clip(0.1, 1)
        damage = tables.damage[species, kinds] + variant // 6 - variant % 2 - 2 * unskilled
        expected = chance * np.maximum(damage, 0.5)

        at_hand = pack.usable | pack.equipped
        launchers = tables.is_launcher[kinds] & at_hand
        ammunition = tables.is_ammunition[kinds]
        skills = tables.skill_bit[kinds]
        shot_by_one = skills & np.bitwise_or.reduce(skills * launchers, axis=1)[:, None] != 0
        shots = tables.is_projectile[kinds] & pack.usable & (shot_by_one | ~ammunition)
        shot = _Choice.by(expected * shots)
        fits = launchers & (skills == skills[shot.place][:, None])

        # A blow has the bonus for strength, and a shot does not.
        strengths = (expected + chance) * (tables.is_weapon[kinds] & at_hand)
        strengths += fits * shot.score[:, None]
        bias = np.where(pack.equipped, _SWITCHING_MARGIN, np.where(pack.cursed, _CURSE_DISCOUNT, 1))
        return strengths * bias, shot

    def _armor_worths(self, views: Records, pack: _Pack, strengths: Numbers) -> Numbers:
        tables, kinds = self._tables, pack.kinds
        one_handed = (strengths * ~tables.is_two_handed[kinds]).max(axis=1)
        hand_to_spare = one_handed * _SHIELD_WORTH >= strengths.max(axis=1)
        speed = np.maximum(tables.speed[views["species"]], 1)
        turns = np.where(views["distance"], views["distance"] * _NORMAL_SPEED / speed, np.inf)
        wanted = pack.usable & ~pack.cursed & (tables.delay[kinds] < turns[:, None])
        wanted &= ~tables.is_shield[kinds] | hand_to_spare[:, None]
        # Body armor cannot go on over a cloak.
        return np.asarray(
            tables.armor_worth[kinds] * wanted * np.where(tables.is_suit[kinds], 10, 1)
        )

    def _missile_worths(self, views: Records, pack: _Pack) -> Numbers:
        tables, kinds, species = self._tables, pack.kinds, views["species"][:, None]
        wasted = tables.puts_to_sleep[kinds] & (views["still"] >= _ASLEEP_AFTER)[:, None]
        wasted |= tables.polymorphs[kinds] & (tables.difficulty[species] < _WORTH_POLYMORPHING)
        item_uses = views["item_uses"][:, None, :]
        tries = (item_uses["times"] * (item_uses["kind"] == kinds[:, :, None])).sum(axis=2)
        wasted |= tables.works_once[kinds] & (tries >= _TRIES)
        wasted |= views["pack"]["amount"] == 0
        return np.asarray(tables.missile_worth[species, kinds] * ~wasted)

    def _reaches(self, views: Records, pack: _Pack) -> Flags:
        """Which wands and potions would get to the monster, and spare the hero."""
        place, toward = self._bearings(views)
        ahead = np.where(toward > 0, self._room - 1 - place, np.where(toward < 0, place, 99))
        glances_off = toward.all(axis=1) & (ahead[:, 0] != ahead[:, 1])
        safe = (views["room_ahead"] >= _RAY_CLEARANCE) | glances_off
        distance = views["distance"][:, None]
        zaps = (distance <= _WAND_RANGE) & (safe[:, None] | ~self._tables.is_ray[pack.kinds])
        throws = (distance >= _POTION_RANGE[0]) & (distance <= _POTION_RANGE[1])
        reaches = np.where(self._tables.is_wand[pack.kinds], zaps, throws)
        return np.asarray(reaches & holds(views, Fact.LINED_UP)[:, None])

    def _can_hit_and_run(self, views: Records) -> Flags:
        """A fast hero's second action of a turn goes unanswered by a monster of normal speed.

        So the hero steps back with the first, which the monster must spend on following.
        """
        tables, species = self._tables, views["species"]
        place, toward = self._bearings(views)
        behind = place - toward
        has_room = ((toward != 0) & (behind >= 0) & (behind < self._room)).any(axis=1)
        return np.asarray(
            holds(views, Fact.MONSTER_ADJACENT)
            & holds(views, Fact.MONSTER_VISIBLE)
            & ~holds(views, Fact.SAME_TURN | _HINDERED)
            & (tables.speed[species] <= _NORMAL_SPEED)
            & ~tables.strikes_from_afar[species]
            & (views["still"] <= _ASLEEP_AFTER)
            & (views["turns"] < _RETREAT_UNTIL_TURN)
            & has_room
        )

    @staticmethod
    def _bearings(views: Records) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        """The hero's x and y, and the step that leads toward the monster."""
        return views["place"], np.sign(views["target"] - views["place"])
