"""Two made-up arenas: one as the paper describes it, and one that contradicts it throughout."""

import pytest

from arenalab.analysis.nethack.arena import DQN, Arena
from arenalab.analysis.nethack.claims import NETHACK
from tests.analysis.made_up import RUN, MadeUp

MONSTERS = ("lich", "nalfeshnee", "disenchanter", "trapper", "guardian naga", "Nazgul")
FIGHTS = 200
WANDS = [f"zap uncursed wand of {name}" for name in ("lightning", "sleep", "cancellation", "death")]
RARE = [f"equip uncursed +0 {name}" for name in ("helmet", "fedora", "robe", "low boots")]

# Win percentages against MONSTERS.
AGREEING = {
    ("weapons", "baseline"): (10, 10, 10, 10, 85, 85),
    ("weapons", "dqn_paper"): (25, 25, 80, 90, 99, 99),
    ("items", "baseline"): (5, 5, 5, 60, 40, 40),
    ("items", "dqn_paper"): (50, 20, 20, 70, 60, 60),
    ("weapons_low", "baseline"): (50,) * 6,
    ("weapons_low", "dqn_paper"): (90,) * 6,
}
CONTRADICTING = {
    ("weapons", "baseline"): (60, 60, 90, 95, 40, 40),
    ("weapons", "dqn_paper"): (60, 60, 20, 20, 20, 20),
    ("items", "baseline"): (80,) * 6,
    ("items", "dqn_paper"): (30, 80, 80, 80, 80, 80),
    ("weapons_low", "baseline"): (50,) * 6,
    ("weapons_low", "dqn_paper"): (20,) * 6,
}


def agreeing(scenario, policy, monster, n):
    weapon = "tsurugi" if n % 2 else "katana"
    actions = [
        "equip uncursed +0 katana",
        "equip uncursed +0 tsurugi",
        "approach",
        "line up closer",
    ]
    actions += ["move randomly"] * (monster == "trapper") + ["attack"]
    if scenario == "items":
        weapon = "tsurugi" if n % 4 else "katana"
        actions += ["quaff uncursed potion of gain ability", *RARE[n % 20 :][:1]]
        actions += WANDS * (monster in ("nalfeshnee", "disenchanter"))
    details = {"weapon": weapon, "carried": ["katana", weapon][: 1 + n % 2]}
    return {"actions": actions, "details": details, "steps": 40 if policy == "baseline" else 55}


def contradicting(scenario, policy, monster, n):
    actions = ["attack"] + ["move randomly"] * (monster != "trapper")
    if scenario == "items":
        actions += ["read uncursed scroll of fire", "fire uncursed +0 arrow"]
        actions += WANDS[:1] * (monster == "lich")
    else:
        actions += RARE[n % 100 :][:1]
    return {"actions": actions, "details": {"weapon": "katana", "carried": ["katana", "tsurugi"]}}


def judged(rates, fight, fights=FIGHTS):
    made_up = MadeUp()
    made_up.learn_actions()
    made_up.play(
        {"scenario": scenario, "policy": policy, "opponent": monster, "seed": place * fights + n}
        | {"outcome": "win" if 100 * n < percent * fights else "death"}
        | fight(scenario, policy, monster, n)
        for (scenario, policy), percents in rates.items()
        for place, (monster, percent) in enumerate(zip(MONSTERS, percents, strict=False))
        for n in range(fights)
    )
    made_up.derive("nethack_results", dict(RUN))
    made_up.derive("nethack_action_shares")
    return NETHACK.judge(Arena(made_up.connection, RUN))


@pytest.mark.parametrize(
    ("rates", "fight", "verdict"),
    [(AGREEING, agreeing, "holds"), (CONTRADICTING, contradicting, "fails")],
)
def test_every_claim_can_hold_and_can_fail(rates, fight, verdict):
    rows = judged(rates, fight)
    assert [row for row in rows if row["verdict"] != verdict] == []
    assert len({row["claim"] for row in rows}) == len(rows) == 28


def test_the_measurement_is_given_with_its_interval():
    rates = {("weapons", "baseline"): (40,), ("weapons", "dqn_paper"): (60,)}
    first = judged(rates, agreeing, fights=100)[0]
    assert first["measured"] == "60.0% against 40.0%: +20.0 points (+12.0 to +28.0)"


def test_other_variants_of_the_papers_dqn_are_measured_beside_it(made_up):
    kit = {"weapon": "katana", "carried": ["katana"]}
    made_up.learn_actions()
    for policy, variant, wins in ("baseline", "default", 0), (DQN, "default", 1), (DQN, "slow", 4):
        fights = [{"seed": n, "outcome": "win" if n < wins else "death"} for n in range(4)]
        made_up.play(fights, policy=policy, variant=variant, opponent="lich", details=kit)
    made_up.derive("nethack_results", dict(RUN))
    measured = NETHACK.judge(Arena(made_up.connection, RUN))[0]["measured"]
    assert measured.startswith("25.0% against 0.0%: +25.0 points")
    assert measured.endswith("The variant slow: +100.0 points (+25.0 to +100.0)")


def test_a_few_fights_that_agree_settle_nothing():
    rates = {("weapons", "baseline"): (0,), ("weapons", "dqn_paper"): (100,)}
    assert judged(rates, agreeing, fights=2)[0]["verdict"] == "inconclusive"


@pytest.mark.parametrize(
    ("rates", "reason"),
    [
        ({}, "The run has no scenario weapons."),
        ({("weapons", "baseline"): (50,)}, "The run has no dqn_paper in weapons."),
        (dict.fromkeys(AGREEING, (50,)), "The scenario weapons has no trapper."),
        (dict.fromkeys(AGREEING, (0,) * 6), "dqn_paper won no fight in items."),
        (AGREEING, "dqn_paper's 9 wins in items are too few for the 3% rule."),
    ],
)
def test_what_a_run_cannot_test_is_untested_with_the_reason(rates, reason):
    rows = judged(rates, agreeing, fights=2)
    assert reason in {row["reason"] for row in rows if row["verdict"] == "untested"}
