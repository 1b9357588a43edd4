"""The stages of one night: the champion plays, a network learns, and a duel decides the title.

The engine and torch are imported only where they are used, as every load of Dagster reads this.
"""

import json
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from arenalab._errors import InputError
from arenalab.analysis.champions import Contender, defender
from arenalab.experiments import history
from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import Match
from arenalab.experiments.players import searching
from arenalab.experiments.value.networks import (
    LABELS,
    SCENARIO,
    champions_before,
    last_weights,
    network_file,
    scenario_id,
)
from arenalab.experiments.value_loop import ValueLoop
from arenalab.experiments.workers import Progress, Task
from arenalab.sims.battlegrounds.environment.scenario import BOTS, LobbyScenario
from arenalab.sims.battlegrounds.players.search.settings import LoadedSearch, SelfPlaySettings
from arenalab.sims.intervals import Z_95
from arenalab.sims.seeds import episode_seeds, named_seed
from arenalab.warehouse.reading.models import model_file
from arenalab.warehouse.store import Stage
from arenalab.warehouse.tables.queries import fetch_rows, parquet_files
from arenalab.warehouse.writing.staging import Part, staged_files

SELF_PLAY, DUELS = "battlegrounds_self_play", "battlegrounds_duels"
GAME_ASSETS = (SELF_PLAY, "battlegrounds_value_models")
"""The assets that publish rows of the table SELF_PLAY."""

_LOBBIES_PER_TASK, _SEARCHED_GAMES_PER_TASK = 250, 50
_EARLIER_CHAMPIONS = 4


def play_itself(lab: Lab, stage: Stage) -> None:
    """Stage the champion's games. Until there is a champion, the packaged network plays."""
    if not (loop := lab.profile.value):
        return
    champion, opponents = next(iter(_inherited(lab, loop)), None), _opponents(lab, loop)
    seeds = episode_seeds("behaviour", lab.partition.run_seed, str(lab.partition.day), SCENARIO)
    file = network_file(lab.store, champion)
    fill = partial(_play, champion, file, opponents, loop.self_play)
    lab.workers.run(stage, _shared_out(fill, seeds[: loop.lobbies]), anywhere=True)


def train(lab: Lab, stage: Stage) -> None:
    """Stage a network that goes on from the last one, on the games of the newest runs."""
    if not (loop := lab.profile.value):
        return
    from arenalab.experiments.value.games import count_readable_states

    ledger, home = lab.store.ledger(), lab.store.home
    batches = history.earlier_nights(ledger, lab.partition, GAME_ASSETS)
    batches.append(ledger.published(lab.partition)[SELF_PLAY])
    days = sorted({batch.partition.day for batch in batches})
    days = days[-(loop.nights if loop.start == "champion" else 1) :]
    window = [batch for batch in reversed(batches) if batch.partition.day in days]
    files = parquet_files((file for batch in window for file in batch.files), SELF_PLAY)
    states = {file: count_readable_states(home / file) for file in files}
    if not any(states.values()):
        raise InputError(f"The value network has no games to learn from. Materialise {SELF_PLAY}.")
    parent = last_weights(lab.store, lab.partition) if loop.start == "champion" else None
    from_weights = parent is not None or loop.first_weights == "packaged"
    lineage: dict[str, Any] = {
        "parent": parent,
        "start": "parent" if parent else loop.first_weights,
        "days": [str(day) for day in days],
        "files": [file for file in files if states[file]],
        "outdated_files": sum(not count for count in states.values()),
        "steps": sum(states.values()),
    }
    stage.uses.update(lineage["files"], [model_file(parent)] if parent else [])
    start = network_file(lab.store, parent) if from_weights else None
    fill = partial(_train, loop, home, start, _opponents(lab, loop), lineage)
    lab.workers.run(stage, [Task(fill, 1, "the value network")])


