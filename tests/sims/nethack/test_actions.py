import numpy as np
import pytest

from arenalab.sims.nethack.wire import ORDER, Fact, Request, Status, Verb, holds
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout

_WALKING = [
    *(Verb.APPROACH, Verb.LINE_UP_CLOSER, Verb.LINE_UP_FARTHER),
    *(Verb.APPROACH_PROJECTILE, Verb.MOVE_RANDOMLY),
]


def test_the_nine_primitives_come_first(fight):
    actions = fight("newt").simulator.spec.vocabulary.actions
    assert [term.name for term in actions[:9]] == [
        *("approach", "line up closer", "line up farther", "attack", "unequip"),
        *("approach projectile", "pick up projectile", "move randomly", "wait"),
    ]


def test_approaching_takes_the_shortest_way(fight):
    game = fight("brown mold")
    game.do(*["approach"] * 14)
    assert "attack" in game.legal
    assert "approach" not in game.legal


def test_lining_up_is_not_approaching(fight):
    steps = {}
    for action in ("approach", "line up closer"):
        game = fight("brown mold", room_width=12, room_height=9)
        game.until("lined up", action)
        steps[action] = game.simulator.observations.t[0]
    assert steps == {"approach": 8, "line up closer": 3}


def test_the_two_line_up_actions_keep_the_line_in_opposite_directions(fight):
    game = fight("brown mold")
    game.until("lined up", "approach")
    game.do("approach", "approach")
    distance = game.view["distance"]
    for action, change in (("line up closer", -1), ("line up farther", 0), ("line up farther", 1)):
        game.do(action)
        assert game.view["distance"] == distance + change
        assert "lined up" in game.features


def test_a_projectile_can_be_fired_fetched_and_stacked_again(fight):
    game = fight("brown mold", "bow", projectiles=["arrow"])
    game.do("equip uncursed +0 bow", "fire uncursed +0 arrow")
    assert game.features["carrying uncursed +0 arrow"] == pytest.approx(0.9)
    assert "projectiles on the ground" in game.features
    assert "pick up projectile" not in game.legal
    assert game.until("standing on projectiles", "approach projectile")
    game.do("pick up projectile")
    assert game.features["carrying uncursed +0 arrow"] == 1
    assert not game.legal & {"approach projectile", "pick up projectile"}


def test_a_shield_and_a_two_handed_sword_exclude_each_other(fight):
    sword, shield = "equip uncursed +0 tsurugi", "equip uncursed +0 large shield"
    game = fight("brown mold", "tsurugi", "large shield")
    game.do(sword)
    assert not game.legal & {sword, shield}
    game.do("unequip", shield)
    assert not game.legal & {sword, shield, "unequip"}


def test_a_weapon_that_a_lich_has_cursed_cannot_be_changed(fight):
    game = fight("lich", "katana", "mace", level=30)
    for seed in range(20):
        game.start(seed).do("equip uncursed +0 katana")
        if game.until("wielding cursed +0 katana"):
            assert not [name for name in game.legal if "equip" in name]
            return
    pytest.fail("no lich cursed the weapon")


def test_an_engulfed_hero_attacks_but_cannot_walk(fight):
    game = fight("fog cloud", "katana", level=1, room_width=3, room_height=3)
    assert game.until("engulfed")
    assert "attack" in game.legal
    assert not game.legal & {"approach", "line up closer", "line up farther"}


def test_a_thrown_potion_can_kill_the_heros_engulfer(fight):
    game = fight("fog cloud", "potion of polymorph", level=1, room_width=3, room_height=3)
    outcomes = set()
    for seed in range(200):
        if game.start(seed).until("engulfed"):
            game.do(*(action for action in game.legal if action.startswith("throw")))
            outcomes.add(None if game.running else game.ending.outcome)
    assert outcomes - {"death"} == {None, "win"}


def test_dressing_is_one_action_of_several_turns(fight):
    game = fight("brown mold", "plate mail", level=1)
    game.do("equip uncursed +0 plate mail")
    assert game.view["turns"] >= 5
    assert "You finish your dressing maneuver." in game.screen


@pytest.fixture(params=["items", "any item"])
def simulator(request, scenario, every_item):
    shifting = {"items": ["potion of polymorph", "potion of levitation"]}
    pools = {"any": {"items": every_item, "count": 20}, "shifting": shifting}
    chosen = scenario("items") if request.param == "items" else scenario(item_pools=pools)
    with chosen.open(128) as opened:
        yield opened


def test_a_legal_action_is_accepted_by_the_game_and_leaves_no_prompt(simulator):
    rollout = Rollout(simulator, range(10_000))
    for _ in range(200):
        actions = random_policy(rollout.observations)
        step = simulator.step(actions)
        assert not holds(simulator.views, Fact.PROMPT_DECLINED).any()
        # A step can still be lost by staggering into a wall, as it would be for a player.
        refused = holds(simulator.views, Fact.TOOK_NO_TIME) & ~np.isin(actions, _WALKING)
        assert not refused.any(), simulator.render(refused.argmax())
        ended = np.flatnonzero(step.terminated | step.truncated)
        simulator.reset(ended, simulator.seeds[ended] + simulator.size)


def test_the_game_itself_refuses_whatever_is_masked_out(simulator):
    """The masked command is sent past the mask, straight to NetHack."""
    rollout, checked = Rollout(simulator, range(10_000)), 0
    own_verbs = {(kind, v): verb for verb, kind, v in simulator.actions.commands[::-1].tolist()}
    for _ in range(25):
        for _ in range(3):
            rollout.step(random_policy(rollout.observations))
        orders = []
        for slot, view in enumerate(simulator.views):
            legal = simulator.observations.legal[slot]
            allowed = simulator.actions.commands[legal[legal >= 0]].tolist()
            carried = view["pack"][["kind", "variant"]][view["pack"]["kind"] != 0].tolist()
            commands = [(Verb.UNEQUIP, 0, 0), *((own_verbs[item], *item) for item in carried)]
            orders += [(slot, command) for command in commands if command not in allowed]
        for turn in range(0, len(orders), simulator.size):
            batch = np.array(orders[turn : turn + simulator.size], ORDER)
            reply = simulator.engine.ask(Request.ACT, batch.tobytes())
            views = np.frombuffer(reply, simulator.views.dtype, len(batch))
            assert (views["status"] == Status.RUNNING).all()
            assert holds(views, Fact.TOOK_NO_TIME).all(), batch[~holds(views, Fact.TOOK_NO_TIME)]
            checked += len(batch)
    assert checked > 5000
