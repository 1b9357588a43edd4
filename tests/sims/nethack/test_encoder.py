"""The C encoder, against the meaning that docs/nethack.md gives each feature and action."""

import numpy as np
import pytest

from arenalab.sims.nethack.catalog import catalog, item_named
from arenalab.sims.nethack.wire import Fact, Verb
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout

FACTS = {
    Fact.PROJECTILES_ON_GROUND: "projectiles on the ground",
    Fact.ON_PROJECTILES: "standing on projectiles",
    Fact.OTHER_MONSTERS: "other monsters visible",
    Fact.TOOK_NO_TIME: None,
    Fact.PROMPT_DECLINED: None,
}
ATTRIBUTES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
VERBS = {"projectile": "fire", "scroll": "read", "wand": "zap", "potion": "quaff"}
USES = {Verb.READ: "read", Verb.ZAP: "zapped", Verb.QUAFF: "quaffed", Verb.THROW: "thrown"}


def carried(view):
    """Each entry of the pack, with its item and its name."""
    for entry in view["pack"][view["pack"]["kind"] != 0]:
        item, variant = catalog().items[entry["kind"]], int(entry["variant"])
        words = [("cursed", "uncursed", "blessed")[variant // 2 % 3]] + ["eroded"] * (variant % 2)
        words += [f"{variant // 6 - 1:+}"] * ("enchantable" in item.traits)
        yield entry, item, " ".join([*words, item.name])


def documented_features(view, scenario):
    length = max(scenario.room_width, scenario.room_height) - 1
    features = {
        "experience level": view["level"] / 30,
        "health": view["health"] / view["max_health"],
        "hit points": view["health"] / 300,
        "power": view["power"] / 300,
        "armor class": view["armor_class"] / 20,
        **dict(zip(ATTRIBUTES, view["attributes"] / 25, strict=True)),
        "distance": view["distance"] / length,
        "room ahead": view["room_ahead"] / length,
        "room behind": view["room_behind"] / length,
        "monster still": view["still"] / 10,
        "melee hits": view["melee_hits"] / 20,
        "missile hits": view["missile_hits"] / 10,
        f"role {scenario.role}": 1,
        f"alignment {('chaotic', 'neutral', 'lawful')[view['alignment'] + 1]}": 1,
    }
    for fact in Fact(int(view["facts"])):
        features[FACTS.get(fact, fact.name.lower().replace("_", " "))] = 1
    species = catalog().species[view["species"]].name
    species = species if species in scenario.opponents else "of another species"
    features[f"monster {species if view['species'] >= 0 else 'not yet seen'}"] = 1
    for entry, item, name in carried(view):
        in_use, amount = "wearing" if item.slot else "wielding", int(entry["amount"])
        parts = {"wand": (amount + 1) / 9, "projectile": amount / scenario.projectile_count}
        state = in_use if entry["equipped"] else "carrying"
        features[f"{state} {name}"] = parts.get(item.category, amount)
    for kind, verb, times in view["item_uses"][view["item_uses"]["times"] != 0].tolist():
        name = f"has {USES[verb]} {catalog().items[kind].name}"
        features[name] = times / 4 if verb == Verb.ZAP else times
    return {name: max(-1, min(value, 1)) for name, value in features.items() if name and value}


def documented_actions(view):
    primitives = [verb for verb in Verb if int(view["primitives"]) >> verb & 1]
    names = [verb.name.lower().replace("_", " ") for verb in primitives]
    for entry, item, name in carried(view):
        names += [f"{VERBS.get(item.category, 'equip')} {name}"] * entry["usable"]
        names += [f"throw {name}"] * entry["throwable"]
    return names


@pytest.mark.parametrize("kind", ["weapons", "items", "anything"])
def test_an_observation_says_what_the_view_does(scenario, every_item, every_monster, kind):
    anything = {
        "monsters": every_monster[::5],
        "item_pools": {"any": {"items": every_item, "count": 30}},
        "role": "wizard",
        "level": 30,
        "room_width": 5,
        "room_height": 9,
        "projectile_count": 7,
        "summoning": True,
    }
    chosen = scenario(**anything) if kind == "anything" else scenario(kind)
    with chosen.open(64) as simulator:
        features, actions = simulator.spec.vocabulary.features, simulator.spec.vocabulary.actions
        ids = {term.name: number for number, term in enumerate(actions)}
        rollout, met = Rollout(simulator, range(10_000)), set()
        for _ in range(6):
            seen = rollout.observations
            for slot, view in enumerate(simulator.views):
                pairs = zip(seen.features[slot].tolist(), seen.values[slot].tolist(), strict=True)
                shown = {features[number].name: value for number, value in pairs if value}
                assert shown == pytest.approx(documented_features(view, chosen))
                legal = sorted(ids[name] for name in documented_actions(view))
                assert seen.legal[slot].tolist() == legal + [-1] * (len(seen.legal.T) - len(legal))
                met |= shown.keys()
            for _ in range(12):
                rollout.step(random_policy(rollout.observations))
    assert len(met) > 100


def test_values_beyond_their_scale_stop_at_one_either_way(fight):
    simulator = fight("newt").simulator
    views = simulator.views.copy()
    views["armor_class"], views["health"], views["max_health"] = -40, 500, 0
    ids, values, _ = simulator._encoder.encode(views.tobytes(), 1)
    names = [simulator.spec.vocabulary.features[number].name for number in ids[0]]
    shown = dict(zip(names, values[0], strict=True))
    assert [shown[name] for name in ("armor class", "hit points", "health")] == [-1, 1, 1]


def test_an_item_that_the_scenario_does_not_know_is_left_out(fight):
    simulator = fight("newt").simulator
    views = simulator.views.copy()
    views["pack"][0, 0] = (item_named("katana").id, 8, 0, 1, 1, 0, 0)
    _, values, legal = simulator._encoder.encode(views.tobytes(), 1)
    assert (values == simulator.observations.values).all()
    assert (legal == simulator.observations.legal).all()


def test_a_game_that_was_lost_at_its_start_still_has_legal_actions(fight):
    simulator = fight("newt").simulator
    legal = simulator._encoder.encode(np.zeros_like(simulator.views).tobytes(), 1).legal[0]
    assert legal[legal >= 0].tolist() == [Verb.MOVE_RANDOMLY, Verb.WAIT]
