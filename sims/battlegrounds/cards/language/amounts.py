"""Amounts and conditions: the numbers on a card, which may depend on its rank and on the game."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.language.selectors import Limit, Selector, nobody
from arenalab.sims.battlegrounds.cards.traits import Tribe


@dataclass(frozen=True)
class Amount:
    """`base + factor * variable`, where each pair is for the plain card and the golden one."""

    base: tuple[int, int] = (0, 0)
    factor: tuple[int, int] = (1, 1)
    variable: str = "none"
    of: Selector = nobody
    counter: tuple[str | int, ...] = ()  # a field of the C struct Seat, and an index into it
    name: str = ""  # of a counter that the patch declares, a standing rule or a trinket
    number: int = 0  # the whole is multiplied by this number of the card's, counting from 1
    golden: bool | None = None  # whose number that is, where not that of the card's own rank

    def __add__(self, number: int) -> "Amount":
        return replace(self, base=(self.base[0] + number, self.base[1] + number))

    def __sub__(self, number: int) -> "Amount":
        return self + -number


Number = Amount | int


def amount(number: Number) -> Amount:
    return number if isinstance(number, Amount) else Amount((number, number))


def by_rank(plain: int, golden: int) -> Amount:
    return Amount((plain, golden))


def per_rank(number: Number, scale: int = 1) -> Amount:
    """`number * scale` on the plain card, and twice that on the golden."""
    value = amount(number)
    return replace(
        value,
        base=(value.base[0] * scale, value.base[1] * scale * 2),
        factor=(value.factor[0] * scale, value.factor[1] * scale * 2),
    )


def number(nth: int, times: Number = 1, *, golden: bool | None = None) -> Amount:
    """The card's `nth` number in the game's data, which a balance patch may change."""
    return replace(amount(times), number=nth, golden=golden)


def up_to(limit: Amount, pick: Selector) -> Selector:
    """The pick, of as many minions as the card's rank or number says."""
    return pick._replace(limit=Limit(limit.base, limit.number))


def count(group: Selector) -> Amount:
    return Amount(variable="count", of=group)


def tribe_count(group: Selector) -> Amount:
    return Amount(variable="tribe_count", of=group)


def attack_of(minion: Selector) -> Amount:
    """Of several minions, the highest. So too for health."""
    return Amount(variable="attack", of=minion)


def health_of(minion: Selector) -> Amount:
    return Amount(variable="health", of=minion)


def max_health_of(minion: Selector) -> Amount:
    return Amount(variable="max_health", of=minion)


def half_attack_of(minion: Selector) -> Amount:
    """Rounded up."""
    return Amount(variable="half_attack", of=minion)


def gem_attack_of(minion: Selector) -> Amount:
    """What Blood Gems have given it."""
    return Amount(variable="gem_attack", of=minion)


def gem_health_of(minion: Selector) -> Amount:
    return Amount(variable="gem_health", of=minion)


def tier_of(minion: Selector) -> Amount:
    return Amount(variable="tier", of=minion)


def level_of(spell: Selector) -> Amount:
    """The tier that was written on a spell when it was earned."""
    return Amount(variable="level", of=spell)


def counter(*field: str | int) -> Amount:
    return Amount(variable="counter", counter=field)


def declared(name: str) -> Amount:
    """One of the counters of `CardSet.counters`."""
    return Amount(variable="declared", name=name)


def total_of(rule: str) -> Amount:
    return Amount(variable="rule", name=rule)


def trinkets_named(name: str, each: int = 1) -> Amount:
    """`each` for every copy that the player has. A `number` of this is the trinket's."""
    return Amount(factor=(each, each), variable="trinkets", name=name)


def tribe_number(tribe: Tribe | None) -> int:
    """The index of a tribe, or of all minions, in the seat's arrays."""
    return len(Tribe.ALL) if tribe is None else tribe.bit_length() - 1


def bought_this_turn(tribe: Tribe | None = None) -> Amount:
    return counter("bought", tribe_number(tribe))


def played_this_turn(tribe: Tribe | None = None) -> Amount:
    return counter("played", tribe_number(tribe))


turn = Amount(variable="turn")
excess_damage = attack_before_buff = Amount(variable="excess")
own_counter = Amount(variable="own")  # of the card that is being declared, in a phased combat
hero_damage_taken = Amount(variable="damage_taken")
enemy_deaths = Amount(variable="enemy_deaths")
pairs_held = Amount(variable="pairs")

gold = counter("gold")
turn_gold = counter("turn_gold")
tavern_tier = counter("tier")
hero_health = counter("health")
hero_max_health = counter("max_health")
hero_immune = counter("immune")  # until the next turn
minion_cost = counter("minion_cost")
refresh_cost = counter("refresh_cost")
free_refreshes = counter("free_refreshes")
upgrade_cost = counter("upgrade_cost")
extra_offers = counter("extra_offers")
power_cost = counter("power_cost")
power_counter = counter("power_counter")  # the hero power's own memory, 0 at first


class Condition(NamedTuple):
    comparison: str
    a: Number
    b: Number


def at_least(a: Number, b: Number) -> Condition:
    return Condition("at_least", a, b)


def below(a: Number, b: Number) -> Condition:
    return Condition("below", a, b)


def equal(a: Number, b: Number) -> Condition:
    return Condition("equal", a, b)


def multiple_of(a: Number, b: Number) -> Condition:
    return Condition("multiple", a, b)


def exists(group: Selector) -> Condition:
    return at_least(count(group), 1)


def is_of_tribe(minion: Selector, tribe: Amount) -> Condition:
    return Condition("overlaps", Amount(variable="tribes", of=minion), tribe)


in_combat = equal(Amount(variable="in_combat"), 1)
won_last_combat = equal(counter("last_result"), 1)
power_used = equal(counter("power_used"), 1)  # this turn
this_is_plain = equal(per_rank(1), 1)
this_is_golden = equal(per_rank(1), 2)
