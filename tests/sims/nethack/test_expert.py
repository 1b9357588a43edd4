import pytest

from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.policies import exploring

# Apart from the seeds that the expert was tuned on. A record may rise, and must never be lowered.
SEEDS = range(1_200_000, 1_202_400)
RECORDED_WINS = {"weapons": 2023, "items": 2040}


def wins(results):
    return sum(result.ending.outcome == "win" for result in results.values())


def first_choice(game):
    action = game.simulator.scripted_policy("expert")(game.simulator.observations)[0]
    return game.simulator.spec.vocabulary.actions[action].name


@pytest.mark.parametrize("name", PAPER_SCENARIOS)
def test_it_keeps_its_record_and_its_lead_of_18_points_over_the_baseline(play, name):
    with PAPER_SCENARIOS[name].open(256) as simulator:
        expert, baseline = (wins(play(simulator, who, SEEDS)) for who in ("expert", "baseline"))
    assert expert >= RECORDED_WINS[name]
    assert expert - baseline >= 0.18 * len(SEEDS)


@pytest.mark.parametrize(
    ("monster", "weapon"), [("pit fiend", "silver saber"), ("Olog-hai", "two-handed sword")]
)
def test_it_picks_the_weapon_for_the_monster(fight, monster, weapon):
    game = fight(monster, "silver saber", "two-handed sword", "dagger", level=30)
    assert first_choice(game) == f"equip uncursed +0 {weapon}"


def test_it_wears_what_helps_and_nothing_else(fight):
    game = fight("Olog-hai", "fumble boots", "levitation boots", "ring mail", "plate mail")
    assert first_choice(game) == "equip uncursed +0 plate mail"
    game.do(first_choice(game))
    assert not first_choice(game).startswith("equip")


@pytest.mark.parametrize(("monster", "zaps"), [("Olog-hai", True), ("lich", False)])
def test_it_zaps_death_only_at_the_living(fight, monster, zaps):
    game = fight(monster, "wand of death", room_width=8, room_height=8)
    assert (first_choice(game) == "zap uncursed wand of death") == zaps


def test_it_heals_when_badly_hurt_and_not_before(fight):
    game = fight("jackal", "potion of full healing", level=10, max_actions=1000)
    while game.features["health"] >= 0.3:
        assert "quaff" not in first_choice(game)
        game.do("wait")
    assert first_choice(game) == "quaff uncursed potion of full healing"


def test_it_shoots_when_it_has_no_better_weapon(play, scenario):
    results = play(scenario(monsters=["jackal"], kit=["bow"], role="ranger"), "expert", range(20))
    assert {result.ending.details["weapon"] for result in results.values()} == {"bow"}


@pytest.mark.parametrize("name", ["baseline", "expert"])
def test_a_script_stays_legal_when_its_actions_are_replaced(play, name):
    with PAPER_SCENARIOS["items"].open(128) as simulator:
        results = play(simulator, exploring(simulator.scripted_policy(name), 0.3), range(400))
    assert 0 < wins(results) < len(results) == 400
