"""The trinkets that act in combat, by what sets them off."""

from arenalab.sims.battlegrounds.cards.language.amounts import (
    Number,
    at_least,
    attack_of,
    below,
    count,
    equal,
    gem_attack_of,
    gem_health_of,
    half_attack_of,
    health_of,
    max_health_of,
    number,
    own_counter,
    per_rank,
    tier_of,
    up_to,
)
from arenalab.sims.battlegrounds.cards.language.declarations import (
    Declaration,
    tribe_portrait,
    trinket,
)
from arenalab.sims.battlegrounds.cards.language.effects import (
    Ability,
    Effect,
    add_to,
    buff,
    damage,
    every,
    expire,
    get,
    give,
    grant,
    make_golden,
    repeat,
    set_to,
    summon,
    trigger_deathrattle,
    when,
)
from arenalab.sims.battlegrounds.cards.language.phased import (
    after_attack_by,
    after_deathrattle,
    after_reborn,
    after_summon,
    at_most,
    avenge,
    destroy,
    extra_casts,
    extra_combat_starts,
    extra_deathrattles,
    for_each,
    keep,
    on_card_gained,
    on_damaged,
    on_entering,
    on_spell_cast,
    on_summon_without_room,
    on_venom_lost,
    set_stats,
    when_there_is_space,
)
from arenalab.sims.battlegrounds.cards.language.selectors import (
    Selector,
    board_and_hand,
    both_ends,
    each,
    friendly,
    hand,
    highest_health,
    highest_tier,
    it,
    kept,
    leftmost,
    lowest_attack,
    one_of_each_tribe,
    other_than_each,
    random,
    rightmost,
    subject,
    this,
    unshielded_first,
)
from arenalab.sims.battlegrounds.cards.language.sources import (
    any_minion,
    card,
    exact_copy,
    first_to_die_whole,
    from_hand,
    golden,
    plain_copy,
    up_to_tavern_tier,
    with_stats,
)
from arenalab.sims.battlegrounds.cards.language.triggers import (
    after_death,
    deathrattle,
    on_attack,
    on_death,
    on_shield_lost,
    on_summon,
    start_of_combat,
)
from arenalab.sims.battlegrounds.cards.patch_37_0_0.counters import (
    TRIBES,
    a_spell,
    anklet_improvements,
    beasts_have,
    buff_as_printed,
    cards_discarded,
    dagger_improvements,
    double_attack,
    double_health,
    gems_give_extra,
    give_deity,
    kibble_improvements,
    knight_attack,
    knight_health,
    multiply_stats,
    play_gems,
    shrine_attack,
    shrine_health,
    spell_attack,
    spell_health,
    undead_have,
)
from arenalab.sims.battlegrounds.cards.traits import (
    BEAST,
    DEATHRATTLE,
    DEITY,
    DEMON,
    DIVINE_SHIELD,
    DRAGON,
    ELEMENTAL,
    GOLDEN,
    MECH,
    MURLOC,
    PIRATE,
    QUILBOAR,
    RALLY,
    REBORN,
    TAUNT,
    UNDEAD,
    Keyword,
    Tribe,
)


def both(name: str, lesser: Ability, greater: Ability | None = None) -> list[Declaration]:
    """Two trinkets of one name. Without `greater` they differ only in their numbers."""
    return [trinket(f"{name} (Lesser)", lesser), trinket(f"{name} (Greater)", greater or lesser)]


def minions_have(attack: Number, health: Number, *tribe: Tribe) -> Ability:
    return on_entering(friendly(*tribe), buff(subject, attack, health))


def shields(who: Selector) -> Effect:
    return give(who, DIVINE_SHIELD)


def after_last_minion_dies(*effects: Effect) -> Ability:
    """Once, and only if no deathrattle or Reborn has filled the board again."""
    empty = equal(count(friendly()), 0)
    return after_death(
        friendly(), when(empty, when_there_is_space(when(empty, at_most(1, *effects))))
    )


