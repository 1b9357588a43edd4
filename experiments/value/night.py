"""The value network's share of the loop: how it plays, trains and duels.

The engine and torch are imported only where they are used, as every load of Dagster reads this.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from arenalab._errors import InputError
from arenalab.experiments import history
from arenalab.experiments.lab import Lab
from arenalab.experiments.loop import challenge, entrants, stage_model
from arenalab.experiments.plan import LAST_CHALLENGER, Match
from arenalab.experiments.players import searching
from arenalab.experiments.stored_models import PACKAGED, VALUE_NETWORK, packaged_models, use_model
from arenalab.experiments.titles import Contender
from arenalab.experiments.value.networks import scenario_id, value_title
from arenalab.experiments.value_loop import ValueLoop
from arenalab.experiments.workers import Progress, Task
from arenalab.sims.battlegrounds.environment.scenario import BOTS, LobbyScenario
from arenalab.sims.battlegrounds.players.search.settings import LoadedSearch, SelfPlaySettings
from arenalab.sims.seeds import episode_seeds
from arenalab.warehouse.ledger.integrity import digest
from arenalab.warehouse.store import Stage
from arenalab.warehouse.tables.queries import parquet_files
from arenalab.warehouse.writing.staging import Part, staged_files

SELF_PLAY, DUELS, LADDER = "battlegrounds_self_play", "battlegrounds_duels", "battlegrounds_ladder"
GAME_ASSETS = (SELF_PLAY, "battlegrounds_value_models")
"""The assets that publish rows of the table SELF_PLAY."""

_LOBBIES_PER_TASK, _SEARCHED_GAMES_PER_TASK = 100, 50
_EARLIER_CHAMPIONS = 4


def play_itself(lab: Lab, stage: Stage) -> None:
    """Stage the champion's games."""
    if not (loop := lab.profile.value):
        return
    champion, opponents = _holders(lab, loop)[0], _opponents(lab, stage, loop)
    seeds = episode_seeds(
        "behaviour", lab.partition.run_seed, str(lab.partition.day), VALUE_NETWORK
    )
    file = _file(lab, stage, champion)
    fill = partial(_play, champion, file, opponents, loop.self_play)
    lab.workers.run(stage, _shared_out(fill, seeds[: loop.lobbies]), anywhere=True)


def train(lab: Lab, stage: Stage) -> None:
    """Stage a network that goes on from its `start`, on the games of the newest runs."""
    if not (loop := lab.profile.value):
        return
    from arenalab.experiments.value.games import count_readable_states

    ledger, home = lab.store.ledger(), lab.store.home
    batches = history.earlier_nights(ledger, lab.partition, GAME_ASSETS)
    batches.append(ledger.published(lab.partition)[SELF_PLAY])
    days = sorted({batch.partition.day for batch in batches})
    days = days[-(1 if loop.start == "nothing" else loop.nights) :]
    window = [batch for batch in reversed(batches) if batch.partition.day in days]
    files = parquet_files((file for batch in window for file in batch.files), SELF_PLAY)
    states = {file: count_readable_states(home / file) for file in files}
    if not any(states.values()):
        raise InputError(f"The value network has no games to learn from. Materialise {SELF_PLAY}.")
    parent = _parent(lab, loop)
    lineage: dict[str, Any] = {
        "parent": parent,
        "start": {None: "random", _packaged(): PACKAGED}.get(parent, "parent"),
        "days": [str(day) for day in days],
        "files": [file for file in files if states[file]],
        "outdated_files": sum(not count for count in states.values()),
        "steps": sum(states.values()),
    }
    stage.uses.update(lineage["files"])
    start = _file(lab, stage, parent) if parent else None
    league, rungs = _opponents(lab, stage, loop), _rungs(lab, stage, loop)
    fill = partial(_train, loop, home, start, league, rungs, lineage)
    lab.workers.run(stage, [Task(fill, 1, "the value network")])


def challenge_network(lab: Lab, stage: Stage) -> None:
    """Stage the row of `champions`, and the duel behind it."""
    if loop := lab.profile.value:
        for network in entrants(lab, VALUE_NETWORK):
            title = value_title(lab.store, lab.partition)
            challenge(lab, stage, title, network, partial(_duel, loop.duel_lobbies))


def evaluation_matches(lab: Lab, stage: Stage) -> Iterator[Match]:
    """The games of tonight's network, as `mcts`, among seven scripted experts.

    On a first night the packaged network plays too, so that it has a rating if it keeps the title.
    """
    if not (loop := lab.profile.value):
        return
    networks, title = entrants(lab, VALUE_NETWORK), value_title(lab.store, lab.partition)
    if title.champion and title.champion is title.kind.first_champion:
        networks.append(title.champion)
    for model in networks:
        file = _file(lab, stage, model.model_id)
        search = LoadedSearch(battles=loop.evaluation_battles, model_id=model.model_id, file=file)
        scenario, factory = LobbyScenario(name="lobby", field="expert"), partial(searching, search)
        games = loop.evaluation_games
        yield Match(scenario, model.player, factory, games, _SEARCHED_GAMES_PER_TASK)


def _packaged() -> str:
    return packaged_models()[VALUE_NETWORK][0]


def _file(lab: Lab, stage: Stage, model_id: str) -> bytes:
    return use_model(lab.store, stage, model_id).read_bytes()


def _parent(lab: Lab, loop: ValueLoop) -> str | None:
    """The network to go on from, or None for random weights."""
    title, from_random = value_title(lab.store, lab.partition), loop.first_weights == "random"
    if loop.start == "nothing" or not title.challenges:
        return None if from_random else _packaged()
    packaged_holds = title.champion is not None and title.champion.variant == PACKAGED
    if from_random and packaged_holds and loop.start == LAST_CHALLENGER:
        # Or else training from random weights would end with its first defeat.
        return title.last_challenger(even_if_beaten=True)
    return title.start(loop.start)


