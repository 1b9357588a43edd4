"""Writes a patch's `facts.json` from the game's own card definitions.

    pip install hearthstone-data==255790.1
    python -m arenalab.sims.battlegrounds.cards.generate_facts sims/battlegrounds/cards/patch_37_0_0

The folder's `sources.toml` names the build, and the cards that no tag ties to Battlegrounds.
"""

import argparse
import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

from arenalab.sims.battlegrounds.cards.facts import FORMAT_VERSION, read_declared_texts
from arenalab.sims.battlegrounds.cards.generation import combat_only, with_tavern
from arenalab.sims.battlegrounds.cards.generation.definitions import (
    Card,
    Row,
    installed_version,
    load_cards,
    text_of,
)


def changes(
    before: list[Row], after: list[Row], declared_texts: dict[str, str], cards: dict[str, Card]
) -> Iterator[str]:
    """A line for each card that is gone, has other numbers, or needs a new declaration."""
    old, new = ({row["id"]: row for row in table} for table in (before, after))
    for card_id, row in old.items():
        if card_id not in new:
            yield f"Gone: {row['name']}"
    for card_id, row in new.items():
        if row.get("text") != declared_texts.get(card_id):
            cause = "Text changed" if card_id in declared_texts else "New"
            yield f"{cause}, check its declaration: {row['name']}: {text_of(cards[card_id])}"
        elif row != old.get(card_id, row):
            yield f"Numbers changed, nothing to do: {row['name']}"


def generate(folder: Path, *, update: bool = False, accept: bool = False) -> list[str]:
    """Returns what changed."""
    sources_path, facts_path = folder / "sources.toml", folder / "facts.json"
    sources_text = sources_path.read_text(encoding="utf-8")
    sources = tomllib.loads(sources_text)
    version = (update and installed_version()) or sources["hearthstone_data"]
    cards = load_cards(version)
    table = (combat_only if sources.get("combat_only") else with_tavern).rows(cards, sources)
    before = json.loads(facts_path.read_bytes())["cards"] if facts_path.exists() else []

    lines = ",\n".join(map(json.dumps, table))
    head = f'"format": {FORMAT_VERSION}, "hearthstone_data": "{version}"'
    facts_path.write_text(f'{{{head}, "cards": [\n{lines}\n]}}\n', encoding="utf-8")
    sources_path.write_text(sources_text.replace(sources["hearthstone_data"], version), "utf-8")
    if accept:
        digests = {row["id"]: row["text"] for row in table if "text" in row}
        (folder / "declared_texts.json").write_text(json.dumps(digests, indent=0) + "\n", "utf-8")
    return list(changes(before, table, read_declared_texts(folder), cards))


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a patch's facts.json.")
    parser.add_argument("folder", type=Path, help="the patch's folder, with its sources.toml")
    parser.add_argument(
        "--update", action="store_true", help="move to the installed build of hearthstone-data"
    )
    parser.add_argument(
        "--accept", action="store_true", help="record that the declarations fit the present texts"
    )
    given = parser.parse_args()
    found = generate(given.folder, update=given.update, accept=given.accept)
    print(*found or ["No card changed."], sep="\n")


if __name__ == "__main__":
    main()
