"""What minions do in combat, by tier. What they do in the tavern is left out."""

from arenalab.sims.battlegrounds.cards.language.amounts import (
    Amount,
    Number,
    at_least,
    attack_before_buff,
    attack_of,
    below,
    equal,
    excess_damage,
    exists,
    health_of,
    hero_health,
    max_health_of,
    number,
    own_counter,
    per_rank,
    this_is_golden,
    this_is_plain,
    trinkets_named,
    up_to,
)
from arenalab.sims.battlegrounds.cards.language.declarations import minion
from arenalab.sims.battlegrounds.cards.language.effects import (
    Effect,
    add_to,
    attack_at_once,
    buff,
    damage,
    gain_deathrattles_of,
    get,
    give,
    grant,
    nothing,
    raise_stats_to,
    repeat,
    set_to,
    summon,
    trigger_deathrattle,
    when,
)
from arenalab.sims.battlegrounds.cards.language.phased import (
    after_attack_by,
    after_damage_by,
    after_deathrattle,
    after_reborn,
    after_summon,
    at_most,
    avenge,
    cast,
    destroy,
    extra_deathrattles,
    extra_spell_attack,
    extra_spell_health,
    for_each,
    keep,
    on_card_gained,
    on_spell_cast,
    rally,
    split_stats,
    start_of_combat_in_hand,
    summon_to_attack_the_defender,
    take_away,
    when_awakened,
    when_buffed,
    when_created,
    when_given_a_gem,
    when_it_dies,
    when_there_is_space,
)
from arenalab.sims.battlegrounds.cards.language.selectors import (
    Selector,
    board_and_hand,
    defender,
    each,
    enemies,
    friendly,
    hand,
    highest_attack,
    highest_health,
    it,
    kept,
    killer,
    left_neighbour,
    leftmost,
    neighbours,
    one_of_each_tribe,
    other,
    random,
    rightmost,
    subject,
    subject_neighbours,
    this,
    unshielded_first,
)
from arenalab.sims.battlegrounds.cards.language.sources import (
    Source,
    another,
    any_minion,
    card,
    exact_copy,
    first_to_die_whole,
    from_hand,
    golden,
    of_commonest_tribe,
    starting_minion,
    token,
    up_to_tavern_tier,
    with_stats,
)
from arenalab.sims.battlegrounds.cards.language.triggers import (
    after_attacking,
    after_attacking_and_killing,
    after_death,
    deathrattle,
    on_attack,
    on_shield_lost,
    on_summon,
    start_of_combat,
    when_damaged,
)
from arenalab.sims.battlegrounds.cards.patch_37_0_0.counters import (
    a_spell,
    automatons_summoned,
    battlecries_triggered,
    beasts_have,
    beetle_attack,
    beetle_health,
    beetles_have,
    buff_as_printed,
    deathrattles_triggered,
    deity_attack,
    elementals_played,
    gem_attack,
    gem_health,
    gems_give_extra,
    give_deity,
    golden_minions_played,
    golem,
    improve_deity,
    knight_attack,
    knight_health,
    knights_dead,
    lobster_improvements,
    lockboxes,
    play_gems,
    rank,
    spell_attack,
    spell_health,
    spells_cast,
    together,
    undead_have,
)
from arenalab.sims.battlegrounds.cards.traits import (
    ABERRATION,
    BEAST,
    DEATHRATTLE,
    DEITY,
    DEMON,
    DIVINE_SHIELD,
    DRAGON,
    ELEMENTAL,
    GOLDEN,
    MURLOC,
    PIRATE,
    QUILBOAR,
    RALLY,
    REBORN,
    TAUNT,
    UNDEAD,
    VENOMOUS,
    Keyword,
)


def gets(name: str, copies: Number = rank) -> Effect:
    return repeat(copies, get(card(name)))


def gets_any(source: Source) -> Effect:
    return repeat(rank, get(source))


def gives(group: Selector, keyword: Keyword, minions: Amount = rank) -> Effect:
    """To random minions that lack it."""
    return give(up_to(minions, random(group.without(keyword))), keyword)


