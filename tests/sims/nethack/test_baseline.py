from collections import Counter

import numpy as np
import pytest

from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.nethack.wire import Verb


def choices(game):
    """The names of the baseline's actions, each taken before the next is given."""
    policy, names = game.simulator.scripted_policy("baseline"), game.simulator.spec.vocabulary
    while game.running:
        name = names.actions[policy(game.simulator.observations)[0]].name
        game.do(name)
        yield name


def test_it_picks_any_of_its_five_weapons_alike(scenario):
    with scenario(kit=["axe", "mace", "club", "katana", "sling"]).open(1000) as simulator:
        seen = simulator.reset(range(1000), range(1000))
        picks = Counter(simulator.scripted_policy("baseline")(seen).tolist())
    assert list(picks.values()) == pytest.approx([200] * 5, abs=50)


def test_with_a_melee_weapon_it_walks_up_and_attacks(fight):
    taken = list(choices(fight("brown mold", "katana", level=30)))
    assert taken[:16] == ["equip uncursed +0 katana", *["approach"] * 14, "attack"]


def test_with_a_launcher_it_lines_up_and_fires_until_nothing_is_left(fight):
    game = fight("brown mold", "bow", projectiles=["arrow"], projectile_count=1, room_width=40)
    taken = list(choices(game))
    assert taken[:10] == [
        "equip uncursed +0 bow",
        *["line up closer"] * 7,
        *("fire uncursed +0 arrow", "approach"),
    ]


def test_it_moves_at_random_while_it_cannot_see_the_monster(fight):
    assert set(list(choices(fight("stalker", "katana")))[1:5]) == {"move randomly"}


def test_it_puts_on_all_its_armor_from_the_skin_outward(fight):
    taken = list(choices(fight("brown mold", "robe", "ring mail", "T-shirt", "axe")))
    assert [name.split("+0 ")[1] for name in taken[:4]] == ["axe", "T-shirt", "ring mail", "robe"]


def test_it_uses_an_item_a_quarter_of_the_time(scenario):
    kit = ["wand of light", "potion of healing", "scroll of light"]
    with scenario(kit=kit).open(2000) as simulator:
        seen = simulator.reset(range(2000), range(2000))
        verbs = simulator.actions.commands["verb"][simulator.scripted_policy("baseline")(seen)]
    shares = np.bincount(verbs)[[Verb.READ, Verb.ZAP, Verb.QUAFF, Verb.THROW]] / len(verbs)
    assert shares == pytest.approx([1 / 12, 1 / 12, 1 / 24, 1 / 24], abs=0.02)


def test_a_fight_with_weapons_takes_about_the_papers_40_actions(play):
    results = play(PAPER_SCENARIOS["weapons"], "baseline", range(1200))
    assert np.mean([result.steps for result in results.values()]) == pytest.approx(40, abs=4)
