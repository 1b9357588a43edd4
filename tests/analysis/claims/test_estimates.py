import pytest

from arenalab.analysis.claims.estimates import Estimate, all_of


def rate(hits, trials):
    return Estimate.rate([True] * hits + [False] * (trials - hits))


def test_a_difference_of_rates_has_newcombes_interval():
    # The first example of Newcombe's 1998 paper, by its method 10.
    difference = rate(56, 70) - rate(48, 80)
    assert (difference.low, difference.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_a_verdict_needs_the_whole_interval():
    estimate = Estimate(2, 1, 3)
    assert [estimate.above(x) for x in (0, 2, 4)] == ["holds", "inconclusive", "fails"]
    assert [estimate.below(x) for x in (0, 2, 4)] == ["fails", "inconclusive", "holds"]
    assert all_of(["holds", "inconclusive"]) == all_of([]) == "inconclusive"
    assert all_of(["holds", "inconclusive", "fails"]) == "fails"


def test_few_values_give_a_wide_interval_and_one_gives_none():
    assert Estimate.mean([1, 3]).text(".1f") == "2.0 (-10.7 to 14.7)"
    assert Estimate.mean([5]).above(0) == "inconclusive"
    assert Estimate.mean([5]).text(".1f") == "5.0 (no interval)"