def with_trinket(name: str, effect: Effect, otherwise: Effect = nothing) -> Effect:
    copies = trinkets_named(name)
    return together(when(at_least(copies, 1), effect), when(equal(copies, 0), otherwise))


def improving(who: Selector) -> Effect:
    return buff(who, number(1, own_counter + 1), number(2, own_counter + 1))


summon_beetles = summon(card("Beetle"), rank)
best_murloc_in_hand = from_hand(highest_attack(hand.only(MURLOC)))
a_chromadrake = Source("list", accepts=lambda facts: facts.name.endswith(" Chromadrake"))
a_volumizer = Source("list", accepts=lambda facts: facts.name.endswith(" Volumizer"))
knights = board_and_hand.named("Eternal Knight")
# It changes nothing in combat, but other cards count it or trigger it.
tavern_deathrattle = deathrattle(nothing)

TIER_1 = [
    minion("Buzzing Vermin", deathrattle(summon_beetles)),
    minion("Cord Puller", deathrattle(summon(token("Microbot")))),
    minion(
        "Flighty Scout",
        start_of_combat_in_hand(
            summon(
                with_stats(exact_copy(this), per_rank(attack_of(this)), per_rank(health_of(this)))
            )
        ),
    ),
    minion("Flittering Bat", rally(summon(card("Foraging Bat"), rank))),
    minion("Glim Guardian", rally(buff(this, number(1), 0))),
    minion("Harmless Bonehead", deathrattle(summon(card("Skeleton"), per_rank(2)))),
    minion(
        "Scarlet Survivor",
        when_created(when(at_least(attack_of(this), number(1)), give(this, DIVINE_SHIELD))),
        when_buffed(
            when(
                below(attack_before_buff, number(1)),
                when(at_least(attack_of(this), number(1)), give(this, DIVINE_SHIELD)),
            )
        ),
    ),
    minion("Tusked Camper", rally(play_gems(this, rank))),
]

TIER_2 = [
    minion("Electric Synthesizer", start_of_combat(buff(other(DRAGON), rank, rank))),
    minion(
        "Eternal Knight",
        when_created(
            buff(this, number(1, knights_dead), number(2, knights_dead)),
            buff(this, knight_attack, knight_health),
        ),
        when_it_dies(
            add_to(knights_dead, 1),
            buff(knights.without(GOLDEN), number(1, golden=False), number(2, golden=False)),
            buff(knights.only(GOLDEN), number(1, golden=True), number(2, golden=True)),
        ),
    ),
    minion("Expert Aviator", rally(summon(best_murloc_in_hand, number(1)))),
    minion("Forest Rover", deathrattle(summon_beetles)),
    minion("Humming Bird", start_of_combat(beasts_have(rank, 0))),
    minion("Prodigious Tusker", on_attack(other(), play_gems(subject, rank))),
    minion("Roadboar", rally(gets("Blood Gem"))),
    minion("Scarlet Skull", deathrattle(buff(random(friendly(UNDEAD)), rank, per_rank(2)))),
    minion(
        "Underrot Spawn",
        deathrattle(summon(card("Aberrant Tentacle"), rank), buff(friendly(), number(1), 0)),
    ),
    minion("Very Hungry Winterfinner", when_damaged(buff(random(hand), per_rank(2), rank))),
]

