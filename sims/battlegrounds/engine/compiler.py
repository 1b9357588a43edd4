"""Compiles a card set's declarations to the tables of `csrc/include/cards.h`."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from arenalab._errors import did_you_mean
from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.amounts import Amount, Number, amount
from arenalab.sims.battlegrounds.cards.language.declarations import CardSet, Declaration
from arenalab.sims.battlegrounds.cards.language.effects import Ability, Effect, when
from arenalab.sims.battlegrounds.cards.language.selectors import Limit, Selector
from arenalab.sims.battlegrounds.cards.language.sources import Source
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib

Row = dict[str, Any]

NO_CARD = Facts(id="", name="", type="none")
GAINABLE_ABILITIES = 256  # Gained.ability is a byte
HERO_TRIGGERS = range(lib.ON_POWER_GAINED, lib.ON_WAGER_WON + 1)
DEATHRATTLE_COUNTER = "deathrattles_triggered"  # the one counter that the engine itself adds to
TAVERN_RULES = (
    "tribes_in_lobby",
    "first_gold",
    "max_gold",
    "minion_cost",
    "refresh_cost",
    "sell_price",
)
KEYWORD_OF_TRIGGER = {
    "use": Keyword.BATTLECRY,
    "deathrattle": Keyword.DEATHRATTLE,
    "frenzy": Keyword.FRENZY,
    "rally": Keyword.RALLY,
}


class DeclarationError(Exception):
    """A card set does not fit together."""


class Owner(NamedTuple):
    """The side of a card that an ability is compiled for."""

    card: Facts
    golden: bool = False

    def number(self, nth: int, golden: bool | None = None) -> int:
        """The card's `nth` number, or 1 for the 0th."""
        is_golden = self.golden if golden is None else golden
        numbers = (1, *(self.card.golden if is_golden else self.card.plain).numbers)
        if nth >= len(numbers):
            raise DeclarationError(f"{self.card.name}: the game's data has no number {nth}.")
        return numbers[nth]

    def constant(self, number: Number) -> int:
        value = amount(number)
        return value.base[self.golden] * self.number(value.number, value.golden)


@cache
def _constant(prefix: str, name: str) -> int:
    return int(getattr(lib, f"{prefix}_{name.upper()}"))


def _granted_by(effects: Iterable[Effect]) -> Iterator[Ability]:
    for effect in effects:
        if effect.granted:
            yield effect.granted
        yield from _granted_by(effect.body)


def playable_cards(card_set: CardSet) -> list[Facts]:
    """The cards that have behaviour or need none, in the order of the table: the pool first."""
    declared = {declaration.name for declaration in card_set.declarations}
    cards = [
        card
        for card in card_set.facts
        if card.name in declared or card.id in card_set.not_modelled or not card.has_effect
    ]
    ids = {card.id for card in cards}
    cards = [card for card in cards if card.power is None or card.power in ids]
    cards.sort(key=lambda card: (0, card.tier) if card.in_pool else (1, card.type != "minion"))
    return [NO_CARD, *cards]


