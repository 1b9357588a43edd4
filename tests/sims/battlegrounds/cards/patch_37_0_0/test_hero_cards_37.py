"""Hero powers, trinkets, Dark Gifts and secrets against their texts."""

import pytest

from arenalab import InputError
from arenalab.sims.battlegrounds.cards.patch_20_0_2.spells import SECRETS as OLD_SECRETS
from arenalab.sims.battlegrounds.cards.patch_37_0_0 import CARDS
from tests.sims.battlegrounds.cards.patch_37_0_0.scenes import (
    CAMPER,
    HAND_WATCHERS,
    WALL,
    Scene,
    cards_gained,
    fodder,
    times,
)

VERMIN = "Buzzing Vermin 1/1"
ATTACKS = ("attack", "buff", "summon")
HAND = {"hand": "Plain 2/9; Plain 7/1"}


def counters(**values):
    return {"counters": values}


def on_each_ring(board, first, second, side=None):
    """Runic Arcanist casts Shiny Ring twice, which gives each minion 1/1."""
    ring = times(board.count(";") + 2, "*")
    told = f"{ring}, {first}, {ring}, {second}"
    return Scene(f"{board}; Runic Arcanist 1/1", told, attacks=0, side=side)


def after_deaths(deaths, then, told, attacks=0):
    return Scene(fodder(deaths, then), told, attacks=attacks or deaths)


POWERS = {
    "ALL Will Burn!": Scene("Plain", "Plain 3/1, Enemy 11/999"),
    "Broodmother": Scene(
        fodder(4, "Plain 0/1"),
        f"{times(4, '* attacks')}, +Onyxian Whelp 3/3, Onyxian Whelp attacks",
        attacks=5,
        show=ATTACKS,
        side=counters(power_improvements=2),
    ),
    "Earth Invocation": Scene("Plain", "+Stone Elemental 1/1"),
    "Embrace Your Rage": Scene(
        HAND_WATCHERS, f"+*, {cards_gained(1)}", attacks=0, side={"power_used": True, "tier": 1}
    ),
    "Fire Invocation": Scene("Plain 3/1; Mech", "Plain 6/1"),
    "Fragrant Phylactery": Scene("Plain 2/3; Mech 4/4", "Mech 6/7"),
    "Frostwolf Fervor": Scene("Plain 2/9; Mech 4/4", "+Mech 4/4"),
    "Glory of Combat": Scene("Plain 2/9", "Plain 3/8", against="Enemy"),
    "I'll Take That!": Scene(
        f"Plain 2/9; {HAND_WATCHERS}",
        cards_gained(1),
        attacks=2,
        against="Enemy 0/1; Enemy 0/1",
        side={"power_used": True},
    ),
    "Lightning Invocation": Scene(
        "Plain", times(5, "Enemy -1"), attacks=0, against="Enemy 0/9;" * 6, show=("damage",)
    ),
    "Sprout It Out!": Scene(VERMIN, "+Beetle 2/2, Beetle 3/4 taunt"),
    "Stormpike Strength": Scene(fodder(6, "Mech 1/9"), "+Mech 1/9"),
    "Swatting Insects": Scene("Plain; Mech", "Plain 1/1 taunt shield windfury"),
    "Tentacular": Scene(
        "Plain", "+Ozumat's Tentacle 5/5 taunt", side=counters(power_improvements=3)
    ),
    "Water Invocation": Scene("Plain; Mech", "Mech 1/1 taunt shield"),
    "Wax Warband": Scene("Plain; Mech; Mech", "Mech 3/3", side=counters(power_improvements=1)),
    "Wingmen": Scene(
        "Beast; Plain; Plain; Plain; Mech",
        "Beast 3/2, Mech 3/2, Beast attacks, Mech attacks, Enemy attacks",
        attacks=3,
        show=ATTACKS,
    ),
}