TIER_3 = [
    minion(
        "Amber Guardian",
        start_of_combat(
            buff(up_to(rank, unshielded_first(other(DRAGON))), number(1), number(2), DIVINE_SHIELD)
        ),
    ),
    minion("Blue Whelp", rally(add_to(spell_health, number(1)))),
    minion("Cadaver Caretaker", deathrattle(summon(card("Skeleton"), per_rank(3)))),
    minion("Devout Hellcaller", after_damage_by(other(DEMON), buff_as_printed(this))),
    minion(
        "Diremuck Forager",
        start_of_combat(when_there_is_space(summon(best_murloc_in_hand)), times=rank),
    ),
    minion("Drifting Sacrifice", deathrattle(give_deity(number(1), number(2)))),
    minion("Handless Forsaken", deathrattle(summon(card("Helping Hand"), rank))),
    minion(
        "Locked-up Mutineer",
        deathrattle(when(equal(lockboxes, 0), add_to(lockboxes, 1), gets("Lockbox", 1))),
    ),
    minion("Mummifier", deathrattle(gives(friendly(UNDEAD).not_named("Mummifier"), REBORN))),
    minion(
        "Relentless Deflector",
        avenge(number(1), give(this, DIVINE_SHIELD)),
        when_buffed(when(exists(subject.only(DIVINE_SHIELD).without(TAUNT)), give(this, TAUNT))),
        on_shield_lost(this, take_away(this, TAUNT)),
    ),
    minion("Rescue Bot", deathrattle(gets("Repair Job"))),
    minion("Roaring Recruiter", on_attack(other(DRAGON), buff_as_printed(subject))),
    minion(
        "Tasty Lobster",
        deathrattle(
            buff(
                random(friendly(BEAST)),
                number(1, lobster_improvements + 1),
                number(2, lobster_improvements + 1),
            ),
            add_to(lobster_improvements, 1),
        ),
    ),
    minion("Timecap'n Hooktail", on_spell_cast(buff(friendly(), number(1), 0), times=rank)),
    minion("Trapped Clapper", tavern_deathrattle),
    minion(
        "Treasure Parrot",
        after_damage_by(
            this,
            when(
                below(own_counter, number(2)),
                add_to(own_counter, attack_of(this)),
                when(at_least(own_counter, number(2)), gets("Golden Touch")),
            ),
        ),
    ),
    minion("Unwilling Slacker", deathrattle(gets_any(a_spell))),
    minion(
        "Vicious Mindslasher",
        on_spell_cast(
            buff_as_printed(this),
            give_deity(number(1), number(2)),
            with_trinket("Mindslasher Portrait", buff_as_printed(neighbours)),
        ),
    ),
    minion("Waveling", tavern_deathrattle),
    minion(
        "Wildfire Elemental",
        after_attacking_and_killing(damage(up_to(rank, random(subject_neighbours)), excess_damage)),
    ),
    minion("Wolf Pup", rally(buff_as_printed(other()))),
]

TIER_4 = [
    minion(
        "Banana Slamma", after_summon(other(BEAST), buff(subject, per_rank(attack_of(subject)), 0))
    ),
    minion("Bigwig Bandit", rally(gets_any(a_spell))),
    minion("Blade Collector", keywords=Keyword.CLEAVE),
    minion("Bonker", rally(play_gems(other(), number(1)))),
    minion(
        "Boom-in-a-Box", start_of_combat(damage(other(among="everyone"), number(1)), times=rank)
    ),
    minion("Bramble Tunneler", rally(gets_any(a_spell))),
    minion("Bronze Timewalker", rally(gets_any(a_chromadrake))),
    minion("Cage Gnawer", on_attack(friendly(BEAST), buff_as_printed(friendly(BEAST)))),
    minion("Conveyor Construct", deathrattle(gets_any(a_volumizer))),
    minion("Enchanted Sentinel", extra_spell_attack(number(2)), extra_spell_health(number(3))),
    minion("Friendly Geist", deathrattle(add_to(spell_attack, number(1)))),
    minion(
        "Geomagus Roogug",
        when_given_a_gem(play_gems(random(friendly().not_named("Geomagus Roogug")), rank)),
    ),
    minion("Gormling Gourmet", deathrattle(gets("Seafood Stew"))),
    minion("Headhunter Gryphon", rally(gets_any(up_to_tavern_tier(BEAST)))),
    minion("Heroic Underdog", rally(buff(this, per_rank(attack_of(defender)), 0))),
    minion("Hoarding Hyena", rally(summon(token("Tasty Lobster")))),
    minion(
        "Holy Vanguard",
        when_created(when(at_least(number(3), hero_health), buff_as_printed(this))),
    ),
    minion("Humon'gozz", extra_spell_attack(rank), extra_spell_health(per_rank(2))),
    minion("Imp-lusionist", deathrattle(gets("Methodical Madness", number(1)))),
    minion("Leyline Surfacer", deathrattle(gets("Arcane Absorption"))),
    minion(
        "Maritime Extortionist",
        when_created(
            buff(this, number(1, golden_minions_played), number(2, golden_minions_played))
        ),
    ),
    minion("Plaguerunner", deathrattle(undead_have(number(1)))),
    minion("Razorfen Flapper", deathrattle(gets("Blood Gem Barrage"))),
    minion("Runic Arcanist", start_of_combat(cast("Shiny Ring"), times=per_rank(2))),
    minion("Sacrificial Wrathguard", tavern_deathrattle),
    minion("Sin'dorei Straight Shot", rally(take_away(defender, REBORN | TAUNT))),
]

