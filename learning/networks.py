"""Choosing the kind of network."""

from arenalab.learning.flat_network import FlatNetwork
from arenalab.learning.layout import has_rows
from arenalab.learning.network import QNetwork
from arenalab.learning.row_network import RowNetwork
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.spec import Vocabulary

NETWORKS: dict[str, type[QNetwork]] = {kind.kind: kind for kind in (FlatNetwork, RowNetwork)}
"""By the names that models' files give them."""


def build_network(vocabulary: Vocabulary, settings: NetworkSettings) -> QNetwork:
    """A new network: one with rows if the scenario has them, unless `row_width` is 0."""
    kind = RowNetwork if settings.row_width and has_rows(vocabulary) else FlatNetwork
    return kind(vocabulary, settings)