TRINKETS = {
    # Auras, which only newcomers have yet to take
    "Artisanal Urn (Lesser)": Scene("Risen Rider", "+Risen Rider 5/1 taunt"),
    "Artisanal Urn (Greater)": Scene("Risen Rider", "+Risen Rider 22/1 taunt"),
    "Dazzling Dagger": Scene(VERMIN, "+Beetle 5/2", side=counters(dagger_improvements=2)),
    "Feral Talisman (Lesser)": Scene(VERMIN, "+Beetle 4/3"),
    "Feral Talisman (Greater)": Scene(VERMIN, "+Beetle 10/7"),
    "Flagbearer Portrait": Scene("Scallywag", "+Sky Pirate 7/1"),
    "Hammer of Twilight (Lesser)": Scene(VERMIN, "+Beetle 5/2", side=counters(cards_discarded=2)),
    "Hammer of Twilight (Greater)": Scene(VERMIN, "+Beetle 8/5", side=counters(cards_discarded=2)),
    "Horde Keychain": Scene(VERMIN, "+Beetle 9/7"),
    "Valdrakken Wind Chimes": Scene("Electric Synthesizer; Dragon", "Dragon 2/2, Dragon 3/3"),
    "Ancient Wishbone": Scene(
        "Plain 3/1", "Plain 6/1, Plain 12/1", side={"power": "Fire Invocation"}
    ),
    # Portraits that change a minion
    "Azerite Portrait": on_each_ring("Living Azerite 1/1", "* 6/5", "* 11/9"),
    "Bronzebeard Portrait": Scene("Brann Bronzebeard; Electric Synthesizer", "Brann * 3/5"),
    "Drakkari Portrait": Scene("Drakkari Enchanter 1/1; Ultraviolet Ascendant", "Drakkari *"),
    "Enforcer Portrait": Scene("Lightfang Enforcer 1/1; Electric Synthesizer", "Lightfang * 2/2"),
    "Bristlebach Portrait": after_deaths(2, "Mech; Bristlebach 1/1", "Mech 3/3, Bristlebach 3/3"),
    "Czarina Portrait": on_each_ring("Charging Czarina 1/1", "* 6/6 shield", "* 11/11 shield"),
    "Impulsive Portrait": Scene(
        "Mech 0/1; Impulsive Trickster 1/4; Beast; Plain", "Mech 0/5, Beast 1/5"
    ),
    "Kaboom Bot Portrait": Scene("Kaboom Bot", "*, *, Enemy -14", show=("damage",)),
    "Mindslasher Portrait": on_each_ring(
        "Mech; Vicious Mindslasher 1/1", "*, Mech 3/4, *", "*, Mech 5/7, *"
    ),
    "Redeemer Portrait": on_each_ring("Nalaa the Redeemer", "*, * 10/9", "*, * 19/17"),
    "Vinespeaker Portrait": Scene(
        f"Waveling; {CAMPER} taunt; Vinespeaker 0/5", "Tusked Camper 4/44 taunt", attacks=3
    ),
    # Start of Combat
    "Assembler Portrait": Scene("Mech; Plain", "Mech 3/3, +Ancestral Automaton 3/4"),
    "Automaton Portrait": Scene(fodder(7), "+Ancestral Automaton 3/4"),
    "Baleful Incense": Scene(
        "Undead; Undead 2/2; Undead 3/3", "Undead 1/1 reborn, Undead 3/3 reborn", attacks=0
    ),
    "Bronze Timepiece": Scene("Plain 5/1", "Plain 5/4"),
    "Converter Portrait": Scene("Plain; Faceless Converter", "Faceless Converter 5/5 reborn"),
    "Crocheted Sungill": Scene("Mech", "Plain 6/13, +Plain 6/13", side=HAND),
    "Dramaloc Sticker": Scene("Murloc; Mech", "Murloc 8/1", side=HAND),
    "Eclectic Shrine": Scene("Mech; Plain", "Mech 4/3, Mech 6/3", side=counters(shrine_attack=2)),
    "Emerald Dreamcatcher": Scene("Dragon; Plain 8/1", "Dragon 8/1"),
    "Eternal Portrait (Lesser)": Scene("Plain; Eternal Knight", "Eternal Knight 4/2 taunt reborn"),
    "Fang Anklet": Scene(VERMIN, "* 3/3 taunt, +Beetle 4/4", side=counters(anklet_improvements=1)),
    "Fishy Sticker": Scene("Plain", "+golden Fish of N'Zoth 4/4"),
    "Herald Sticker": Scene(f"{VERMIN}; Sewer Rat", "+Beetle 2/2, +Half-Shell *", attacks=0),
    "Hoggy Bank": Scene(f"Quilboar; {HAND_WATCHERS}", cards_gained(2)),
    "Hogwash Basin": Scene("Plain", "Plain 4/4"),
    "Holy Mallet": Scene("Beast; Plain; Mech", "Beast 1/1 shield, Mech 1/1 shield"),
    "Ironforge Anvil": Scene("Plain 2/3; Mech", "Plain 6/9"),
    "Jarred Frostling": Scene("Elemental", "+Flourishing Frostling 2/1"),
    "Karazhan Chess Set": Scene("Plain 2/3 taunt; Mech", "+Plain 2/3 taunt"),
    "Lightfeather Sticker": Scene("Plain; Roadboar", "Roadboar 2/4 shield"),
    "Powder Keg": Scene(
        "Pirate 3/1", "Pirate attacks, +Sky Pirate 4/1, Sky Pirate attacks", attacks=2, show=ATTACKS
    ),
    "Protective Ring": Scene("Pirate;" * 5, times(4, "Pirate 1/1 shield")),
    "Rivendare Portrait": Scene("Plain; Titus Rivendare", "Titus Rivendare 1/14"),
    "Ship in a Bottle": Scene(
        "Plain 0/1", "+*, * attacks", against="Enemy 0/1", show=("summon", "attack")
    ),
    "Sky Golem Portrait": Scene("Plain; Mech", "Mech 3/3"),
    "Soul Fermenter": Scene("Beast; Mech; Demon; Plain", "+Beast 1/1, +Mech 1/1, +Demon 1/1"),
    "Stegodon Portrait": Scene(
        "Plain; Beast; Beast 2/2; Beast 3/3", "Beast 1/1 shield, Beast 2/2 shield"
    ),
    "Tinyfin Onesie": Scene("Mech; Beast", "Mech 3/10", side=HAND),
    "Training Certificate": Scene("Plain 9/1; Mech 2/3; Beast", "Beast 2/2, Mech 4/6"),
    "Valorous Medallion (Lesser)": Scene("Plain", "Plain 3/3"),
    "Valorous Medallion (Greater)": Scene("Plain", "Plain 7/7"),
    "Yu'lon Sticker": Scene("Dragon; Tarecgosa", "Dragon 4/6"),
    # Attacks
    "All-Purpose Kibble": Scene("Beast; Plain", "Beast 4/1, Beast 10/1", attacks=3, against=WALL),
    "Belcher Portrait (Lesser)": Scene("Plain 1/20 venomous", "Plain 5/15"),
    "Belcher Portrait (Greater)": Scene("Plain 1/20 venomous", "Plain 15/25"),
    "Ceremonial Sword": Scene("Plain", "Plain 5/1"),
    "Divine Signet": Scene(f"Plain divine shield; {HAND_WATCHERS}", cards_gained(1)),
    "Faerie Dragon Scale": Scene(
        "Dragon;" * 4, times(3, "Dragon 1/1 shield"), attacks=4, against=WALL
    ),
    "Jar o' Gems": Scene("Plain; Quilboar", "Quilboar 2/2", attacks=3, against=WALL),
    "Lionfish Portrait": Scene("Beast; Plain", "Beast 5/3", attacks=2, against=WALL),
    "Mechagon Adapter": Scene("Mech divine shield", times(3, "Mech 1/1 shield"), attacks=5),
    "Tiger Carving (Lesser)": Scene("Plain 1/20; Mech", "Mech 4/2"),
    "Tiger Carving (Greater)": Scene("Plain 1/20; Mech", "Mech 7/3"),
    # Summons
    "Bassgill Portrait": Scene("Murloc reborn", "+*, Murloc 2/1 shield"),
    "Blingtron's Sunglasses": Scene("Auto Assembler; Plain", "+*, Ancestral Automaton 3/4 shield"),
    "Deathtouch Apple": Scene(
        "Undead reborn", f"{times(3, '+*, Undead 3/1 reborn')}, +*", attacks=9
    ),
    "Deathwhisper Sticker": Scene("Undead reborn", "+*, Undead 5/3"),
    "Evil Experiment": Scene(
        "Aberration;" * 4,
        "+*, C'Thun 6/9 reborn, +C'Thun 6/1",
        attacks=9,
        side={"deity": "C'Thun 6/9"},
    ),
    "Funeral Wreath": Scene(f"Undead reborn; {HAND_WATCHERS}", f"+*, {cards_gained(1)}"),
    "Mama Bear Sticker": Scene(VERMIN, "+*, Beetle 8/8"),
    "Mask of Ancient Ones": Scene(
        "Aberration taunt;" * 4 + "Plain 0/1",
        "+*, C'Thun 7/10, Plain 14/21",
        attacks=4,
        side={"deity": "C'Thun 6/9"},
    ),
    "Mug of the Sire": Scene(
        "Harmless Bonehead;" + "Plain;" * 6, f"+*, Skeleton 6/1, {times(6, 'Plain 6/1')}"
    ),
    "Reinforced Shield": Scene(
        "golden Cadaver Caretaker", f"{times(5, '+*, Skeleton 1/1 shield')}, +*"
    ),
    "Slamma Sticker": Scene(VERMIN, "+*, Beetle 4/2"),
    "Twin Sky Lanterns (Lesser)": Scene(VERMIN, times(2, "+Beetle 2/2")),
    "Twin Sky Lanterns (Greater)": Scene(VERMIN, times(3, "+Beetle 2/2")),
    # Deaths
    "Alliance Keychain (Lesser)": Scene("Plain 2/3; Mech; Mech", "Mech 3/4", attacks=2),
    "Alliance Keychain (Greater)": Scene("Plain 2/3; Mech; Mech; Mech", times(2, "Mech 3/4")),
    "Beetle Band (Lesser)": after_deaths(5, "", "+Beetle 2/2 taunt"),
    "Beetle Band (Greater)": after_deaths(7, "", times(2, "+Beetle 2/2 taunt")),
    "Bird Feeder (Lesser)": after_deaths(2, "Mech", "Mech 2/2"),
    "Bird Feeder (Greater)": after_deaths(2, "Mech", "Mech 5/5"),
    "Blood Amulet": Scene("Waveling;" + "Plain;" * 4, times(3, "Plain 2/2")),
    "Blood Golem Sticker": Scene(
        "Tusked Camper 5/5 gems 2/3; Quilboar", "*, +Blood Golem 3/4", attacks=2
    ),
    "Boom Controller": Scene("Mech 2/3", "+Mech 2/3", attacks=3),
    "Cloud Serpent Horn": after_deaths(3, "Dragon; Dragon 6/6", "Dragon 7/1"),
    "Deathly Phylactery": Scene(
        "Sewer Lord; Waveling taunt", times(4, "+Sewer Rat 3/2"), attacks=2
    ),
    "Eternal Portrait (Greater)": Scene("Undead; Eternal Knight", "Eternal Knight 8/4"),
    "Fridge Magnet": after_deaths(3, HAND_WATCHERS, cards_gained(1)),
    "Gilnean Thorned Rose": Scene(
        fodder(3, "Mech"), f"{times(3, '* dies')}, Mech 5/6", attacks=3, show=("death", "buff")
    ),
    "Quilligraphy Set (Lesser)": after_deaths(4, CAMPER, "Tusked Camper 2/52", attacks=5),
    "Quilligraphy Set (Greater)": after_deaths(4, CAMPER, "Tusked Camper 3/52", attacks=5),
    "S'Thara Sticker": Scene("Demon 2/3; Demon 4/4", "+Demon 2/3", attacks=5),
    "Scrapsmith Portrait": after_deaths(
        1, "Bristlemane Scrapsmith 1/1", "Bristlemane Scrapsmith 2/2"
    ),
    "Staff of the Scourge": after_deaths(5, "Undead", "Undead 1/1 reborn"),
    "The Eye of Dalaran": after_deaths(1, HAND_WATCHERS, cards_gained(1)),
    "Thornspike Pauldron": Scene(f"Waveling; {CAMPER}", "Tusked Camper 4/43", attacks=3),
    "Unholy Sanctum (Lesser)": Scene("Waveling; Plain; Mech", "Mech 3/3"),
    "Unholy Sanctum (Greater)": Scene("Waveling; Plain; Mech", "Mech 7/5"),
    "Wicked Tome (Lesser)": after_deaths(
        4, "Crimson Vindicator 1/1", "*, *, * 13/7 shield", attacks=5
    ),
    "Wicked Tome (Greater)": after_deaths(
        4, "Crimson Vindicator 1/1", "*, *, * 13/10 shield", attacks=5
    ),
    # Those that count down, which these scenes begin with one left
    "Bleeding Heart": after_deaths(1, HAND_WATCHERS, cards_gained(1)),
    "Bloodbound Earrings (Lesser)": Scene("Runic Arcanist 1/1", "* 2/2, * 3/3, * 4/4", attacks=0),
    "Bloodbound Earrings (Greater)": Scene("Runic Arcanist 1/1", "* 2/2, * 4/4, * 5/5", attacks=0),
    "Lucky Tabby": after_deaths(1, HAND_WATCHERS, cards_gained(1)),
    "Replica Cathedral": Scene("Runic Arcanist 1/1", "* 2/2, * 3/3, * 4/4", attacks=0),
    "Stormcoil Sticker": after_deaths(1, HAND_WATCHERS, cards_gained(1)),
    "Wildfeather Duster": Scene(f"{VERMIN}; {HAND_WATCHERS}", f"+*, {cards_gained(1)}"),
    # Spells and cards
    "Bewitched Ribbon": on_each_ring("Plain", "Plain 4/4, *", "Plain 7/7, *"),
    "Bluegill Flippers": on_each_ring("Mech", "Mech 5/5, Plain 5/12", "Mech 9/9, Plain 8/15", HAND),
    "Comfy Coffin (Lesser)": on_each_ring("Undead", "Undead 3/2", "Undead 5/3"),
    "Comfy Coffin (Greater)": on_each_ring("Undead", "Undead 4/2", "Undead 7/3"),
    "Corrupted Baton (Lesser)": on_each_ring("C'Thun 1/1", "C'Thun 6/6", "C'Thun 11/11"),
    "Corrupted Baton (Greater)": on_each_ring("C'Thun 1/1", "C'Thun 12/12", "C'Thun 23/23"),
    "Flighty Portrait": on_each_ring("Flighty Scout 1/1", "Flighty Scout 5/5", "Flighty Scout 9/9"),
    "Miniature Ship": on_each_ring("Pirate", "Pirate 5/5", "Pirate 9/9"),
    "Trusty Crowbar": Scene("Pirate with Charisma", "Pirate 17/17"),
    "Wizard's Pipe": on_each_ring("Plain", "Plain 6/6", "Plain 11/11"),
}

