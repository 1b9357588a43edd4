"""Minions that left the pool before this patch. Recorded games from earlier ones have them."""

from arenalab.sims.battlegrounds.cards.language.amounts import counter, per_rank
from arenalab.sims.battlegrounds.cards.language.declarations import minion
from arenalab.sims.battlegrounds.cards.language.effects import Ability, add_to, buff, give, summon
from arenalab.sims.battlegrounds.cards.language.selectors import (
    friendly,
    neighbours,
    other,
    random,
    this,
)
from arenalab.sims.battlegrounds.cards.language.sources import one_named, token
from arenalab.sims.battlegrounds.cards.language.triggers import (
    after_play,
    aura,
    battlecry,
    deathrattle,
    on_summon,
)
from arenalab.sims.battlegrounds.cards.patch_20_0_2.minions import ONCE_OR_TWICE, ONE, TWO
from arenalab.sims.battlegrounds.cards.traits import (
    BATTLECRY,
    BEAST,
    DIVINE_SHIELD,
    DRAGON,
    MECH,
    MURLOC,
    TAUNT,
)

# By mana cost, from the pool of December 2019. Shifter Zerus, which we lack, also cost 1.
costing_one = one_named(
    *("Alleycat", "Mecharoo", "Murloc Tidecaller", "Pogo-Hopper", "Righteous Protector"),
    *("Selfless Hero", "Toxfin", "Voidwalker", "Wrath Weaver"),
)
costing_two = one_named(
    *("Annoy-o-Tron", "Dire Wolf Alpha", "Khadgar", "Kindly Grandmother", "Micro Machine"),
    *("Murloc Tidehunter", "Rockpool Hunter", "Scavenging Hyena", "Shielded Minibot"),
    "Vulgar Homunculus",
)
hoppers_played = counter("hoppers_played")


def _feed_the_menagerie(points: int) -> Ability:
    gain = per_rank(points)
    return battlecry(*(buff(random(other(kind)), gain, gain) for kind in (BEAST, DRAGON, MURLOC)))


RETIRED = [
    minion("Dire Wolf Alpha", aura(neighbours, ONE, 0)),
    minion("Mecharoo", deathrattle(summon(token("Jo-E Bot")))),
    minion("Mounted Raptor", deathrattle(summon(costing_one), times=ONCE_OR_TWICE)),
    minion("Nightmare Amalgam"),
    minion(
        "Pogo-Hopper",
        battlecry(buff(this, per_rank(hoppers_played, 2), per_rank(hoppers_played, 2))),
        after_play(this, add_to(hoppers_played, 1)),
    ),
    minion("Zoobot", _feed_the_menagerie(1)),
    minion("Cobalt Guardian", on_summon(other(MECH), give(this, DIVINE_SHIELD))),
    minion("Crowd Favorite", after_play(other(BATTLECRY), buff(this, ONE, ONE))),
    minion("Phalanx Commander", aura(friendly(TAUNT), TWO, 0)),
    minion("Piloted Shredder", deathrattle(summon(costing_two), times=ONCE_OR_TWICE)),
    minion("Tortollan Shellraiser", deathrattle(buff(random(other()), ONE, ONE))),
    minion("Menagerie Magician", _feed_the_menagerie(2)),
]
