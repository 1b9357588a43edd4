"""The scripted expert: fixed rules over what the player sees, with no search and no memory."""

import numpy as np
from numpy.typing import NDArray

from sims.nethack.actions import Actions
from sims.nethack.catalog import item_named
from sims.nethack.lore import Lore
from sims.nethack.scenario import ArenaScenario
from sims.nethack.variants import keys_of
from sims.nethack.wire import Fact, Records, Verb, holds
from sims.simulator import Integers

P = dict(
    kite=0,
    kite_speed=12,
    kite_hp=1.0,
    kite_turns=150,
    kite_afar=0,
    shoot=4,
    shoot_dmg=0,
    dress=0,
    heal=0.35,
    ray=5,
    wait=1,
    sleep_still=2,
    poly=8,
    rng=7,
    margin=1.1,
    cursed=0.7,
    shield=1.15,
    prep=3,
    pot=2,
    stand=0,
)


class Expert:
    def __init__(self, scenario: ArenaScenario, actions: Actions) -> None:
        self._actions = actions
        self._lore = Lore(scenario)
        self._room = scenario.room_width, scenario.room_height
        self._sleep = item_named("wand of sleep").id
        self._polymorph = item_named("wand of polymorph").id

    def choose(self, views: Records, dice: NDArray[np.uint64]) -> Integers:
        lore = self._lore
        pack, keys, rows = views["pack"], keys_of(views), np.arange(len(views))
        kinds, species = pack["kind"].astype(np.intp), views["species"].astype(np.intp)
        uses, throws = self._actions.uses(views, keys), self._actions.throws(views, keys)
        usable, equipped = uses >= 0, pack["equipped"] != 0
        distance, still = views["distance"], views["still"]
        located, adjacent = holds(views, Fact.MONSTER_LOCATED), holds(views, Fact.MONSTER_ADJACENT)
        lined, engulfed = holds(views, Fact.LINED_UP), holds(views, Fact.ENGULFED)
        speed = lore.speed[species]
        health = views["health"] / np.maximum(views["max_health"], 1)
        variant = pack["variant"].astype(np.intp)
        enchantment, cursed, eroded = variant // 6 - 1, variant % 6 < 2, variant % 2
        unskilled = pack["skilled"] == 0
        roll = (
            (views["level"] + lore.armor_class[species] + 3)[:, None]
            + lore.to_hit[kinds]
            - 4 * unskilled
        )
        hit = np.clip(roll / 20, 0.1, 1)
        dmg = lore.damage[species[:, None], kinds]
        melee = (
            hit
            * np.maximum(dmg + enchantment - eroded - 2 * unskilled + 2, 1)
            * lore.is_weapon[kinds]
            * (usable | equipped)
        )
        melee *= np.where(equipped, P["margin"], np.where(cursed, P["cursed"], 1))
        best = melee.argmax(axis=1)
        power = melee[rows, best]

        def apply(chosen, score, when, table=uses):
            place = score.argmax(axis=1)
            return np.where(when & (score[rows, place] > 0), table[rows, place], chosen)

        chosen = np.where(adjacent, Verb.ATTACK.value, Verb.APPROACH.value)
        coming = located & ~adjacent & (still < 3)
        chosen[coming & (distance <= 2) & (P["wait"] > 0)] = Verb.WAIT
        chosen[coming & (health < P["stand"]) & ~lore.strikes_from_afar[species]] = Verb.WAIT
        chosen[~located] = Verb.MOVE_RANDOMLY
        if P["kite"]:
            free = holds(views, Fact.SAME_TURN)
            hindered = holds(
                views,
                Fact.ENGULFED
                | Fact.HELD
                | Fact.CONFUSED
                | Fact.STUNNED
                | Fact.BLIND
                | Fact.PUNISHED,
            )
            dx, dy = views["x"] - views["target_x"], views["y"] - views["target_y"]
            w, h = self._room
            room_x = (dx != 0) & (views["x"] + dx >= 0) & (views["x"] + dx < w)
            room_y = (dy != 0) & (views["y"] + dy >= 0) & (views["y"] + dy < h)
            k = (
                adjacent
                & ~free
                & ~hindered
                & (speed <= P["kite_speed"])
                & (still < 3)
                & (health <= P["kite_hp"])
                & (views["turns"] < P["kite_turns"])
            )
            k &= holds(views, Fact.MONSTER_VISIBLE)
            if not P["kite_afar"]:
                k &= ~lore.strikes_from_afar[species]
            if P["kite"] == 2:
                k &= room_x | room_y
            chosen[k] = Verb.LINE_UP_FARTHER

        wield = (power > 0) & ~equipped[rows, best]
        chosen = np.where(wield, uses[rows, best], chosen)
        launcher = lore.is_launcher[kinds] & (usable & ~cursed | equipped)
        bow = launcher.argmax(axis=1)
        ammo = (
            usable
            & lore.is_ammunition[kinds]
            & (lore.skill[kinds] == lore.skill[kinds[rows, bow]][:, None])
            & launcher.any(axis=1)[:, None]
        )
        shots = ammo * np.maximum(dmg - P["shoot_dmg"], 0)
        holding = equipped[rows, bow]
        far = (
            located
            & (distance >= np.where(holding, P["shoot"], P["shoot"] + 4))
            & (shots.max(axis=1) > 0)
            & (usable[rows, best] | holding | equipped[rows, best])
        )
        chosen = np.where(
            far, np.where(lined, Verb.APPROACH.value, Verb.LINE_UP_CLOSER.value), chosen
        )
        chosen = apply(chosen, shots, far & lined & (distance <= 9))
        chosen = np.where(far & ~holding, uses[rows, bow], chosen)

        calm = (distance >= P["prep"]) | ~located
        chosen = apply(chosen, lore.is_preparation[kinds] & usable & ~cursed, calm)

        worth = lore.missile_worth[species[:, None], kinds]
        is_wand = lore.is_wand[kinds]
        table = np.where(is_wand, uses, throws)
        worth = worth * (table >= 0) * (pack["amount"] > 0)
        worth *= ~((kinds == self._sleep) & (still >= P["sleep_still"])[:, None])
        worth *= ~((kinds == self._polymorph) & (lore.difficulty[species] < P["poly"])[:, None])
        near = located & (distance <= P["rng"] + 2) & ~adjacent & ~lined & (worth.max(axis=1) > 0)
        chosen = np.where(near & (~wield | far), Verb.LINE_UP_CLOSER.value, chosen)
        sx, sy = np.sign(views["target_x"] - views["x"]), np.sign(views["target_y"] - views["y"])
        w, h = self._room
        ax = np.where(sx > 0, w - 1 - views["x"], np.where(sx < 0, views["x"], 99))
        ay = np.where(sy > 0, h - 1 - views["y"], np.where(sy < 0, views["y"], 99))
        safe = (np.minimum(ax, ay) >= P["ray"]) | ((sx != 0) & (sy != 0) & (ax != ay)) | engulfed
        worth *= ~lore.is_ray[kinds] | safe[:, None]
        worth *= is_wand | ((distance >= P["pot"]) & (distance <= 4))[:, None]
        chosen_w = worth - (power * adjacent)[:, None]

        armor = lore.armor_worth[kinds] * usable * ~cursed
        single = (melee * ~lore.is_two_handed[kinds]).max(axis=1)
        armor *= ~lore.is_shield[kinds] | (single * P["shield"] > power)[:, None]
        suit = (armor * lore.is_suit[kinds]).max(axis=1) > 0
        time = np.where(located, (distance - 1) * 12 / np.maximum(speed, 1), 9) + P["dress"]
        armor = armor * (time[:, None] > lore.delay[kinds])
        armor = armor * (1 + 9 * lore.is_suit[kinds])
        chosen = apply(chosen, armor, ~adjacent & ~(wield & ~far & (distance <= 3)))
        chosen = apply(
            chosen,
            chosen_w,
            lined
            & (distance <= P["rng"])
            & ((~wield | (distance > 2)) | (chosen_w.max(axis=1) > 15)),
            table,
        )
        chosen = apply(chosen, lore.healing[kinds] * usable, health < P["heal"])
        return chosen
