"""What cards have in common, read from their compiled abilities."""

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.native import lib
from arenalab.sims.battlegrounds.engine.patch import Patch


def card_traits(patch: Patch) -> NDArray[np.float32]:
    """A row for each of the network's cards, and a column of 0 or 1 for each shared trait."""
    cards = [_traits_of(patch, card) for card in range(1, len(patch.cards))]
    names = sorted(set().union(*cards))
    table = np.zeros((lib.MAX_VALUED_CARDS, len(names)), np.float32)
    table[1 : len(patch.cards)] = [[name in own for name in names] for own in cards]
    return table[:, table.sum(axis=0) > 2]


def _traits_of(patch: Patch, index: int) -> set[tuple[str, int]]:
    card = patch.c.cards[index]
    form = card.forms[0]
    traits = {("type", card.type), ("tier", card.tier), ("tribes", form.printed.tribes)}
    traits |= {("keyword", bit) for bit in range(32) if form.printed.keywords >> bit & 1}
    for number in range(form.first_ability, form.first_ability + form.ability_count):
        ability = patch.c.abilities[number]
        traits |= {("trigger", ability.trigger), ("cares for", ability.subject.tribes)}
        for step in range(ability.first_effect, ability.first_effect + ability.effect_count):
            effect = patch.c.effects[step]
            traits |= {("effect", effect.op), ("cares for", effect.who.filter.tribes)}
    return traits
