"""The triggers and effects that only a phased combat has. What they do ends with the battle."""

from arenalab.sims.battlegrounds.cards.language.amounts import Number, below, own_counter
from arenalab.sims.battlegrounds.cards.language.effects import (
    Ability,
    Effect,
    add_to,
    every,
    summon,
    when,
)
from arenalab.sims.battlegrounds.cards.language.selectors import Selector
from arenalab.sims.battlegrounds.cards.language.sources import Source, card
from arenalab.sims.battlegrounds.cards.language.triggers import Rule, SubjectTrigger, Trigger
from arenalab.sims.battlegrounds.cards.traits import Keyword

rally = Trigger("rally")
when_it_dies = Trigger("died")  # no deathrattle, so nothing repeats or copies it
when_created = Trigger("created")  # for what a card has wherever it is; a copy has it already
when_entering = Trigger("enter")  # likewise, for what it has on the board
when_buffed = Trigger("buffed")
when_given_a_gem = Trigger("blood_gem")
when_awakened = Trigger("awaken")
start_of_combat_in_hand = Trigger("combat_start_in_hand")

on_entering = SubjectTrigger("enter")  # a hero's aura, which displayed stats hold already
after_summon = SubjectTrigger("after_summon")
after_attack_by = SubjectTrigger("after_friend_attack")
on_damaged = SubjectTrigger("friend_damaged")
after_damage_by = SubjectTrigger("damage_dealt")
on_venom_lost = SubjectTrigger("venom_lost")
after_reborn = SubjectTrigger("reborn")
on_card_gained = SubjectTrigger("card_gained")
after_deathrattle = Trigger("deathrattle_triggered")
on_spell_cast = Trigger("spell_cast")
on_summon_without_room = Trigger("no_room")

extra_deathrattles = Rule("extra_deathrattles")
extra_combat_starts = Rule("extra_combat_starts")
extra_casts = Rule("extra_casts")
extra_spell_attack = Rule("spell_attack")
extra_spell_health = Rule("spell_health")


def avenge(deaths: Number, *effects: Effect) -> Ability:
    """It counts in the card's own counter."""
    return Ability("avenge", (every(deaths, *effects, counter=own_counter),))


def at_most(times: Number, *effects: Effect) -> Effect:
    """So many times a combat. It counts in the card's own counter."""
    return when(below(own_counter, times), add_to(own_counter, 1), *effects)


def for_each(who: Selector, *effects: Effect) -> Effect:
    """Within the effects, `each` is the minion whose turn it is."""
    return Effect("for_each", who, body=effects)


def when_there_is_space(*effects: Effect) -> Effect:
    """Once, after the present step or the first later one that leaves room on the board."""
    return Effect("when_space", body=effects)


def summon_to_attack_the_defender(source: Source) -> Effect:
    return summon(source, attacks_at_once=True)._replace(aims_at_subject=True)


def blood_gems(who: Selector, gems: Number, attack: Number, health: Number) -> Effect:
    """`attack` and `health` are those of one gem."""
    return Effect("blood_gems", who, attack, health, gems=gems)


def cast(spell: str) -> Effect:
    return Effect("cast", source=card(spell))


def take_away(who: Selector, keywords: Keyword) -> Effect:
    return Effect("strip", who, keywords=keywords)


def set_stats(who: Selector, *, attack: Number = 0, health: Number = 0) -> Effect:
    return Effect("set_stats", who, attack, health)


def split_stats(among: Selector, attack: Number, health: Number) -> Effect:
    """Point by point, at random."""
    return Effect("split_stats", among, attack, health)


def destroy(who: Selector) -> Effect:
    return Effect("destroy", who)


def keep(who: Selector) -> Effect:
    """Adds to `kept`: a card in hand itself, or a copy of a minion as it is now."""
    return Effect("keep", who)


def awaken(who: Selector) -> Effect:
    return Effect("awaken", who)


forget_kept = Effect("forget")
yield_the_first_attack = Effect("yield")
