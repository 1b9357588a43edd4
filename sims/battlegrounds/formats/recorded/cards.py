"""A record's cards in a patch's terms, and which of them the patch lacks."""

import re
from collections.abc import Iterable, Iterator

from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, Keyword, Tribe
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.fights.minions import KEYWORDS
from arenalab.sims.battlegrounds.formats.recorded.names import english_name, shown_name
from arenalab.sims.battlegrounds.formats.recorded.record import Battle, Card, Hero, Turn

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
        keywords = Keyword(sum(KEYWORDS.get(word, 0) for word in card.keywords))
    card_id = str(known_id(patch, card, "minion", "spell"))
    traits = (card.golden, keywords, card.deathrattles, card.discovers)
    return Minion(card_id, card.attack, card.health, *traits)


def as_recorded(patch: Patch, minion: Minion) -> Card:
    facts = patch.cards[patch.find(minion.name, str(patch.type_of(minion.name)))]
    if facts.type != "minion":
        return Card(id=facts.id)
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
    """A hero power that we lack counts only where it acted."""
    lacking: list[str] = []
    for side in (battle.player, battle.opponent):
        lacking += _lacking(patch, side.board, "minion")
        lacking += _lacking(patch, side.secrets, "secret")
        lacking += _lacking_power(patch, side.hero) if side.power_acted else ()
    return list(dict.fromkeys(lacking))


def lacking_in_turn(patch: Patch, turn: Turn) -> list[str]:
    """An offer counts even if the player passed it over, as a policy might have bought it."""
    lacking: list[str] = []
    if opening := turn.opening:
        lacking += _lacking(patch, (*opening.board, *opening.tavern), "minion")
        lacking += _lacking(patch, opening.hand, "minion", "spell")
        lacking += _lacking(patch, opening.secrets, "secret")
        lacking += _lacking_power(patch, opening.hero) if turn.power_acted else ()
    for refresh in turn.refreshes:
        lacking += _lacking(patch, refresh.tavern, "minion")
    lacking += lacking_in_battle(patch, turn.battle) if turn.battle else ()
    return list(dict.fromkeys(lacking))


def unusable_because(patch: Patch, turn: Turn) -> str | None:
    """Why policies cannot be compared on this turn, or None if they can."""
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
