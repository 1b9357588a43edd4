"""The one chart that an asset shows in the Dagster UI."""

from arenalab.analysis.battlegrounds import charts as battlegrounds
from arenalab.analysis.charts import training
from arenalab.analysis.charts.drawing import styled
from arenalab.analysis.charts.night import Night
from arenalab.analysis.nethack import charts as nethack
from arenalab.warehouse.manifest import Partition
from arenalab.warehouse.store import Warehouse

_BY_ASSET = {
    "online_models": training.online_curves,
    "offline_models": training.offline_curves,
    "model_scores": training.returns,
    "nethack_results": nethack.win_rates,
    "action_shares": nethack.figure_3,
    "turn_results": battlegrounds.turns,
    "lobby_results": battlegrounds.places,
}


def key_plot(store: Warehouse, partition: Partition, game: str, asset: str) -> str | None:
    """A Markdown image of the asset's day, if the asset has a chart and rows to draw."""
    for ending, draw in _BY_ASSET.items():
        if asset.endswith(ending):
            with store.connect() as connection, styled():
                for chart in draw(Night(connection, game, partition.profile, partition.day)):
                    return f"![Plot]({chart.address('png')})"
    return None
