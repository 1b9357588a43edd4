"""Staging the lobbies that tier lists and balance changes are judged on."""

from functools import partial

from arenalab.experiments.lab import Lab
from arenalab.experiments.workers import Progress, Task
from arenalab.sims.battlegrounds.study.changes import find_cards
from arenalab.sims.battlegrounds.study.lobbies import StudiedGame
from arenalab.sims.battlegrounds.study.settings import Study
from arenalab.sims.seeds import episode_seeds
from arenalab.warehouse.store import Stage
from arenalab.warehouse.writing.staging import Part

STUDIES, SEATS = "battlegrounds_studies", "battlegrounds_study_seats"

_LOBBIES_PER_TASK = 1000


def play_study(lab: Lab, stage: Stage) -> None:
    """Stage the same lobbies for the unchanged game and for each change."""
    study, partition = lab.profile.study, stage.partition
    if not study.lobbies:
        return
    seeds = episode_seeds("evaluation", partition.run_seed, str(partition.day))[: study.lobbies]
    shares = [seeds[i : i + _LOBBIES_PER_TASK] for i in range(0, len(seeds), _LOBBIES_PER_TASK)]
    tasks = [
        Task(partial(_play, study, name, share), len(share), f"the lobbies of {name}")
        for name in study.games
        for share in shares
    ]
    lab.workers.run(stage, tasks, anywhere=True)
    forced = [hero.name for hero in find_cards(study.forced_heroes, "hero", "forced_heroes")]
    shared = study.model_dump(include={"bot", "lobbies", "min_games"}) | {"forced_heroes": forced}
    rows = [
        shared | {"change": name, "settings": change.model_dump_json(exclude_defaults=True)}
        for name, change in study.games.items()
    ]
    stage.part(len(tasks)).write_rows(STUDIES, rows)


def _play(study: Study, name: str, seeds: range, part: Part, progress: Progress) -> None:
    game, rows = StudiedGame(study, study.games[name]), []
    for done, seed in enumerate(seeds, 1):
        rows += [row | {"change": name} for row in game.play(seed)]
        if done % 100 == 0:
            progress(done, len(seeds))
    part.write_rows(SEATS, rows)
