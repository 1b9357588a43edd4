"""What each minion does. One whose text is only keywords needs no declaration."""

from arenalab.sims.battlegrounds.cards.language.amounts import (
    attack_of,
    bought_this_turn,
    by_rank,
    count,
    excess_damage,
    exists,
    health_of,
    hero_damage_taken,
    in_combat,
    per_rank,
    played_this_turn,
    this_is_golden,
    this_is_plain,
    tier_of,
    tribe_count,
    upgrade_cost,
    won_last_combat,
)
from arenalab.sims.battlegrounds.cards.language.declarations import minion
from arenalab.sims.battlegrounds.cards.language.effects import (
    add_offer,
    add_to,
    attack_at_once,
    buff,
    buff_offers_for_good,
    damage,
    damage_hero,
    discover,
    gain_deathrattles_of,
    gain_gold,
    get,
    give,
    grant,
    next_refreshes_free,
    one_of,
    raise_stats_to,
    remove,
    summon,
    transform,
    trigger_deathrattle,
    when,
)
from arenalab.sims.battlegrounds.cards.language.selectors import (
    enemies,
    everyone,
    friend_or_offer,
    friendly,
    it,
    leftmost,
    neighbours,
    offers,
    one_of_each_tribe,
    other,
    random,
    subject,
    subject_neighbours,
    target,
    this,
)
from arenalab.sims.battlegrounds.cards.language.sources import (
    another,
    any_minion,
    card,
    first_to_die,
    from_pool,
    golden_if_this_is,
    last_opponents_minion,
    plain_copy,
    token,
)
from arenalab.sims.battlegrounds.cards.language.triggers import (
    after_attacking,
    after_attacking_and_killing,
    after_death,
    after_play,
    after_surviving_an_attack,
    aura,
    battlecries_trigger,
    battlecry,
    deathrattle,
    deathrattles_trigger,
    end_of_turn,
    frenzy,
    hero_is_immune,
    on_attack,
    on_attacked,
    on_buy,
    on_death,
    on_kill,
    on_shield_lost,
    on_summon,
    overkill,
    sells_for,
    start_of_combat,
    start_of_turn,
    summons_multiply,
    when_damaged,
    when_sold,
)
from arenalab.sims.battlegrounds.cards.traits import (
    BATTLECRY,
    BEAST,
    DEATHRATTLE,
    DEMON,
    DIVINE_SHIELD,
    DRAGON,
    ELEMENTAL,
    FROZEN,
    GOLDEN,
    LEGENDARY,
    MECH,
    MURLOC,
    PIRATE,
    POISONOUS,
    TAUNT,
    WINDFURY,
    Keyword,
)

ONE, TWO, THREE, FOUR = map(per_rank, (1, 2, 3, 4))  # doubled on a golden card
ONCE_OR_TWICE = ONE

# Stealth and Elusive, the other two adaptations of Hearthstone, are not in Battlegrounds.
adapt = one_of(
    buff(this, 3, 0),
    buff(this, 0, 3),
    buff(this, 1, 1),
    give(this, TAUNT),
    give(this, DIVINE_SHIELD),
    give(this, WINDFURY),
    give(this, POISONOUS),
    grant(this, deathrattle(summon(card("Plant"), 2))),
)

TIER_1 = [
    minion("Alleycat", battlecry(summon(token("Tabbycat")))),
    minion("Deck Swabbie", battlecry(add_to(upgrade_cost, per_rank(-1)))),
    minion(
        "Fiendish Servant",
        deathrattle(buff(random(other()), attack_of(this), 0), times=ONCE_OR_TWICE),
    ),
    minion("Micro Machine", start_of_turn(buff(this, ONE, 0))),
    minion("Micro Mummy", end_of_turn(buff(random(other()), ONE, 0))),
    minion("Murloc Tidecaller", on_summon(other(MURLOC), buff(this, ONE, 0))),
    minion("Murloc Tidehunter", battlecry(summon(token("Murloc Scout")))),
    minion(
        "Red Whelp",
        start_of_combat(damage(random(enemies), count(friendly(DRAGON))), times=ONCE_OR_TWICE),
    ),
    minion("Refreshing Anomaly", battlecry(next_refreshes_free(ONE))),
    minion("Rockpool Hunter", battlecry(buff(target, ONE, ONE)), choose=friendly(MURLOC)),
    minion("Scallywag", deathrattle(summon(token("Sky Pirate"), attacks_at_once=True))),
    minion("Scavenging Hyena", on_death(friendly(BEAST), buff(this, TWO, ONE))),
    minion("Sellemental", when_sold(get(card("Water Droplet")), times=ONCE_OR_TWICE)),
    minion("Vulgar Homunculus", battlecry(damage_hero(2))),
    minion("Wrath Weaver", after_play(other(DEMON), damage_hero(1), buff(this, TWO, TWO))),
]