def keychain(heirs: int) -> Ability:
    bequest = buff(random(friendly(), heirs), attack_of(subject), max_health_of(subject))
    return on_death(friendly(), expire, bequest)


def counts_down(*effects: Effect) -> Effect:
    """Each time that the count, which a player carries from turn to turn, runs out."""
    return every(number(1), *effects, counter=own_counter)


def gets_after_deaths(name: str, tribe: Tribe) -> Declaration:
    return trinket(name, after_death(friendly(), counts_down(get(up_to_tavern_tier(tribe)))))


golem_of_gems = with_stats(card("Blood Golem"), gem_attack_of(subject), gem_health_of(subject))
sky_pirate = with_stats(card("Sky Pirate"), attack_of(this) + 1, 1)
anklet = anklet_improvements + 1
eternal_knights = board_and_hand.named("Eternal Knight")
best_in_hand = highest_health(hand)

AURAS = [
    *both("Artisanal Urn", minions_have(3, 0, UNDEAD), minions_have(number(1), 0, UNDEAD)),
    trinket("Dazzling Dagger", minions_have(number(2, dagger_improvements + 1), 0)),
    *both("Feral Talisman", minions_have(2, 1), minions_have(8, 5)),
    trinket(
        "Flagbearer Portrait", on_entering(friendly().named("Sky Pirate"), buff(subject, 6, 0))
    ),
    *both(
        "Hammer of Twilight",
        minions_have(number(1, cards_discarded + 1), 0),
        minions_have(number(1, cards_discarded + 1), number(2, cards_discarded + 1)),
    ),
    trinket(
        "Horde Keychain",
        on_entering(friendly(), when(below(tier_of(subject), 4), buff(subject, 7, 5))),
    ),
    trinket("Valdrakken Wind Chimes", extra_combat_starts(1)),
]

