"""A seed and its actions give the episode that they gave in the release.

A change that fails here changes a game's behaviour. If it is meant to, raise that game's engine
revision and write `golden.json` again. The scripted policies are yardsticks, and never change.
"""

import json
from pathlib import Path

import pytest

from tests.release.golden import REPLAYS

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())


@pytest.mark.parametrize("name", GOLDEN | REPLAYS)
def test_the_episodes_are_those_of_the_release(name):
    assert REPLAYS[name]() == GOLDEN[name]
