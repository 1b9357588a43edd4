"""The lobbies that a value network plays while it trains, which are staged with it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arenalab.experiments.value.games import TABLE, examples_of, tabulate
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.players.search.settings import SelfPlaySettings
from arenalab.sims.battlegrounds.players.self_play import learners_games
from arenalab.warehouse.writing.staging import Part

_LOBBIES_PER_ROUND, _ROUNDS_PER_FILE = 25, 12
_ROUNDS_AHEAD = 2


class Practice:
    """Call it once for each of its `rounds`, in order.

    The next rounds are played on threads while the caller trains, as the engine releases the GIL.
    Which network plays which round does not depend on their timing.
    """

    def __init__(
        self,
        part: Part,
        settings: SelfPlaySettings,
        opponents: Mapping[str, Sequence[Network]],
        seeds: range,
    ) -> None:
        self._part, self._settings, self._opponents, self._seeds = part, settings, opponents, seeds
        self._unwritten: list[pa.Table] = []
        self._threads = ThreadPoolExecutor(_ROUNDS_AHEAD)
        self._under_way: dict[int, Future[pa.Table]] = {}
        self.rounds = -(-len(seeds) // _LOBBIES_PER_ROUND)
        self.states = 0
        """How many it has recorded."""

    def __call__(self, network: Network, number: int) -> tuple[NDArray[np.void], NDArray[np.int8]]:
        """The round's examples, and beside the last of each game its place."""
        for coming in range(number, min(number + 1 + _ROUNDS_AHEAD, self.rounds)):
            if coming not in self._under_way:
                self._under_way[coming] = self._threads.submit(self._play, network, coming)
        table = self._under_way.pop(number).result()
        self._unwritten.append(table)
        if len(self._unwritten) == _ROUNDS_PER_FILE or number == self.rounds - 1:
            if rows := pa.concat_tables(self._unwritten):
                self._part.write_rows(TABLE, rows)
            self._unwritten.clear()
        examples, places = examples_of(table)
        self.states += len(places)
        return examples, places

    def _play(self, network: Network, number: int) -> pa.Table:
        seeds = self._seeds[number * _LOBBIES_PER_ROUND :][:_LOBBIES_PER_ROUND]
        games = learners_games(network, self._opponents, self._settings, seeds)
        return tabulate(games, self._part.partition, "online", None)
