from functools import partial

import pytest

from arenalab.sims.battlegrounds.environment.scenario import SCENARIOS, LobbyScenario
from arenalab.sims.battlegrounds.players.search import BattleSearch, PaperSearch, ValueSearch
from arenalab.sims.policies import exploring
from tests.sims.battlegrounds.environment.playing import episodes, mean_place, turn_rate

AMONG_EXPERTS = LobbyScenario(name="lobby", field="expert")
PAPER, OURS = PaperSearch(battles=1000, battles_per_node=20), ValueSearch(battles=300)


@pytest.mark.parametrize("search", [PAPER, OURS], ids=["mcts_paper", "mcts"])
def test_an_exploring_search_plays_the_same_at_any_batch_size(search):
    wrap = partial(exploring, epsilon=0.2)
    alone, together = (episodes(AMONG_EXPERTS, search, 5, size, wrap) for size in (1, 3))
    assert alone == together
    for row in alone:
        searches = row["details"]["search"]
        assert all(set(entry) == {"t", "turn", "nodes", "battles", "value"} for entry in searches)
        assert {entry["turn"] for entry in searches} == set(range(row["details"]["turns"] + 1))


def test_the_paper_wins_more_of_six_turns_than_the_bots_and_ours_for_the_battle_more_still():
    scenario = SCENARIOS["six_turns"].model_copy(update={"battles": 200})
    paper = PaperSearch(battles=4000, battles_per_node=40)
    players = ("random", "expert", paper, BattleSearch(battles=1000))
    wins = [turn_rate(episodes(scenario, player, 40), "win") for player in players]
    assert wins == sorted(wins)


def test_ours_beats_the_experts_and_the_paper():
    ours, paper = (mean_place(episodes(AMONG_EXPERTS, search, 40)) for search in (OURS, PAPER))
    assert ours < 3.3 < paper