TIER_5 = [
    minion(
        "Barrier Banshee", after_reborn(other(), buff(this, number(1), number(2), DIVINE_SHIELD))
    ),
    minion("Bile Spitter", rally(gives(other(MURLOC), VENOMOUS))),
    minion(
        "Charging Czarina",
        on_spell_cast(
            with_trinket(
                "Czarina Portrait",
                buff(friendly(DIVINE_SHIELD), number(1), number(1)),
                otherwise=buff(friendly(DIVINE_SHIELD), number(1), 0),
            )
        ),
    ),
    minion("Costume Enthusiast", start_of_combat(buff(this, per_rank(attack_of(hand)), 0))),
    minion(
        "De-volition-ist",
        after_attacking(damage(highest_health(enemies), per_rank(attack_of(this)))),
    ),
    minion("Draconic Warden", deathrattle(gets_any(a_chromadrake))),
    minion("Drustfallen Butcher", avenge(number(1), gets("Butchering"))),
    minion("Eternal Summoner", deathrattle(summon(token("Eternal Knight")))),
    minion(
        "Eternal Tycoon", avenge(number(1), summon(token("Eternal Knight"), attacks_at_once=True))
    ),
    minion(
        "Faceless Converter",
        deathrattle(give_deity(number(1, spells_cast + 1), number(2, spells_cast + 1))),
    ),
    minion("Firescale Hoarder", deathrattle(gets("Shiny Ring"))),
    minion("Ghastcoiler", deathrattle(summon(another(any_minion(DEATHRATTLE)), number(1)))),
    minion("Goldrinn, the Great Wolf", deathrattle(beasts_have(number(1), number(2)))),
    minion(
        "Hopebringer",
        start_of_combat(improving(friendly())),
        on_shield_lost(friendly(), add_to(own_counter, 1)),
    ),
    minion("Leeroy the Reckless", deathrattle(destroy(killer))),
    minion("Lichling Hoarder", avenge(number(1), gets_any(starting_minion))),
    minion(
        "Living Azerite",
        on_spell_cast(
            with_trinket("Azerite Portrait", buff_as_printed(friendly(ELEMENTAL))), times=rank
        ),
    ),
    minion(
        "Lurking Leviathan",
        on_summon(
            other(BEAST), buff(subject, number(2, own_counter + 1), 0), add_to(own_counter, 1)
        ),
    ),
    minion("N'raqi Sapper", deathrattle(gets("Energizing Chamber"))),
    minion("Nightmare Par-tea Guest", deathrattle(gets("Misplaced Tea Set"))),
    minion("Razorfen Vineweaver", rally(play_gems(this, number(1)))),
    minion("Sanguine Refiner", rally(gems_give_extra(number(1), number(2)))),
    minion("Sewer Lord", deathrattle(summon(token("Sewer Rat"), 2))),
    minion("Ship Master Eudora", deathrattle(buff_as_printed(friendly()), times=rank)),
    minion("Shipwrecked Rascal", deathrattle(gets_any(a_spell))),
    minion("Titus Rivendare", extra_deathrattles(rank)),
    minion("Turquoise Skitterer", deathrattle(beetles_have(number(3), number(4)), summon_beetles)),
]

