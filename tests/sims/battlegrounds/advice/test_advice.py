import re

import pytest
import yaml

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.advice import advise
from arenalab.sims.battlegrounds.advice.odds.odds import fight_odds
from arenalab.sims.battlegrounds.advice.report import report
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight
from arenalab.sims.battlegrounds.formats.fights.position import parse_position
from arenalab.sims.intervals import wilson
from tests.sims.battlegrounds.engine.sparring import fight
from tests.sims.battlegrounds.players.search.test_death import contrary_network

LATE = {
    "turn": 11,
    "tier": 5,
    "tavern": ["Houndmaster", "Annoy-o-Module", "Tavern Tempest", "Rat Pack", "Menagerie Mug"],
    "hand": ["Triple Reward", "Alleycat"],
    "board": ["Rat Pack 9/9", "Rat Pack", "Junkbot", "Cobalt Scalebane", "Mama Bear", "Imp"],
}


def advised(position, **options):
    return advise(parse_position(position, "p"), **options)


def odds_with_no_minions(turn):
    given = {"player": {"tier": 1, "board": []}, "opponent": "typical", "turn": turn}
    return fight_odds(parse_fight({"patch": "20.0.2"} | given, "f"))


def test_on_the_first_turn_it_buys_and_plays_a_minion():
    advice = advised(
        {"turn": 1, "tier": 1, "tavern": ["Vulgar Homunculus", "Scallywag", "Wrath Weaver"]}
    )
    assert [move.action for move in advice.moves if move.action not in ("freeze", "arrange")] == [
        "buy",
        "play",
        "end_turn",
    ]
    assert advice.ends_turn
    assert advice.board[0].startswith(advice.moves[0].card)
    places = [option.expected_place for option in (advice, *advice.alternatives)]
    assert len(places) > 1
    assert all(1 < place < 8 for place in places)


def test_it_orders_the_board_for_a_known_opponent_and_the_odds_are_those_of_that_order():
    ours = ["Baron Rivendare", "Scavenging Hyena", "Rat Pack", "Spawn of N'Zoth"]
    theirs = ["Cave Hydra 4/8", "Imprisoner", "Harvest Golem", "Rat 6/6"]
    opponent = {"tier": 1, "board": theirs}
    advice = advised(
        {"turn": 6, "tier": 3, "gold": 0, "tavern": [], "board": ours, "opponent": opponent}
    )
    assert advice.odds.win == pytest.approx(fight(advice.board, theirs, 20_000).win, abs=0.03)
    assert advice.odds.win > fight(ours, theirs).win + 0.05


def test_an_open_discovery_is_answered_first():
    advice = advised(LATE | {"discover": ["Maexxna", "Ghastcoiler", "Zapp Slywick"]}, seconds=0.05)
    assert {option.moves[0].action for option in (advice, *advice.alternatives)} == {"choose"}


def test_advice_stops_where_the_player_must_look_again_and_the_odds_play_on():
    position = parse_position({"turn": 4, "tier": 2, "upgrade_cost": 7, "tavern": []}, "p")
    advice = advise(position)
    assert ([move.action for move in advice.moves], advice.ends_turn) == (["refresh"], False)
    assert "ask again" in "\n".join(report(position, advice))
    assert advice.board == []
    assert advice.odds.intervals["damage_taken"][1] < odds_with_no_minions(turn=4).damage_taken


def test_intervals_widen_where_the_odds_hang_on_what_a_refresh_brings():
    opponent = {"tier": 1, "board": ["Rat 2/2"]}
    odds = advised(
        {"turn": 2, "tier": 1, "upgrade_cost": 9, "tavern": [], "opponent": opponent}
    ).odds
    (low, high), (narrow_low, narrow_high) = odds.intervals["win"], wilson(odds.win * 4096, 4096)
    assert high - low > 3 * (narrow_high - narrow_low)


def test_a_seed_fixes_the_advice():
    assert advised(LATE, seed=5) == advised(LATE, seed=5)


@pytest.mark.soak
def test_every_hero_gets_advice_whose_moves_can_be_made(sized):
    for hero in load_patch().names("hero")[:: sized(4, 1)]:
        position = parse_position(LATE | {"hero": hero}, "p")
        advice = advise(position, seconds=0.02)
        assert advice.ends_turn == (advice.moves[-1].action == "end_turn")
        assert report(position, advice)[0] == f" 1. {advice.moves[0].text}"


@pytest.mark.parametrize("seconds", [0, -1, 61, float("nan"), "soon"])
def test_an_impossible_time_is_refused(seconds):
    with pytest.raises(InputError, match="seconds: must be above 0 and at most 60"):
        advised(LATE, seconds=seconds)


def test_a_last_stand_sells_what_does_not_fight_for_what_does():
    ours = ["Brann", "Lightfang", "Hydra 30/30", "Deflect-o-Bot 28/26", "Bronze Warden 26/24"]
    ours += ["Imp Gang Boss 22/26 taunt", "Cyclone 24/20"]
    theirs = ["Razorgore 70/75", "Kalecgos 35/45", "Emissary 40/40", "Scalebane 38/38"]
    theirs += ["Glyph Guardian 30/38", "Hangry Dragon 30/30"]
    position = {"turn": 14, "tier": 5, "health": 3, "gold": 4, "board": ours}
    position["tavern"] = ["Deadly Spore", "Selfless Hero", "Alleycat", "Nomi", "Hangry Dragon"]
    advice = advised(position | {"opponent": {"tier": 6, "health": 5, "board": theirs}})
    assert "Deadly Spore" in played(advice)
    assert advice.odds.lethal_loss < 0.27


