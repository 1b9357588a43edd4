from itertools import combinations
from typing import get_args

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from arenalab.sims.seeds import FREE_SEEDS, Purpose, episode_seeds, uniform


@given(st.integers(0, 2**31), st.integers(0, 2**31), st.text(max_size=5), st.text(max_size=5))
def test_purposes_never_share_a_seed(one_run, another_run, day, stream):
    for earlier, later in combinations(get_args(Purpose), 2):
        first = episode_seeds(earlier, one_run, day, stream)
        second = episode_seeds(later, another_run, stream, day)
        assert FREE_SEEDS <= first[0] < first[-1] < second[0] < second[-1] < 2**53


def test_evaluation_seeds_are_the_same_for_all_policies_and_days():
    seeds = episode_seeds("evaluation", 0, "2026-01-01", "dqn")
    assert seeds == episode_seeds("evaluation", 0, "2026-05-05", "expert")
    assert seeds != episode_seeds("evaluation", 1, "2026-01-01", "dqn")


def test_each_day_plays_fresh_behaviour_episodes():
    assert episode_seeds("behaviour", 0, "2026-01-01") != episode_seeds(
        "behaviour", 0, "2026-01-02"
    )


def test_consecutive_numbers_hash_to_an_even_spread():
    counts, _ = np.histogram(uniform(np.arange(100_000), 7), bins=10, range=(0, 1))
    assert counts.min() > 9_700
