"""Playing a stored episode again from its seed and actions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from arenalab.sims.episodes import Episodes
from arenalab.sims.simulator import Observations, Simulator


@dataclass(frozen=True)
class Frame:
    """One observation of a replay. While it is the latest, the simulator shows that moment."""

    t: int
    action: int | None
    """What the stored episode did next."""
    reward: float | None
    difference: str | None
    """How the game now differs from what was stored, if it does."""


def replay(simulator: Simulator, episode: Episodes) -> Iterator[Frame]:
    """Step slot 0 through one stored episode, and stop at the first difference."""
    (summary,) = episode.summaries.to_pylist()
    played = _as_stored(simulator.reset([0], [summary["seed"]]))
    played |= {"terminated": False, "truncated": False}
    earned = None
    for row in episode.steps.to_pylist():
        stored = row | {"reward": earned}
        if row["action"] is None and not simulator.observations.running[0]:
            stored["outcome"], played["outcome"] = summary["outcome"], simulator.ending(0).outcome
        wrong = [name for name, value in played.items() if value != stored[name]]
        difference = (
            f"at step {row['t']}, {' and '.join(wrong)} came out otherwise" if wrong else None
        )
        yield Frame(row["t"], row["action"], row["reward"], difference)
        if wrong or row["action"] is None:
            return
        step, earned = simulator.step([row["action"]]), row["reward"]
        played = _as_stored(step.observations) | {
            "reward": float(step.rewards[0]),
            "terminated": bool(step.terminated[0]),
            "truncated": bool(step.truncated[0]),
        }


def first_difference(simulator: Simulator, episode: Episodes) -> str | None:
    """Where a replay leaves the stored episode, or None if every step is the same."""
    *_, last = replay(simulator, episode)
    return last.difference


def _as_stored(observations: Observations) -> dict[str, Any]:
    values, legal = observations.values[0], observations.legal[0]
    return {
        "features": observations.features[0][values != 0].tolist(),
        "feature_values": values[values != 0].tolist(),
        "legal": legal[legal >= 0].tolist(),
    }
