"""A record's cards in a patch's terms, and which of them the patch lacks."""

import re
from collections.abc import Iterable, Iterator

from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, Keyword, Tribe
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.fights.minions import KEYWORDS
from arenalab.sims.battlegrounds.formats.recorded.names import english_name, shown_name
from arenalab.sims.battlegrounds.formats.recorded.record import (
    Battle,
    Card,
    Hero,
    Opening,
    Side,
    Turn,
)

_REPRINT = re.compile("^(BG|CORE|VAN)_")
_RAT_KING, _ARANNA = "TB_BaconShop_HP_041", "TB_BaconShop_HP_065"
_RAT_KINGS_TRIBES = {
    "a": Tribe.BEAST,
    "b": Tribe.MECH,
    "c": Tribe.MURLOC,
    "d": Tribe.DEMON,
    "f": Tribe.DRAGON,
    "g": Tribe.PIRATE,
    "h": Tribe.ELEMENTAL,
}
# The game swaps some powers for another card, where the engine keeps one power and a counter.
# Aranna's, once complete, stands one refresh short of that, so that the next one fills the tavern.
POWER_FORMS: dict[str, tuple[str, int]] = {
    **{f"{_RAT_KING}{letter}": (_RAT_KING, tribe) for letter, tribe in _RAT_KINGS_TRIBES.items()},
    f"{_ARANNA}t2": (_ARANNA, 4),
}


def known_id(patch: Patch, card: Card | None, *types: str) -> str | None:
    """The id under which the patch has this card, as one of these types."""
    logged = card.id if card else ""
    ids = (logged, _REPRINT.sub("", logged), *POWER_FORMS.get(logged, ())[:1])
    return next((card_id for card_id in ids if patch.type_of(card_id) in types), None)


def as_minions(patch: Patch, cards: Iterable[Card]) -> tuple[Minion, ...]:
    return tuple(as_minion(patch, card) for card in cards)


def as_minion(patch: Patch, card: Card) -> Minion:
    keywords = None
    if card.keywords is not None:
        keywords = Keyword(sum(KEYWORDS[word] for word in card.keywords)) & patch.rules.keywords
    card_id = str(known_id(patch, card, "minion", "spell", "secret"))
    traits = (card.golden, keywords, card.deathrattles, card.discovers)
    gifts = [
        gift.id
        for gift in (patch.cards if card.gifts else ())
        if set(gift.enchantments) & set(card.gifts)
    ]
    return Minion(card_id, card.attack, card.health, *traits, gifts=tuple(gifts), gems=card.gems)


def as_recorded(patch: Patch, minion: Minion) -> Card:
    facts = patch.cards[patch.find(minion.name, str(patch.type_of(minion.name)))]
    if facts.type != "minion":
        return Card(id=facts.id, discovers=minion.discovers)
    has = minion.keywords or NO_KEYWORDS
    return Card(
        id=facts.id,
        attack=minion.attack,
        health=minion.health,
        golden=minion.golden,
        keywords=tuple(sorted(word for word, keyword in KEYWORDS.items() if keyword in has)),
        deathrattles=minion.deathrattles,
    )


def lacking_in_battle(patch: Patch, battle: Battle) -> list[str]:
    """What a battle has no odds without. A hero power counts only where it acted.

    Season 14 has too many powers and secrets for that: there, `left_out` names them.
    """
    lacking: list[str] = []
    for side in (battle.player, battle.opponent):
        lacking += _lacking(patch, side.board, "minion")
        lacking += () if patch.rules.phased_combat else lacking_beside_board(patch, side)
    return list(dict.fromkeys(lacking))


def lacking_beside_board(patch: Patch, side: Side) -> Iterator[str]:
    yield from _lacking(patch, side.secrets, "secret", "spell")
    yield from _lacking_power(patch, side.hero) if side.power_acted else ()
    if patch.rules.phased_combat:
        yield from _lacking(patch, side.trinkets, "trinket")
        yield from _lacking(patch, (*side.hand, *filter(None, [side.deity])), "minion")


def lacking_in_position(patch: Patch, seen: Opening, power_acted: bool) -> list[str]:
    """Among the player's own cards."""
    lacking = [*_lacking(patch, seen.board, "minion"), *_lacking(patch, seen.secrets, "secret")]
    lacking += _lacking(patch, seen.hand, "minion", "spell")
    return [*lacking, *(_lacking_power(patch, seen.hero) if power_acted else ())]


def lacking_in_turn(patch: Patch, turn: Turn) -> list[str]:
    """An offer counts even if the player passed it over, as a policy might have bought it."""
    lacking: list[str] = []
    if opening := turn.opening:
        lacking += lacking_in_position(patch, opening, turn.power_acted)
        lacking += _lacking(patch, opening.tavern, "minion")
    for refresh in turn.refreshes:
        lacking += _lacking(patch, refresh.tavern, "minion")
    lacking += lacking_in_battle(patch, turn.battle) if turn.battle else ()
    return list(dict.fromkeys(lacking))


def unusable_because(patch: Patch, turn: Turn) -> str | None:
    """Why policies cannot be compared on this turn, or None if they can."""
    if not patch.rules.has_tavern:
        return f"patch {patch.version} is modelled in combat only"
    causes = []
    if turn.opening is None:
        causes.append("the record misses the start of this turn")
    if turn.battle is None:
        causes.append("the record misses this turn's battle")
    if lacking := lacking_in_turn(patch, turn):
        causes.append(f"patch {patch.version} lacks {', '.join(lacking)}")
    return "; ".join(causes) or None


def _lacking_power(patch: Patch, hero: Hero | None) -> Iterator[str]:
    powers = [hero.power] if hero and hero.power else []
    return (f"the hero power {name}" for name in _lacking(patch, powers, "power"))


def _lacking(patch: Patch, cards: Iterable[Card], *types: str) -> Iterator[str]:
    for card in cards:
        if not known_id(patch, card, *types):
            yield f"{name} ({card.id})" if (name := english_name(card)) else shown_name(card)
