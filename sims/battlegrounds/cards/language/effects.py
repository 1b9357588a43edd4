"""Effects: what an ability does. Each is one instruction of the interpreter, or a few."""

from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.language.amounts import (
    Amount,
    Condition,
    Number,
    at_least,
    below,
    free_refreshes,
    power_counter,
    tribe_number,
)
from arenalab.sims.battlegrounds.cards.language.selectors import Selector, nobody, this
from arenalab.sims.battlegrounds.cards.language.sources import Source, card
from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, Keyword, Tribe


class Effect(NamedTuple):
    op: str
    who: Selector = nobody
    a: Number = 0
    b: Number = 0
    keywords: Keyword = NO_KEYWORDS
    source: Source = Source()
    body: tuple["Effect", ...] = ()
    comparison: str = "always"
    counter: Amount | None = None
    granted: "Ability | None" = None
    tribe: int = 0
    permanent: bool = False
    attacks_at_once: bool = False
    gems: Number = 0
    aims_at_subject: bool = False  # of a summon that attacks at once


class Ability(NamedTuple):
    trigger: str
    effects: tuple[Effect, ...]
    subject: Selector = nobody


# Control


def repeat(times: Number, *effects: Effect) -> Effect:
    return Effect("repeat", a=times, body=effects)


def when(condition: Condition, *effects: Effect) -> Effect:
    comparison, a, b = condition
    return Effect("if", a=a, b=b, comparison=comparison, body=effects)


def one_of(*effects: Effect) -> Effect:
    if any(effect.body for effect in effects):
        raise ValueError("one_of chooses among single effects")
    return Effect("one_of", body=effects)


def every(nth: Number, *effects: Effect, counter: Amount = power_counter) -> Effect:
    """Counts in the counter, and acts each time that reaches `nth`."""
    due = when(at_least(counter, nth), set_to(counter, 0), *effects)
    return repeat(1, add_to(counter, 1), due)


nothing = Effect("value")
expire = Effect("expire")  # ends the secret or lasting prize that is being declared


# The board


def buff(
    who: Selector,
    attack: Number,
    health: Number,
    keywords: Keyword = NO_KEYWORDS,
    *,
    permanent: bool = False,
) -> Effect:
    return Effect("buff", who, attack, health, keywords, permanent=permanent)


def raise_stats_to(who: Selector, attack: Number, health: Number) -> Effect:
    return Effect("raise_stats", who, attack, health)


def give(who: Selector, keywords: Keyword) -> Effect:
    return buff(who, 0, 0, keywords)


def grant(who: Selector, ability: Ability) -> Effect:
    return Effect("grant", who, granted=ability)


def damage(who: Selector, points: Number) -> Effect:
    return Effect("damage", who, points)


def summon(
    source: Source,
    copies: Number = 1,
    keywords: Keyword = NO_KEYWORDS,
    *,
    beside: Selector = this,
    attacks_at_once: bool = False,
) -> Effect:
    """To the right of `beside`, or in its place if it died. A hero summons at the far right."""
    return Effect("summon", beside, copies, 0, keywords, source, attacks_at_once=attacks_at_once)


def attack_at_once(who: Selector) -> Effect:
    return Effect("attack", who)


def trigger_deathrattle(who: Selector) -> Effect:
    return Effect("trigger_deathrattle", who)


def gain_deathrattles_of(who: Selector) -> Effect:
    return Effect("copy_deathrattles", who)


def transform(who: Selector, source: Source) -> Effect:
    """Within `source`, `it` is the minion that is being replaced."""
    return Effect("transform", who, source=source)


def make_golden(who: Selector) -> Effect:
    return Effect("gild", who)


def remove(who: Selector) -> Effect:
    return Effect("remove", who)


def move_to_hand(who: Selector) -> Effect:
    return Effect("take", who)


# The seat


def add_to(counter: Amount, number: Number) -> Effect:
    """The counter never goes below 0."""
    return Effect("add" if counter.counter else "count", a=number, counter=counter)


def set_to(counter: Amount, number: Number) -> Effect:
    return Effect("set" if counter.counter else "reset", a=number, counter=counter)


def pick_another_tribe(counter: Amount) -> Effect:
    return Effect("pick_tribe", counter=counter)


def gain_gold(number: Number) -> Effect:
    return Effect("gain_gold", a=number)


def next_refreshes_free(number: Number) -> Effect:
    """Free refreshes from different cards are used up together, so they do not add."""
    return when(below(free_refreshes, number), set_to(free_refreshes, number))


def damage_hero(points: Number) -> Effect:
    return Effect("damage_hero", a=points)


def get(source: Source, *, level: Number = 0) -> Effect:
    """A minion or spell goes to the hand, a secret into play, and a power replaces the hero's."""
    return Effect("get", a=level, source=source)


def give_other_players(source: Source) -> Effect:
    return Effect("give_others", source=source)


def discover(source: Source, options: int = 3) -> Effect:
    return Effect("discover", a=options, source=source)


def keep_in_play(name: str) -> Effect:
    """The named spell's other abilities listen from now on, until it expires."""
    return Effect("install", source=card(name))


guess_a_winner = Effect("wager")


# The tavern


def add_offer(source: Source, keywords: Keyword = NO_KEYWORDS) -> Effect:
    return Effect("offer", keywords=keywords, source=source)


def refresh_with(source: Source) -> Effect:
    return Effect("refresh", source=source)


refresh = Effect("refresh")


def buff_offers_for_good(attack: Number, health: Number, tribe: Tribe | None = None) -> Effect:
    return Effect("buff_offers", a=attack, b=health, tribe=tribe_number(tribe))


def swap_with_random_offer(who: Selector) -> Effect:
    return Effect("swap", who)


def make_dormant(who: Selector, turns: int) -> Effect:
    """The offer keeps its place in the tavern, and goes to the hand when it wakes."""
    return Effect("imprison", who, turns)
