"""The patch that a balance change makes of the default one."""

from collections.abc import Collection, Iterable, Mapping

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.amounts import (
    hero_health,
    hero_max_health,
    power_cost,
)
from arenalab.sims.battlegrounds.cards.language.declarations import Declaration
from arenalab.sims.battlegrounds.cards.language.effects import set_to
from arenalab.sims.battlegrounds.cards.patch_20_0_2 import CARDS
from arenalab.sims.battlegrounds.engine.compiler import DeclarationError
from arenalab.sims.battlegrounds.engine.patch import Patch, load_patch
from arenalab.sims.battlegrounds.formats.fights.names import CardNames
from arenalab.sims.battlegrounds.study.settings import Change, MinionChange

_PRINTED = {card.id: card for card in CARDS.facts}
_HERO_OF_POWER = {_PRINTED[hero.power].name: hero for hero in CARDS.facts if hero.power}


class _TavernNames(CardNames):
    def other_patch_with(self, text: str, types: Collection[str]) -> str:
        return ""  # a study cannot be moved to another patch


def find_cards(names: Iterable[str], card_type: str, key: str) -> list[Facts]:
    """The card that each name means, in the unchanged game. `key` starts a refusal."""
    known = _TavernNames(load_patch(CARDS.version))
    try:
        cards = [known.find(name, card_type) for name in names]
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    for card in cards:
        if cards.count(card) > 1:
            raise InputError(f'{key}: "{card.name}" is named twice.')
    return cards


def changed_patch(change: Change) -> Patch:
    """A hero that is not `present` stays in it, as that is a matter of the deal."""
    if change == Change():
        return load_patch(CARDS.version)
    rules = CARDS.rules._replace(**change.rules.model_dump(exclude_none=True))
    extra_health = rules.starting_health - CARDS.rules.starting_health
    cards = dict(_PRINTED)
    for card in CARDS.facts:
        if card.type == "hero":
            cards[card.id] = card._replace(health=max(1, card.health + extra_health))
    minions = find_cards(change.minions, "minion", "minions")
    for card, minion in zip(minions, change.minions.values(), strict=True):
        cards[card.id] = _changed_minion(card, minion)
    heroes = find_cards(change.heroes, "hero", "heroes")
    for card, hero in zip(heroes, change.heroes.values(), strict=True):
        if hero.health is not None:
            cards[card.id] = card._replace(health=hero.health)
        if hero.power_cost is not None:
            power = cards[str(card.power)]
            if not _is_pressed(power):
                raise InputError(f"heroes: the power of {card.name} is passive, and has no cost.")
            cards[power.id] = power._replace(cost=hero.power_cost)
    declarations = [_restated(declared, cards) for declared in CARDS.declarations]
    try:
        return Patch(
            CARDS._replace(rules=rules, facts=[*cards.values()], declarations=declarations)
        )
    except DeclarationError:
        raise InputError("minions: the engine has no room for so many in the pool.") from None


def _changed_minion(card: Facts, change: MinionChange) -> Facts:
    stats = change.model_dump(include={"attack", "health"}, exclude_none=True)
    joins = change.present and not card.in_pool
    return card._replace(
        plain=card.plain._replace(**stats),
        golden=card.golden._replace(**{stat: 2 * value for stat, value in stats.items()}),
        tier=change.tier or card.tier,
        in_pool=card.in_pool if change.present is None else change.present,
        lobby_tribes=card.lobby_tribes or card.tribes if joins else card.lobby_tribes,
    )


def _restated(declared: Declaration, changed: Mapping[str, Facts]) -> Declaration:
    """Patchwerk's power sets his printed health, and Patches' its own cost. They take the new."""
    if declared.type != "power" or declared.name not in _HERO_OF_POWER:
        return declared
    hero = _HERO_OF_POWER[declared.name]
    power = _PRINTED[str(hero.power)]
    new = {
        set_to(hero_health, hero.health): set_to(hero_health, changed[hero.id].health),
        set_to(hero_max_health, hero.health): set_to(hero_max_health, changed[hero.id].health),
        set_to(power_cost, power.cost): set_to(power_cost, changed[power.id].cost),
    }
    abilities = tuple(
        ability._replace(effects=tuple(new.get(effect, effect) for effect in ability.effects))
        for ability in declared.abilities
    )
    return declared._replace(abilities=abilities)


def _is_pressed(power: Facts) -> bool:
    return any(
        ability.trigger == "use"
        for declared in CARDS.declarations
        if (declared.type, declared.name) == ("power", power.name)
        for ability in declared.abilities
    )
