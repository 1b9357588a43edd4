"""Training the value network on stored games, and on games that it plays as it learns.

Stored games alone make a weaker player: it takes the steps whose value no stored game corrected.
Practice lets it meet its own errors while they are small.

Steps differ by hundredths of a place, so the noise in the weights decides how well they play. The
network that practises, and the result, is therefore a moving average of the weights (Polyak's).
The targets come from the newest weights, which learn sooner and did not choose the steps.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from arenalab.learning.runtime import torch_threads
from arenalab.learning.training import CURVE_POINTS, Curve, CurvePoint, Progress, crosses_interval
from arenalab.learning.value.network import TrainableNetwork, untrained
from arenalab.learning.value.replay import Fields, Games, Replay, Shard, stored_games, values_of
from arenalab.learning.value.settings import ValueSettings
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.network import Network

_WARM_UP = 0.03  # of the updates; a fresh Adam's first steps would undo the parent's training
_ADAM_EPSILON = 1e-5  # large, so that a rare card's few examples move its row less
_UPDATES_PER_ROUND = 16  # at most, so that the buffer turns over even without practice
_RECENT_SHARE = 0.2  # of the updates so far, the most that is averaged after a random start
_PLACE_WEIGHT, _LATER_WEIGHT, _BATTLE_WEIGHT = 0.05, 0.025, 0.3

Practice = Callable[[Network, int], Fields]
"""Has the network play the round of this number, and returns the fields of its `Games`."""


def train_value(
    parent: Network | None,
    shards: Sequence[Shard],
    settings: ValueSettings,
    seed: int,
    practice: Practice,
    rounds: int,
    progress: Progress = lambda done, total: None,
) -> tuple[Network, list[CurvePoint]]:
    """A network that goes on from `parent`, and its learning curve. Give the newest shard first."""
    average = parent or untrained(load_patch(), seed)
    newest = average
    network, curve, updates = TrainableNetwork(average), Curve(), settings.updates
    optimiser = torch.optim.AdamW(
        network.parameters(), eps=_ADAM_EPSILON, weight_decay=settings.weight_decay, fused=True
    )
    generator, played = np.random.default_rng(seed), 0
    replay = Replay(settings.replay_states, settings.trace_decay)
    stored = stored_games(shards, settings.stored_states, generator)
    first_states = min(settings.replay_states, updates * settings.batch_size) // 2
    while first_states > 0:
        replay.add(games := next(stored), average)
        first_states -= len(games.places)
    with torch_threads(1):
        torch.set_flush_denormal(True)  # Adam's moments for rare cards decay into slow numbers
        try:
            stages = min(updates, max(rounds, -(-updates // _UPDATES_PER_ROUND)))
            for stage in np.array_split(np.arange(1, updates + 1), stages):
                while played * updates < stage[-1] * rounds:
                    replay.add(Games(*practice(average, played)), newest, are_new=True)
                    played += 1
                replay.add(next(stored), newest)
                for done in stage.tolist():
                    optimiser.param_groups[0]["lr"] = _rate(settings, done / updates)
                    examples, targets = replay.sample(settings.batch_size, generator)
                    loss, measured = _loss(network(examples), examples, targets)
                    optimiser.zero_grad()
                    torch.autograd.backward(loss)
                    optimiser.step()
                    curve.record(measured)
                    if crosses_interval(done - 1, done, updates, CURVE_POINTS):
                        curve.close_point(done)
                        progress(done, updates)
                span = min(settings.averaged_updates, np.inf if parent else _RECENT_SHARE * done)
                newest = network.export()
                average = _blend(average, newest, min(len(stage) / span, 1))
        finally:
            torch.set_flush_denormal(False)
    return average, curve.points


def _rate(settings: ValueSettings, done: float) -> float:
    falling = 1 - (1 - settings.final_rate_share) * done
    return settings.learning_rate * min(done / _WARM_UP, 1) * falling


def _blend(old: Network, new: Network, share: float) -> Network:
    """Neither changes, as `old` may still be playing."""
    blend = Network(new.patch)
    for name, layer in blend.layers.items():
        layer[:] = share * new.layers[name] + (1 - share) * old.layers[name]
    return blend


def _loss(
    outputs: Tensor, examples: NDArray[np.void], returns: NDArray[np.float32]
) -> tuple[Tensor, dict[str, float]]:
    place, battle, later = outputs.unbind(dim=1)
    players = examples["players"].astype(np.float32)
    # The share of the others that the seat outlasts. Clipping its noise to [0, 1] would bias it.
    share = np.clip((returns + players) / (players - 1), -0.25, 1.25)
    goes_on = (1 - examples["death"] - examples["victory"]) * examples["ended"]
    later_share = np.clip(share - examples["victory"], -0.25 * goes_on, 1.25 * goes_on)
    # A share is far noisier with few players left, and unweighted the endgame would drown the rest.
    weights, ended = (players - 1) ** 2, torch.from_numpy(examples["ended"].astype(np.float32))
    battle_error = (ended * (battle - torch.from_numpy(examples["score"].copy())).square()).mean()
    loss = (
        _PLACE_WEIGHT * _cross_entropy(place, weights * share, weights)
        + _LATER_WEIGHT * _cross_entropy(later, weights * later_share, weights * goes_on)
        + _BATTLE_WEIGHT * battle_error
    )
    place_error = np.square(returns - values_of(place.detach().numpy(), examples)).mean()
    return loss, {
        "loss": loss.item(),
        "place_error": float(place_error),
        "battle_error": battle_error.item(),
    }


def _cross_entropy(
    logits: Tensor, weighted_targets: NDArray[np.floating], weights: NDArray[np.floating]
) -> Tensor:
    softplus = torch.from_numpy(weights) * functional.softplus(logits)
    return (softplus - torch.from_numpy(weighted_targets) * logits).mean()
