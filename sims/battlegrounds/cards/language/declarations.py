"""A declaration ties behaviour to a card's name, and a card set is all of one patch."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from types import MappingProxyType
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.facts import Facts, Rules
from arenalab.sims.battlegrounds.cards.language.amounts import Amount, Condition, Number
from arenalab.sims.battlegrounds.cards.language.effects import Ability
from arenalab.sims.battlegrounds.cards.language.selectors import Selector, nobody
from arenalab.sims.battlegrounds.cards.language.sources import Source
from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, NO_TRIBE, Keyword, Tribe


class Timing(IntEnum):
    """The order of two hero powers at the start of a phased combat."""

    BEFORE_COMBAT = 0
    OPENING_ATTACKS = 1
    DAMAGE = 2


class Declaration(NamedTuple):
    type: str
    name: str
    abilities: tuple[Ability, ...]
    choose: Selector = nobody  # the minions that its player picks `target` from
    keywords: Keyword = NO_KEYWORDS  # those that only its text gives
    usable: Sequence[Condition] = ()  # all must hold for a power to be pressed
    tribes: Tribe = NO_TRIBE  # those that only its text gives
    shield_hits: Number = 0  # that break its Divine Shield, where that is more than one
    lent_tribes: Tribe = NO_TRIBE  # that a trinket gives to the minions of `choose`
    timing: Timing = Timing.BEFORE_COMBAT


class CardSet(NamedTuple):
    version: str
    rules: Rules
    facts: list[Facts]
    declarations: list[Declaration]
    counters: tuple[str, ...] = ()  # that a player brings into a phased combat
    tribe_abilities: Mapping[Tribe, Ability] = MappingProxyType({})  # for each of its minions
    improving: tuple[str, ...] = ()  # the minions whose own counter is their improvements
    counting: tuple[str, ...] = ()  # the trinkets that count down from their first number
    not_modelled: frozenset[str] = frozenset()  # ids of cards whose effect is left out

    def counters_of(self, card_type: str, name: str) -> set[str]:
        """The declared counters that a card uses, or a minion that it names as a summon."""
        abilities = {(d.type, d.name): d.abilities for d in self.declarations}
        parts = list(_parts(abilities.get((card_type, name), ())))
        made = [made for part in parts if isinstance(part, Source) for made in part.names]
        parts += _parts(tuple(abilities.get(("minion", minion), ()) for minion in made))
        return {p.name for p in parts if isinstance(p, Amount) and p.variable == "declared"}


def _parts(whole: object) -> Iterator[object]:
    """Abilities, effects and sources are all tuples."""
    yield whole
    for part in whole if isinstance(whole, tuple) else ():
        yield from _parts(part)


def minion(
    name: str,
    *abilities: Ability,
    choose: Selector = nobody,
    keywords: Keyword = NO_KEYWORDS,
    shield_hits: Number = 0,
) -> Declaration:
    return Declaration("minion", name, abilities, choose, keywords, shield_hits=shield_hits)


def power(
    name: str,
    *abilities: Ability,
    choose: Selector = nobody,
    usable: Sequence[Condition] = (),
    timing: Timing = Timing.BEFORE_COMBAT,
) -> Declaration:
    return Declaration("power", name, abilities, choose, usable=usable, timing=timing)


def spell(name: str, *abilities: Ability, choose: Selector = nobody) -> Declaration:
    return Declaration("spell", name, abilities, choose)


def secret(name: str, *abilities: Ability) -> Declaration:
    return Declaration("secret", name, abilities)


def trinket(name: str, *abilities: Ability) -> Declaration:
    return Declaration("trinket", name, abilities)


def tribe_portrait(name: str, minions: Selector, tribes: Tribe) -> Declaration:
    """A trinket that gives these minions more tribes, wherever they are."""
    return Declaration("trinket", name, (), minions, lent_tribes=tribes)


def gift(
    name: str,
    *abilities: Ability,
    keywords: Keyword = NO_KEYWORDS,
    tribes: Tribe = NO_TRIBE,
    shield_hits: Number = 0,
) -> Declaration:
    """A Dark Gift. The minion gains its abilities, and is known to have it by the first."""
    abilities = abilities or (Ability("created", ()),)
    return Declaration(
        "gift", name, abilities, keywords=keywords, tribes=tribes, shield_hits=shield_hits
    )
