"""The one chart that an asset shows in the Dagster UI."""

from arenalab.warehouse.manifest import Partition
from arenalab.warehouse.report import battlegrounds, nethack, training
from arenalab.warehouse.report.drawing import styled
from arenalab.warehouse.report.night import Night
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
