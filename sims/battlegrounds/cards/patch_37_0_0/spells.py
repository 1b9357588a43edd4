"""The tavern spells that are cast in combat, and what waits for it beside the hero."""

from arenalab.sims.battlegrounds.cards.language.amounts import (
    below,
    count,
    number,
    own_counter,
    total_of,
)
from arenalab.sims.battlegrounds.cards.language.declarations import Declaration, secret, spell
from arenalab.sims.battlegrounds.cards.language.effects import (
    add_to,
    buff,
    every,
    expire,
    set_to,
    summon,
    when,
)
from arenalab.sims.battlegrounds.cards.language.phased import awaken, set_stats, when_there_is_space
from arenalab.sims.battlegrounds.cards.language.selectors import (
    Selector,
    enemies,
    friendly,
    it,
    leftmost,
    random,
    subject,
)
from arenalab.sims.battlegrounds.cards.language.sources import card, deity, exact_copy, with_stats
from arenalab.sims.battlegrounds.cards.language.triggers import (
    after_death,
    on_attacked,
    on_cast,
    start_of_combat,
)
from arenalab.sims.battlegrounds.cards.patch_20_0_2.spells import SECRETS as OLD_SECRETS
from arenalab.sims.battlegrounds.cards.patch_37_0_0.counters import (
    cast_attack,
    cast_health,
    deity_attack,
    deity_health,
    double_attack,
    spell_attack,
    spell_health,
    spells_cast,
)
from arenalab.sims.battlegrounds.cards.traits import ABERRATION, DIVINE_SHIELD, DRAGON, TAUNT


def tavern_spell(name: str, *groups: Selector) -> Declaration:
    """Gives its numbers, with the player's extras, to each group in turn."""
    return spell(
        name,
        on_cast(
            set_to(cast_attack, number(1)),
            add_to(cast_attack, spell_attack),
            add_to(cast_attack, total_of("spell_attack")),
            set_to(cast_health, number(2)),
            add_to(cast_health, spell_health),
            add_to(cast_health, total_of("spell_health")),
            *(buff(group, cast_attack, cast_health) for group in groups),
            add_to(spells_cast, 1),
        ),
    )


SPELLS = [
    tavern_spell("Shiny Ring", friendly()),
    tavern_spell("Mighty Dragonbreath", friendly(), friendly(DRAGON), friendly(DIVINE_SHIELD)),
]

wake_deity = summon(with_stats(deity, deity_attack, deity_health)), awaken(it)
has_room = below(count(friendly()), 7)

SECRETS = [
    *OLD_SECRETS,
    secret(
        "Secret Deity",
        after_death(
            friendly(ABERRATION), every(number(1), expire, *wake_deity, counter=own_counter)
        ),
    ),
    secret(
        "Boon of Beetles",
        start_of_combat(when_there_is_space(summon(card("Beetle"), 1, TAUNT)), times=number(3)),
    ),
    secret("Brood of Nozdormu", start_of_combat(double_attack(leftmost(friendly())))),
    secret(
        "Pack Tactics",
        on_attacked(
            friendly(),
            when(has_room, expire, summon(with_stats(exact_copy(subject), 3, 3), beside=subject)),
        ),
    ),
    secret("Upper Hand", start_of_combat(set_stats(random(enemies), health=1))),
]