START_OF_COMBAT = [
    trinket(
        "Assembler Portrait",
        start_of_combat(
            buff(friendly(MECH), 2, 2),
            grant(friendly(MECH), deathrattle(summon(card("Ancestral Automaton")))),
        ),
    ),
    trinket(
        "Automaton Portrait",
        start_of_combat(when_there_is_space(summon(card("Ancestral Automaton")))),
    ),
    trinket("Baleful Incense", start_of_combat(give(both_ends(friendly(UNDEAD)), REBORN))),
    trinket(
        "Bronze Timepiece",
        start_of_combat(for_each(friendly(), buff(each, 0, half_attack_of(each)))),
    ),
    trinket(
        "Converter Portrait", start_of_combat(give(friendly().named("Faceless Converter"), REBORN))
    ),
    trinket(
        "Crocheted Sungill",
        start_of_combat(
            for_each(best_in_hand, buff(each, 4, 4), keep(each)),
            when_there_is_space(summon(from_hand(kept))),
        ),
    ),
    trinket("Dramaloc Sticker", start_of_combat(buff(friendly(MURLOC), attack_of(hand), 0))),
    trinket(
        "Eclectic Shrine",
        start_of_combat(
            for_each(
                one_of_each_tribe(friendly()),
                buff_as_printed(each),
                buff(each, shrine_attack, shrine_health),
            )
        ),
    ),
    trinket(
        "Emerald Dreamcatcher",
        start_of_combat(set_stats(friendly(DRAGON), attack=attack_of(friendly()))),
    ),
    trinket(
        "Eternal Portrait (Lesser)",
        start_of_combat(give(friendly().named("Eternal Knight"), TAUNT | REBORN)),
    ),
    trinket("Fang Anklet", start_of_combat(beasts_have(number(1, anklet), number(2, anklet)))),
    trinket("Fishy Sticker", start_of_combat(summon(golden(card("Fish of N'Zoth"))))),
    trinket("Herald Sticker", start_of_combat(trigger_deathrattle(friendly(DEATHRATTLE)))),
    trinket(
        "Hoggy Bank",
        start_of_combat(grant(friendly(QUILBOAR), deathrattle(get(card("Blood Gem")), times=2))),
    ),
    trinket("Hogwash Basin", start_of_combat(play_gems(friendly(), 3))),
    trinket("Holy Mallet", start_of_combat(shields(both_ends(friendly())))),
    trinket("Ironforge Anvil", start_of_combat(multiply_stats(friendly().tribeless(), 3))),
    trinket(
        "Jarred Frostling",
        start_of_combat(
            grant(
                random(friendly(ELEMENTAL), 3), deathrattle(summon(card("Flourishing Frostling")))
            )
        ),
    ),
    trinket(
        "Karazhan Chess Set",
        start_of_combat(for_each(leftmost(friendly()), summon(exact_copy(each), beside=each))),
    ),
    trinket("Lightfeather Sticker", start_of_combat(shields(friendly(RALLY)))),
    trinket(
        "Powder Keg",
        start_of_combat(
            grant(
                up_to(number(1), random(friendly(PIRATE))),
                deathrattle(summon(sky_pirate, attacks_at_once=True)),
            )
        ),
    ),
    trinket(
        "Protective Ring",
        start_of_combat(shields(up_to(number(1), unshielded_first(friendly(PIRATE))))),
    ),
    trinket(
        "Rivendare Portrait", start_of_combat(double_health(friendly().named("Titus Rivendare")))
    ),
    trinket(
        "Ship in a Bottle",
        start_of_combat(summon(any_minion(PIRATE), attacks_at_once=True), get(plain_copy(it))),
    ),
    trinket(
        "Sky Golem Portrait",
        start_of_combat(grant(friendly(), deathrattle(buff_as_printed(friendly())))),
    ),
    trinket(
        "Soul Fermenter",
        start_of_combat(for_each(leftmost(friendly(), 3), keep(each), destroy(each))),
        after_last_minion_dies(for_each(kept, summon(exact_copy(each)))),
    ),
    trinket("Stegodon Portrait", start_of_combat(shields(leftmost(friendly(BEAST), 2)))),
    trinket(
        "Tinyfin Onesie",
        start_of_combat(
            for_each(best_in_hand, buff(leftmost(friendly()), attack_of(each), health_of(each)))
        ),
    ),
    trinket(
        "Training Certificate", start_of_combat(multiply_stats(lowest_attack(friendly(), 2), 2))
    ),
    *both(
        "Valorous Medallion",
        start_of_combat(buff(friendly(), 2, 2)),
        start_of_combat(buff(friendly(), 6, 6)),
    ),
    trinket(
        "Yu'lon Sticker",
        start_of_combat(make_golden(highest_tier(friendly(DRAGON).without(GOLDEN)))),
    ),
]

ON_ATTACKS = [
    trinket(
        "All-Purpose Kibble",
        on_attack(
            friendly(BEAST),
            buff(subject, number(1, kibble_improvements + 1), 0),
            add_to(kibble_improvements, 1),
        ),
    ),
    *both(
        "Belcher Portrait",
        on_venom_lost(friendly(), buff(subject, 4, 4)),
        on_venom_lost(friendly(), buff(subject, 14, 14)),
    ),
    trinket("Ceremonial Sword", on_attack(friendly(), buff(subject, 4, 0))),
    trinket("Divine Signet", on_shield_lost(friendly(), at_most(number(2), get(a_spell)))),
    trinket(
        "Faerie Dragon Scale",
        on_attack(friendly(DRAGON).without(DIVINE_SHIELD), at_most(number(2), shields(subject))),
    ),
    trinket(
        "Jar o' Gems",
        after_attack_by(
            friendly(), every(number(1), play_gems(friendly(QUILBOAR)), counter=own_counter)
        ),
    ),
    trinket("Lionfish Portrait", on_attack(friendly(BEAST), buff_as_printed(subject))),
    trinket(
        "Mechagon Adapter", on_shield_lost(friendly(MECH), at_most(number(1), shields(subject)))
    ),
    *both(
        "Tiger Carving",
        on_damaged(friendly(), for_each(subject, buff_as_printed(random(other_than_each)))),
    ),
]

