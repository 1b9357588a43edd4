"""Who holds a title, which belongs to a profile, a run seed and a scenario."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, fields
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from arenalab.experiments.lab import Lab
from arenalab.experiments.own_models import is_as_trained
from arenalab.experiments.plan import CHAMPION
from arenalab.experiments.stored_models import PACKAGED, weights_not_finite
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.reading.models import model_file, verified_model
from arenalab.warehouse.reading.versions import stored_versions
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import fetch_rows, scratch_database
from arenalab.warehouse.writing.staging import Player


@dataclass(frozen=True)
class Contender:
    """A model that holds a title or wants it."""

    policy: str
    variant: str
    model_id: str
    scenario_id: str
    lineage: str = "{}"

    @property
    def player(self) -> Player:
        """Its label in the episodes."""
        return Player(self.policy, self.variant, self.model_id)


@dataclass(frozen=True)
class ModelKind:
    """The models that compete for one title."""

    game: str
    scenario: str
    scenario_ids: Collection[str]
    """The versions of the scenario whose models can still play it."""
    first_champion: Contender | None = None
    """The packaged model that holds the title until a run has challenged it."""
    can_play: Callable[[Path], bool] = bool
    """Whether the run has the code that a model's file needs."""


@dataclass(frozen=True)
class Title:
    """A title as a run finds it: after the earlier days of its own profile and run seed."""

    store: Warehouse
    partition: Partition
    kind: ModelKind

    @cached_property
    def challenges(self) -> list[dict[str, Any]]:
        """Its rows of `champions`, newest first."""
        day, profile, run_seed = self.partition.key
        files = [
            file
            for batch in self.store.ledger().find(profile=profile, run_seed=run_seed)
            if batch.partition.day < day
            for file in batch.files_of("champions")
        ]
        if not files:
            return []
        query = """
            SELECT *, gain < -gain_margin AS clearly_lost FROM champions
            WHERE scenario = ? AND list_contains(?, scenario_id) ORDER BY day DESC"""
        with scratch_database(champions=self.store.verified(files)) as connection:
            return fetch_rows(connection, query, [self.kind.scenario, [*self.kind.scenario_ids]])

    def holders(self) -> Iterator[Contender]:
        """The champion, and then those before it."""
        for row in {row["model_id"]: row for row in self.challenges}.values():
            if self._can_compete(row["model_id"]):
                yield Contender(**{field.name: row[field.name] for field in fields(Contender)})

    @cached_property
    def champion(self) -> Contender | None:
        """The model that defends the title."""
        return next(self.holders(), self.kind.first_champion)

    def last_challenger(self, *, even_if_beaten: bool = False) -> str | None:
        """The id of the model that challenged last, unless it clearly lost."""
        for row in self.challenges[:1]:
            if (even_if_beaten or not row["clearly_lost"]) and self._can_compete(
                row["challenger_id"]
            ):
                return str(row["challenger_id"])
        return None

    def start(self, name: str) -> str | None:
        """The id of the model that a `start` of "champion" or "last_challenger" names.

        One night's gain may be too small for a duel to prove, so the second keeps it for the next
        night to add to.
        """
        champion = self.champion.model_id if self.champion else None
        return champion if name == CHAMPION else self.last_challenger() or champion

    def _can_compete(self, model_id: str) -> bool:
        """A model may have been forgotten, or stored by a release that let NaN weights through."""
        is_kept = model_file(model_id) in self.store.ledger().needed
        file = verified_model(self.store, model_id) if is_kept else None
        return file is not None and not weights_not_finite(file) and self.kind.can_play(file)


def policy_title(lab: Lab, game: str, scenario: str) -> Title:
    """The title whose champion plays this scenario. If the profile crowns none, nobody holds it."""
    kind = ModelKind(game, scenario, [])
    for trial in lab.profile.game(game).trials:
        if trial.scenario.name == scenario and trial.trained_on:
            return policy_title(lab, game, trial.trained_on)
        if trial.scenario.name == scenario and trial.selection_episodes:
            with trial.scenario.open(1) as simulator:
                version = simulator.scenario_id
            model_id = trial.first_champion
            packaged = Contender(PACKAGED, "default", model_id, version) if model_id else None
            versions = _playable_alike(lab.store, version)
            can_play = partial(is_as_trained, lab.profile)
            kind = ModelKind(game, scenario, versions, packaged, can_play)
            break
    return Title(lab.store, lab.partition, kind)


def _playable_alike(store: Warehouse, scenario_id: str) -> list[str]:
    """A policy outlasts any change of engine or settings that leaves the vocabulary as it was."""
    versions = stored_versions(store.ledger())
    own = versions.get(scenario_id) or next(
        (version for version in versions.values() if version.became(scenario_id)), None
    )
    return [scenario_id] + [
        name
        for name, other in versions.items()
        if own and (other.scenario, other.vocabulary_id) == (own.scenario, own.vocabulary_id)
    ]
