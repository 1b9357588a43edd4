"""The work of a night's training task: the exploiter, the new network, and its ladder."""

from collections.abc import Mapping, Sequence

from arenalab.experiments.stored_models import VALUE_NETWORK
from arenalab.experiments.value.practice import Practice
from arenalab.experiments.value_loop import ValueLoop
from arenalab.experiments.workers import Progress
from arenalab.learning.training import CurvePoint
from arenalab.learning.value.replay import Shard
from arenalab.learning.value.training import train_value
from arenalab.sims.battlegrounds.engine.sizes import MAX_SEATS
from arenalab.sims.battlegrounds.engine.value.network import Network, loaded_network
from arenalab.sims.battlegrounds.players.ladder import rate
from arenalab.sims.seeds import episode_seeds, named_seed
from arenalab.warehouse.writing.staging import Part

_LOBBIES_PER_UPDATE, _EXPLOITER_STATES = 2, 50_000


def train_in_league(
    part: Part,
    loop: ValueLoop,
    start: bytes | None,
    shards: Sequence[Shard],
    league: Mapping[str, Sequence[bytes]],
    progress: Progress,
) -> tuple[Network, list[CurvePoint], int]:
    """The network, its learning curve, and the states of its practice.

    `league` has the files for each opponent's name. Those of `exploiter` are the champion's.
    """
    partition = part.partition
    seed = named_seed("weights", partition.run_seed, partition.day, VALUE_NETWORK)
    opponents = {name: [*map(loaded_network, files)] for name, files in league.items()}
    if loop.exploiter_lobbies and "exploiter" in opponents:
        opponents["exploiter"] = [_exploiter(part, loop, opponents["exploiter"][0], shards, seed)]
    seeds = _seeds(part, VALUE_NETWORK)[: loop.practice_lobbies]
    practice = Practice(part, loop.self_play, opponents, seeds)
    first = loaded_network(start) if start else None
    network, curve = train_value(
        first, shards, loop.training, seed, practice, practice.rounds, progress
    )
    return network, curve, practice.states


def ladder_rows(
    part: Part, lobbies: int, rungs: Mapping[str, tuple[str, bytes]]
) -> list[dict[str, object]]:
    """`rungs` has each one's model id and file, with the anchor first."""
    by_id: dict[str, str] = {}
    for rung, (model_id, _) in rungs.items():
        by_id.setdefault(model_id, rung)
    networks = [loaded_network(rungs[rung][1]) for rung in by_id.values()]
    seeds = episode_seeds("evaluation", part.partition.run_seed, "")[:lobbies]
    return [
        {"rung": rung, "model_id": model_id, "lobbies": lobbies, **rating._asdict()}
        for (model_id, rung), rating in zip(by_id.items(), rate(networks, seeds), strict=True)
    ]


def _exploiter(
    part: Part, loop: ValueLoop, champion: Network, shards: Sequence[Shard], seed: int
) -> Network:
    """A copy of the champion that has learned from lobbies in which it meets only the champion."""
    settings = loop.self_play.model_copy(
        update={"learners": (MAX_SEATS // 2,), "opponents": {"champion": 1}}
    )
    seeds = _seeds(part, "exploiter")[: loop.exploiter_lobbies]
    practice = Practice(part, settings, {"champion": [champion]}, seeds)
    updates = -(-len(seeds) // _LOBBIES_PER_UPDATE)
    training = loop.training.model_copy(
        update={"updates": updates, "averaged_updates": updates, "replay_states": _EXPLOITER_STATES}
    )
    return train_value(champion, shards, training, seed, practice, practice.rounds)[0]


def _seeds(part: Part, stream: str) -> range:
    return episode_seeds("online", part.partition.run_seed, str(part.partition.day), stream)