class Tables:
    """The compiled patch. `patch` points into arrays that live as long as this object."""

    def __init__(self, card_set: CardSet) -> None:
        self.cards = playable_cards(card_set)
        self._card_set = card_set
        self._index = {(card.type, card.name): index for index, card in enumerate(self.cards)}
        # A source names no type. Where two share a name it means the minion, which comes first.
        self._by_name = {name: index for (_, name), index in reversed(self._index.items())}
        self._by_id = {card.id: index for index, card in enumerate(self.cards)}
        self._declared = self._check(card_set.declarations)
        self._abilities: list[Row] = []
        self._effects: list[Row] = []
        self._candidates: list[int] = []
        self._candidate_rows: dict[tuple[Source, str], Row] = {}
        self._granted: dict[tuple[Ability, str], int] = {}

        for key, declaration in self._declared.items():
            owner = Owner(self.cards[self._index[key]])
            for ability in declaration.abilities:
                for granted in _granted_by(ability.effects):
                    self._granted[granted, owner.card.id] = self._add_ability(granted, owner)
        rows = {card.id: self._card(card) for card in self.cards if self._is_gainable(card)}
        if len(self._abilities) > GAINABLE_ABILITIES:
            raise DeclarationError("Too many abilities can be gained. Widen Gained.ability.")

        cards = [rows.get(card.id) or self._card(card) for card in self.cards]
        self._arrays = {
            "cards": ffi.new("Card[]", cards),
            "abilities": ffi.new("Ability[]", self._abilities),
            "effects": ffi.new("Effect[]", self._effects),
            "candidates": ffi.new("uint16_t[]", self._candidates),
        }
        self.patch: CData = ffi.new("Patch *", self._arrays | self._rules())

    def _check(self, declarations: list[Declaration]) -> dict[tuple[str, str], Declaration]:
        if len(self._index) < len(self.cards):
            raise DeclarationError("Two cards share a name.")
        declared: dict[tuple[str, str], Declaration] = {}
        for declaration in declarations:
            name, key = declaration.name, (declaration.type, declaration.name)
            if key in declared:
                raise DeclarationError(f'"{name}" is declared twice.')
            self._find(name, name)
            if key not in self._index:
                raise DeclarationError(f'"{name}" is not a {declaration.type}.')
            declared[key] = declaration
        return declared

    def _find(self, name: str, owner: str) -> int:
        if name not in self._by_name:
            hint = did_you_mean(name, self._by_name)
            raise DeclarationError(f'{owner}: the patch has no card "{name}".{hint}')
        return self._by_name[name]

    def _declaration(self, card: Facts) -> Declaration:
        return self._declared.get((card.type, card.name)) or Declaration(card.type, card.name, ())

    def _is_gainable(self, card: Facts) -> bool:
        triggers = [ability.trigger for ability in self._declaration(card).abilities]
        magnetic = self._card_set.rules.has_tavern and Keyword.MAGNETIC in card.plain.keywords
        return "deathrattle" in triggers or magnetic or card.type == "gift"

    def _rules(self) -> Row:
        rules, counters = self._card_set.rules, self._card_set.counters
        pool = [card.tier for card in self.cards if card.in_pool]
        heroes = [index for index, card in enumerate(self.cards) if card.type == "hero"]
        if len(pool) >= lib.MAX_POOL_CARDS or len(counters) > lib.MAX_COUNTERS:
            raise DeclarationError("The patch is too large for the limits in cards.h.")
        row = {
            "card_count": len(self.cards),
            "tier_start": [1 + sum(t < tier for t in pool) for tier in range(lib.MAX_TIER + 2)],
            "first_hero": min(heroes, default=0),
            "hero_count": len(heroes),
            "starting_health": rules.starting_health,
            "tribes": rules.tribes,
            "phased_combat": rules.phased_combat,
        }
        if rules.phased_combat:
            row["deathrattle_counter"] = self._counter_number(DEATHRATTLE_COUNTER, "the rules")
        return row | self._tavern_rules() if rules.has_tavern else row

    def _tavern_rules(self) -> Row:
        rules = self._card_set.rules._asdict()
        magnetic = [
            index
            for index, card in enumerate(self.cards)
            if card.in_pool and Keyword.MAGNETIC in card.plain.keywords
        ]
        if len(magnetic) > lib.MAX_MAGNETIC_CARDS or rules["tribes"] != lib.ALL_TRIBES:
            raise DeclarationError("The tavern is too large for the limits in cards.h.")
        return {
            "magnetic_cards": magnetic,
            "triple_reward": self._find(rules["triple_reward"], "the rules"),
            **{key: rules[key] for key in TAVERN_RULES},
            **{key: [0, *rules[key]] for key in ("pool_copies", "tavern_size", "upgrade_cost")},
        }

    def _card(self, card: Facts) -> Row:
        declaration = self._declaration(card)
        ranks = (False, True) if card.type == "minion" else (False,)
        forms = [self._form(Owner(card, golden), declaration) for golden in ranks]
        first_condition = len(self._effects)
        self._add_effects(map(when, declaration.usable), Owner(card))
        return {
            "forms": [forms[0], forms[-1]],
            "type": _constant("CARD", card.type),
            "tier": card.tier,
            "cost": card.cost,
            "lobby_tribes": card.lobby_tribes or self._tribes_of_power(card),
            "power": self._by_id[card.power or ""],
            "health": card.health,
            "target": self._selector(declaration.choose, Owner(card)),
            "lent_tribes": declaration.lent_tribes,
            "timing": declaration.timing,
            "first_condition": first_condition,
            "condition_count": len(declaration.usable),
        }

    def _tribes_of_power(self, card: Facts) -> int:
        """A power can be discovered only in a lobby that its hero could be in."""
        if card.type != "power":
            return 0
        return sum(hero.lobby_tribes for hero in self.cards if hero.power == card.id)

    def _form(self, owner: Owner, declaration: Declaration) -> Row:
        card, golden = owner
        form = card.golden if golden else card.plain
        shared = self._card_set.tribe_abilities.items()
        abilities = [*declaration.abilities, *(a for tribe, a in shared if tribe & card.tribes)]
        first_ability = len(self._abilities)
        hooks = 0
        keywords = int(form.keywords) | int(declaration.keywords) | (lib.KW_GOLDEN * golden)
        for ability in abilities:
            trigger = _constant("ON", ability.trigger)
            if card.type == "minion" and trigger in HERO_TRIGGERS:
                raise DeclarationError(f"{card.name}: only a hero can have that trigger.")
            self._add_ability(ability, owner)
            hooks |= 1 << trigger
            keywords |= int(KEYWORD_OF_TRIGGER.get(ability.trigger, 0))
        printed: Row = {"card": self._by_id[card.id]}
        if card.type in ("minion", "gift"):
            printed |= {
                "attack": form.attack,
                "health": form.health,
                "max_health": form.health,
                "keywords": keywords,
                "hooks": hooks,
                "tribes": int(card.tribes) | int(declaration.tribes),
                "shield_hits": owner.constant(declaration.shield_hits),
            }
        return {
            "printed": printed,
            "hooks": hooks,
            "first_ability": first_ability,
            "ability_count": len(abilities),
        }

    def _add_ability(self, ability: Ability, owner: Owner) -> int:
        first_effect = len(self._effects)
        self._add_effects(ability.effects, owner)
        self._abilities.append(
            {
                "trigger": _constant("ON", ability.trigger),
                "first_effect": first_effect,
                "effect_count": len(self._effects) - first_effect,
                "subject": self._filter(ability.subject, owner),
            }
        )
        return len(self._abilities) - 1

    def _add_effects(self, effects: Iterable[Effect], owner: Owner) -> None:
        for effect in effects:
            is_fixed = effect.op == "repeat" and amount(effect.a).variable == "none"
            if is_fixed and owner.constant(effect.a) == 1:
                self._add_effects(effect.body, owner)
                continue
            row = self._effect(effect, owner)
            self._effects.append(row)
            start = len(self._effects)
            self._add_effects(effect.body, owner)
            row["length"] = len(self._effects) - start

    def _effect(self, effect: Effect, owner: Owner) -> Row:
        index = effect.tribe or owner.constant(effect.gems) or int(effect.aims_at_subject)
        if effect.counter:
            index = self._counter(effect.counter, owner)
        elif effect.granted:
            index = self._granted[effect.granted, owner.card.id]
        return {
            "op": _constant("OP", effect.op),
            "comparison": _constant("CMP", effect.comparison),
            "permanent": effect.permanent,
            "attacks_at_once": effect.attacks_at_once,
            "index": index,
            "keywords": effect.keywords,
            "who": self._selector(effect.who, owner),
            "a": self._amount(effect.a, owner),
            "b": self._amount(effect.b, owner),
            "draw": self._draw(effect.source, owner),
        }

    def _filter(self, selector: Selector, owner: Owner) -> Row:
        return {
            "having": selector.having,
            "lacking": selector.lacking,
            "tribes": selector.tribes,
            "relation": _constant("IS", selector.relation),
            "kind": _constant("KIND", selector.kind),
            "card": self._find(selector.name, owner.card.name) if selector.name else 0,
        }

    def _selector(self, selector: Selector, owner: Owner) -> Row:
        row, limit = self._filter(selector, owner), selector.limit
        if isinstance(limit, Limit):
            limit = limit.by_rank[owner.golden] * owner.number(limit.number)
        return {
            "filter": row,
            "filtered": selector.relation != "self" and any(row.values()),
            "group": _constant("GROUP", selector.group),
            "pick": _constant("PICK", selector.pick),
            "limit": limit,
        }

    def _amount(self, number: Number, owner: Owner) -> Row:
        if isinstance(number, int):
            return {"base": number}
        if number.variable == "trinkets":  # whose numbers are the trinket's
            owner = Owner(self.cards[self._find(number.name, owner.card.name)])
        return {
            "base": owner.constant(number),
            "factor": number.factor[owner.golden] * owner.number(number.number, number.golden),
            "variable": _constant("VAR", number.variable),
            "counter": self._counter(number, owner),
            "of": self._selector(number.of, owner),
        }

    def _counter(self, counter: Amount, owner: Owner) -> int:
        match counter.variable:
            case "counter":
                return int(ffi.offsetof("Seat", *counter.counter))
            case "declared":
                return self._counter_number(counter.name, owner.card.name)
            case "trinkets":
                return self._find(counter.name, owner.card.name)
            case "rule":
                return _constant("ON", counter.name)
            case _:
                return int(lib.OWN_COUNTER)

    def _counter_number(self, name: str, owner: str) -> int:
        if name not in self._card_set.counters:
            raise DeclarationError(f'{owner}: the patch declares no counter "{name}".')
        return self._card_set.counters.index(name)

    def _draw(self, source: Source, owner: Owner) -> Row:
        if source.kind == "nowhere":
            return {}
        name = owner.card.name
        if (source, name) not in self._candidate_rows:
            self._candidate_rows[source, name] = self._add_candidates(source, name)
        amounts = (*(source.tiers or (0, 0)), *(source.stats or (0, 0)))
        keys = ("lowest", "highest", "attack", "health")
        return self._candidate_rows[source, name] | {
            "source": _constant("FROM", source.kind),
            "golden": source.golden[owner.golden],
            "tiered": source.tiers is not None,
            "sized": source.stats is not None,
            "of": self._selector(source.of, owner),
            **{key: self._amount(value, owner) for key, value in zip(keys, amounts, strict=True)},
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
