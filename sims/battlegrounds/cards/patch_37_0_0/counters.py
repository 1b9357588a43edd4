"""What a player has built up over the game, and the phrases of card texts that rest on it."""

from collections.abc import Callable

from arenalab.sims.battlegrounds.cards.language.amounts import (
    Amount,
    Number,
    amount,
    attack_of,
    declared,
    health_of,
    max_health_of,
    number,
    per_rank,
)
from arenalab.sims.battlegrounds.cards.language.effects import Effect, add_to, buff, repeat
from arenalab.sims.battlegrounds.cards.language.phased import (
    blood_gems,
    for_each,
    when_created,
    when_entering,
)
from arenalab.sims.battlegrounds.cards.language.selectors import (
    Selector,
    board_and_hand,
    each,
    friendly,
    this,
)
from arenalab.sims.battlegrounds.cards.language.sources import Source, card, with_stats
from arenalab.sims.battlegrounds.cards.traits import (
    ABERRATION,
    BEAST,
    DEITY,
    QUILBOAR,
    UNDEAD,
    Tribe,
)

_names: list[str] = []


def _counter(name: str) -> Amount:
    _names.append(name)
    return declared(name)


gem_attack, gem_health = _counter("blood_gem_attack"), _counter("blood_gem_health")
beetle_attack, beetle_health = _counter("beetle_attack"), _counter("beetle_health")
undead_attack = _counter("undead_attack")
spell_attack, spell_health = _counter("tavern_spell_attack"), _counter("tavern_spell_health")
knights_dead = _counter("eternal_knights_dead")
knight_attack, knight_health = _counter("eternal_knight_attack"), _counter("eternal_knight_health")
deathrattles_triggered = _counter("deathrattles_triggered")
battlecries_triggered = _counter("battlecries_triggered")
spells_cast = _counter("tavern_spells_cast")
cards_discarded = _counter("cards_discarded")
elementals_played = _counter("elementals_played")
golden_minions_played = _counter("golden_minions_played")
automatons_summoned = _counter("automatons_summoned")
lobster_improvements = _counter("lobster_improvements")
power_improvements = _counter("power_improvements")
kibble_improvements = _counter("kibble_improvements")
anklet_improvements = _counter("anklet_improvements")
dagger_improvements = _counter("dagger_improvements")
shrine_attack, shrine_health = _counter("shrine_attack"), _counter("shrine_health")

# A player never gives those with an underscore: they come from other keys, or start a combat at 0.
game_turn = _counter("_turn")  # 0 if unknown
deity_attack, deity_health = _counter("_deity_attack"), _counter("_deity_health")
beast_attack, beast_health = _counter("_beast_attack"), _counter("_beast_health")
cast_attack, cast_health = _counter("_cast_attack"), _counter("_cast_health")
lockboxes = _counter("_lockboxes")

TRIBES = Tribe.ALL | QUILBOAR | UNDEAD | ABERRATION
COUNTERS = tuple(_names)
TRIBE_ABILITIES = {
    UNDEAD: when_created(buff(this, undead_attack, 0)),
    BEAST: when_entering(buff(this, beast_attack, beast_health)),
}

rank = per_rank(1)
a_spell = Source("list", accepts=lambda facts: facts.type == "spell")


def together(*effects: Effect) -> Effect:
    return repeat(1, *effects)


def buff_as_printed(who: Selector) -> Effect:
    """By the card's first two numbers."""
    return buff(who, number(1), number(2))


def play_gems(who: Selector, gems: Number = 1) -> Effect:
    return blood_gems(who, gems, gem_attack + 1, gem_health + 1)


def gems_give_extra(attack: Number, health: Number) -> Effect:
    return together(add_to(gem_attack, attack), add_to(gem_health, health))


def beasts_have(attack: Number, health: Number) -> Effect:
    return together(
        add_to(beast_attack, attack),
        add_to(beast_health, health),
        buff(friendly(BEAST), attack, health),
    )


def beetles_have(attack: Number, health: Number) -> Effect:
    return together(
        add_to(beetle_attack, attack),
        add_to(beetle_health, health),
        buff(friendly().named("Beetle"), attack, health),
    )


def undead_have(attack: Number) -> Effect:
    return together(add_to(undead_attack, attack), buff(board_and_hand.only(UNDEAD), attack, 0))


def improve_deity(attack: Number, health: Number) -> Effect:
    """For when it wakes."""
    return together(add_to(deity_attack, attack), add_to(deity_health, health))


def give_deity(attack: Number, health: Number) -> Effect:
    return together(improve_deity(attack, health), buff(friendly(DEITY), attack, health))


def golem(scale: Callable[[Amount], Amount] = amount) -> Source:
    """With this minion's stats."""
    return with_stats(card("Blood Golem"), scale(attack_of(this)), scale(max_health_of(this)))


def multiply_stats(who: Selector, times: int) -> Effect:
    """For a card that has no golden form."""
    attack, health = per_rank(attack_of(each), times - 1), per_rank(health_of(each), times - 1)
    return for_each(who, buff(each, attack, health))


def double_attack(who: Selector) -> Effect:
    return for_each(who, buff(each, attack_of(each), 0))


def double_health(who: Selector) -> Effect:
    return for_each(who, buff(each, 0, health_of(each)))
