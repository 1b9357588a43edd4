"""A minion as plain Python data, and its passage to and from the C struct."""

from functools import cache
from typing import NamedTuple

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch

# The deathrattles that a minion keeps between combats, by the token and whether it is golden.
DEATHRATTLES = {
    "microbots": ("Microbot", False),
    "golden_microbots": ("Microbot", True),
    "plants": ("Plant", False),
}

MAX_GEMS = 65_535

_KNOWN_KEYWORDS = sum(Keyword)


class Minion(NamedTuple):
    """Stats are as displayed. In a minion to be made, None stands for what is printed.

    A spell in hand, or an option of a choice, has a name and no stats.
    """

    name: str
    attack: int | None = None
    health: int | None = None
    golden: bool = False
    keywords: Keyword | None = None
    deathrattles: tuple[str, ...] = ()
    """Those of `DEATHRATTLES` that it has gained, once for each time."""
    discovers: int | None = None
    """The tier that a spell discovers from."""
    gifts: tuple[str, ...] = ()
    """Its Dark Gifts. One that does nothing in combat is not read back from the engine."""
    improvements: int = 0
    """How often a minion such as Hopebringer has improved."""
    gems: tuple[int, int] | None = None
    """The attack and health that it has from Blood Gems, which its stats include."""

    def has(self, keyword: Keyword) -> bool:
        return self.keywords is not None and keyword in self.keywords


def read_minion(patch: Patch, minion: CData) -> Minion:
    keywords = Keyword(minion.keywords & _KNOWN_KEYWORDS)
    deathrattles = tuple(
        word
        for gained in minion.gained
        for _ in range(gained.times)
        for word, ability in _deathrattle_abilities(patch).items()
        if gained.ability == ability
    )
    gifts = tuple(
        gift
        for gained in minion.gained
        if (gift := _gifts_by_ability(patch).get(gained.ability))
        for _ in range(gained.times)
    )
    name, golden = patch.cards[minion.card].name, Keyword.GOLDEN in keywords
    discovers = None if minion.health else minion.level or None
    stats = minion.attack, minion.health
    gems = tuple(minion.gems) if patch.rules.phased_combat and any(minion.gems) else None
    return Minion(
        name, *stats, golden, keywords, deathrattles, discovers, gifts, minion.counter, gems
    )


def with_printed_stats(patch: Patch, minion: Minion) -> Minion:
    """The minion, with whatever it leaves out taken from its card."""
    return read_minion(patch, make_minion(patch, minion))


def make_minion(patch: Patch, minion: Minion | str, *, any_type: bool = False) -> CData:
    """A new `Minion *`. Given keywords replace the printed ones among `VISIBLE_KEYWORDS`."""
    if isinstance(minion, str):
        minion = Minion(minion)
    card_type = (any_type and patch.type_of(minion.name)) or "minion"
    card = patch.find(minion.name, card_type)
    golden = minion.golden or patch.is_golden_id(minion.name)
    made = ffi.new("Minion *", patch.c.cards[card].forms[golden].printed)
    if card_type != "minion":
        made.level = minion.discovers or 0
        return made
    if minion.attack is not None:
        made.attack = _checked(minion.name, "attack", minion.attack, least=0)
    if minion.health is not None:
        made.health = made.max_health = _checked(minion.name, "health", minion.health, least=1)
    made.counter = minion.improvements
    if minion.gems and patch.rules.phased_combat:
        made.gems = [min(stat, MAX_GEMS) for stat in minion.gems]
    for gift in minion.gifts:
        _add_gift(patch, made, patch.c.cards[patch.find(gift, "gift")].forms[0])
    if minion.keywords is not None:
        visible = int(VISIBLE_KEYWORDS)
        made.keywords = (made.keywords & ~visible) | (int(minion.keywords) & visible)
    for word in minion.deathrattles:
        if word not in _deathrattle_abilities(patch):
            raise InputError(f"patch {patch.version} has no {word} to gain as a deathrattle.")
        _gain(patch, made, _deathrattle_abilities(patch)[word])
    return made


def _add_gift(patch: Patch, minion: CData, gift: CData) -> None:
    minion.keywords |= gift.printed.keywords
    minion.tribes |= gift.printed.tribes
    minion.shield_hits = max(minion.shield_hits, gift.printed.shield_hits)
    for ability in range(gift.first_ability, gift.first_ability + gift.ability_count):
        _gain(patch, minion, ability)


def _gain(patch: Patch, minion: CData, ability: int) -> None:
    if not lib.bg_gain_ability(patch.c, minion, ability):
        name = patch.cards[minion.card].name
        raise InputError(f"{name} can gain {lib.MAX_GAINED} different abilities at most.")


@cache
def _gifts_by_ability(patch: Patch) -> dict[int, str]:
    forms = {name: patch.c.cards[patch.find(name, "gift")].forms[0] for name in patch.names("gift")}
    return {form.first_ability: name for name, form in forms.items() if form.ability_count}


@cache
def _deathrattle_abilities(patch: Patch) -> dict[str, int]:
    """By their words. They are gained in the tavern, and come first in the table of abilities."""
    if not patch.rules.has_tavern:
        return {}
    return {word: _summoning(patch, *token) for word, token in DEATHRATTLES.items()}


def _summoning(patch: Patch, token: str, golden: bool) -> int:
    card = patch.find(token)
    for number in range(256):
        ability = patch.c.abilities[number]
        draw = patch.c.effects[ability.first_effect].draw
        summons = draw.source == lib.FROM_CARD and patch.c.candidates[draw.first_candidate] == card
        if ability.trigger == lib.ON_DEATHRATTLE and summons and draw.golden == golden:
            return number
    raise LookupError(f"no deathrattle of patch {patch.version} summons a {token}")


def _checked(name: str, stat: str, value: int, least: int) -> int:
    if not least <= value <= lib.MAX_STAT:
        raise InputError(f"{name}: {stat} is {value}, and must be {least} to {lib.MAX_STAT:,}.")
    return value
