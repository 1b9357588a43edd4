"""Spending a training's episodes on the opponents that it still loses to."""

from collections.abc import Iterable, Iterator

from arenalab.sims.seeds import named_seed
from arenalab.sims.simulator import Simulator

_MEMORY = 200  # episodes against one opponent over which its mean return is taken


class Focus:
    """Passes over some seeds of the opponents against which the returns are already high.

    No seed's episode changes, so a logged one replays from its seed as any other does.
    """

    def __init__(self, simulator: Simulator, strength: float) -> None:
        self._opponent_of = simulator.opponent_of
        self._strength = strength
        self._means: dict[str | None, float] = {}
        self._counts: dict[str | None, int] = {}
        self._best = -float("inf")

    def record(self, seed: int, total_reward: float) -> None:
        """Count an episode that has ended."""
        opponent = self._opponent_of(seed)
        count = self._counts[opponent] = min(self._counts.get(opponent, 0) + 1, _MEMORY)
        mean = self._means.get(opponent, 0)
        self._means[opponent] = mean + (total_reward - mean) / count
        self._best = max(self._best, total_reward)

    def choose(self, seeds: Iterable[int]) -> Iterator[int]:
        """The seeds to play. The hardest opponent keeps all of its own."""
        for seed in seeds:
            if not self._strength or named_seed("focus", seed) / 2**63 < self._chance(seed):
                yield seed

    def _chance(self, seed: int) -> float:
        mean = self._means.get(self._opponent_of(seed))
        if mean is None or (widest := self._best - min(self._means.values())) <= 0:
            return 1
        return 1 - self._strength * (1 - (self._best - mean) / widest)
