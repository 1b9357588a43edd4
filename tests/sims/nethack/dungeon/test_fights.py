"""What kinds of fight the seeds draw, and how they end."""

from collections import Counter
from statistics import fmean, median

import numpy as np
import pytest

from arenalab._errors import InputError
from arenalab.sims.games import named_scenario, scenario_from_json
from arenalab.sims.nethack.catalog import ROLES, species_named


def dungeon(**settings):
    return named_scenario("dungeon", settings)


def preferring(simulator, *names):
    """Takes the first of these actions that is legal, and else waits."""
    actions = [term.name for term in simulator.spec.vocabulary.actions]
    order = [actions.index(name) for name in (*names, "wait")]

    def act(seen):
        legal = (seen.legal[:, :, None] == order).any(axis=1)
        return np.array(order)[legal.argmax(axis=1)]

    return act


def failure_rate(results):
    return fmean(result.ending.outcome in ("death", "timeout") for result in results.values())


@pytest.fixture(scope="module")
def experts(play):
    return play(dungeon(), "expert", range(1500))


@pytest.fixture(scope="module")
def fights(experts):
    return [result.ending.details for result in experts.values()]


def test_fights_resemble_the_dangerous_ones_of_real_games(fights):
    def share(holds):
        return fmean(bool(holds(fight)) for fight in fights)

    assert share(lambda f: len(f["foes"]) > 1) == pytest.approx(0.64, abs=0.08)
    assert share(lambda f: f["starting_health"] < f["max_health"]) == pytest.approx(0.57, abs=0.05)
    assert share(lambda f: f["pet"]) == pytest.approx(0.5, abs=0.08)
    assert share(lambda f: f["corridor_or_door"]) > 0.55
    assert share(lambda f: f["peaceful_monsters"]) > 0.1
    assert 4 <= median(fight["level"] for fight in fights) <= 6
    assert 2 <= median(fight["armor_class"] for fight in fights) <= 5


def test_every_role_race_depth_and_hunger_is_drawn(fights):
    def drawn(detail):
        return {fight[detail] for fight in fights}

    assert drawn("role") == set(ROLES)
    assert drawn("race") == {"human", "elf", "dwarf", "gnome", "orc"}
    assert drawn("depth") == set(range(1, 13))
    assert drawn("hunger") == {"satiated", "not hungry", "hungry", "weak", "fainting"}
    assert drawn("mines") == {False, True}


def test_heroes_and_foes_grow_with_depth_and_real_killers_lead(fights):
    def means(depths):
        own = [fight for fight in fights if fight["depth"] in depths]
        difficulties = (species_named(fight["foes"][0]).difficulty for fight in own)
        return np.array([fmean(fight["level"] for fight in own), fmean(difficulties)])

    assert (means(range(8, 13)) > means(range(1, 4)) + 2).all()
    leaders = dict(Counter(fight["foes"][0] for fight in fights).most_common(8))
    assert {"soldier ant", "giant bat", "rothe", "gnome lord"} <= leaders.keys()


def test_the_expert_meets_every_outcome_and_fails_a_tenth_or_more(experts):
    outcomes = {result.ending.outcome for result in experts.values()}
    assert outcomes - {"timeout"} == {"win", "death", "escaped"}
    assert failure_rate(experts) >= 0.1


def test_fleeing_at_once_and_stalling_are_no_answers(play, experts):
    with dungeon().open(128) as simulator:
        runner = preferring(simulator, "take the stairs", "retreat to the stairs", "flee")
        stalling = preferring(simulator, "write Elbereth")
        for policy in runner, stalling:
            assert failure_rate(play(simulator, policy, range(300))) > failure_rate(experts) + 0.15


def test_only_a_success_earns_and_more_with_more_left():
    rewards = {"win": 100, "escaped": 50, "health": 10, "supplies": 0, "failure": -7, "step": -1}
    seen = set()
    with dungeon(rewards=rewards, max_actions=30).open(256) as simulator:
        simulator.reset(range(256), range(256))
        expert = simulator.scripted_policy("expert")
        while (running := simulator.observations.running).any():
            step = simulator.step(expert(simulator.observations))
            assert (step.rewards[step.observations.running] == -1).all()
            for slot in np.flatnonzero(running & ~step.observations.running):
                outcome, view = simulator.ending(slot).outcome, simulator.views[slot]
                left = 10 * int(view["health"]) / int(view["max_health"])
                expected = rewards[outcome] + left if outcome in rewards else -7
                assert step.rewards[slot] == pytest.approx(expected)
                assert step.truncated[slot] == (outcome == "timeout")
                seen.add(outcome)
    assert seen == {"win", "escaped", "death", "timeout"}


def test_supplies_that_are_used_cost_their_share():
    rewards = {"win": 0, "escaped": 0, "health": 0, "supplies": 1}
    earned = {False: [], True: []}
    with dungeon(rewards=rewards).open(256) as simulator:
        simulator.reset(range(256), range(256))
        expert = simulator.scripted_policy("expert")
        while simulator.observations.running.any():
            step = simulator.step(expert(simulator.observations))
            for slot in np.flatnonzero(step.terminated):
                if (ending := simulator.ending(slot)).outcome != "death":
                    earned[ending.details["prayed"]].append(step.rewards[slot])
    assert median(earned[False]) == 1
    assert median(earned[True]) < 1


def test_settings_narrow_the_draw(play):
    chosen = dungeon(
        monsters=["Soldier Ant", "rothe"], roles=["Wizard"], min_depth=7, max_depth=8, max_foes=2
    )
    fights = [result.ending.details for result in play(chosen, "baseline", range(60)).values()]
    assert {foe for fight in fights for foe in fight["foes"]} == {"soldier ant", "rothe"}
    assert {(fight["role"], fight["depth"]) for fight in fights} == {("wizard", 7), ("wizard", 8)}
    assert max(len(fight["foes"]) for fight in fights) == 2


def test_moves_only_takes_the_other_actions_from_its_share_of_the_same_fights():
    with dungeon().open(200) as usual, dungeon(moves_only=0.3).open(200) as limited:
        elbereth = [term.name for term in usual.spec.vocabulary.actions].index("write Elbereth")
        could, can = (
            (games.reset(range(200), range(200)).legal == elbereth).any(axis=1)
            for games in (usual, limited)
        )
        assert all(usual.render(slot) == limited.render(slot) for slot in range(200))
    assert can[could].mean() == pytest.approx(0.7, abs=0.1)


def test_more_danger_brings_more_failures(play):
    easy, hard = (play(dungeon(danger=danger), "baseline", range(200)) for danger in (0.3, 3))
    assert failure_rate(easy) + 0.25 < failure_rate(hard)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"monsters": ["soldier and"]}, 'Did you mean "soldier ant"'),
        ({"monsters": ["floating eye"]}, "never comes at the hero"),
        ({"monsters": ["jackal", "Jackal"]}, "listed 2 times"),
        ({"roles": []}, "at least one role"),
        ({"roles": ["valkirie"]}, 'Did you mean "valkyrie"'),
        ({"min_depth": 9, "max_depth": 3}, "deeper than max_depth"),
        ({"max_depth": 21}, "max_depth"),
        ({"room_width": 9}, "room_width"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        dungeon(**settings)


def test_stored_settings_decide_the_kind_of_scenario_whatever_its_name():
    for scenario in dungeon(name="weapons"), named_scenario("items", {"name": "dungeon"}):
        assert scenario_from_json("nethack", scenario.model_dump_json()) == scenario
