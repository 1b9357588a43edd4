"""Cards' English names, by id. A log has them in its client's language, or not at all."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.recorded.record import Card

_GOLDEN_OR_SKIN = re.compile(r"(_G|_SKIN_\w+)$")


def english_name(card: Card) -> str | None:
    return _names().get(_GOLDEN_OR_SKIN.sub("", card.id)) or card.name


def shown_name(card: Card) -> str:
    return english_name(card) or card.id or "a hidden card"


def worth_keeping(logged: Mapping[str, str]) -> dict[str, str]:
    """The log's names for the cards that we have none for, provided that the log is in English."""
    ours = {card_id: english_name(Card(id=card_id[:200])) for card_id in logged}
    agreed = [name == logged[card_id] for card_id, name in ours.items() if name]
    is_english = 2 * sum(agreed) >= len(agreed)
    return {card_id: logged[card_id] for card_id in logged if is_english and not ours[card_id]}


@cache
def _names() -> dict[str, str]:
    """The game's definitions have dropped some cards since patch 20.0.2, and renamed a few."""
    names: dict[str, str] = json.loads(Path(__file__).with_name("names.json").read_bytes())
    for card in load_patch().cards:
        names |= {card_id: card.name for card_id in (card.id, card.golden.id) if card_id}
    return names
