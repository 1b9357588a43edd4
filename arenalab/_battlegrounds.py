"""The public calls for Battlegrounds players."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arenalab.sims.battlegrounds.advice.odds.commentary import Outcome
from arenalab.sims.battlegrounds.advice.odds.odds import Odds, fight_odds
from arenalab.sims.battlegrounds.formats.fights.documents import Document, read_document
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight
from arenalab.sims.battlegrounds.formats.fights.limits import DEFAULT_BATTLES
from arenalab.sims.battlegrounds.formats.fights.position import parse_position

if TYPE_CHECKING:
    from arenalab.sims.battlegrounds.advice.advice import Advice
    from arenalab.sims.battlegrounds.engine.value.network import Network

Source = Mapping[str, Any] | str | os.PathLike[str]


def odds(
    fight: Source,
    *,
    battles: int = DEFAULT_BATTLES,
    seed: int = 0,
    best_order: bool = False,
    sample: Outcome | None = None,
) -> Odds:
    """The odds of one fight: a dict with the keys of a fight file, or the path of such a file.

    `best_order` also searches the orders of the player's board. `sample` also tells one battle
    that ends in a "win", a "tie" or a "loss".
    """
    place, content = _document(fight, "fight")
    return fight_odds(parse_fight(content, place), battles, seed, reorder=best_order, sample=sample)


def advise(
    position: Source,
    *,
    seconds: float | None = None,
    seed: int = 0,
    model_id: str | None = None,
    home: str | os.PathLike[str] | None = None,
) -> "Advice":
    """What to do in a position: a dict with the keys of a position file, or such a file's path.

    Without `seconds` the search has a fixed budget, so that a seed always gives the same advice.
    `model_id` names a value network of the `home`, or is "champion" for its newest champion.
    """
    from arenalab.sims.battlegrounds.advice import (
        advice,  # odds need neither the search nor its network
    )

    place, content = _document(position, "position")
    return advice.advise(
        parse_position(content, place), seconds, seed, value_network(model_id, home)
    )


def value_network(
    model_id: str | None, home: str | os.PathLike[str] | None = None
) -> "Network | None":
    """The network that `advise` is asked to use. None leaves it the packaged one."""
    if model_id is None:
        return None
    from arenalab.experiments.value.networks import latest_champion, network_file
    from arenalab.sims.battlegrounds.engine.value.network import loaded_network
    from arenalab.warehouse.store import Warehouse

    store = Warehouse(home)
    return loaded_network(
        network_file(store, latest_champion(store) if model_id == "champion" else model_id)
    )


def _document(source: Source, kind: str) -> Document:
    if isinstance(source, str | os.PathLike):
        return read_document(Path(source), kind)
    return Document(kind, source)