TIER_2 = [
    minion("Freedealing Gambler", sells_for(THREE)),
    minion("Glyph Guardian", on_attack(this, buff(this, per_rank(attack_of(this)), 0))),
    minion("Harvest Golem", deathrattle(summon(token("Damaged Golem")))),
    minion("Imprisoner", deathrattle(summon(token("Imp")))),
    minion("Kaboom Bot", deathrattle(damage(random(enemies), 4), times=ONCE_OR_TWICE)),
    minion("Kindly Grandmother", deathrattle(summon(token("Big Bad Wolf")))),
    minion("Menagerie Mug", battlecry(buff(one_of_each_tribe(other(), at_most=3), ONE, ONE))),
    minion("Metaltooth Leaper", battlecry(buff(other(MECH), TWO, 0))),
    minion("Molten Rock", after_play(other(ELEMENTAL), buff(this, 0, ONE))),
    minion("Murloc Warleader", aura(other(MURLOC), TWO, 0)),
    minion("Nathrezim Overseer", battlecry(buff(target, TWO, TWO)), choose=friendly(DEMON)),
    minion("Old Murk-Eye", aura(this, per_rank(count(other(MURLOC, among="everyone"))), 0)),
    minion("Pack Leader", on_summon(other(BEAST), buff(subject, TWO, 0))),
    minion(
        "Party Elemental",
        after_play(other(ELEMENTAL), buff(random(other(ELEMENTAL)), 1, 1), times=ONCE_OR_TWICE),
    ),
    minion("Rabid Saurolisk", after_play(other(DEATHRATTLE), buff(this, ONE, TWO))),
    minion(
        "Selfless Hero",
        deathrattle(
            give(random(other().without(DIVINE_SHIELD)), DIVINE_SHIELD), times=ONCE_OR_TWICE
        ),
    ),
    minion("Southsea Captain", aura(other(PIRATE), ONE, ONE)),
    minion("Spawn of N'Zoth", deathrattle(buff(friendly(), ONE, ONE))),
    minion("Steward of Time", when_sold(buff(offers, TWO, ONE))),
    minion("Tormented Ritualist", on_attacked(this, buff(neighbours, ONE, ONE))),
    minion("Unstable Ghoul", deathrattle(damage(everyone, 1), times=ONCE_OR_TWICE)),
    minion("Waxrider Togwaggle", on_kill(friendly(DRAGON), buff(this, TWO, TWO))),
    minion("Yo-Ho-Ogre", after_surviving_an_attack(attack_at_once(this))),
]

TIER_3 = [
    minion("Arcane Assistant", battlecry(buff(other(ELEMENTAL), ONE, ONE))),
    minion(
        "Arm of the Empire", on_attacked(friendly(TAUNT), buff(subject, TWO, 0, permanent=True))
    ),
    minion("Barrens Blacksmith", frenzy(buff(other(), TWO, TWO))),
    minion("Bloodsail Cannoneer", battlecry(buff(other(PIRATE), THREE, 0))),
    minion("Coldlight Seer", battlecry(buff(other(MURLOC), 0, TWO))),
    minion("Crystalweaver", battlecry(buff(friendly(DEMON), ONE, ONE))),
    minion(
        "Deflect-o-Bot", on_summon(other(MECH), when(in_combat, buff(this, ONE, 0, DIVINE_SHIELD)))
    ),
    minion("Felfin Navigator", battlecry(buff(other(MURLOC), ONE, ONE))),
    minion("Hangry Dragon", start_of_turn(when(won_last_combat, buff(this, TWO, TWO)))),
    minion("Houndmaster", battlecry(buff(target, TWO, TWO, TAUNT)), choose=friendly(BEAST)),
    minion("Imp Gang Boss", when_damaged(summon(token("Imp")))),
    minion("Infested Wolf", deathrattle(summon(token("Spider"), 2))),
    minion("Iron Sensei", end_of_turn(buff(random(other(MECH)), TWO, TWO))),
    minion("Khadgar", summons_multiply(by_rank(2, 3))),
    minion(
        "Monstrous Macaw",
        after_attacking(trigger_deathrattle(random(other(DEATHRATTLE))), times=ONCE_OR_TWICE),
    ),
    minion("Rat Pack", deathrattle(summon(token("Rat"), attack_of(this)))),
    minion("Replicating Menace", deathrattle(summon(token("Microbot"), 3))),
    minion("Salty Looter", after_play(other(PIRATE), buff(this, ONE, ONE))),
    minion("Screwjank Clunker", battlecry(buff(target, TWO, TWO)), choose=friendly(MECH)),
    minion(
        "Soul Devourer",
        battlecry(
            when(
                exists(target),
                buff(this, per_rank(attack_of(target)), per_rank(health_of(target))),
                gain_gold(THREE),
                remove(target),
            )
        ),
        choose=friendly(DEMON),
    ),
    minion(
        "Soul Juggler",
        after_death(friendly(DEMON), damage(random(enemies), 3), times=ONCE_OR_TWICE),
    ),
    minion(
        "Southsea Strongarm",
        battlecry(buff(target, ONE, ONE), times=bought_this_turn(PIRATE)),
        choose=friendly(PIRATE),
    ),
    minion(
        "Stasis Elemental",
        battlecry(add_offer(another(from_pool(ELEMENTAL)), FROZEN), times=ONCE_OR_TWICE),
    ),
    minion("Twilight Emissary", battlecry(buff(target, TWO, TWO)), choose=friendly(DRAGON)),
    minion("Warden of Old", deathrattle(get(card("Gold Coin")), times=ONCE_OR_TWICE)),
]

