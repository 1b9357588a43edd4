"""Adds the English names of one build's Battlegrounds cards to `names.json`.

    pip install hearthstone-data
    python -m arenalab.sims.battlegrounds.formats.recorded.generate_names

The game's definitions drop retired cards, so the names that the file already has are kept.
"""

import importlib.metadata
import json
from pathlib import Path

from hearthstone import cardxml
from hearthstone.enums import CardSet, CardType, GameTag


def main() -> None:
    package = importlib.metadata.distribution("hearthstone-data")
    definitions = str(package.locate_file("hearthstone_data/CardDefs.xml"))
    cards, _ = cardxml.load(path=definitions)  # type: ignore[no-untyped-call]
    names = {
        card.id.removesuffix("_G"): card.name
        for card in cards.values()
        if card.card_set == CardSet.BATTLEGROUNDS or GameTag.TECH_LEVEL in card.tags
        if card.type != CardType.ENCHANTMENT and "_SKIN_" not in card.id
    }
    path = Path(__file__).with_name("names.json")
    names |= json.loads(path.read_bytes())
    table = json.dumps(names, indent=0, sort_keys=True, ensure_ascii=False)
    path.write_text(f"{table}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
