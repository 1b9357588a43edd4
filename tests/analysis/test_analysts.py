"""The views of docs/queries.md: on rows whose answers are known, and on the page's own example."""

import math
import re
from datetime import date
from statistics import fmean, stdev

import pytest

from arenalab.experiments.lab import Lab
from arenalab.experiments.profiles.loading import load_profile
from arenalab.experiments.studying import play_study
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from tests.analysis.made_up import MadeUp
from tests.commands import ROOT
from tests.in_process import InProcess

DOC = (ROOT / "docs" / "queries.md").read_text(encoding="utf-8")
STUDY_QUERIES = re.findall(r"```sql\n(.*?)```", DOC.partition("## Tier lists")[2], re.DOTALL)
T_3 = 3.182  # Student's t, for four lobbies
ACE = {"unchanged": [1, 2, 1, 4], "nerf": [3, 3, 4, 8]}


def lobby(seed, ace_place, extra_turns):
    """Only the last two see turn 2, and both buy Late. The first and the worst buy Early."""
    for place in range(1, 9):
        turns = 2 + extra_turns if place <= 2 else 1
        first = ["Early", "Early"] * (place in (1, 8)) + ["Rare"] * ((seed, place) == (0, 1))
        yield {
            "seed": seed,
            "seat": (place - ace_place) % 8,
            "hero": "Ace" if place == ace_place else f"Extra {seed} {place}",
            "place": place,
            "turns": turns,
            "bought": [first, ["Late"], []][:turns],
            "compositions": ["mixed", "mech" if place == 1 else "beast", "mixed"][:turns],
        }


@pytest.fixture(scope="module")
def study():
    made_up = MadeUp()
    for change, places in ACE.items():
        made_up.add("battlegrounds_studies", [{"change": change, "lobbies": 4, "min_games": 4}])
        rows = [
            row
            for seed, place in enumerate(places)
            for row in lobby(seed, place, change == "nerf" and seed == 0)
        ]
        made_up.add("battlegrounds_study_seats", rows, change=change)
    return made_up


@pytest.fixture(scope="module")
def tiers(study):
    rows = study.ask("FROM battlegrounds_tier_lists WHERE change = 'unchanged'")
    return {(row["name"], row["turn"]): row for row in rows}


def test_what_few_seats_picked_is_not_listed(tiers):
    assert {name for name, _ in tiers} == {"Ace", "Early", "Late", "mixed", "mech", "beast"}


def test_a_hero_has_a_t_interval_around_its_gain(tiers):
    ace = tiers["Ace", 0]
    assert (ace["games"], ace["gain"], ace["grade"]) == (4, 2.5, "A")
    assert ace["gain_margin"] == pytest.approx(T_3 * stdev(ACE["unchanged"]) / 2)


def test_surviving_to_a_late_turn_is_no_gain(tiers):
    late = tiers["Late", 2]
    assert (late["mean_place"], late["gain"], late["grade"]) == (1.5, 0, "B")
    assert [(tiers[n, 2]["gain"], tiers[n, 2]["rank"]) for n in ("mech", "beast")] == [
        (0.5, 1),
        (-0.5, 2),
    ]


def test_a_seat_counts_once_and_the_lobby_is_the_unit_of_the_interval(tiers):
    early = tiers["Early", 1]
    assert (early["games"], early["gain"], early["gain_margin"]) == (8, 0, 0)


def test_a_change_is_compared_lobby_by_lobby(study):
    shifts = [before - after for before, after in zip(*ACE.values(), strict=True)]
    (ace,) = study.ask("FROM battlegrounds_balance_effects WHERE name = 'Ace'")
    assert (ace["share_before"], ace["share_shift"], ace["share_shift_margin"]) == (1 / 8, 0, 0)
    assert ace["gain_shift"] == fmean(shifts)
    assert ace["gain_shift_margin"] == pytest.approx(T_3 * stdev(shifts) / 2)
    (whole,) = study.ask("FROM battlegrounds_balance_summary")
    assert (whole["reordered_rate"], whole["turns_before"], whole["turns_shift"]) == (1, 2, 0.25)


def test_a_minion_that_is_gone_loses_its_share_and_has_no_gain(made_up):
    buyers = [1, 3, 0, 2]
    for change in ACE:
        made_up.add("battlegrounds_studies", [{"change": change, "lobbies": 4, "min_games": 4}])
        rows = [
            row | {"bought": [["Gone"] * (change == "unchanged" and row["seat"] < count)]}
            for seed, count in enumerate(buyers)
            for row in lobby(seed, 1, 0)
        ]
        made_up.add("battlegrounds_study_seats", rows, change=change)
    (gone,) = made_up.ask("FROM battlegrounds_balance_effects WHERE name = 'Gone'")
    assert (gone["share_shift"], gone["gain_shift"]) == (-6 / 32, None)
    assert gone["share_shift_margin"] == pytest.approx(T_3 * stdev(buyers) / 2 / 8)


@pytest.mark.parametrize("step", [0, 1], ids=["one difficulty", "several"])
def test_monsters_are_ranked_by_their_distance_from_the_line(made_up, step):
    log_odds = {f"m{n}": 0.5 * step * (3 - n) - 1.4 * (n == 3) for n in range(7)}
    rates = {monster: 1 / (1 + math.exp(-x)) for monster, x in log_odds.items()} | {"all": 0.5}
    results = [
        {"monster": monster, "win_rate": rate, "ci_low": rate - 0.1, "ci_high": rate + 0.1}
        for monster, rate in rates.items()
    ]
    made_up.add("nethack_results", results, episodes=10**6)
    made_up.add(
        "nethack_monsters", [{"monster": f"m{n}", "difficulty": step * n} for n in range(7)]
    )
    first, *rest = made_up.ask("FROM nethack_difficulty_outliers ORDER BY rank")
    assert (first["monster"], first["verdict"]) == ("m3", "harder")
    assert first["expected_win_rate"] == pytest.approx(1 / (1 + math.exp(0.2)), abs=1e-4)
    assert [row["verdict"] for row in rest] == ["as rated"] * 6


def test_the_pages_profile_is_published_and_its_queries_answer(store, tmp_path):
    (example,) = re.findall(r"```toml\n(.*?)```", DOC, re.DOTALL)
    small = example.replace("lobbies = 1000", "lobbies = 30\nmin_games = 5")
    (file := tmp_path / "balance.toml").write_text(small)
    profile = load_profile(str(file))
    run = Partition(day=date(2026, 1, 1), profile=profile.name, run_seed=0)
    with store.stage("battlegrounds_study", run, profile.hash) as stage:
        play_study(Lab(profile, run, store, InProcess()), stage)
        assert store.publish(stage).rows["battlegrounds_study_seats"] == 3 * 30 * 8
    with store.connect() as connection:
        answers = [connection.execute(query).fetchall() for query in STUDY_QUERIES]
    assert all(answers)
    shares = {name: (before, shift) for name, before, shift, *_ in answers[-1]}
    assert shares["Patchwerk"] == (1 / 8, 0)
    assert sum(shares["Spawn of N'Zoth"]) == 0


def test_the_pages_monsters_have_nethacks_difficulty(smoke_run):
    with Warehouse(smoke_run.home).connect() as connection:
        lich = "SELECT difficulty, hero_level FROM nethack_monsters WHERE monster = 'lich'"
        assert connection.execute(lich).fetchall() == [(14, 16)]
