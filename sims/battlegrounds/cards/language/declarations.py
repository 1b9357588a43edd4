"""A declaration ties behaviour to a card's name, and a card set is all of one patch."""

from collections.abc import Sequence
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.facts import Facts, Rules
from arenalab.sims.battlegrounds.cards.language.amounts import Condition
from arenalab.sims.battlegrounds.cards.language.effects import Ability
from arenalab.sims.battlegrounds.cards.language.selectors import Selector, nobody
from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, Keyword


class Declaration(NamedTuple):
    type: str
    name: str
    abilities: tuple[Ability, ...]
    choose: Selector = nobody  # the minions that its player picks `target` from
    keywords: Keyword = NO_KEYWORDS  # those that only its text gives
    usable: Sequence[Condition] = ()  # all must hold for a power to be pressed


class CardSet(NamedTuple):
    version: str
    rules: Rules
    facts: list[Facts]
    declarations: list[Declaration]


def minion(
    name: str, *abilities: Ability, choose: Selector = nobody, keywords: Keyword = NO_KEYWORDS
) -> Declaration:
    return Declaration("minion", name, abilities, choose, keywords)


def power(
    name: str, *abilities: Ability, choose: Selector = nobody, usable: Sequence[Condition] = ()
) -> Declaration:
    return Declaration("power", name, abilities, choose, usable=usable)


def spell(name: str, *abilities: Ability, choose: Selector = nobody) -> Declaration:
    return Declaration("spell", name, abilities, choose)


def secret(name: str, *abilities: Ability) -> Declaration:
    return Declaration("secret", name, abilities)