TIER_4 = [
    minion("Bigfernal", on_summon(other(DEMON), buff(this, ONE, ONE, permanent=True))),
    minion("Bolvar, Fireblood", on_shield_lost(friendly(), buff(this, TWO, 0))),
    minion("Cave Hydra", keywords=Keyword.CLEAVE),
    minion(
        "Champion of Y'Shaarj", on_attacked(friendly(TAUNT), buff(this, ONE, ONE, permanent=True))
    ),
    minion("Cobalt Scalebane", end_of_turn(buff(random(other()), THREE, 0))),
    minion("Defender of Argus", battlecry(buff(neighbours, ONE, ONE, TAUNT))),
    minion("Drakonid Enforcer", on_shield_lost(friendly(), buff(this, TWO, TWO))),
    minion("Goldgrubber", end_of_turn(buff(this, TWO, TWO), times=count(friendly(GOLDEN)))),
    minion("Herald of Flame", overkill(damage(leftmost(enemies), THREE))),
    minion("Junkbot", on_death(friendly(MECH), buff(this, TWO, TWO))),
    minion(
        "Majordomo Executus",
        end_of_turn(buff(leftmost(friendly()), ONE, ONE), times=played_this_turn(ELEMENTAL) + 1),
    ),
    minion("Mechano-Egg", deathrattle(summon(token("Robosaur")))),
    minion("Menagerie Jug", battlecry(buff(one_of_each_tribe(other(), at_most=3), TWO, TWO))),
    minion(
        "Primalfin Lookout",
        battlecry(
            when(exists(other(MURLOC)), discover(another(from_pool(MURLOC)))), times=ONCE_OR_TWICE
        ),
    ),
    minion("Qiraji Harbinger", on_death(friendly(TAUNT), buff(subject_neighbours, TWO, TWO))),
    minion("Ring Matron", deathrattle(summon(token("Fiery Imp"), 2))),
    minion("Ripsnarl Captain", on_attack(other(PIRATE), buff(subject, TWO, TWO))),
    minion("Savannah Highmane", deathrattle(summon(token("Hyena"), 2))),
    minion("Security Rover", when_damaged(summon(token("Guard Bot")))),
    minion("Siegebreaker", aura(other(DEMON), ONE, 0)),
    minion("Toxfin", battlecry(give(target, POISONOUS)), choose=friendly(MURLOC)),
    minion("Virmen Sensei", battlecry(buff(target, TWO, TWO)), choose=friendly(BEAST)),
    minion(
        "Wildfire Elemental",
        after_attacking_and_killing(
            when(this_is_plain, damage(random(subject_neighbours), excess_damage)),
            when(this_is_golden, damage(subject_neighbours, excess_damage)),
        ),
    ),
]

