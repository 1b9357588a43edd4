from datetime import date
from math import sqrt

import pytest
from scipy.stats import t

from arenalab.sims.intervals import wilson


def pooled(made_up, rates, margin=0.01):
    rows = [
        {"run_seed": seed, "win_rate": rate, "over_baseline": rate - 0.5}
        for seed, rate in enumerate(rates)
    ]
    made_up.add("nethack_results", rows, episodes=1000, over_baseline_margin=margin)
    (row,) = made_up.ask("FROM nethack_pooled_results")
    return row


def test_students_t_matches_scipy(made_up):
    rows = made_up.ask("SELECT n, student_t(n)::DOUBLE AS t FROM range(1, 200) AS r (n)")
    assert [row["t"] for row in rows] == pytest.approx(
        [t.ppf(0.975, row["n"]) for row in rows], abs=0.005
    )


def test_pooled_intervals_include_the_spread_between_run_seeds(made_up):
    row, half = pooled(made_up, [0.6, 0.7, 0.8]), 4.303 * 0.1 / sqrt(3)
    assert (row["run_seeds"], row["episodes"], row["worst_run"]) == (3, 3000, 0.6)
    assert (row["ci_low"], row["win_rate"], row["ci_high"]) == pytest.approx(
        (0.7 - half, 0.7, 0.7 + half)
    )
    assert (row["over_baseline"], row["over_baseline_margin"]) == pytest.approx((0.2, half))
    assert row["over_expert"] is row["over_expert_margin"] is None


@pytest.mark.parametrize("runs", [1, 3])
def test_runs_that_agree_keep_their_sampling_error(made_up, runs):
    row = pooled(made_up, [0.7] * runs, margin=0.03)
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(wilson(700 * runs, 1000 * runs))
    assert row["over_baseline_margin"] == pytest.approx(0.03 / sqrt(runs))


def test_places_pool_over_run_seeds_and_not_over_days(made_up):
    rows = [
        {"run_seed": seed, "mean_place": place, "ci_low": place - 0.1, "ci_high": place + 0.1}
        for seed, place in enumerate([2.8, 3.0, 3.2])
    ]
    made_up.add("battlegrounds_lobby_results", [*rows, rows[0] | {"day": date(2026, 1, 2)}])
    three, one = made_up.ask("FROM battlegrounds_pooled_results ORDER BY day")
    assert (three["mean_place"], three["ci_high"]) == pytest.approx((3, 3 + 4.303 * 0.2 / sqrt(3)))
    assert (one["ci_low"], one["ci_high"]) == pytest.approx((2.7, 2.9))


def test_figure_2_sets_the_papers_dqn_beside_the_baseline(made_up):
    rates = {"baseline": 0.4, "dqn_paper": 0.6, "dqn": 0.8}
    rows = [{"policy": policy, "win_rate": rate} for policy, rate in rates.items()]
    made_up.add("nethack_results", [*rows, {"policy": "dqn_paper", "variant": "other"}])
    (row,) = made_up.ask("FROM nethack_figure_2")
    assert (row["baseline_win_rate"], row["dqn_win_rate"]) == (0.4, 0.6)


def test_the_best_offline_model_is_chosen_on_selection_seeds_alone(made_up):
    models = [
        # id, variant, learning, return on selection seeds, win rate on evaluation seeds
        ("bc", "default", "offline", 5, 0.99),
        ("cql", "default", "offline", 6, 0.7),
        ("tuned", "tuned", "offline", 7, 0.6),
        ("dqn", "default", "online", 9, 0.9),
        ("unjudged", "default", "offline", None, 1),
    ]
    for name, variant, learning, selection_return, win_rate in models:
        model = {"model_id": name, "policy": name, "variant": variant}
        made_up.add("model_scores", [model], learning=learning, selection_return=selection_return)
        made_up.add("nethack_results", [{"monster": "all", "win_rate": win_rate}, {}], **model)
    rows = made_up.ask("SELECT among, model_id, win_rate FROM nethack_best_offline ORDER BY among")
    assert [tuple(row.values()) for row in rows] == [("all", "tuned", 0.6), ("default", "cql", 0.7)]


def test_latest_views_keep_each_profiles_and_each_papers_newest_day(made_up):
    runs = [("full", 1, 0), ("full", 2, 0), ("full", 2, 1), ("smoke", 9, 0)]
    rows = [{"profile": p, "day": date(2026, 1, day), "run_seed": seed} for p, day, seed in runs]
    for table in ("nethack_results", "paper_claims", "champions"):
        made_up.add(table, rows, paper="nethack")
    made_up.add("paper_claims", rows[:1], paper="battlegrounds")

    def kept(table):
        query = f"SELECT profile, day(day), run_seed FROM latest_{table} ORDER BY ALL"
        return [tuple(row.values()) for row in made_up.ask(query)]

    assert kept("nethack_results") == runs[1:]
    assert kept("paper_claims") == runs
    assert kept("champions") == runs[1:]


def test_results_by_hero_and_by_minion(made_up):
    games = [
        (1, "Yogg", ["Alleycat", "Alleycat"]),
        (6, "Yogg", ["Alleycat", "Imp"]),
        (8, "Rat", []),
    ]
    episodes = [{"details": {"place": p, "hero": hero, "board": board}} for p, hero, board in games]
    lost = episodes[0] | {"outcome": "engine_error"}
    made_up.play([*episodes, lost], game="battlegrounds", scenario="lobby")

    def results(by):
        query = f"SELECT {by}, games, mean_place, top4_rate FROM battlegrounds_results_by_{by}"
        return {tuple(row.values()) for row in made_up.ask(query)}

    assert results("hero") == {("Yogg", 2, 3.5, 0.5), ("Rat", 1, 8, 0)}
    assert results("minion") == {("Alleycat", 2, 3.5, 0.5), ("Imp", 1, 6, 0)}


def test_features_are_named_from_their_own_vocabulary(made_up):
    terms = [{"id": 0, "name": "health"}, {"id": 1, "name": "blind"}]
    made_up.add("vocabulary", terms, kind="feature")
    made_up.add("vocabulary", [{"kind": "action"}, {"kind": "feature", "vocabulary_id": "other"}])
    made_up.add("episodes", [{}])
    made_up.add("steps", [{"features": [1, 0], "feature_values": [1, 0.5]}])
    rows = made_up.ask("SELECT feature_name, feature_value FROM named_features ORDER BY ALL")
    assert [tuple(row.values()) for row in rows] == [("blind", 1), ("health", 0.5)]
