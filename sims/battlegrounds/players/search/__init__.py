"""The searches, by policy name. Importing this package does not load the engine."""

from arenalab.sims.battlegrounds.players.search.settings import (
    PaperSearch,
    SearchSettings,
    ValueSearch,
)

SEARCHES: dict[str, type[SearchSettings]] = {"mcts_paper": PaperSearch, "mcts": ValueSearch}

__all__ = ["SEARCHES", "PaperSearch", "SearchSettings", "ValueSearch"]