TIER_5 = [
    minion("Annihilan Battlemaster", battlecry(buff(this, 0, per_rank(hero_damage_taken)))),
    minion("Baron Rivendare", deathrattles_trigger(by_rank(2, 3))),
    minion("Brann Bronzebeard", battlecries_trigger(by_rank(2, 3))),
    minion("Cap'n Hoggarr", on_buy(friendly(PIRATE), gain_gold(ONE))),
    minion(
        "Faceless Taverngoer",
        battlecry(transform(this, golden_if_this_is(plain_copy(target)))),
        choose=offers,
    ),
    minion("Ironhide Direhorn", overkill(summon(token("Ironhide Runt")))),
    minion(
        "King Bagurgle",
        battlecry(buff(other(MURLOC), TWO, TWO)),
        deathrattle(buff(other(MURLOC), TWO, TWO)),
    ),
    minion("Lightfang Enforcer", end_of_turn(buff(one_of_each_tribe(friendly()), TWO, TWO))),
    minion("Mal'Ganis", aura(other(DEMON), TWO, TWO), hero_is_immune),
    minion("Mama Bear", on_summon(other(BEAST), buff(subject, FOUR, FOUR))),
    minion("Murozond", battlecry(get(golden_if_this_is(last_opponents_minion)))),
    minion(
        "Mythrax the Unraveler", end_of_turn(buff(this, ONE, TWO), times=tribe_count(friendly()))
    ),
    minion(
        "Nat Pagle, Extreme Angler",
        after_attacking_and_killing(get(from_pool()), times=ONCE_OR_TWICE),
    ),
    minion(
        "Nomi, Kitchen Nightmare",
        after_play(other(ELEMENTAL), buff_offers_for_good(ONE, ONE, ELEMENTAL)),
    ),
    minion(
        "Razorgore, the Untamed", end_of_turn(buff(this, ONE, ONE), times=count(friendly(DRAGON)))
    ),
    minion("Seabreaker Goliath", overkill(buff(other(PIRATE), TWO, TWO))),
    minion("Sneed's Old Shredder", deathrattle(summon(another(any_minion(LEGENDARY)), ONE))),
    minion("Strongshell Scavenger", battlecry(buff(friendly(TAUNT), TWO, TWO))),
    minion("Tavern Tempest", battlecry(get(another(from_pool(ELEMENTAL))), times=ONCE_OR_TWICE)),
    minion("Voidlord", deathrattle(summon(token("Voidwalker"), 3))),
]

TIER_6 = [
    minion("Amalgadon", battlecry(adapt, times=per_rank(tribe_count(other())))),
    minion("Dread Admiral Eliza", on_attack(friendly(PIRATE), buff(friendly(), TWO, ONE))),
    minion("Foe Reaper 4000", keywords=Keyword.CLEAVE),
    minion(
        "Gentle Djinni",
        deathrattle(
            summon(another(any_minion(ELEMENTAL))), get(plain_copy(it)), times=ONCE_OR_TWICE
        ),
    ),
    minion("Ghastcoiler", deathrattle(summon(another(any_minion(DEATHRATTLE)), TWO))),
    minion(
        "Goldrinn, the Great Wolf", deathrattle(buff(friendly(BEAST), per_rank(5), per_rank(5)))
    ),
    minion("Imp Mama", when_damaged(summon(another(any_minion(DEMON)), ONE, TAUNT))),
    minion(
        "Kalecgos, Arcane Aspect", after_play(other(BATTLECRY), buff(friendly(DRAGON), ONE, ONE))
    ),
    minion("Kangor's Apprentice", deathrattle(summon(first_to_die(MECH), TWO))),
    minion(
        "Lieutenant Garr",
        after_play(other(ELEMENTAL), buff(this, 0, per_rank(count(friendly(ELEMENTAL))))),
    ),
    minion(
        "Lil' Rag",
        after_play(
            other(ELEMENTAL),
            buff(random(friendly()), tier_of(subject), tier_of(subject)),
            times=ONCE_OR_TWICE,
        ),
    ),
    minion("Nadina the Red", deathrattle(give(friendly(DRAGON), DIVINE_SHIELD))),
    minion("The Tide Razor", deathrattle(summon(any_minion(PIRATE), THREE))),
    minion("Zapp Slywick", keywords=Keyword.ATTACKS_WEAKEST),
]

OUTSIDE_POOL = [
    minion("Amalgam"),  # its text only lists its tribes
    minion(
        "Argent Braggart",
        battlecry(raise_stats_to(this, attack_of(friend_or_offer), health_of(friend_or_offer))),
    ),
    minion(
        "Fish of N'Zoth",
        on_death(friendly(DEATHRATTLE), gain_deathrattles_of(subject), times=ONCE_OR_TWICE),
    ),
]

MINIONS = [*TIER_1, *TIER_2, *TIER_3, *TIER_4, *TIER_5, *TIER_6, *OUTSIDE_POOL]
