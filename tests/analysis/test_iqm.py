import numpy as np
import pytest

from arenalab.analysis.iqm import iqm, iqm_interval


def test_the_mean_and_its_interval_are_those_of_rliable():
    """From rliable 1.2.0: `get_interval_estimates` of `aggregate_iqm`, with 20,000 resamples."""
    scores = np.round(np.sin(np.arange(30).reshape(5, 6) ** 2) / 2 + np.arange(6) / 10, 3)
    assert iqm(scores) == pytest.approx(0.131375)
    assert iqm_interval(scores) == pytest.approx((-0.0155, 0.2888), abs=0.008)


def test_tasks_are_not_resampled():
    assert iqm_interval(np.tile(np.arange(8.0), (4, 1))) == (3.5, 3.5)
