import numpy as np
import pytest

from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout


def test_the_first_observation_describes_hero_monster_and_pack(fight):
    features = fight("hell hound", "katana", "sling", "wand of cold", projectiles=["rock"]).features
    assert features["experience level"] == pytest.approx(16 / 30)
    assert features["armor class"] == pytest.approx(0.5)
    assert 5 / 9 <= features["carrying uncursed wand of cold"] <= 1
    measures = {"hit points", "power", "strength", "dexterity", "constitution", "intelligence"}
    assert all(0 < features[name] < 1 for name in (*measures, "wisdom", "charisma"))
    assert {name for name, value in features.items() if value == 1} >= {
        *("health", "distance", "role barbarian", "alignment chaotic", "monster hell hound"),
        *("monster visible", "carrying uncursed +0 katana", "carrying uncursed rock"),
    }
    assert not features.keys() & {"lined up", "has lost health", "hero moved", "invisible"}


@pytest.mark.parametrize(
    ("item", "verb", "feature"),
    [
        ("katana", "equip uncursed +0", "wielding uncursed +0 katana"),
        ("plate mail", "equip uncursed +0", "wearing uncursed +0 plate mail"),
        ("dunce cap", "equip uncursed +0", "wearing cursed +0 dunce cap"),
        ("helm of opposite alignment", "equip uncursed +0", "alignment lawful"),
        ("levitation boots", "equip uncursed +0", "levitating"),
        ("potion of blindness", "quaff uncursed", "blind"),
        ("potion of confusion", "quaff uncursed", "confused"),
        ("potion of hallucination", "quaff uncursed", "hallucinating"),
        ("potion of invisibility", "quaff uncursed", "invisible"),
        ("potion of acid", "quaff uncursed", "has lost health"),
        ("potion of healing", "quaff uncursed", "has quaffed potion of healing"),
        ("scroll of punishment", "read uncursed", "punished"),
    ],
)
def test_using_an_item_shows_its_effect(fight, item, verb, feature):
    game = fight("brown mold", item, level=10)
    assert feature not in game.features
    game.do(f"{verb} {item}")
    assert feature in game.features


def test_enchantment_is_capped_at_one(fight):
    scroll = {"items": ["scroll of enchant weapon"]}
    game = fight("brown mold", item_pools={"a": scroll, "b": scroll, "c": {"items": ["katana"]}})
    game.do("equip uncursed +0 katana", *["read uncursed scroll of enchant weapon"] * 2)
    assert "+2 katana" in game.screen
    assert "wielding uncursed +1 katana" in game.features


def test_rust_shows_as_erosion(fight):
    game = fight("rust monster", "plate mail", level=20)
    game.do("equip uncursed +0 plate mail")
    assert game.until("wearing uncursed eroded +0 plate mail")


def test_movement_is_told_apart_from_approach(fight):
    game = fight("jackal")
    game.do("approach", "approach", "approach")
    assert game.features.keys() >= {"hero moved", "hero approached", "monster approached"}
    game.do("wait")
    assert "hero moved" not in game.features


def test_an_invisible_monster_gives_away_neither_place_nor_species(fight):
    game = fight("stalker", level=30)
    assert "monster not yet seen" in game.features
    assert not game.features.keys() & {"monster visible", "distance", "monster stalker"}
    assert game.legal == {"wait", "move randomly"}
    assert game.until("monster located")
    assert "I" in "".join(line for line in game.screen.splitlines() if line.startswith("|"))
    assert "monster visible" not in game.features
    assert "attack" in game.legal


def test_a_hallucinating_hero_does_not_see_a_change_of_species(fight):
    kit = ("potion of hallucination", "wand of polymorph")
    game = fight("brown mold", *kit, room_width=3, room_height=3, level=30)
    game.do("zap uncursed wand of polymorph")
    assert "monster of another species" in game.features
    game.start(0).do("quaff uncursed potion of hallucination", "zap uncursed wand of polymorph")
    assert "monster brown mold" in game.features


def test_only_a_zap_that_could_hit_is_remembered(fight):
    game = fight("brown mold", "wand of slow monster")
    game.do("zap uncursed wand of slow monster")
    assert "has zapped wand of slow monster" not in game.features
    game.until("monster adjacent", "approach")
    game.do("zap uncursed wand of slow monster")
    assert game.features["has zapped wand of slow monster"] == 0.25


def test_hits_are_counted_as_the_messages_tell(fight):
    game = fight("iron golem", level=20, room_width=2, room_height=2)
    hits = 0
    for _ in range(4):
        game.do("attack")
        hits += "You miss" not in game.screen
    assert 0 < hits == round(20 * game.features["melee hits"])


@pytest.mark.parametrize("name", PAPER_SCENARIOS)
def test_rows_hold_each_feature_once_and_every_item(name):
    with PAPER_SCENARIOS[name].open(64) as simulator:
        vocabulary = simulator.spec.vocabulary
        for terms in (vocabulary.features, vocabulary.actions):
            assert len({term.name for term in terms}) == len(terms)
        states = ("carrying", "wielding", "wearing")
        is_item = np.array([term.name.startswith(states) for term in vocabulary.features])
        rollout = Rollout(simulator, range(10_000))
        for _ in range(150):
            seen = rollout.observations
            present = seen.values != 0
            ids = np.sort(np.where(present, seen.features, -1), axis=1)
            assert not ((ids[:, 1:] == ids[:, :-1]) & (ids[:, 1:] >= 0)).any()
            carried = (simulator.views["pack"]["kind"] != 0).sum(axis=1)
            assert ((is_item[seen.features] & present).sum(axis=1) == carried).all()
            assert (np.abs(seen.values) <= 1).all()
            rollout.step(random_policy(seen))