ON_SUMMONS = [
    trinket("Bassgill Portrait", after_summon(friendly(MURLOC), shields(subject))),
    trinket(
        "Blingtron's Sunglasses",
        after_summon(friendly(MECH), shields(random(friendly(MECH).without(DIVINE_SHIELD)))),
    ),
    trinket(
        "Deathtouch Apple",
        after_reborn(friendly(UNDEAD), at_most(number(2), give(subject, REBORN))),
    ),
    trinket("Deathwhisper Sticker", after_reborn(friendly(), buff_as_printed(friendly()))),
    trinket("Evil Experiment", on_summon(friendly(DEITY), expire, give(subject, REBORN))),
    trinket(
        "Funeral Wreath", after_reborn(friendly(), at_most(number(2), get(plain_copy(subject))))
    ),
    trinket("Mama Bear Sticker", on_summon(friendly(BEAST), buff_as_printed(subject))),
    trinket(
        "Mask of Ancient Ones", on_summon(friendly(DEITY).without(GOLDEN), make_golden(subject))
    ),
    trinket("Mug of the Sire", on_summon_without_room(buff(friendly(), 5, 0))),
    trinket(
        "Reinforced Shield",
        on_summon(friendly().without(DIVINE_SHIELD), at_most(number(2), shields(subject))),
    ),
    trinket("Slamma Sticker", after_summon(friendly(BEAST), double_attack(subject))),
    *both(
        "Twin Sky Lanterns",
        on_summon(
            friendly(),
            at_most(
                1, keep(subject), repeat(number(2), when_there_is_space(summon(exact_copy(kept))))
            ),
        ),
    ),
]

ON_DEATHS = [
    *both("Alliance Keychain", keychain(1), keychain(2)),
    *both(
        "Beetle Band",
        avenge(5, summon(card("Beetle"), 1, TAUNT)),
        avenge(7, summon(card("Beetle"), 2, TAUNT)),
    ),
    *both("Bird Feeder", avenge(2, buff(friendly(), 1, 1)), avenge(2, buff(friendly(), 4, 4))),
    trinket("Blood Amulet", after_deathrattle(play_gems(up_to(number(1), random(friendly()))))),
    trinket(
        "Blood Golem Sticker",
        after_death(
            friendly(QUILBOAR),
            when(at_least(gem_health_of(subject), 1), summon(golem_of_gems, beside=subject)),
        ),
    ),
    trinket(
        "Boom Controller",
        on_death(
            friendly(MECH), at_most(1, keep(subject), when_there_is_space(summon(exact_copy(kept))))
        ),
    ),
    trinket(
        "Cloud Serpent Horn",
        avenge(
            number(1),
            for_each(
                rightmost(friendly()),
                buff(random(other_than_each.only(DRAGON)), attack_of(each), 0),
            ),
        ),
    ),
    trinket(
        "Deathly Phylactery",
        extra_deathrattles(per_rank(own_counter, -1) + 1),
        after_deathrattle(set_to(own_counter, 1)),
    ),
    trinket(
        "Eternal Portrait (Greater)",
        after_death(
            friendly(UNDEAD),
            add_to(knight_attack, number(1)),
            add_to(knight_health, number(2)),
            buff_as_printed(eternal_knights),
        ),
    ),
    trinket("Fridge Magnet", avenge(number(1), get(up_to_tavern_tier(Keyword.MAGNETIC)))),
    trinket(
        "Gilnean Thorned Rose",
        avenge(number(1), buff(friendly(), number(2), number(3)), damage(friendly(), 1)),
    ),
    *both(
        "Quilligraphy Set",
        avenge(number(1), gems_give_extra(0, 1)),
        avenge(number(1), gems_give_extra(1, 1)),
    ),
    trinket("S'Thara Sticker", after_last_minion_dies(summon(first_to_die_whole(DEMON)))),
    trinket(
        "Scrapsmith Portrait",
        after_death(friendly(TAUNT), play_gems(friendly().named("Bristlemane Scrapsmith"))),
    ),
    trinket(
        "Staff of the Scourge", avenge(5, give(random(friendly(UNDEAD).without(REBORN)), REBORN))
    ),
    trinket("The Eye of Dalaran", on_death(friendly().tribeless(), get(a_spell))),
    trinket("Thornspike Pauldron", after_deathrattle(gems_give_extra(number(3), number(5)))),
    *both(
        "Unholy Sanctum",
        after_deathrattle(buff(rightmost(friendly()), 2, 2)),
        after_deathrattle(buff_as_printed(rightmost(friendly()))),
    ),
    *both(
        "Wicked Tome",
        avenge(3, add_to(spell_attack, 1)),
        avenge(number(1), add_to(spell_attack, number(2)), add_to(spell_health, number(3))),
    ),
]

