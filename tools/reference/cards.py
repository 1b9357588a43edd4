"""How much of Season 14's combat is modelled, from the cards' declarations."""

from collections.abc import Callable, Iterator

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.declarations import CardSet
from tools.reference.markdown import table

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


def page(card_set: CardSet) -> Iterator[str]:
    """For each kind of card, how many are modelled, and the names of the others."""
    yield "# Season 14's cards"
    yield (
        "Which cards have no effect in combat is model-labelled from their texts. The trinkets "
        "that are not modelled are out of season (without the tag `BACON_TRINKET`) or for Naga. "
        "Dark Paradox is the card whose form is not given. Buddies, quest rewards, anomalies, and "
        "most Timewarped and StarCraft minions are not in the patch, and are refused by name."
    )
    declared = {(declaration.type, declaration.name) for declaration in card_set.declarations}
    rows = []
    for kind, is_of_kind in _KINDS.items():
        cards = list(filter(is_of_kind, card_set.facts))
        missing = sorted(card.name for card in cards if card.id in card_set.not_modelled)
        modelled = sum((c.type, c.name) in declared and c.name not in missing for c in cards)
        counts = len(cards), len(cards) - modelled - len(missing), modelled, len(missing)
        rows.append((kind, *counts, "; ".join(missing)))
    yield table(("Cards", "All", "No effect in combat", "Modelled", "Not modelled", "Which"), rows)
