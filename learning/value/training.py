"""TD(λ) on stored games of self-play.

A state's value V is minus its expected place. With `a` the example's adjustment, its target is

    G[t] = a[t] + (1 - λ) V(s[t+1]) + λ G[t+1],    and at a game's end G[t] = a[t] - place.

V is the network in training, so old games get fresh targets.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from arenalab.learning.runtime import torch_threads
from arenalab.learning.training import CURVE_POINTS, Curve, CurvePoint, Progress, crosses_interval
from arenalab.learning.value.network import TrainableNetwork
from arenalab.learning.value.settings import ValueSettings
from arenalab.sims.battlegrounds.engine.value.network import Network

_STRETCH = 16
_SHARDS_IN_MEMORY = 4
_WARM_UP = 0.03  # of the updates; a fresh Adam's first steps would undo the parent's training
_ADAM_EPSILON = 3e-5  # large, so that a rare card's few examples move its row less
_BATTLE_WEIGHT, _LATER_WEIGHT = 0.1, 0.5


class Games(NamedTuple):
    """Some seats' games, one after another."""

    examples: NDArray[np.void]
    places: NDArray[np.int8]
    """For each example: the final place if it is its game's last, and otherwise 0."""


Shard = Callable[[], Games]
"""Reads a share of the games. Only a few are in memory at once."""


def train_value(
    start: Network,
    shards: Sequence[Shard],
    settings: ValueSettings,
    seed: int,
    progress: Progress = lambda done, total: None,
) -> tuple[Network, list[CurvePoint]]:
    """A network that goes on from `start`, and its learning curve."""
    network, curve, updates = TrainableNetwork(start), Curve(), settings.updates
    optimiser = torch.optim.AdamW(
        network.parameters(), eps=_ADAM_EPSILON, weight_decay=settings.weight_decay, fused=True
    )
    batches = _batches(shards, settings.batch_size // _STRETCH, np.random.default_rng(seed))
    with torch_threads(1):
        torch.set_flush_denormal(True)  # Adam's moments for rare cards decay into slow numbers
        try:
            for done, games in zip(range(1, updates + 1), batches, strict=False):
                share = min(done / (_WARM_UP * updates), 1 - (done - 1) / updates)
                optimiser.param_groups[0]["lr"] = settings.learning_rate * share
                loss, measured = _loss(network(games.examples), games, settings.trace_decay)
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                optimiser.step()
                curve.record(measured)
                if crosses_interval(done - 1, done, updates, CURVE_POINTS):
                    curve.close_point(done)
                    progress(done, updates)
        finally:
            torch.set_flush_denormal(False)
    return network.export(), curve.points


def lambda_returns(
    values: NDArray[np.float32],
    adjustments: NDArray[np.float32],
    places: NDArray[np.int8],
    decay: float,
) -> NDArray[np.float32]:
    """G for stretches of states, one a row. Where a stretch stops in mid-game, G is V."""
    returns = np.where(places > 0, adjustments - places, values)
    for t in reversed(range(values.shape[1] - 1)):
        onward = adjustments[:, t] + (1 - decay) * values[:, t + 1] + decay * returns[:, t + 1]
        returns[:, t] = np.where(places[:, t] > 0, returns[:, t], onward)
    return returns


def _loss(outputs: Tensor, games: Games, decay: float) -> tuple[Tensor, dict[str, float]]:
    examples = games.examples
    place, battle, later = outputs.unbind(dim=1)
    players = examples["players"].astype(np.float32)
    values = (players - 1) * place.detach().sigmoid().numpy() - players
    returns = lambda_returns(
        values.reshape(-1, _STRETCH),
        examples["adjustment"].reshape(-1, _STRETCH),
        games.places.reshape(-1, _STRETCH),
        decay,
    ).ravel()
    # The share of the others that the seat outlasts. Clipping its noise to [0, 1] would bias it.
    share = np.clip((returns + players) / (players - 1), -0.25, 1.25)
    goes_on = (1 - examples["death"] - examples["victory"]) * examples["ended"]
    later_share = np.clip(share - examples["victory"], -0.25 * goes_on, 1.25 * goes_on)
    battle_error = (battle - torch.from_numpy(examples["score"].copy())).square().mean()
    loss = (
        _cross_entropy(place, share, np.ones_like(share))
        + _LATER_WEIGHT * _cross_entropy(later, later_share, goes_on)
        + _BATTLE_WEIGHT * battle_error
    )
    place_error = float(np.square(returns - values).mean())
    return loss, {"place_error": place_error, "battle_error": battle_error.item()}


def _cross_entropy(
    logits: Tensor, weighted_targets: NDArray[np.floating], weights: NDArray[np.floating]
) -> Tensor:
    softplus = torch.from_numpy(weights) * functional.softplus(logits)
    return (softplus - torch.from_numpy(weighted_targets) * logits).mean()


def _batches(
    shards: Sequence[Shard], stretches: int, generator: np.random.Generator
) -> Iterator[Games]:
    """Without end: a pass over a few shards at a time, in stretches that start anywhere."""
    while True:
        groups = -(-len(shards) // _SHARDS_IN_MEMORY)
        for group in np.array_split(generator.permutation(len(shards)), groups):
            loaded = [shards[index]() for index in group]
            kind = loaded[0].examples.dtype
            # As plain bytes, since NumPy copies a record field by field.
            records = np.concatenate([games.examples.view(f"V{kind.itemsize}") for games in loaded])
            places = np.concatenate([games.places for games in loaded])
            del loaded
            starts = np.arange(generator.integers(_STRETCH), len(places) + _STRETCH, _STRETCH)
            shape = (-(-len(starts) // stretches), stretches)
            for chosen in np.resize(generator.permutation(starts), shape):
                # Wrapping round is sound, as the last example ends a game.
                rows = (chosen[:, None] + np.arange(_STRETCH)).ravel() % len(places)
                yield Games(records[rows].view(kind), places[rows])