ON_CARDS = [
    trinket("Bewitched Ribbon", on_spell_cast(buff(friendly(), number(3), number(5)))),
    trinket(
        "Bluegill Flippers",
        on_spell_cast(buff_as_printed(leftmost(friendly())), buff_as_printed(leftmost(hand))),
    ),
    *both("Comfy Coffin", on_spell_cast(undead_have(1)), on_spell_cast(undead_have(2))),
    *both("Corrupted Baton", on_spell_cast(give_deity(number(1), number(2)))),
    trinket(
        "Flighty Portrait", on_spell_cast(buff_as_printed(board_and_hand.named("Flighty Scout")))
    ),
    trinket("Miniature Ship", on_spell_cast(buff_as_printed(friendly(PIRATE)))),
    trinket(
        "Trusty Crowbar", on_card_gained(friendly(PIRATE), buff_as_printed(leftmost(friendly())))
    ),
    trinket("Wizard's Pipe", on_spell_cast(buff(friendly().tribeless(), 4, 4))),
]

COUNTING = [
    gets_after_deaths("Bleeding Heart", UNDEAD),
    *both(
        "Bloodbound Earrings",
        on_spell_cast(counts_down(play_gems(friendly()))),
        on_spell_cast(counts_down(play_gems(friendly(), 2))),
    ),
    gets_after_deaths("Lucky Tabby", BEAST),
    trinket(
        "Replica Cathedral",
        extra_casts(per_rank(own_counter, -1) + 1),
        on_spell_cast(set_to(own_counter, 1)),
    ),
    gets_after_deaths("Stormcoil Sticker", MECH),
    trinket(
        "Wildfeather Duster",
        after_summon(friendly(BEAST), counts_down(get(up_to_tavern_tier(BEAST)))),
    ),
]

TRIBE_PORTRAITS = [
    tribe_portrait("Bronzebeard Portrait", friendly().named("Brann Bronzebeard"), MURLOC | DRAGON),
    tribe_portrait("Drakkari Portrait", friendly().named("Drakkari Enchanter"), MECH | ELEMENTAL),
    tribe_portrait("Enforcer Portrait", friendly().named("Lightfang Enforcer"), TRIBES),
]

# Each changes one minion, whose own declaration asks for it.
PORTRAITS = [
    trinket(f"{name} Portrait")
    for name in (
        "Azerite",
        "Bristlebach",
        "Czarina",
        "Impulsive",
        "Kaboom Bot",
        "Mindslasher",
        "Redeemer",
        "Vinespeaker",
    )
]

TRINKETS = [
    trinket("Ancient Wishbone"),  # each power's own declaration asks for it
    *AURAS,
    *PORTRAITS,
    *TRIBE_PORTRAITS,
    *START_OF_COMBAT,
    *ON_ATTACKS,
    *ON_SUMMONS,
    *ON_DEATHS,
    *ON_CARDS,
    *COUNTING,
]
