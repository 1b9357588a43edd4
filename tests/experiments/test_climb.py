"""The profile `climb` at a tiny size. Unlike `smoke`, it leaves many assets nothing to do."""

from datetime import date

import pytest

from arenalab._commands.summary import print_summary
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from tests.assets.test_assets import materialise
from tests.commands import SMOKE_DAY
from tests.warehouse.batches import ask

TINY_CLIMB = """
base = "climb"

[nethack]
scenarios.weapons.monsters = ["jackal"]
scenarios.items.monsters = ["jackal"]
evaluation.fights_per_monster = 2
evaluation.selection_fights_per_monster = 2
evaluation.dungeon_selection_fights = 2

[nethack.online.first_climber]
steps = 256
actors = 8
scenarios.items.steps = 256
scenarios.dungeon = { steps = 512, actors = 8, log_episodes = true, practice.max_actions = 3 }

[battlegrounds]
evaluation.games.expert.expert = 2

[battlegrounds.value]
lobbies = 2
practice_lobbies = 2
exploiter_lobbies = 2
duel_lobbies = 2
ladder_lobbies = 2
evaluation_games = 2
evaluation_battles = 1
training = { updates = 2, batch_size = 32 }
"""


@pytest.mark.soak
def test_a_first_night_ends_with_champions_a_summary_and_a_report(
    soak_only, home, tmp_path, capsys
):
    (profile := tmp_path / "tiny.toml").write_text(TINY_CLIMB)
    result = materialise(profile=profile)
    assert result.success, result.get_step_failure_events()

    store = Warehouse()
    crowned = ask(store, "SELECT scenario FROM champions ORDER BY 1")
    assert crowned == [("dungeon",), ("items",), ("value_network",), ("weapons",)]
    longest = "SELECT purpose, max(steps) FROM episodes WHERE scenario = 'dungeon' GROUP BY 1"
    steps = dict(ask(store, longest))
    assert steps["online"] == 3 < steps["evaluation"]
    verdicts = "SELECT DISTINCT verdict FROM paper_claims WHERE paper = 'battlegrounds'"
    assert ask(store, verdicts) == [("untested",)]
    assert "The run played no six-turn game" in (home / "reports" / "tiny.html").read_text()

    night = Partition(day=date.fromisoformat(SMOKE_DAY), profile="tiny", run_seed=0)
    print_summary(store, night, None)
    printed = capsys.readouterr().out
    assert "battlegrounds_lobby_results (" in printed
    assert "battlegrounds_turn_results" not in printed
