"""The statistics of `compare`, on fights whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from arenalab.analysis.comparison import resampling
from arenalab.analysis.comparison.comparison import Comparison
from arenalab.analysis.comparison.resampling import estimate, iqm, mean_of_runs, resampled_sums
from arenalab.analysis.comparison.runs import Played
from arenalab.sims.intervals import wilson
from arenalab.sims.measures import MEAN_PLACE, WIN_RATE


def compared(players, measure=WIN_RATE, tasks=1):
    """`players` has each policy's scores, as trainings by fights."""
    runs, fights = [], []
    for policy, trainings in players.items():
        for number, scores in enumerate(trainings):
            own = {"policy": policy, "whole_variant": str(number), "run_seed": 0}
            runs.append(own | {"label": policy, "model_id": f"{policy}{number}"})
            seeds = np.arange(len(scores))
            played = {"seed": seeds, "task": (seeds % tasks).astype(str), "score": scores}
            fights.append(pd.DataFrame(own | played).astype({"score": float}))
    runs = pd.DataFrame(runs).assign(variant="default", shown=True)
    return Comparison(Played("made up", measure, runs, pd.concat(fights), []))


def test_the_interquartile_mean_is_that_of_rliable():
    """From `aggregate_iqm` of rliable 1.2.0."""
    scores = np.round(np.sin(np.arange(30).reshape(5, 6) ** 2) / 2 + np.arange(6) / 10, 3)
    assert iqm(scores[None]) == pytest.approx([0.131375])


@pytest.mark.parametrize("trainings", [1, 3])
def test_trainings_that_agree_keep_the_noise_of_their_fights(trainings):
    (row,) = compared({"a": [np.arange(400) < 280] * trainings}).table.itertuples()
    assert (row.runs, row.fights, row.mean) == (trainings, 400, pytest.approx(0.7))
    assert (row.ci_low, row.ci_high) == pytest.approx(wilson(280, 400), abs=0.006)


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    comparison = compared({"a": [np.arange(400) < 200], "b": [np.arange(500) < 212]})
    table, gain = comparison.table.set_index("label"), comparison.improvement.iloc[1]
    assert table["mean_low"]["b"] < table["mean"]["a"]
    assert (gain["label"], gain["difference"]) == ("b", pytest.approx(0.03))
    assert 0.01 < gain["difference_low"] < 0.02
    assert "400 fights of 500" in comparison.notes[0]


def test_the_probability_of_improvement_and_the_profiles_know_that_a_low_place_is_good(tmp_path):
    places = {"a": [[1, 4] * 9, [3, 4] * 9], "b": [[2, 4] * 9, [4, 8] * 9]}
    comparison = compared(places, MEAN_PLACE, tasks=2)
    # In the first task a wins 3 pairs of 4. In the second it wins 2 and ties 2.
    assert comparison.improvement["probability"].tolist() == [0.75, 0.25]
    profile = comparison.profiles.query("label == 'a' and 3.1 < threshold < 3.9")
    assert set(profile["fraction"]) == {0.5}
    for kind in ("iqm", "improvement", "profiles"):
        comparison.save_figure(tmp_path / f"{kind}.svg", kind, over="b")
    assert "lower is better" in (tmp_path / "profiles.svg").read_text()


@pytest.mark.parametrize("luck_of_training", [0, 0.08])
def test_intervals_cover_the_truth_with_three_trainings(luck_of_training, monkeypatch):
    monkeypatch.setattr(resampling, "RESAMPLES", 200)
    rng, covered = np.random.default_rng(0), 0
    for _ in range(300):
        rates = 0.6 + luck_of_training * rng.standard_normal((3, 1))
        means = resampled_sums((rng.random(200) < rates).astype(float), rng) / 200
        _, low, high = estimate(mean_of_runs, means, list(~np.eye(3, dtype=bool)))
        covered += low < 0.6 < high
    assert 0.92 < covered / 300 < 0.995