def test_a_power_that_works_once_is_kept_early_unless_it_saves_the_hero():
    position = {"turn": 3, "tier": 2, "hero": "Reno", "gold": 0, "tavern": []}
    position |= {"board": ["Vulgar Homunculus"], "opponent": {"tier": 2, "board": ["Rat 4/4"]}}
    assert "power" not in [move.action for move in advised(position).moves]
    assert "power" in [move.action for move in advised(position | {"health": 1}).moves]


def test_each_plan_says_what_it_gains_and_costs():
    position = {"turn": 2, "tier": 1, "board": ["Rat"], "tavern": ["Vulgar Homunculus"]}
    advice = advised(position)
    (levelling,) = [o for o in (advice, *advice.alternatives) if o.moves[0].action == "upgrade"]
    assert levelling.summary.startswith("Levels to tier 2")
    assert "gains in growth (tier 2's minions from now on" in levelling.summary
    assert re.search(r"in this battle \(wins \d+%, not \d+%", levelling.summary)
    assert re.search(r"in tempo \((about )?\d+ more stats on the board", levelling.summary)


def played(advice):
    return [move.card for move in advice.moves if move.action == "play"]


@pytest.mark.parametrize(
    ("board", "hand"),
    [
        (["Rockpool Hunter"], ["Coldlight Seer", "Felfin Navigator", "Brann Bronzebeard"]),
        (["Red Whelp"], ["Alleycat", "Kalecgos, Arcane Aspect"]),
        (["Rat", "Imp", "Micro Machine", "Scallywag"], ["Menagerie Mug", "Brann Bronzebeard"]),
    ],
)
def test_what_gains_from_battlecries_is_played_before_them(board, hand):
    position = {"turn": 6, "tier": 4, "gold": 0, "tavern": [], "board": board, "hand": hand}
    assert played(advised(position))[0] == hand[-1]


def test_no_junk_is_bought_and_no_large_minion_sold_whatever_the_network_believes():
    board = [f"{name} 30/30" for name in ("Hydra", "Rat", "Imp", "Microbot", "Plant", "Cyclone")]
    position = {"turn": 12, "tier": 6, "board": [*board, "Tabbycat 20/20"]}
    position["tavern"] = ["Red Whelp", "Scallywag", "Fiendish Servant", "Micro Machine"]
    position["opponent"] = {"tier": 1, "board": ["Imp"]}
    advice = advised(position, network=contrary_network())
    assert [move.action for move in advice.moves] == ["refresh"]


def test_very_long_battles_count_for_more_of_the_budget():
    walls = {"tier": 6, "board": 7 * ["golden Rat 1/100000"]}
    position = {"turn": 12, "gold": 0, "tavern": [], **walls, "opponent": walls}
    odds = advised(position).odds
    assert odds.unfinished == odds.battles < 100


def test_the_reference_positions_get_their_answers(shared):
    """Advice may go on from the right line, where that only refreshes."""
    folder = shared / "battlegrounds" / "positions"
    advices = {f.stem: advised(yaml.safe_load(f.read_text())) for f in folder.glob("*.yaml")}
    assert advices.pop("nomi-discover").moves[0].card.startswith("Nomi")
    assert [move.action for move in advices.pop("junk-when-ahead").moves] == ["refresh"]
    for name, advice in advices.items():
        ours, right = (
            {(m.action, m.card) for m in option.moves if m.action not in ("arrange", "end_turn")}
            for option in (advice, advice.own_line)
        )
        assert right <= ours, name
        assert ours - right <= {("freeze", None)} or ("refresh", None) in right, name


def test_every_hero_on_offer_gets_a_place():
    question = parse_position({"heroes": ["Rafaam", "Kragg", "Finley", "Yogg-Saron"]}, "p")
    advice = advise(question)
    options = [advice, *advice.alternatives]
    assert sorted(option.moves[0].card for option in options) == sorted(question.heroes)
    assert [o.expected_place for o in options] == sorted(o.expected_place for o in options)
    assert all(hero in "\n".join(report(question, advice)) for hero in question.heroes)


def test_the_players_left_bound_the_place():
    doomed = {"turn": 9, "tier": 3, "health": 1, "gold": 0, "tavern": []}
    for keys, place in [({"players_left": 3}, 3), ({"others": [20, 3, 9, 40]}, 5)]:
        assert advised(doomed | keys).expected_place == pytest.approx(place, abs=0.01)


def test_boards_last_seen_take_the_place_of_typical_ones_until_they_are_stale():
    position = {"turn": 9, "tier": 3, "gold": 0, "tavern": [], "board": ["Rat 9/9"]}
    rival = {"health": 2, "tier": 2, "board": ["Imp"]}
    fresh, stale = (advised(position | {"others": [rival | {"seen_on": t}]}) for t in (7, 2))
    assert (fresh.odds.lethal_win, fresh.expected_place) == (1, 1)
    assert stale.odds.win < 0.1
    assert "seen over 3 turns ago" in stale.assumed[-1]


def test_the_warband_is_not_sold_to_pay_for_an_upgrade():
    board = ["Virmen Sensei", "Screwjank Clunker", "Screwjank Clunker", "Vulgar Homunculus"]
    board += ["Houndmaster", "Harvest Golem 4/3", "Imp Gang Boss 7/8 taunt"]
    position = {"turn": 7, "tier": 3, "health": 24, "gold": 0, "upgrade_cost": 7, "tavern": []}
    advice = advised(position | {"board": board})
    assert all(len(option.board) > 2 for option in (advice, *advice.alternatives))
