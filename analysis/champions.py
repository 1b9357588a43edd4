"""Finding a profile's champion and its challenger, and judging their duel."""

from dataclasses import dataclass, fields
from typing import Any

from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.reading.models import model_file
from arenalab.warehouse.reading.versions import stored_versions
from arenalab.warehouse.store import Stage, Warehouse
from arenalab.warehouse.tables.queries import (
    fetch_rows,
    parquet_files,
    read_sql,
    scan,
    scratch_database,
)
from arenalab.warehouse.writing.staging import Player, staged_files


@dataclass(frozen=True)
class Contender:
    """A model that holds the title or wants it."""

    policy: str
    variant: str
    model_id: str
    scenario_id: str
    lineage: str

    @property
    def player(self) -> Player:
        """Its label in the episodes."""
        return Player(self.policy, self.variant, self.model_id)


def challenger(store: Warehouse, partition: Partition, scenario: str) -> Contender | None:
    """The best of the partition's models, if any has played selection seeds."""
    batches = store.ledger().published(partition)
    logs = [
        file
        for asset, batch in batches.items()
        if asset.endswith("_selection_episodes")
        for file in batch.files_of("episodes")
    ]
    if not (files := parquet_files(store.verified(logs), "episodes")):
        return None
    with store.connect_to_run(partition, ["models"]) as connection:
        connection.execute(f"CREATE TEMP VIEW selection_episodes AS FROM {scan(files)}")
        rows = fetch_rows(
            connection, read_sql("challenger"), dict(partition) | {"scenario": scenario}
        )
    return Contender(**rows[0]) if rows else None


def defender(store: Warehouse, partition: Partition, scenario_id: str) -> Contender | None:
    """The champion after the profile's run before this one, in order of day and run seed.

    It keeps its title for as long as it can play: through any change of the scenario's engine or
    settings that leaves the vocabulary as it was.
    """
    if (title := _last_title(store, partition, scenario_id)) is None:
        return None
    return Contender(**{field.name: title[field.name] for field in fields(Contender)})


def last_challenger(store: Warehouse, partition: Partition, scenario_id: str) -> str | None:
    """The model that last challenged the `defender`, or the defender if that one clearly lost.

    One night's gain may be too small for a duel to prove, and is kept for the next to add to.
    """
    if (title := _last_title(store, partition, scenario_id)) is None:
        return None
    is_kept = model_file(title["challenger_id"]) in store.ledger().needed
    return str(title["challenger_id" if is_kept and not title["clearly_lost"] else "model_id"])


def _last_title(store: Warehouse, partition: Partition, scenario_id: str) -> dict[str, Any] | None:
    """The profile's latest earlier row of `champions` whose holder can play this scenario."""
    ledger = store.ledger()
    files = [
        file
        for batch in ledger.batches
        if batch.partition.profile == partition.profile and batch.partition.key < partition.key
        for file in batch.files_of("champions")
    ]
    if not files:
        return None
    query = f"""
        SELECT *, gain < -gain_margin AS clearly_lost
        FROM {scan(parquet_files(store.verified(files), "champions"))}
        WHERE list_contains(?, scenario_id) ORDER BY day DESC, run_seed DESC"""
    with scratch_database() as connection:
        rows = fetch_rows(connection, query, [_playable_alike(store, scenario_id)])
    return next((row for row in rows if model_file(row["model_id"]) in ledger.needed), None)


def _playable_alike(store: Warehouse, scenario_id: str) -> list[str]:
    """The versions whose models can play this one, which need not have been played yet."""
    versions = stored_versions(store.home, store.ledger())
    own = versions.get(scenario_id) or next(
        (version for version in versions.values() if version.became(scenario_id)), None
    )
    return [scenario_id] + [
        name
        for name, other in versions.items()
        if own and (other.scenario, other.vocabulary_id) == (own.scenario, own.vocabulary_id)
    ]


def judge(stage: Stage, challenging: Contender, defending: Contender | None) -> dict[str, Any]:
    """The columns of `champions` that the staged duel decides."""
    paired, gain, margin = 0, None, None
    if defending is not None:
        duel = scan(parquet_files(staged_files(stage.folder), "episodes"))
        with scratch_database() as connection:
            connection.execute(read_sql("macros"))
            ((paired, gain, margin),) = connection.execute(
                f"""WITH duel AS (FROM {duel} WHERE outcome <> 'engine_error'), gains AS (
                    SELECT one.total_reward - other.total_reward AS gain
                    FROM duel AS one JOIN duel AS other USING (seed)
                    WHERE one.model_id = ? AND other.model_id = ?)
                SELECT count(gain), avg(gain), margin(gain) FROM gains""",
                [challenging.model_id, defending.model_id],
            ).fetchall()
    promoted = defending is None or (margin is not None and gain > margin)
    return vars(challenging if promoted else defending) | {
        "promoted": promoted,
        "challenger_id": challenging.model_id,
        "defender_id": defending and defending.model_id,
        "paired_episodes": paired,
        "gain": gain,
        "gain_margin": margin,
    }
