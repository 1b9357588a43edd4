"""Each offline learner beside the policies that made its data."""

from typing import Any

from arenalab.analysis.charts.night import Night, label, records
from arenalab.sims.measures import MEASURES
from arenalab.warehouse.tables.queries import read_sql


def offline_learners(night: Night) -> list[dict[str, Any]]:
    """Each learner's row for its whole data, with `makers`: a row for each policy, best first."""
    learners = []
    rows = night.rows(f"({read_sql('report_offline')})")
    rows["maker"] = list(map(label, rows["data_policy"], rows["data_variant"]))
    for (_, _, measure), own in rows.groupby(["scenario", "label", "measure"], sort=False):
        is_whole = (own["data_policy"] == "all") & (own["data_variant"] == "all")
        lower_is_better = MEASURES[measure].sign < 0
        makers = own[~is_whole].sort_values("data_score", ascending=lower_is_better, kind="stable")
        learners += [whole | {"makers": records(makers)} for whole in records(own[is_whole])]
    return learners
