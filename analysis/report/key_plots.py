"""The one chart that an asset shows in the Dagster UI."""

from arenalab.analysis.charts.drawing import styled
from arenalab.analysis.charts.night import Night
from arenalab.analysis.report.sections import SECTIONS
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse


def key_plot(store: Warehouse, partition: Partition, game: str, asset: str) -> str | None:
    """A titled Markdown image of the asset's batch alone, if it has a chart and rows to draw."""
    drawn_as = asset.replace("continued_models", "online_models")
    draws = [s.draw for s in SECTIONS[game].values() if s.draw and drawn_as == f"{game}_{s.asset}"]
    ledger = store.ledger()
    batch = ledger.published(partition).get(asset)
    if not draws or batch is None:
        return None
    with store.connect_to(ledger, batch.files) as connection, styled():
        for chart in draws[0](Night(connection, game, partition.profile, partition.day)):
            run = f"{partition.profile}, {partition.day}, run seed {partition.run_seed}"
            chart.figure.suptitle(f"{chart.title}\n{run}", x=0.005, ha="left", weight="bold")
            chart.figure.set_figheight(chart.figure.get_figheight() + 0.5)
            return f"![{chart.title}]({chart.address('png')})"
    return None
