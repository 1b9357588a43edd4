"""Reading stored episodes and scenarios back by id."""

from collections.abc import Iterator, Sequence

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from arenalab.sims.episodes import STEP_SCHEMA, SUMMARY_SCHEMA, Episodes
from arenalab.sims.games import scenario_from_json
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec, Term, Vocabulary
from arenalab.warehouse.tables.queries import fetch, fetch_rows, quoted


def stored_scenario(
    connection: duckdb.DuckDBPyConnection, scenario_id: str
) -> tuple[Scenario, Spec]:
    """A scenario's settings, and its facts as they were when it was played."""
    query = "FROM scenarios WHERE scenario_id = ?"
    (row,) = fetch_rows(connection, query, [scenario_id])
    terms = connection.execute(
        "SELECT kind, name, parts FROM vocabulary WHERE vocabulary_id = ? ORDER BY id",
        [row["vocabulary_id"]],
    ).fetchall()
    features, actions = (
        tuple(Term(name, tuple(parts)) for kind, name, parts in terms if kind == wanted)
        for wanted in ("feature", "action")
    )
    spec = Spec(
        game=row["game"],
        scenario=row["scenario"],
        engine_version=row["engine_version"],
        vocabulary=Vocabulary(features, actions),
        max_features=row["max_features"],
        max_legal=row["max_legal"],
        max_steps=row["max_steps"],
    )
    return scenario_from_json(row["game"], row["settings"]), spec


def stored_episodes(
    connection: duckdb.DuckDBPyConnection, episode_ids: Sequence[str]
) -> Iterator[tuple[Scenario, dict[str, Episodes]]]:
    """A few episodes, each alone in its record, by id and grouped by scenario."""
    # As literals, since only then does the scan pass over the row groups that have none of them.
    listed = ", ".join(map(quoted, episode_ids)) or "NULL"
    summaries, steps = (
        fetch(connection, f"FROM {table} WHERE episode_id IN ({listed}) ORDER BY {order}")
        for table, order in (("episodes", "episode_id"), ("steps", "episode_id, t"))
    )
    for scenario_id in summaries["scenario_id"].unique().to_pylist():
        scenario, spec = stored_scenario(connection, scenario_id)
        ids = summaries.filter(pc.field("scenario_id") == scenario_id)["episode_id"].to_pylist()
        rows = {name: pc.field("episode_id") == name for name in ids}
        yield (
            scenario,
            {
                name: as_record(spec, summaries.filter(own), steps.filter(own))
                for name, own in rows.items()
            },
        )


def as_record(spec: Spec, summaries: pa.Table, steps: pa.Table) -> Episodes:
    """Stored rows of `episodes` and `steps`, in the same order, without their labels."""
    return Episodes(
        spec,
        summaries.select(SUMMARY_SCHEMA.names).cast(SUMMARY_SCHEMA),
        steps.select(STEP_SCHEMA.names).cast(STEP_SCHEMA),
    )