# X is a 5/5 with no tribe and the gift.
GIFTS = {
    "Admiration": Scene("Mech 3/1; X", "X 8/5"),
    "Amalgamation": Scene("X; Electric Synthesizer", "X 6/6"),
    "Charisma": Scene(f"X; {HAND_WATCHERS}", cards_gained(1)),
    "Consanguinity": Scene(f"X; {HAND_WATCHERS}", cards_gained(2)),
    "Death's Embrace (Greater)": Scene("Waveling; X", "X 7/7"),
    "Death's Embrace (Lesser)": Scene("Waveling; X", "X 6/6"),
    "Defensive Sacrifice": Scene("X; Mech", "Mech 1/6"),
    "Demonology": Scene(f"X; {VERMIN}; Deathstrider", "+Beetle 2/2"),
    "Doppelganger": Scene("X", "+X 5/5"),
    "Fresh Perspective": Scene("X; Falling Sky Golem 1/1", "Falling Sky Golem 5/3 shield"),
    "Furtiveness": Scene(
        "Mech 1/20; X taunt", "Enemy -1, Mech -9, Mech -9, Enemy -1", attacks=2, show=("damage",)
    ),
    "Golemancy": Scene("X", "+Blood Golem 5/5"),
    "Harpy's Talons": Scene("X", "Enemy -5, Enemy -5, X -9", attacks=2, show=("damage",)),
    "Hostility": Scene("X", "X 10/5"),
    "Invulnerability": Scene("X", "Enemy -5, X -9, Enemy -5", attacks=2, show=("damage",)),
    "Jaws of Death": Scene("Sewer Rat with Jaws of Death", "+Half-Shell 2/3 taunt", attacks=0),
    "Mystic Essence": Scene(f"X; {HAND_WATCHERS}", cards_gained(1)),
    "Offensive Sacrifice": Scene("X; Mech", "Mech 6/1"),
    "Persisting Horror": Scene("X divine shield", "+X 5/5 shield", attacks=3),
    "Resistance": Scene("X", "X 5/10"),
    "Spell Siphon (Greater)": on_each_ring("X", "X 9/9", "X 13/13"),
    "Spell Siphon (Lesser)": on_each_ring("X", "X 8/8", "X 11/11"),
    "Toreth's Blessing": Scene(
        "X divine shield", f"{times(3, 'Enemy -5')}, X -9, Enemy -5", attacks=4, show=("damage",)
    ),
    "Toxicity": Scene("X 1/20", "Enemy dies", show=("death",)),
    "Transcendence": Scene("X", "X 15/15"),
    "Worship": Scene("X", "X 8/9", side={"deity": "C'Thun 3/4"}),
}

