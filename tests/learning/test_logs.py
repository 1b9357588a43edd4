from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from arenalab._errors import InputError
from arenalab.learning.logs import read_logs
from arenalab.sims.spec import Term


def with_column(table, name, values):
    return table.set_column(
        table.column_names.index(name), name, pa.array(values, table[name].type)
    )


def test_an_episode_without_its_last_observation_is_rejected(spec, logged):
    (chunk,) = logged("expert", episodes=1)
    cut = replace(chunk, steps=chunk.steps[:-1])
    for episodes in (cut, replace(cut, summaries=with_column(cut.summaries, "steps", [2]))):
        with pytest.raises(InputError, match="its last observation"):
            read_logs(spec, [episodes])


def test_an_illegal_action_is_rejected_with_its_place(spec, logged):
    (chunk,) = logged("expert", episodes=2)
    steps = with_column(chunk.steps, "action", [3, 1, 1, None, 4, 1, 2, None])
    with pytest.raises(InputError, match="Action 2 of the episode with seed 1 was not legal"):
        read_logs(spec, [replace(chunk, steps=steps)])


def test_another_vocabulary_is_rejected(spec, logged):
    other = replace(spec, vocabulary=replace(spec.vocabulary, features=(Term("new"),)))
    with pytest.raises(InputError, match="vocabulary"):
        read_logs(other, logged(episodes=1))


def test_episodes_that_the_engine_lost_are_left_out(spec, logged):
    (chunk,) = logged("expert", episodes=40, failure_rate=0.5)
    wins = chunk.summaries["outcome"].to_pylist().count("win")
    table = read_logs(spec, [chunk])
    assert 0 < wins < 40
    assert (table.filled, table.rewards.max()) == (4 * wins, 10)


def test_how_the_episodes_are_chunked_changes_nothing(spec, logged):
    (chunk,) = logged("expert", episodes=5)
    steps, summaries = chunk.steps, chunk.summaries
    pieces = [
        replace(chunk, summaries=summaries[:2], steps=pa.concat_tables([steps[:3], steps[3:8]])),
        replace(chunk, summaries=summaries[:0], steps=steps[:0]),
        replace(chunk, summaries=summaries[2:], steps=steps[8:]),
    ]
    np.testing.assert_equal(vars(read_logs(spec, pieces)), vars(read_logs(spec, [chunk])))