def _holders(lab: Lab, loop: ValueLoop) -> list[str]:
    """The ids of the champion and of the few before it. The control inherits none."""
    held = () if loop.start == "nothing" else value_title(lab.store, lab.partition).holders()
    return [model.model_id for model in islice(held, 1 + _EARLIER_CHAMPIONS)] or [_packaged()]


def _opponents(lab: Lab, stage: Stage, loop: ValueLoop) -> dict[str, list[bytes]]:
    """The files of the networks that each opponent's name stands for."""
    held, packaged = _holders(lab, loop), [_packaged()]
    by_name = {"earlier_champion": held[1:] or packaged, PACKAGED: packaged}
    return {
        name: [_anchor()[1]]
        if name == "anchor"
        else [_file(lab, stage, model_id) for model_id in by_name.get(name, held[:1])]
        for name in loop.self_play.opponents
        if name not in BOTS
    }


def _anchor() -> tuple[str, bytes]:
    from arenalab.sims.battlegrounds.engine.value.network import ANCHOR_WEIGHTS

    return digest(ANCHOR_WEIGHTS), ANCHOR_WEIGHTS.read_bytes()


def _rungs(lab: Lab, stage: Stage, loop: ValueLoop) -> dict[str, tuple[str, bytes]]:
    """The id and the file of each network that tonight's is rated beside."""
    held = _holders(lab, loop)
    ids = {"champion": held[0], "earlier_champion": held[-1]}
    return {"anchor": _anchor()} | {
        rung: (model_id, _file(lab, stage, model_id)) for rung, model_id in ids.items()
    }


def _duel(
    lobbies: int, lab: Lab, stage: Stage, challenger: Contender, defender: Contender
) -> list[float]:
    """Each has four seats of a lobby, and the gain is in mean place."""
    models = (challenger.model_id, defender.model_id)
    fill = partial(_play_duel, models, [_file(lab, stage, model) for model in models])
    seeds = episode_seeds("selection", lab.partition.run_seed, str(lab.partition.day))
    lab.workers.run(stage, _shared_out(fill, seeds[:lobbies]), anywhere=True)
    return [
        row["defender_place"] - row["challenger_place"]
        for file in parquet_files(staged_files(stage.folder), DUELS)
        for row in pq.ParquetFile(file).read().to_pylist()
    ]


def _shared_out(fill: Callable[[range, Part, Progress], None], seeds: range) -> list[Task]:
    starts = range(0, len(seeds), _LOBBIES_PER_TASK)
    shares = [seeds[first : first + _LOBBIES_PER_TASK] for first in starts]
    return [
        Task(partial(fill, share), len(share), "the value network's lobbies") for share in shares
    ]


def _play(
    model_id: str,
    file: bytes,
    opponents: Mapping[str, Sequence[bytes]],
    settings: SelfPlaySettings,
    seeds: range,
    part: Part,
    progress: Progress,
) -> None:
    from arenalab.experiments.value.games import tabulate
    from arenalab.sims.battlegrounds.engine.value.network import loaded_network
    from arenalab.sims.battlegrounds.players.self_play import learners_games

    networks = {name: list(map(loaded_network, files)) for name, files in opponents.items()}
    games = learners_games(loaded_network(file), networks, settings, seeds)
    if table := tabulate(games, part.partition, "behaviour", model_id):
        part.write_rows(SELF_PLAY, table)


def _play_duel(
    models: tuple[str, str], files: Sequence[bytes], seeds: range, part: Part, progress: Progress
) -> None:
    from arenalab.sims.battlegrounds.engine.value.network import loaded_network
    from arenalab.sims.battlegrounds.players.self_play import duel

    columns = ("seed", "challenger_id", "defender_id", "challenger_place", "defender_place")
    places = duel(loaded_network(files[0]), loaded_network(files[1]), seeds)
    rows = [(seed, *models, *pair) for seed, pair in zip(seeds, places, strict=True)]
    part.write_rows(DUELS, [dict(zip(columns, row, strict=True)) for row in rows])


def _train(
    loop: ValueLoop,
    home: Path,
    start: bytes | None,
    league: Mapping[str, Sequence[bytes]],
    rungs: Mapping[str, tuple[str, bytes]],
    lineage: Mapping[str, Any],
    part: Part,
    progress: Progress,
) -> None:
    from arenalab.experiments.value.games import read_games
    from arenalab.experiments.value.league import ladder_rows, train_in_league

    started, partition = time.monotonic(), part.partition
    shards = [partial(read_games, home / file) for file in lineage["files"]]
    network, curve, practised = train_in_league(part, loop, start, shards, league, progress)
    network.lineage = {**partition.model_dump(mode="json"), **lineage}
    file = part.folder / "network.safetensors"
    file.write_bytes(network.to_bytes())
    row = {
        "game": "battlegrounds",
        "scenario": VALUE_NETWORK,
        "policy": "mcts",
        "variant": "trained",
        "learning": "offline",
        "scenario_id": scenario_id(),
        "settings": loop.model_dump(mode="json"),
        "lineage": lineage,
        "training_steps": lineage["steps"] + practised,
        "training_seconds": time.monotonic() - started,
    }
    rungs = {**rungs, "trained": (digest(file), file.read_bytes())}
    part.write_rows(LADDER, ladder_rows(part, loop.ladder_lobbies, rungs))
    stage_model(part, file, row, curve)
