"""The NetHack champions that come with the package."""

import json

import gymnasium as gym
import pytest

import arenalab
from arenalab._errors import InputError
from arenalab.experiments.ship import ship
from arenalab.experiments.stored_models import packaged_policy
from arenalab.learning.frozen import FrozenModel
from arenalab.learning.packaged import packaged_files
from arenalab.sims.games import named_scenario
from arenalab.warehouse.store import Warehouse
from tests.assets.test_assets import materialise
from tests.warehouse.batches import ask

PROFILE = """
base = "smoke"

[nethack]
first_champion = "packaged"
scenarios = { weapons = false, trolls = { base = "weapons", monsters = ["troll"] } }
online.dqn = false
offline = false
behaviour.episodes = { exploring_baseline = 0, expert = 0, exploring_packaged = 2, champion = 2 }
evaluation = { fights_per_monster = 2, selection_fights_per_monster = 2 }

[nethack.online.heir]
when = "with_champion"
start = "packaged"
algorithm = "ppo"
learning_rate = 1e-12
curve_episodes = 0
log_episodes = false
steps = 8
actors = 2
"""


@pytest.mark.parametrize("scenario", packaged_files())
def test_it_is_a_champion_of_climb_that_fits_its_scenario(scenario):
    policy = arenalab.load_policy(f"{scenario}/packaged")
    assert (policy.lineage["profile"], policy.lineage["scenario"]) == ("climb", scenario)
    with named_scenario(scenario, {}).open(32) as simulator:
        assert policy.game_spec.vocabulary.id == simulator.spec.vocabulary.id
        seen = simulator.reset(range(32), range(32))
    without_torch = FrozenModel.load(packaged_files()[scenario])
    chosen = without_torch.choose(seen.features, seen.values, seen.legal)
    assert (chosen == policy(vars(seen))).all()


def test_it_is_evaluated_by_name_and_beats_the_expert():
    packaged, expert = (arenalab.evaluate(name, episodes=360) for name in ("packaged", "expert"))
    assert packaged.win_rate > expert.win_rate


def test_in_the_dungeon_it_fails_less_often_than_the_expert():
    packaged, expert = (
        arenalab.evaluate(name, "dungeon", episodes=400) for name in ("packaged", "expert")
    )
    assert packaged.failure_rate < expert.failure_rate


def test_an_environment_or_a_name_says_which_one_is_meant():
    with gym.make("ArenaLab/NetHackItems-v0") as env:
        assert arenalab.load_policy("packaged", env).game_spec.scenario == "items"
    with pytest.raises(InputError, match='as in "items/packaged"'):
        arenalab.load_policy("packaged")
    with pytest.raises(InputError, match='no packaged policy for "lobby"'):
        arenalab.load_policy("lobby/packaged")


def test_in_an_empty_home_it_plays_is_started_from_and_defends_the_title(home, tmp_path):
    (profile := tmp_path / "heirs.toml").write_text(PROFILE)
    assets = (
        *("behaviour_episodes", "online_models", "offline_models", "continued_models"),
        *("selection_episodes", "champions"),
    )
    result = materialise(*(f"nethack_{name}" for name in assets), profile=profile)
    assert result.success, result.get_step_failure_events()

    store, model_id = Warehouse(), packaged_policy("weapons")
    players = (
        "SELECT DISTINCT policy, model_id FROM episodes WHERE purpose = 'behaviour' ORDER BY 1"
    )
    assert ask(store, players) == [("champion", model_id), ("exploring_packaged", model_id)]
    ((lineage,),) = ask(store, "SELECT lineage FROM models")
    assert json.loads(lineage)["parent"] == model_id
    title = "SELECT policy, model_id, defender_id, promoted FROM champions"
    assert ask(store, title) == [("packaged", model_id, model_id, False)]
    assert ship(store, "heirs", "trolls", tmp_path / "shipped") == model_id
