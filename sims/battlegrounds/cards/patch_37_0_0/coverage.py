"""Which cards without a declaration need none, where the words of their texts mislead."""

from collections.abc import Iterable, Mapping

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.declarations import Declaration

# Their texts have a word of combat, but what they do there cannot change how it ends.
NO_BEARING = frozenset(
    {
        # Minions
        "Eredar Escapist",
        "Lurking Lionfish",
        "Persistent Poet",
        "Snarky Shark",
        "Tarecgosa",
        "Tichondrius",
        "Timewarped Poet",
        "Zesty Shaker",
        # Powers
        "Avatar of N'Zoth",
        "Cloning Gallery",
        "Conviction",
        "Demon Hunter Training",
        "Friendly Wager",
        "Kel'Thuzad's Kitty",
        "Lucky Roll",
        "Pilot the Shredder",
        "Reclaimed Souls",
        # Trinkets
        "Bloodfury Shield",
        "Charming Panpipes",
        "Demonic Bloodletter",
        "Dragonhead Staff",
        "Elementium Chest",
        "Felburned Ledger",
        "Floating Candle Set",
        "Herding Horn",
        "Nether Pendant",
        "Snarky Portrait",
        "Soul Battery",
        "Tarecgosa Sticker",
        "Wolfhead Flail",
        # Dark Gifts
        "Battle Scars (Greater)",
        "Battle Scars (Lesser)",
        "Desecration",
        "Tarecgosa's Blessing",
    }
)

# Their texts have no such word, but they can change a combat.
ALSO_ACT = frozenset(
    {
        "Dark Paradox",  # which of its forms is not known
        "Battlecruiser",
        "Mishmash",
        "Whelp Smuggler",
        "Whodunit?",
        "Amplifying Essence",
        "Fountain Pen (Greater)",
        "Fountain Pen (Lesser)",
        "Macaw Portrait",
        "Smuggler Portrait",
    }
)


def acts_in_combat(card: Facts) -> bool:
    return card.name in ALSO_ACT or (card.has_effect and card.name not in NO_BEARING)


def find_not_modelled(
    facts: Iterable[Facts], declarations: Iterable[Declaration], declared_texts: Mapping[str, str]
) -> frozenset[str]:
    """The ids of cards that act without a declaration, or whose text is not the one declared."""
    declared = {(declaration.type, declaration.name) for declaration in declarations}
    return frozenset(
        card.id
        for card in facts
        if card.text != declared_texts.get(card.id, "")
        or (acts_in_combat(card) and (card.type, card.name) not in declared)
    )
