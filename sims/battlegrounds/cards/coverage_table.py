"""Prints how much of a patch's combat is modelled, as the Markdown of docs/season-14.md."""

from collections.abc import Callable

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.declarations import CardSet
from arenalab.sims.battlegrounds.cards.patch_37_0_0 import CARDS

_KINDS: dict[str, Callable[[Facts], bool]] = {
    "Minions of tiers 1 to 7": lambda card: card.in_pool,
    "Tokens, Deities, and minions from heroes and trinkets": (
        lambda card: card.type == "minion" and not card.in_pool
    ),
    "Hero powers": lambda card: card.type == "power",
    "Trinkets": lambda card: card.type == "trinket",
    "Dark Gifts": lambda card: card.type == "gift",
    "Secrets, and spells cast for the combat": lambda card: card.type == "secret",
}


def coverage_table(card_set: CardSet) -> str:
    declared = {(declaration.type, declaration.name) for declaration in card_set.declarations}
    lines = [
        "| Cards | All | No effect in combat | Modelled | Not modelled | Which |",
        "|---|---|---|---|---|---|",
    ]
    for kind, is_of_kind in _KINDS.items():
        cards = list(filter(is_of_kind, card_set.facts))
        missing = sorted(card.name for card in cards if card.id in card_set.not_modelled)
        modelled = sum((c.type, c.name) in declared and c.name not in missing for c in cards)
        counts = len(cards), len(cards) - modelled - len(missing), modelled, len(missing)
        lines.append(f"| {kind} | {' | '.join(map(str, counts))} | {'; '.join(missing)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(coverage_table(CARDS))
