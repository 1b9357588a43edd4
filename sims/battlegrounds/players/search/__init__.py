"""The searches, by policy name. Importing this package does not load the engine."""

from arenalab.sims.battlegrounds.players.search.settings import (
    BattleSearch,
    PaperSearch,
    SearchSettings,
    ValueSearch,
)

SEARCHES: dict[str, type[SearchSettings]] = {
    "mcts_paper": PaperSearch,
    "mcts": ValueSearch,
    "mcts_battle": BattleSearch,
}

__all__ = ["SEARCHES", "BattleSearch", "PaperSearch", "SearchSettings", "ValueSearch"]
