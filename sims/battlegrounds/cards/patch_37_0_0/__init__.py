"""Patch 37.0.0, of Season 14 (October 2026): solo combat only."""

from pathlib import Path

from arenalab.sims.battlegrounds.cards.facts import Rules, read_declared_texts, read_facts
from arenalab.sims.battlegrounds.cards.language.declarations import CardSet
from arenalab.sims.battlegrounds.cards.patch_37_0_0.counters import (
    COUNTERS,
    TRIBE_ABILITIES,
    TRIBES,
)
from arenalab.sims.battlegrounds.cards.patch_37_0_0.coverage import (
    acts_in_combat,
    find_not_modelled,
)
from arenalab.sims.battlegrounds.cards.patch_37_0_0.gifts import GIFTS
from arenalab.sims.battlegrounds.cards.patch_37_0_0.minions import MINIONS
from arenalab.sims.battlegrounds.cards.patch_37_0_0.powers import POWERS
from arenalab.sims.battlegrounds.cards.patch_37_0_0.spells import SECRETS, SPELLS
from arenalab.sims.battlegrounds.cards.patch_37_0_0.trinkets import COUNTING, TRINKETS
from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS

RULES = Rules(
    starting_health=30,
    tribes=TRIBES,
    keywords=VISIBLE_KEYWORDS,
    phased_combat=True,
    damage_caps=((1, 5), (4, 10), (8, 15)),
    uncapped_players=4,
)

_FOLDER = Path(__file__).parent
_FACTS = [
    card._replace(has_effect=acts_in_combat(card)) for card in read_facts(_FOLDER / "facts.json")
]
_DECLARATIONS = [*MINIONS, *POWERS, *TRINKETS, *GIFTS, *SPELLS, *SECRETS]

CARDS = CardSet(
    version="37.0.0",
    rules=RULES,
    facts=_FACTS,
    declarations=_DECLARATIONS,
    counters=COUNTERS,
    tribe_abilities=TRIBE_ABILITIES,
    improving=("Hopebringer", "Lurking Leviathan", "Ultraviolet Ascendant"),
    counting=tuple(declaration.name for declaration in COUNTING),
    not_modelled=find_not_modelled(_FACTS, _DECLARATIONS, read_declared_texts(_FOLDER)),
)
