"""The Dark Gifts that act in combat. The stats that a gift has given are part of those shown."""

from arenalab.sims.battlegrounds.cards.language.amounts import attack_of, max_health_of
from arenalab.sims.battlegrounds.cards.language.declarations import gift
from arenalab.sims.battlegrounds.cards.language.effects import (
    buff,
    get,
    nothing,
    summon,
    trigger_deathrattle,
)
from arenalab.sims.battlegrounds.cards.language.phased import (
    after_deathrattle,
    on_spell_cast,
    rally,
)
from arenalab.sims.battlegrounds.cards.language.selectors import left_neighbour, other, random, this
from arenalab.sims.battlegrounds.cards.language.sources import card, exact_copy, of_commonest_tribe
from arenalab.sims.battlegrounds.cards.language.triggers import deathrattle, start_of_combat
from arenalab.sims.battlegrounds.cards.patch_37_0_0.counters import (
    TRIBES,
    a_spell,
    deity_attack,
    deity_health,
    double_attack,
    double_health,
    golem,
    multiply_stats,
)
from arenalab.sims.battlegrounds.cards.traits import (
    DIVINE_SHIELD,
    REBORN,
    STEALTH,
    VENOMOUS,
    WINDFURY,
    Keyword,
)

GIFTS = [
    gift("Admiration", start_of_combat(buff(this, attack_of(left_neighbour), 0))),
    gift("Amalgamation", tribes=TRIBES),
    gift("Charisma", rally(get(of_commonest_tribe))),
    gift("Consanguinity", rally(get(card("Blood Gem")), times=2)),
    gift("Death's Embrace (Greater)", after_deathrattle(buff(this, 2, 2))),
    gift("Death's Embrace (Lesser)", after_deathrattle(buff(this, 1, 1))),
    gift("Defensive Sacrifice", deathrattle(buff(random(other()), 0, max_health_of(this)))),
    gift("Demonology", rally(nothing)),
    gift("Doppelganger", start_of_combat(summon(exact_copy(this)))),
    gift("Fresh Perspective", deathrattle(nothing)),
    gift("Furtiveness", keywords=STEALTH),
    gift("Golemancy", deathrattle(summon(golem()))),
    gift("Harpy's Talons", keywords=DIVINE_SHIELD | WINDFURY),
    gift("Hostility", start_of_combat(double_attack(this))),
    gift("Invulnerability", keywords=Keyword.IMMUNE_ATTACKING),
    gift("Jaws of Death", start_of_combat(trigger_deathrattle(this))),
    gift("Mystic Essence", deathrattle(get(a_spell))),
    gift("Offensive Sacrifice", deathrattle(buff(random(other()), attack_of(this), 0))),
    gift("Persisting Horror", keywords=REBORN | Keyword.REBORN_WHOLE),
    gift("Resistance", start_of_combat(double_health(this))),
    gift("Spell Siphon (Greater)", on_spell_cast(buff(this, 3, 3))),
    gift("Spell Siphon (Lesser)", on_spell_cast(buff(this, 2, 2))),
    gift("Toreth's Blessing", shield_hits=3),
    gift("Toxicity", keywords=VENOMOUS),
    gift("Transcendence", start_of_combat(multiply_stats(this, 3))),
    gift("Worship", start_of_combat(buff(this, deity_attack, deity_health))),
]
