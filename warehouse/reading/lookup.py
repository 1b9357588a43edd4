"""Finding one published episode by its id."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arenalab._errors import InputError
from arenalab.sims.episodes import Episodes
from arenalab.sims.simulator import Scenario
from arenalab.warehouse.ledger.episode_index import may_hold
from arenalab.warehouse.ledger.integrity import log_file
from arenalab.warehouse.reading.versions import verified_scenario
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.episodes import as_record


def find_episode(store: Warehouse, episode_id: str) -> tuple[Scenario, Episodes]:
    """The episode's scenario, and the episode alone in a record."""
    ledger, own = store.published(), pc.field("episode_id") == episode_id
    for batch in may_hold(ledger, episode_id):
        for file in batch.files_of("episodes"):
            summary = ledger.read(file, filters=own)
            if not len(summary):
                continue
            if (steps_file := log_file(file, "steps")) not in batch.files:
                raise InputError(
                    f"The steps of episode {episode_id} were dropped: see keep_step_days, or for a "
                    "selection episode, log_selection_steps."
                )
            try:  # unverified, as a replay checks every step, and says where one differs
                steps = pq.read_table(store.home / steps_file, filters=own, partitioning=None)
                steps.validate(full=True)
                if len(steps) != summary["steps"][0].as_py() + 1:
                    ledger.verified([steps_file])
            except (pa.ArrowException, OSError):
                ledger.verified([steps_file])
                raise
            scenario, spec = verified_scenario(ledger, summary["scenario_id"][0].as_py())
            return scenario, as_record(spec, summary, steps)
    raise InputError(f'There is no episode "{episode_id}". The table episodes lists their ids.')