def challenge(lab: Lab, stage: Stage) -> None:
    """Stage the row of `champions`, and the duel behind it."""
    loop, challenging = lab.profile.value, _tonights(lab)
    if not (loop and challenging):
        return
    defending = defender(lab.store, lab.partition, challenging.scenario_id)
    gains, gain, margin = [], None, None
    if defending:
        models = (challenging.model_id, defending.model_id)
        fill = partial(_duel, models, [network_file(lab.store, model) for model in models])
        seeds = episode_seeds("selection", lab.partition.run_seed, str(lab.partition.day))
        lab.workers.run(stage, _shared_out(fill, seeds[: loop.duel_lobbies]), anywhere=True)
        for file in parquet_files(staged_files(stage.folder), DUELS):
            lobbies = pq.ParquetFile(file).read().to_pylist()
            gains += [row["defender_place"] - row["challenger_place"] for row in lobbies]
        gain, margin = statistics.fmean(gains), Z_95 * statistics.stdev(gains) / len(gains) ** 0.5
    promoted = gain is None or margin is None or gain > margin
    winner = defending if defending and not promoted else challenging
    stage.uses.add(model_file(winner.model_id))
    duel = {
        "promoted": promoted,
        "challenger_id": challenging.model_id,
        "defender_id": defending and defending.model_id,
        "paired_episodes": len(gains),
        "gain": gain,
        "gain_margin": margin,
    }
    stage.part().write_rows("champions", [LABELS | vars(winner) | duel])


def evaluation_matches(lab: Lab) -> Iterator[Match]:
    """The games of tonight's network, as `mcts`, among seven scripted experts."""
    loop, model = lab.profile.value, _tonights(lab)
    if loop and model:
        file = network_file(lab.store, model.model_id)
        search = LoadedSearch(battles=loop.evaluation_battles, model_id=model.model_id, file=file)
        scenario, factory = LobbyScenario(name="lobby", field="expert"), partial(searching, search)
        games = loop.evaluation_games
        yield Match(scenario, model.player, factory, games, _SEARCHED_GAMES_PER_TASK)


def _inherited(lab: Lab, loop: ValueLoop) -> list[str]:
    return champions_before(lab.store, lab.partition) if loop.start == "champion" else []


def _opponents(lab: Lab, loop: ValueLoop) -> dict[str, list[bytes]]:
    """The files of the networks that each opponent's name stands for."""
    held: list[str | None] = [*_inherited(lab, loop)] or [None]
    by_name: dict[str, list[str | None]] = {
        "champion": held[:1],
        "earlier_champion": held[1 : 1 + _EARLIER_CHAMPIONS] or [None],
        "packaged": [None],
    }
    return {
        name: [network_file(lab.store, model_id) for model_id in by_name[name]]
        for name in loop.self_play.opponents
        if name not in BOTS
    }


def _tonights(lab: Lab) -> Contender | None:
    query = """
        SELECT policy, variant, model_id, scenario_id, lineage FROM models
        WHERE (day, profile, run_seed, scenario) = ($day, $profile, $run_seed, $scenario)"""
    with lab.store.connect() as connection:
        rows = fetch_rows(connection, query, dict(lab.partition) | {"scenario": SCENARIO})
    return Contender(**rows[0]) if rows else None


def _shared_out(fill: Callable[[range, Part, Progress], None], seeds: range) -> list[Task]:
    starts = range(0, len(seeds), _LOBBIES_PER_TASK)
    shares = [seeds[first : first + _LOBBIES_PER_TASK] for first in starts]
    return [
        Task(partial(fill, share), len(share), "the value network's lobbies") for share in shares
    ]


def _play(
    model_id: str | None,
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


def _duel(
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
    opponents: Mapping[str, Sequence[bytes]],
    lineage: Mapping[str, Any],
    part: Part,
    progress: Progress,
) -> None:
    from arenalab.experiments.value.games import read_games
    from arenalab.experiments.value.practice import Practice
    from arenalab.learning.value.training import train_value
    from arenalab.sims.battlegrounds.engine.value.network import loaded_network

    started, partition = time.monotonic(), part.partition
    seed = named_seed("weights", partition.run_seed, partition.day, SCENARIO)
    first = loaded_network(start) if start else None
    shards = [partial(read_games, home / file) for file in lineage["files"]]
    practice = Practice(part, loop, opponents)
    network, curve = train_value(
        first, shards, loop.training, seed, practice, practice.rounds, progress
    )
    network.lineage = {**partition.model_dump(mode="json"), **lineage}
    file = part.folder / "network.safetensors"
    file.write_bytes(network.to_bytes())
    model_id, path = part.add_model(file)
    labels = LABELS | {"model_id": model_id}
    model = {
        "learning": "offline",
        "path": path,
        "scenario_id": scenario_id(),
        "settings": loop.model_dump_json(),
        "lineage": json.dumps(lineage),
        "training_steps": lineage["steps"] + practice.states,
        "training_seconds": time.monotonic() - started,
    }
    part.write_rows("models", [labels | model])
    part.write_rows("training_curves", [labels | point._asdict() for point in curve])