SECRETS = {
    "Boon of Beetles": Scene(fodder(6), times(2, "+Beetle 2/2 taunt"), attacks=4),
    "Brood of Nozdormu": Scene("Plain 3/1; Mech", "Plain 6/1"),
    "Pack Tactics": Scene("Plain 1/50 taunt", "+Plain 3/3 taunt", attacks=4),
    "Upper Hand": Scene("Plain", "Enemy dies", against=WALL, show=("death",)),
}


@pytest.mark.parametrize("name", POWERS)
def test_a_power_does_what_its_text_says(name):
    POWERS[name].check(POWERS[name].plain, power=name)


@pytest.mark.parametrize("name", TRINKETS)
def test_a_trinket_does_what_its_text_says(name):
    left = " 1 left" * (name in CARDS.counting)
    TRINKETS[name].check(TRINKETS[name].plain, trinkets=[name + left])


def test_a_trinket_counts_from_its_printed_number_or_from_what_is_left():
    rings = Scene("Runic Arcanist 1/1", "", attacks=0)
    rings.check("* 2/2, * 3/3", trinkets=["Lesser Bloodbound Earrings"])
    rings.check("* 2/2, * 3/3, * 4/4", trinkets=["Bloodbound Earrings (Lesser) (2 left!)"])
    rings.check("* 2/2, * 3/3", trinkets=["Replica Cathedral 0 left"])
    for trinket, cause in (("Lucky Tabby 8 left", "7"), ("Holy Mallet 1 left", "takes no count")):
        with pytest.raises(InputError, match=cause):
            rings.tell("", trinkets=[trinket])


@pytest.mark.parametrize("name", GIFTS)
def test_a_gift_does_what_its_text_says(name):
    GIFTS[name].check(GIFTS[name].plain, "Fruit Vendor", gift=name)


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_does_what_its_text_says(name):
    SECRETS[name].check(SECRETS[name].plain, secrets=[name])


def test_every_declared_card_has_a_test():
    def declared(card_type):
        return {d.name for d in CARDS.declarations if d.type == card_type}

    assert declared("power") == set(POWERS)
    assert declared("trinket") == set(TRINKETS)
    assert declared("gift") == set(GIFTS)
    tested_elsewhere = {"Secret Deity", *(secret.name for secret in OLD_SECRETS)}
    assert declared("secret") == set(SECRETS) | tested_elsewhere