TIER_6 = [
    minion(
        "Choral Mrrrglr",
        start_of_combat(for_each(hand, buff(this, attack_of(each), health_of(each))), times=rank),
    ),
    minion("Crimson Vindicator", rally(cast("Mighty Dragonbreath"), times=rank)),
    minion("Dark Puppeteer", deathrattle(add_to(spell_health, number(1)))),
    minion(
        "Deathly Striker",
        avenge(number(1), repeat(rank, get(up_to_tavern_tier(UNDEAD)), keep(it))),
        deathrattle(for_each(kept, summon(from_hand(each)))),
    ),
    minion(
        "Deathstrider",
        after_attack_by(
            friendly(RALLY), trigger_deathrattle(leftmost(friendly(DEATHRATTLE))), times=rank
        ),
    ),
    minion(
        "Falling Sky Golem",
        when_created(
            buff(this, number(1, deathrattles_triggered), number(2, deathrattles_triggered))
        ),
        after_deathrattle(buff_as_printed(this)),
    ),
    minion("Forsaken Weaver", on_spell_cast(undead_have(number(1)))),
    minion(
        "Heroic Broodmother",
        rally(give(this, DIVINE_SHIELD)),
        start_of_combat(attack_at_once(this), times=rank),
    ),
    minion("Nadina the Red", deathrattle(gives(friendly(DRAGON), DIVINE_SHIELD, per_rank(3)))),
    minion(
        "Ravaging Scorpid",
        after_attack_by(friendly(), beetles_have(number(3), number(4))),
        deathrattle(summon_beetles),
    ),
    minion("Sanguine Champion", deathrattle(gems_give_extra(number(1), number(2)))),
    minion(
        "Snazzy Phantom",
        after_reborn(
            other(),
            buff(
                rightmost(friendly(UNDEAD)),
                per_rank(attack_of(subject)),
                per_rank(attack_of(subject)),
            ),
        ),
    ),
    minion("The Shadow of Doubt", on_card_gained(friendly(), give_deity(number(1), number(2)))),
    minion("Ultraviolet Ascendant", start_of_combat(improving(other(ELEMENTAL)))),
]


def salvages(group: Selector) -> Effect:
    return for_each(group.not_named("Stitched Salvager"), keep(each), destroy(each))


TIER_7 = [
    minion("Champion of Sargeras", tavern_deathrattle),
    minion(
        "Highkeeper Ra",
        deathrattle(gets_any(any_minion(tier=6))),
        rally(gets_any(any_minion(tier=6))),
    ),
    minion("Jailbird Juggernaut", rally(summon_to_attack_the_defender(golem(per_rank)))),
    minion(
        "Obsidian Ravager",
        rally(
            damage(defender, attack_of(this)),
            damage(up_to(rank, random(subject_neighbours)), attack_of(this)),
        ),
    ),
    minion(
        "Sha of Fear",
        on_spell_cast(buff_as_printed(friendly()), improve_deity(number(1), number(2))),
    ),
    minion(
        "Stalwart Kodo",
        after_summon(
            other(),
            at_most(
                number(1), buff(subject, per_rank(attack_of(this)), per_rank(max_health_of(this)))
            ),
        ),
    ),
    minion(
        "Stitched Salvager",
        start_of_combat(
            when(this_is_plain, salvages(left_neighbour)),
            when(this_is_golden, salvages(neighbours)),
        ),
        deathrattle(for_each(kept, summon(exact_copy(each)))),
    ),
    minion(
        "The Last One Standing", rally(buff_as_printed(one_of_each_tribe(friendly())), times=rank)
    ),
]

# A Deity wakes with both its stats, and is Reborn with its attack.
has_deitys_attack = when_created(raise_stats_to(this, deity_attack, 0))
redeemer_portraits = trinkets_named("Redeemer Portrait")
scallywag = card("Scallywag")

