"""The rows that `battlegrounds_turn_results` gains from the comparison on turns."""

import pytest

from arenalab.experiments.importing import import_games
from arenalab.warehouse.store import Warehouse
from tests.assets.test_assets import materialise
from tests.sims.battlegrounds.formats.recorded.logs import TYPED, only_game
from tests.warehouse.batches import ask

PROFILE = """
base = "smoke"
name = "turns"
[battlegrounds.six_turns]
games = 1
stand_in_games = 1
policies = ["random", "expert"]
"""
PLAYED = """
SELECT source, protocol, list(DISTINCT policy ORDER BY policy), max(turn)
FROM battlegrounds_turn_results GROUP BY ALL ORDER BY ALL
"""


def test_scripted_games_stand_in_until_a_real_one_is_imported(tmp_path):
    (profile := tmp_path / "turns.toml").write_text(PROFILE)
    store, results = Warehouse(), "battlegrounds_turn_results"
    episodes = ("scripted", "carried", ["expert", "random"], 6)
    assert materialise("battlegrounds_six_turn_episodes", results, profile=profile).success
    assert ask(store, PLAYED) == [episodes, ("scripted", "same_position", ["expert"], 6)]
    import_games(store, [only_game(tmp_path, TYPED)])
    assert materialise(results, profile=profile).success
    assert ask(store, PLAYED) == [
        ("recorded", "carried", ["expert", "human"], 3),
        ("recorded", "same_position", ["expert", "human"], 3),
        episodes,
    ]
    means = """SELECT win FROM battlegrounds_turn_summary
    WHERE (source, protocol) = ('recorded', 'carried') ORDER BY policy"""
    (expert,), (human,) = ask(store, means)
    lead = "SELECT turns, more_wins FROM recorded_margins WHERE protocol = 'carried'"
    assert ask(store, lead) == [(3, pytest.approx(expert - human))]
