"""Compiles a card set's declarations to the tables of `csrc/include/cards.h`."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.amounts import Number
from arenalab.sims.battlegrounds.cards.language.declarations import CardSet, Declaration
from arenalab.sims.battlegrounds.cards.language.effects import Ability, Effect, when
from arenalab.sims.battlegrounds.cards.language.selectors import Selector
from arenalab.sims.battlegrounds.cards.language.sources import Source
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.errors import did_you_mean

Row = dict[str, Any]

NO_CARD = Facts(id="", name="", type="none")
GAINABLE_ABILITIES = 256  # Gained.ability is a byte
MINION_TRIGGERS = 32  # Minion.hooks has this many bits
KEYWORD_OF_TRIGGER = {
    "use": Keyword.BATTLECRY,
    "deathrattle": Keyword.DEATHRATTLE,
    "frenzy": Keyword.FRENZY,
}


class DeclarationError(Exception):
    """A card set does not fit together."""


@cache
def _constant(prefix: str, name: str) -> int:
    return int(getattr(lib, f"{prefix}_{name.upper()}"))


def _filter(selector: Selector) -> Row:
    return {
        "having": selector.having,
        "lacking": selector.lacking,
        "tribes": selector.tribes,
        "relation": _constant("IS", selector.relation),
    }


@cache
def _selector(selector: Selector) -> Row:
    row = _filter(selector)
    return {
        "filter": row,
        "filtered": selector.relation != "self" and any(row.values()),
        "group": _constant("GROUP", selector.group),
        "pick": _constant("PICK", selector.pick),
        "limit": selector.limit,
    }


def _amount(number: Number, golden: bool) -> Row:
    if isinstance(number, int):
        return {"base": number}
    return {
        "base": number.base[golden],
        "factor": number.factor[golden],
        "variable": _constant("VAR", number.variable),
        "counter": ffi.offsetof("Seat", *number.counter) if number.counter else 0,
        "of": _selector(number.of),
    }


def _granted_by(effects: Iterable[Effect]) -> Iterator[Ability]:
    for effect in effects:
        if effect.granted:
            yield effect.granted
        yield from _granted_by(effect.body)


def playable_cards(card_set: CardSet) -> list[Facts]:
    """The cards that have behaviour or need none, in the order of the table: the pool first."""
    declared = {declaration.name for declaration in card_set.declarations}
    cards = [card for card in card_set.facts if card.name in declared or not card.has_effect]
    ids = {card.id for card in cards}
    cards = [card for card in cards if card.power is None or card.power in ids]
    cards.sort(key=lambda card: (0, card.tier) if card.in_pool else (1, card.type != "minion"))
    return [NO_CARD, *cards]


class Tables:
    """The compiled patch. `patch` points into arrays that live as long as this object."""

    def __init__(self, card_set: CardSet) -> None:
        self.cards = playable_cards(card_set)
        self._index = {card.name: index for index, card in enumerate(self.cards)}
        self._declared = self._check(card_set.declarations)
        self._abilities: list[Row] = []
        self._effects: list[Row] = []
        self._candidates: list[int] = []
        self._candidate_rows: dict[tuple[Source, str], Row] = {}
        self._granted: dict[Ability, int] = {}

        for declaration in card_set.declarations:
            for ability in declaration.abilities:
                for granted in _granted_by(ability.effects):
                    self._granted[granted] = self._add_ability(granted, declaration.name, False)
        gainable = [card for card in self.cards if self._is_gainable(card)]
        rows = {card.name: self._card(card) for card in gainable}
        if len(self._abilities) > GAINABLE_ABILITIES:
            raise DeclarationError("Too many abilities can be gained. Widen Gained.ability.")

        cards = [rows.get(card.name) or self._card(card) for card in self.cards]
        self._arrays = {
            "cards": ffi.new("Card[]", cards),
            "abilities": ffi.new("Ability[]", self._abilities),
            "effects": ffi.new("Effect[]", self._effects),
            "candidates": ffi.new("uint16_t[]", self._candidates),
        }
        self.patch: CData = ffi.new("Patch *", self._arrays | self._rules(card_set))

    def _check(self, declarations: list[Declaration]) -> dict[str, Declaration]:
        if len(self._index) < len(self.cards):
            raise DeclarationError("Two cards share a name.")
        declared: dict[str, Declaration] = {}
        for declaration in declarations:
            name = declaration.name
            if name in declared:
                raise DeclarationError(f'"{name}" is declared twice.')
            if self.cards[self._find(name, name)].type != declaration.type:
                raise DeclarationError(f'"{name}" is not a {declaration.type}.')
            declared[name] = declaration
        return declared

    def _find(self, name: str, owner: str) -> int:
        if name not in self._index:
            hint = did_you_mean(name, self._index)
            raise DeclarationError(f'{owner}: the patch has no card "{name}".{hint}')
        return self._index[name]

    def _declaration(self, card: Facts) -> Declaration:
        return self._declared.get(card.name) or Declaration(card.type, card.name, ())

    def _is_gainable(self, card: Facts) -> bool:
        triggers = [ability.trigger for ability in self._declaration(card).abilities]
        return "deathrattle" in triggers or Keyword.MAGNETIC in card.plain.keywords

    def _rules(self, card_set: CardSet) -> Row:
        rules = card_set.rules._asdict()
        pool = [card.tier for card in self.cards if card.in_pool]
        heroes = [index for index, card in enumerate(self.cards) if card.type == "hero"]
        magnetic = [
            index
            for index, card in enumerate(self.cards)
            if card.in_pool and Keyword.MAGNETIC in card.plain.keywords
        ]
        if len(pool) >= lib.MAX_POOL_CARDS or len(magnetic) > lib.MAX_MAGNETIC_CARDS:
            raise DeclarationError("The pool is too large for the limits in cards.h.")
        return rules | {
            "card_count": len(self.cards),
            "tier_start": [1 + sum(t < tier for t in pool) for tier in range(lib.MAX_TIER + 2)],
            "first_hero": min(heroes, default=0),
            "hero_count": len(heroes),
            "magnetic_cards": magnetic,
            "triple_reward": self._find(rules["triple_reward"], "the rules"),
            **{key: [0, *rules[key]] for key in ("pool_copies", "tavern_size", "upgrade_cost")},
        }

    def _card(self, card: Facts) -> Row:
        declaration = self._declaration(card)
        ranks = (False, True) if card.type == "minion" else (False,)
        forms = [self._form(card, declaration, golden) for golden in ranks]
        first_condition = len(self._effects)
        self._add_effects(map(when, declaration.usable), card.name, False)
        power = (
            [i for i, other in enumerate(self.cards) if other.id == card.power]
            if card.power
            else [0]
        )
        return {
            "forms": [forms[0], forms[-1]],
            "type": _constant("CARD", card.type),
            "tier": card.tier,
            "cost": card.cost,
            "lobby_tribes": card.lobby_tribes or self._tribes_of_power(card),
            "power": power[0],
            "health": card.health,
            "target": _selector(declaration.choose),
            "first_condition": first_condition,
            "condition_count": len(declaration.usable),
        }

    def _tribes_of_power(self, card: Facts) -> int:
        """A power can be discovered only in a lobby that its hero could be in."""
        if card.type != "power":
            return 0
        return sum(hero.lobby_tribes for hero in self.cards if hero.power == card.id)

    def _form(self, card: Facts, declaration: Declaration, golden: bool) -> Row:
        form = card.golden if golden else card.plain
        first_ability = len(self._abilities)
        hooks = 0
        keywords = int(form.keywords) | int(declaration.keywords) | (lib.KW_GOLDEN * golden)
        for ability in declaration.abilities:
            self._add_ability(ability, card.name, golden)
            hooks |= 1 << _constant("ON", ability.trigger)
            keywords |= int(KEYWORD_OF_TRIGGER.get(ability.trigger, 0))
        printed: Row = {"card": self._index[card.name]}
        if card.type == "minion":
            if hooks >> MINION_TRIGGERS:
                raise DeclarationError(f"{card.name}: only a hero can have that trigger.")
            printed |= {
                "attack": form.attack,
                "health": form.health,
                "max_health": form.health,
                "keywords": keywords,
                "hooks": hooks,
                "tribes": card.tribes,
            }
        return {
            "printed": printed,
            "hooks": hooks,
            "first_ability": first_ability,
            "ability_count": len(declaration.abilities),
        }

    def _add_ability(self, ability: Ability, owner: str, golden: bool) -> int:
        first_effect = len(self._effects)
        self._add_effects(ability.effects, owner, golden)
        self._abilities.append(
            {
                "trigger": _constant("ON", ability.trigger),
                "first_effect": first_effect,
                "effect_count": len(self._effects) - first_effect,
                "subject": _filter(ability.subject),
            }
        )
        return len(self._abilities) - 1

    def _add_effects(self, effects: Iterable[Effect], owner: str, golden: bool) -> None:
        for effect in effects:
            if effect.op == "repeat" and _is_once(effect.a, golden):
                self._add_effects(effect.body, owner, golden)
                continue
            row = self._effect(effect, owner, golden)
            self._effects.append(row)
            start = len(self._effects)
            self._add_effects(effect.body, owner, golden)
            row["length"] = len(self._effects) - start

    def _effect(self, effect: Effect, owner: str, golden: bool) -> Row:
        index = effect.tribe
        if effect.counter:
            index = ffi.offsetof("Seat", *effect.counter.counter)
        elif effect.granted:
            index = self._granted[effect.granted]
        return {
            "op": _constant("OP", effect.op),
            "comparison": _constant("CMP", effect.comparison),
            "permanent": effect.permanent,
            "attacks_at_once": effect.attacks_at_once,
            "index": index,
            "keywords": effect.keywords,
            "who": _selector(effect.who),
            "a": _amount(effect.a, golden),
            "b": _amount(effect.b, golden),
            "draw": self._draw(effect.source, owner, golden),
        }

    def _draw(self, source: Source, owner: str, golden: bool) -> Row:
        if source.kind == "nowhere":
            return {}
        if (source, owner) not in self._candidate_rows:
            self._candidate_rows[source, owner] = self._add_candidates(source, owner)
        lowest, highest = source.tiers or (0, 0)
        return self._candidate_rows[source, owner] | {
            "source": _constant("FROM", source.kind),
            "golden": source.golden[golden],
            "tiered": source.tiers is not None,
            "tribes": source.tribes,
            "lowest": _amount(lowest, golden),
            "highest": _amount(highest, golden),
            "of": _selector(source.of),
        }

    def _add_candidates(self, source: Source, owner: str) -> Row:
        found = [self._find(name, owner) for name in source.names]
        if source.accepts:
            found += [
                index
                for index, card in enumerate(self.cards)
                if source.accepts(card) and not (source.others_only and card.name == owner)
            ]
        self._candidates += found
        return {
            "first_candidate": len(self._candidates) - len(found),
            "candidate_count": len(found),
        }


def _is_once(times: Number, golden: bool) -> bool:
    if isinstance(times, int):
        return times == 1
    return times.variable == "none" and times.base[golden] == 1