OUTSIDE_POOL = [
    minion("Beetle", when_created(buff(this, beetle_attack, beetle_health))),
    minion("Sewer Rat", deathrattle(summon(token("Half-Shell")))),
    minion(
        "C'Thun",
        has_deitys_attack,
        when_awakened(split_stats(other(), per_rank(attack_of(this)), per_rank(health_of(this)))),
    ),
    minion(
        "Y'Shaarj",
        has_deitys_attack,
        deathrattle(summon(first_to_die_whole(ABERRATION, but=DEITY), number(1))),
    ),
    minion(
        "Dark Paradox (Tier 3)",
        when_created(
            buff(this, number(1, battlecries_triggered), number(2, battlecries_triggered))
        ),
    ),
    minion("Dark Paradox (Tier 4)", rally(gets_any(of_commonest_tribe))),
    minion("Dark Paradox (Tier 5)", shield_hits=number(1)),
    minion("Dark Paradox (Tier 6)", deathrattle(summon(golem(per_rank)))),
    # From heroes and trinkets.
    minion(
        "Ancestral Automaton",
        when_created(
            buff(this, per_rank(automatons_summoned, 3), per_rank(automatons_summoned, 2))
        ),
        on_summon(this, add_to(automatons_summoned, 1)),
        on_summon(other().named("Ancestral Automaton"), buff(this, per_rank(3), per_rank(2))),
    ),
    minion("Auto Assembler", deathrattle(summon(token("Ancestral Automaton")))),
    minion("Bassgill", deathrattle(summon(from_hand(highest_health(hand.only(MURLOC))), rank))),
    minion(
        "Bristlebach",
        avenge(
            2,
            with_trinket(
                "Bristlebach Portrait",
                play_gems(friendly(), per_rank(2)),
                otherwise=play_gems(friendly(QUILBOAR), per_rank(2)),
            ),
        ),
    ),
    minion("Bristlemane Scrapsmith", after_death(friendly(TAUNT), gets("Blood Gem"))),
    minion(
        "Fish of N'Zoth",
        after_death(
            friendly(DEATHRATTLE).not_named("Fish of N'Zoth"),
            gain_deathrattles_of(subject),
            times=rank,
        ),
    ),
    minion(
        "Flourishing Frostling",
        when_created(buff(this, number(1, elementals_played), number(2, elementals_played))),
    ),
    minion(
        "Impulsive Trickster",
        deathrattle(
            with_trinket(
                "Impulsive Portrait",
                buff(neighbours, 0, max_health_of(this)),
                otherwise=buff(random(other()), 0, max_health_of(this)),
            ),
            times=rank,
        ),
    ),
    minion(
        "Kaboom Bot",
        deathrattle(
            set_to(own_counter, number(1)),
            add_to(own_counter, trinkets_named("Kaboom Bot Portrait", each=10)),
            repeat(rank, damage(random(enemies), own_counter)),
        ),
    ),
    minion("Monstrous Macaw", rally(trigger_deathrattle(leftmost(other(DEATHRATTLE))), times=rank)),
    minion(
        "Nalaa the Redeemer",
        on_spell_cast(
            for_each(
                one_of_each_tribe(friendly()),
                buff_as_printed(each),
                buff(each, number(1, redeemer_portraits), number(2, redeemer_portraits)),
            )
        ),
    ),
    minion("Operatic Belcher", deathrattle(gives(friendly(MURLOC), VENOMOUS))),
    minion("Prized Promo-Drake", start_of_combat(buff_as_printed(friendly(DRAGON)))),
    minion("Scallywag", deathrattle(summon(token("Sky Pirate"), attacks_at_once=True))),
    minion("Selfless Hero", deathrattle(gives(friendly(), DIVINE_SHIELD))),
    minion("Silver Goose", when_damaged(summon(token("Silver Fledgling")))),
    minion(
        "Sky Pirate Flagbearer",
        start_of_combat(
            when(this_is_plain, grant(other(PIRATE), deathrattle(summon(scallywag)))),
            when(this_is_golden, grant(other(PIRATE), deathrattle(summon(golden(scallywag))))),
        ),
    ),
    minion(
        "Sneed's New Shredder",
        deathrattle(summon(from_hand(highest_health(hand)), rank, DIVINE_SHIELD)),
    ),
    minion(
        "Tide Oracle Morgl",
        after_attacking_and_killing(
            buff(random(hand), per_rank(attack_of(subject)), per_rank(max_health_of(subject)))
        ),
    ),
    minion(
        "Vinespeaker",
        after_death(
            friendly(DEATHRATTLE),
            add_to(gem_attack, number(1)),
            with_trinket("Vinespeaker Portrait", add_to(gem_health, number(1))),
        ),
    ),
]

MINIONS = [*TIER_1, *TIER_2, *TIER_3, *TIER_4, *TIER_5, *TIER_6, *TIER_7, *OUTSIDE_POOL]
