"""Playing a stored episode again from its seed and actions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from arenalab.sims.environments import Observation, as_dict
from arenalab.sims.episodes import Episodes
from arenalab.sims.simulator import Observations, Scenario, Simulator

_SLOTS = 256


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


def shown_observations(scenario: Scenario, episodes: Episodes) -> Observation:
    """Each stored step's observation as the environment lays it out. The logs keep no padding."""
    seeds, lengths = (episodes.summaries[name].to_numpy() for name in ("seed", "steps"))
    firsts = np.cumsum(lengths + 1) - lengths - 1
    actions = episodes.steps["action"].fill_null(-1).to_numpy()
    with scenario.open(min(_SLOTS, len(seeds))) as simulator:
        blank = as_dict(simulator.observations, 0)
        shown = {name: np.tile(row, (len(actions), 1)) for name, row in blank.items()}
        for start in range(0, len(seeds), simulator.size):
            group = slice(start, start + simulator.size)
            slots = np.arange(len(seeds[group]))
            simulator.reset(slots, seeds[group])
            for t in range(lengths[group].max() + 1):
                going = slots[lengths[group] >= t]
                rows, chosen = firsts[group][going] + t, np.full(simulator.size, -1)
                for name, column in shown.items():
                    column[rows] = getattr(simulator.observations, name)[going]
                chosen[going] = actions[rows]
                simulator.step(chosen, strict=False)
    return shown


def _as_stored(observations: Observations) -> dict[str, Any]:
    values, legal = observations.values[0], observations.legal[0]
    return {
        "features": observations.features[0][values != 0].tolist(),
        "feature_values": values[values != 0].tolist(),
        "legal": legal[legal >= 0].tolist(),
    }
