from itertools import permutations

import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.odds.odds import fight_odds
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight
from tests.sims.battlegrounds.engine.sparring import WALL, duel, fight

# Their Spore goes first. If it hits the Imp, the Rat is left to win; if the Rat, their Plants are.
COIN = duel(["Imp 1/1", "Rat 9/9"], ["Deadly Spore", "Plant 1/3", "Plant 1/3"])
BY_HAND = {"win": 0.5, "loss": 0.5, "damage_dealt": 0.5 * (1 + 1), "damage_taken": 0.5 * (1 + 2)}


def test_rates_and_damage_are_those_worked_out_by_hand():
    odds = fight_odds(COIN, 50_000)
    assert {name: getattr(odds, name) for name in BY_HAND} == pytest.approx(BY_HAND, rel=0.02)


@pytest.mark.parametrize("name", BY_HAND)
def test_an_interval_covers_the_true_value_nineteen_times_in_twenty(name):
    intervals = [fight_odds(COIN, 300, seed).intervals[name] for seed in range(400)]
    assert 365 <= sum(low <= BY_HAND[name] <= high for low, high in intervals) <= 395


def test_a_seed_fixes_the_result():
    assert fight_odds(COIN, 500, 1) == fight_odds(COIN, 500, 1) != fight_odds(COIN, 500, 2)


def test_a_loss_is_lethal_when_its_damage_reaches_the_health():
    assert fight([], ["Voidlord"], health=6).lethal_loss == 1
    assert fight([], ["Voidlord"], health=7).lethal_loss == 0
    assert fight([], ["Voidlord"], health=6, secrets=["Ice Block"]).lethal_loss == 0


@pytest.mark.parametrize("health", [1, 3, 40])
def test_the_lethal_rate_never_exceeds_the_win_or_loss_rate(health):
    side = {"tier": 1, "health": health, "board": ["Kaboom Bot", "Rat Pack", "Alleycat"]}
    odds = fight_odds(parse_fight({"player": side, "opponent": side}, "f"), 2000)
    assert 0 <= odds.lethal_win <= odds.win < 1
    assert 0 <= odds.lethal_loss <= odds.loss < 1
    assert (odds.lethal_win == odds.win) == (odds.lethal_loss == odds.loss) == (health == 1)


@pytest.mark.parametrize(
    "hero",
    [
        {"hero": "Al'Akir"},
        {"hero": "Greybough"},
        {"hero": "Sir Finley Mrrgglton", "power": "Swatting Insects"},
        {"hero": "Illidan Stormrage"},
        {"hero": "Y'Shaarj", "power_used": True},
        {"hero": "The Great Akazamzarak", "secrets": ["Snake Trap"]},
    ],
)
def test_hero_powers_change_the_odds(hero):
    board = ["Kaboom Bot", "Rat Pack", "Alleycat", "Scavenging Hyena"]
    plain, changed = fight(board, board, 20_000), fight(board, board, 20_000, **hero)
    assert max(abs(changed.win - plain.win), abs(changed.tie - plain.tie)) > 0.04


def test_a_power_that_must_be_paid_for_does_nothing_unless_it_was_used():
    assert fight([], [], hero="Y'Shaarj").tie == 1
    assert fight([], [], hero="Y'Shaarj", power_used=True).win == 1


def test_deathwing_favours_the_wider_board():
    assert (
        fight(["Rat"] * 3, ["Imp 3/9"], hero="Deathwing").tie
        == fight(["Rat"] * 3, ["Imp 3/9"]).loss
        == 1
    )


def test_a_board_fares_worse_against_the_typical_opponents_of_later_turns():
    player = {
        "tier": 3,
        "board": ["Rat Pack 4/4", "Kaboom Bot", "Imprisoner", "Harvest Golem", "Rat"],
    }
    fights = [{"player": player, "opponent": "typical", "turn": turn} for turn in (1, 5, 7, 60)]
    wins = [fight_odds(parse_fight(given, "f"), 1001, sample="win").win for given in fights]
    assert 1 == wins[0] > wins[1] > wins[2] > wins[3] == 0


def test_a_battle_that_is_cut_off_is_counted_as_such():
    odds = fight(["Rat 1/1000000"], ["Imp 0/1000000"], battles=3)
    assert (odds.tie, odds.unfinished) == (1, 3)


def test_the_best_order_is_as_good_as_the_best_of_all_orders_tried_one_by_one():
    ours = ["Baron Rivendare", "Scavenging Hyena", "Rat Pack", "Spawn of N'Zoth"]
    theirs = ["Cave Hydra 4/8", "Imprisoner", "Harvest Golem", "Rat 6/6"]
    odds = fight_odds(duel(ours, theirs), reorder=True)
    best = odds.best_order
    everyone = [fight(list(order), theirs, battles=5000) for order in permutations(ours)]
    assert best.odds.win - best.odds.loss > max(o.win - o.loss for o in everyone) - 0.04
    assert best.odds.win > odds.win + 0.05
    assert [ours[place - 1] for place in best.positions] == [
        m.rpartition(" ")[0] for m in best.board
    ]
    assert fight_odds(duel(best.board, theirs)) == best.odds


@pytest.mark.parametrize("ours", [[], ["Rat"] * 7, ["Rat", "Imp", "Microbot"]])
def test_the_given_order_stands_where_none_is_better(ours):
    best = fight_odds(duel(ours, [WALL]), 100, reorder=True).best_order
    assert best.positions == list(range(1, len(ours) + 1))


def test_a_sample_battle_tells_every_event():
    sample = fight_odds(duel(["Harvest Golem", "Rat 0/1"], ["Deadly Spore"]), sample="win").sample
    assert sample == [
        "Your board: Harvest Golem 2/3; Rat 0/1.",
        "Their board: Deadly Spore 1/1 poisonous.",
        "1.  Your Harvest Golem 2/3 attacks their Deadly Spore 1/1 in place 1.",
        "      Their Deadly Spore takes 2.",
        "      Your Harvest Golem takes 1 and is poisoned.",
        "      Your Harvest Golem dies.",
        "      Their Deadly Spore dies.",
        "      Your Harvest Golem triggers its Deathrattle.",
        "      Your Damaged Golem 2/1 is summoned in place 1.",
        "You win, and deal 3.",
    ]


def test_a_rare_outcome_has_a_sample_and_an_impossible_one_has_none():
    assert fight_odds(COIN, sample="tie").sample is None
    rare = duel(["Sneed's Old Shredder"], ["Rat 9/12"])
    odds = fight_odds(rare, sample="win")
    assert 0 < odds.win < 0.1
    assert odds.sample[-1].startswith("You win")


@pytest.mark.parametrize(
    "options", [{"battles": 0}, {"battles": 10**9}, {"seed": -1}, {"sample": "draw"}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        fight_odds(duel([], []), **options)
