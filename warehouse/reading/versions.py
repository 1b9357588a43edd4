"""The stored versions of a scenario, and what today's engine can make of the older ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arenalab.sims.episodes import Episodes
from arenalab.sims.games import scenario_from_json
from arenalab.sims.rollout import play
from arenalab.sims.simulator import Integers, Observations, Scenario
from arenalab.sims.spec import Spec
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import damage
from arenalab.warehouse.tables.episodes import stored_scenario

_SLOTS = 256


@dataclass(frozen=True)
class Version:
    """A row of `scenarios`."""

    scenario_id: str
    game: str
    scenario: str
    settings: str
    vocabulary_id: str

    @cached_property
    def today(self) -> tuple[str, Scenario, Spec] | None:
        """The id, settings and facts that it has if it is played now, if it still can be."""
        try:
            with scenario_from_json(self.game, self.settings).open(1) as simulator:
                return simulator.scenario_id, simulator.scenario, simulator.spec
        except ValueError:
            return None

    def became(self, scenario_id: str) -> bool:
        """Whether it has that id today, with the vocabulary that it had."""
        today = self.today
        return bool(
            today and (today[0], today[2].vocabulary.id) == (scenario_id, self.vocabulary_id)
        )


def stored_versions(ledger: Ledger) -> dict[str, Version]:
    """Every version whose file is intact, by id. `verified_scenario` refuses the others."""
    columns = list(Version.__dataclass_fields__)
    return {
        row["scenario_id"]: Version(**row)
        for file in ledger.files_of("scenarios")
        if not damage(ledger.home, ledger.digests([file]), file)
        for row in ledger.read(file, columns=columns).to_pylist()
    }


def verified_scenario(ledger: Ledger, scenario_id: str) -> tuple[Scenario, Spec]:
    """A stored scenario's settings, and its facts as they were when it was played."""
    (row,) = ledger.read(f"{DATA_FOLDER}/scenarios/{scenario_id}.parquet").to_pylist()
    vocabulary = ledger.read(f"{DATA_FOLDER}/vocabulary/{row['vocabulary_id']}.parquet")
    return stored_scenario(row, vocabulary)


def still_replaying(scenario: Scenario, stored: Episodes) -> set[int]:
    """The seeds of the episodes whose actions give the very same steps on today's engine."""
    before, same = _first_rows(stored), set()
    actions = stored.steps["action"].fill_null(-1).to_numpy()

    def compare(played: Episodes) -> None:
        for seed, (first, rows) in _first_rows(played).items():
            if played.steps.slice(first, rows).equals(stored.steps.slice(*before[seed])):
                same.add(seed)

    with scenario.open(min(_SLOTS, len(before))) as simulator:

        def as_stored(seen: Observations) -> Integers:
            first, rows = np.array(
                [before.get(seed, (0, 1)) for seed in simulator.seeds.tolist()]
            ).T
            wanted = actions[first + np.minimum(seen.t, rows - 1)]
            legal = (seen.legal == wanted[:, None]).any(axis=1) & (wanted >= 0)
            return np.where(legal, wanted, seen.legal[:, 0]).astype(np.int64)

        play(simulator, as_stored, list(before), compare)
    return same


def _first_rows(episodes: Episodes) -> dict[int, tuple[int, int]]:
    """By seed, where an episode's steps start, and how many rows they have."""
    rows = episodes.summaries["steps"].to_numpy() + 1
    places = zip((rows.cumsum() - rows).tolist(), rows.tolist(), strict=True)
    return dict(zip(episodes.summaries["seed"].to_pylist(), places, strict=True))
