import json
import subprocess
import sys

import pytest

from arenalab._errors import InputError
from arenalab.nethack_patch.library import PACKAGE
from arenalab.sims.nethack import paper
from arenalab.sims.nethack.catalog import ROLES, species_named
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS, ArenaScenario


@pytest.mark.parametrize("name", PAPER_SCENARIOS)
def test_a_paper_scenario_is_valid_and_survives_json(name):
    stored = PAPER_SCENARIOS[name].model_dump_json()
    assert ArenaScenario.parse(json.loads(stored), "stored").model_dump_json() == stored


def test_importing_scenarios_needs_no_engine():
    code = (
        "import sys, arenalab.sims.nethack.scenario, arenalab.sims.nethack.catalog as s; "
        "assert not s.catalog.cache_info().currsize and 'zmq' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=PACKAGE.parent, check=True)


def test_the_pools_are_those_of_the_reference(shared):
    listed = json.loads((shared / "nethack" / "items.json").read_text())
    expected = listed["melee"] | {
        "launcher": listed["launchers"],
        "armor": [name for names in listed["armor"].values() for name in names],
        **{
            kind: [f"{kind} of {name}" for name in listed[f"{kind}s"]]
            for kind in ("potion", "scroll", "wand")
        },
    }
    pools = PAPER_SCENARIOS["items"].item_pools
    assert {label: set(pool.items) for label, pool in pools.items()} == {
        label: set(names) for label, names in expected.items()
    }
    assert set(paper.PROJECTILES) ^ set(listed["ammo"]) == {"gem", "diamond"}


def test_the_papers_monsters_have_difficulties_14_to_17():
    difficulties = [species_named(name).difficulty for name in paper.MONSTERS]
    assert difficulties == [14] * 6 + [15] * 2 + [16] * 3 + [17]


def test_a_range_of_difficulty_leaves_out_unique_monsters_and_shape_changers(scenario):
    chosen = scenario(monsters={"min_difficulty": 14, "max_difficulty": 17}).opponents
    assert set(chosen) == {*paper.MONSTERS, "stone golem", "purple worm"}


def test_names_are_taken_in_any_case(scenario):
    chosen = scenario(monsters=["olog-HAI"], role="Valkyrie", kit=["t-shirt"])
    assert (chosen.opponents, chosen.role) == (("Olog-hai",), "valkyrie")
    assert chosen.item_pools["kit"].items == ("T-shirt",)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"monsters": ["lihc"]}, 'monsters: no monster "lihc".*Did you mean "lich"'),
        ({"monsters": ["kraken"]}, '"kraken" is not supported: it needs water'),
        ({"monsters": ["Pelias"]}, "is not supported: .*quest"),
        ({"monsters": ["lich", "Lich"]}, "listed 2 times"),
        ({"monsters": []}, "give a list of names"),
        ({"monsters": {"min_difficulty": 9, "max_difficulty": 3}}, "no monster has a difficulty"),
        ({"monsters": {"min_difficulty": 9}}, "monsters: max_difficulty: this key is required"),
        ({"role": "wizzard"}, 'Did you mean "wizard"'),
        ({"level": 31}, "level: .*30"),
        ({"level": True}, "level: .*integer"),
        ({"room_width": 77}, "room_width: .*76"),
        ({"room_height": 1}, "room_height: .*2"),
        ({"max_actions": 0}, "max_actions"),
        ({"rewards": {"victory": 1}}, 'rewards: unknown key "victory"'),
        ({"kit": ["sleep"]}, 'Did you mean "wand of sleep"'),
        ({"kit": ["wand of wishing"]}, "not supported: it asks for a wish"),
        ({"kit": ["food ration"]}, "not supported: the hero has actions for"),
        ({"kit": ["crossbow"], "projectiles": ["arrow"]}, 'nothing in projectiles fits "crossbow"'),
        ({"projectiles": ["katana"]}, "not a projectile"),
        ({"item_pools": {"few": {"items": ["axe"], "count": 2}}}, "item_pools.few: count is 2"),
        ({"kit": paper.ARMOR}, "the most is 40"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_cause(scenario, settings, message):
    with pytest.raises(InputError, match=f"^test: .*{message}"):
        scenario(**settings)


@pytest.mark.parametrize(
    ("role", "title", "alignment"),
    [
        ("archeologist", "Digger", "neutral"),
        ("knight", "Gallant", "lawful"),
        ("rogue", "Footpad", "chaotic"),
        ("ranger", "Tenderfoot", "chaotic"),
        ("valkyrie", "Stripling", "neutral"),
        (ROLES[-1], "Evoker", "chaotic"),
    ],
)
def test_the_role_reaches_the_game(fight, role, title, alignment):
    game = fight("newt", role=role, level=1)
    assert f"Hero the {title}" in game.screen
    assert {f"role {role}", f"alignment {alignment}"} <= game.features.keys()
