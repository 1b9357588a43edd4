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


def advise(position: Source, *, seconds: float | None = None, seed: int = 0) -> "Advice":
    """What to do in a position: a dict with the keys of a position file, or such a file's path.

    Without `seconds` the search has a fixed budget, so that a seed always gives the same advice.
    """
    from arenalab.sims.battlegrounds.advice import (
        advice,  # odds need neither the search nor its network
    )

    place, content = _document(position, "position")
    return advice.advise(parse_position(content, place), seconds, seed)


def _document(source: Source, kind: str) -> Document:
    if isinstance(source, str | os.PathLike):
        return read_document(Path(source), kind)
    return Document(kind, source)
