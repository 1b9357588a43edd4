import numpy as np
import pytest

from benchmarks.battlegrounds_calibration import play


def test_stated_places_are_those_then_reached_in_the_league():
    _, _, stated, _, reached = np.array([row for seed in range(8) for row in play(seed, True)]).T
    assert stated.mean() == pytest.approx(reached.mean(), abs=0.3)
    assert np.polyfit(stated, reached, 1)[0] == pytest.approx(1, abs=0.25)
