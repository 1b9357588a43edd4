"""Watching a training while it runs: its evaluated win rate, and its curve in TensorBoard."""

import shutil
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from arenalab.experiments.plan import Learner
from arenalab.sims.measures import SURVIVAL_RATE
from arenalab.sims.rollout import play
from arenalab.sims.seeds import MAX_EPISODES, episode_seeds
from arenalab.sims.simulator import ENGINE_ERROR
from arenalab.warehouse.ledger.batches import Partition

if TYPE_CHECKING:
    from arenalab.learning.model import Model
    from arenalab.learning.training import CurvePoint


class TrainingMonitor:
    """Its episodes are on selection seeds that neither selection nor a duel reaches."""

    def __init__(self, home: Path, partition: Partition, learner: Learner) -> None:
        from tensorboard.summary import Writer

        seeds = episode_seeds("selection", partition.run_seed, str(partition.day))
        self._seeds = seeds[MAX_EPISODES - learner.curve_episodes :]
        self._scenario, player = learner.scenario, learner.player
        names = (partition.profile, f"{partition.day} seed {partition.run_seed}")
        name = " ".join([*names, self._scenario.name, player.policy, player.variant])
        folder = home / "tensorboard" / name.replace("/", "_")[:200]
        shutil.rmtree(folder, ignore_errors=True)  # or a rerun would draw over the last curve
        self._writer = Writer(str(folder))

    def evaluate(self, model: "Model") -> dict[str, float]:
        """How the model fares without exploration."""
        played: list[dict[str, Any]] = []
        if self._seeds:
            with self._scenario.open(min(256, len(self._seeds))) as simulator:
                policy = model.policy(simulator.spec)
                play(
                    simulator, policy, self._seeds, lambda e: played.extend(e.summaries.to_pylist())
                )
        if not (played := [row for row in played if row["outcome"] != ENGINE_ERROR]):
            return {}
        metrics = {
            "evaluated_win_rate": fmean(row["outcome"] == "win" for row in played),
            "evaluated_return": fmean(row["total_reward"] for row in played),
        }
        if self._scenario.measure is SURVIVAL_RATE:
            failed = (row["outcome"] in ("death", "timeout") for row in played)
            metrics["evaluated_failure_rate"] = fmean(failed)
        return metrics

    def show(self, point: "CurvePoint") -> None:
        """Write a point where TensorBoard sees it at once."""
        self._writer.add_scalar(point.metric, point.value, point.step)
        self._writer.flush()

    def close(self) -> None:
        """End the writer's thread."""
        self._writer.close()
