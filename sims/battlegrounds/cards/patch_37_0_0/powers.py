"""The hero powers that act in combat."""

from arenalab.sims.battlegrounds.cards.language.amounts import (
    at_least,
    attack_of,
    equal,
    max_health_of,
    number,
    own_counter,
    power_used,
    tavern_tier,
    trinkets_named,
)
from arenalab.sims.battlegrounds.cards.language.declarations import Timing, power
from arenalab.sims.battlegrounds.cards.language.effects import (
    Ability,
    Effect,
    add_to,
    attack_at_once,
    buff,
    damage,
    get,
    give,
    grant,
    set_to,
    summon,
    when,
)
from arenalab.sims.battlegrounds.cards.language.phased import (
    at_most,
    avenge,
    for_each,
    when_there_is_space,
    yield_the_first_attack,
)
from arenalab.sims.battlegrounds.cards.language.selectors import (
    Selector,
    both_ends,
    each,
    enemies,
    everyone,
    friendly,
    highest_attack,
    highest_health,
    it,
    leftmost,
    lowest_attack,
    one_of_each_tribe,
    other,
    random,
    rightmost,
    subject,
    this,
)
from arenalab.sims.battlegrounds.cards.language.sources import (
    any_minion,
    card,
    exact_copy,
    plain_copy,
    with_stats,
)
from arenalab.sims.battlegrounds.cards.language.triggers import (
    deathrattle,
    on_enemy_death,
    on_kill,
    on_summon,
    start_of_combat,
)
from arenalab.sims.battlegrounds.cards.patch_37_0_0.counters import (
    double_attack,
    game_turn,
    power_improvements,
    together,
)
from arenalab.sims.battlegrounds.cards.traits import DIVINE_SHIELD, TAUNT, WINDFURY


def triggers(*effects: Effect) -> Effect:
    """Once, or twice with Ancient Wishbone."""
    return together(*effects, when(at_least(trinkets_named("Ancient Wishbone"), 1), *effects))


def opens_with(*effects: Effect) -> Ability:
    return start_of_combat(triggers(*effects))


def copies_from_turn_7(best: Selector) -> Ability:
    copy = when_there_is_space(for_each(best, summon(exact_copy(each), beside=each)))
    return opens_with(when(equal(game_turn, 0), copy), when(at_least(game_turn, 7), copy))


improved_size = number(1, power_improvements + 1)
onyxian_whelp = with_stats(card("Onyxian Whelp"), improved_size, improved_size)
wax = number(3, power_improvements + 1)
shares_its_stats = deathrattle(buff(other(), attack_of(this), max_health_of(this)))

POWERS = [
    power("ALL Will Burn!", opens_with(buff(everyone, 2, 0))),
    power(
        "Broodmother",
        avenge(
            4,
            triggers(summon(onyxian_whelp, attacks_at_once=True), add_to(power_improvements, 1)),
        ),
    ),
    power(
        "Earth Invocation",
        opens_with(grant(random(friendly(), 4), deathrattle(summon(card("Stone Elemental"))))),
    ),
    power(
        "Embrace Your Rage",
        opens_with(when(power_used, summon(any_minion(tier=tavern_tier)), get(plain_copy(it)))),
    ),
    power("Fire Invocation", opens_with(double_attack(leftmost(friendly())))),
    power("Fragrant Phylactery", opens_with(grant(lowest_attack(friendly()), shares_its_stats))),
    power("Frostwolf Fervor", copies_from_turn_7(highest_attack(friendly()))),
    power("Glory of Combat", on_kill(friendly(), triggers(buff(subject, 1, 0)))),
    power(
        "I'll Take That!",
        on_enemy_death(when(power_used, at_most(1, triggers(get(plain_copy(subject)))))),
    ),
    power("Lightning Invocation", opens_with(damage(random(enemies, 5), 1)), timing=Timing.DAMAGE),
    power("Sprout It Out!", on_summon(friendly(), triggers(buff(subject, 1, 2, TAUNT)))),
    power("Stormpike Strength", copies_from_turn_7(highest_health(friendly()))),
    power(
        "Swatting Insects",
        opens_with(give(leftmost(friendly()), WINDFURY | DIVINE_SHIELD | TAUNT)),
    ),
    power(
        "Tentacular",
        opens_with(
            set_to(own_counter, number(1)),
            add_to(own_counter, number(2, power_improvements)),
            when_there_is_space(
                summon(with_stats(card("Ozumat's Tentacle"), own_counter, own_counter))
            ),
        ),
    ),
    power("Water Invocation", opens_with(give(rightmost(friendly()), DIVINE_SHIELD | TAUNT))),
    power("Wax Warband", opens_with(buff(one_of_each_tribe(friendly()), wax, wax))),
    power(
        "Wingmen",
        opens_with(
            buff(both_ends(friendly()), 2, 1),
            attack_at_once(both_ends(friendly())),
            yield_the_first_attack,
        ),
        timing=Timing.OPENING_ATTACKS,
    ),
]
