"""Each minion against its text, plain and golden."""

import json

import pytest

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

HITS = ("damage",)
ARCANIST = "Runic Arcanist 1/1"
ASLEEP = {"deity": "Y'Shaarj 1/1"}


def gains(deaths=0):
    """One card, or two if golden: on attacking and dying, or after so many friends' deaths."""
    board = fodder(deaths, f"X 0/5; {HAND_WATCHERS}") if deaths else f"X; {HAND_WATCHERS}"
    return Scene(board, cards_gained(1), cards_gained(2), attacks=deaths or 1)


def spells_give(plain, golden):
    """Dragonbreath gives a Dragon with no shield 3/2 twice, with what spells give on top."""

    def told(attack, health):
        steps = [f"{1 + n * (3 + attack)}/{41 + n * (2 + health)}" for n in (1, 2)]
        return ", ".join(f"Crimson Vindicator {step} taunt" for step in steps)

    # The card attacks and dies, and the enemy's attack takes the caster's shield.
    return Scene("X 1/1; Crimson Vindicator 1/41 taunt", told(*plain), told(*golden), attacks=3)


def counts_as_a_deathrattle():
    return Scene("X; Falling Sky Golem 1/1", *["Falling Sky Golem 5/3 shield"] * 2)


def while_it_lives(attack, health):
    """Shiny Ring gives 1/1, twice."""

    def told(rank):
        steps = [(n * (1 + rank * attack), n * (1 + rank * health)) for n in (1, 2)]
        return ", ".join(f"X {5 + a}/{5 + h}*, Runic Arcanist {1 + a}/{1 + h}" for a, h in steps)

    return Scene(f"X; {ARCANIST}", told(1), told(2), attacks=0)


def after_rings(board, first, second):
    """What follows each of Runic Arcanist's two Shiny Rings, for the plain and the golden card."""
    ring = times(board.count(";") + 2, "*")
    told = (f"{ring}, {one}, {ring}, {two}" for one, two in zip(first, second, strict=True))
    return Scene(f"{board}; {ARCANIST}", *told, attacks=0)


SCENES = {
    # Tier 1
    "Buzzing Vermin": Scene("X", "+Beetle 2/2", times(2, "+Beetle 2/2")),
    "Cord Puller": Scene("X", "+Microbot 1/1", "+golden Microbot 2/2", attacks=2),
    "Flighty Scout": Scene("Plain", "+X 5/5", "+golden X 10/10", side={"hand": "X"}),
    "Flittering Bat": Scene("X", "+Foraging Bat 1/1", times(2, "+Foraging Bat 1/1")),
    "Glim Guardian": Scene("X", "X 7/5", "X 9/5"),
    "Harmless Bonehead": Scene("X", times(2, "+Skeleton 1/1"), times(4, "+Skeleton 1/1")),
    "Scarlet Survivor": Scene("Wolf Pup; X", *["X 9/6, X 9/6 shield"] * 2),
    "Tusked Camper": Scene("X", "X 8/6", "X 11/7", side={"counters": {"blood_gem_attack": 2}}),
    # Tier 2
    "Electric Synthesizer": Scene("X; Dragon; Plain", "Dragon 2/2", "Dragon 3/3"),
    "Eternal Knight": Scene("Eternal Knight 1/1; X", "X 9/7", "X 13/9"),
    "Expert Aviator": Scene(
        "X",
        "+Murloc 3/1",
        "+Murloc 3/1, +Murloc 2/7",
        attacks=2,
        side={"hand": "Murloc 2/7; Plain 9/9; Murloc 3/1"},
    ),
    "Forest Rover": Scene("X", "+Beetle 2/2", times(2, "+Beetle 2/2")),
    "Humming Bird": Scene("Buzzing Vermin; X", "*, X 6/5, +Beetle 3/2", "*, X 7/5, +Beetle 4/2"),
    "Prodigious Tusker": Scene("Plain; X", "Plain 2/2", "Plain 3/3", attacks=2, against=WALL),
    "Roadboar": gains(),
    "Scarlet Skull": Scene("X; Undead; Plain", "Undead 2/3, +X 2/1", "Undead 3/5, +golden X 4/1"),
    "Underrot Spawn": Scene(
        "X",
        "+Aberrant Tentacle 0/2 taunt, Aberrant Tentacle 1/2 taunt",
        f"{times(2, '+Aberrant Tentacle 0/2 taunt')}, {times(2, 'Aberrant Tentacle 2/2 taunt')}",
    ),
    "Very Hungry Winterfinner": Scene("X", "Plain 3/2", "Plain 5/3", side={"hand": "Plain"}),
    # Tier 3
    "Amber Guardian": Scene(
        "X; Dragon; Dragon; Plain", "Dragon 3/3 shield", times(2, "Dragon 3/3 shield")
    ),
    "Blue Whelp": spells_give((0, 1), (0, 2)),
    "Cadaver Caretaker": Scene("X", times(3, "+Skeleton 1/1"), times(6, "+Skeleton 1/1")),
    "Devout Hellcaller": Scene("Demon; X", "X 7/7", "X 9/9", attacks=2, against=WALL),
    "Diremuck Forager": Scene(
        fodder(6, "X"),
        "+Murloc 3/1",
        "+Murloc 3/1, +Murloc 2/7",
        attacks=2,
        side={"hand": "Murloc 2/7; Plain 9/9; Murloc 3/1"},
    ),
    "Drifting Sacrifice": Scene("X; C'Thun 1/1", "C'Thun 3/2, +X *", "C'Thun 5/3, +golden X *"),
    "Handless Forsaken": Scene(
        "X", "+Helping Hand 2/1 reborn", times(2, "+Helping Hand 2/1 reborn")
    ),
    "Locked-up Mutineer": Scene(f"X; Titus Rivendare; {HAND_WATCHERS}", *[cards_gained(1)] * 2),
    "Mummifier": Scene(
        "X; Undead; Undead; Plain", "Undead 1/1 reborn", times(2, "Undead 1/1 reborn")
    ),
    "Relentless Deflector": Scene(
        fodder(3, "X"), *["X 5/5 shield, X 5/5 taunt shield, X 5/5"] * 2, attacks=4
    ),
    "Rescue Bot": gains(),
    "Roaring Recruiter": Scene("Dragon; X", "Dragon 4/2", "Dragon 7/3", attacks=2, against=WALL),
    "Tasty Lobster": Scene(
        "X; Beast; Titus Rivendare",
        "Beast 5/3, Beast 11/6",
        "Beast 9/5, Beast 21/11",
        side={"counters": {"lobster_improvements": 1}},
    ),
    "Timecap'n Hooktail": after_rings(
        "X", ("X 7/6, *", "X 7/6, *, X 8/6, *"), ("X 9/7, *", "X 10/7, *, X 11/7, *")
    ),
    "Trapped Clapper": counts_as_a_deathrattle(),
    "Treasure Parrot": Scene(
        f"X 20/5; {HAND_WATCHERS}", cards_gained(1), cards_gained(2), attacks=5, against=WALL
    ),
    "Unwilling Slacker": gains(),
    "Vicious Mindslasher": after_rings(
        "X; C'Thun 1/1",
        ("X 7/8, C'Thun 3/4", "X 8/10, C'Thun 4/6"),
        ("X 9/11, C'Thun 5/7", "X 11/15, C'Thun 7/11"),
    ),
    "Waveling": counts_as_a_deathrattle(),
    "Wildfire Elemental": Scene(
        "X; Plain; Plain; Plain",
        "Plain -5, Enemy -4",
        "Plain -5, Enemy -4, Enemy -4",
        against="Enemy 0/9; Plain 0/1 taunt; Enemy 0/9",
        show=HITS,
    ),
    "Wolf Pup": Scene("X; Plain", "Plain 5/2", "Plain 9/3"),
    # Tier 4
    "Banana Slamma": Scene("Buzzing Vermin; X", "+*, Beetle 4/2", "+*, Beetle 6/2"),
    "Bigwig Bandit": gains(),
    "Blade Collector": Scene(
        "X; Plain; Plain; Plain",
        *["Plain -5, Enemy -5, Enemy -5"] * 2,
        against="Enemy 0/9; Plain 0/1 taunt; Enemy 0/9",
        show=HITS,
    ),
    "Bonker": Scene("X; Plain", "Plain 2/2", "Plain 3/3"),
    "Boom-in-a-Box": Scene(
        "X; Plain 1/9", "Plain -3, Enemy -3", times(2, "Plain -3, Enemy -3"), attacks=0, show=HITS
    ),
    "Bramble Tunneler": gains(),
    "Bronze Timewalker": gains(),
    "Cage Gnawer": Scene("Beast; X; Plain", "Beast 3/2, X 7/6", "Beast 5/3, X 9/7"),
    "Conveyor Construct": gains(),
    "Enchanted Sentinel": while_it_lives(1, 1),
    "Friendly Geist": spells_give((1, 0), (2, 0)),
    "Geomagus Roogug": Scene(
        "X; Prodigious Tusker 1/1", "*, Prodigious Tusker 2/2", "*, Prodigious Tusker 3/3"
    ),
    "Gormling Gourmet": gains(),
    "Headhunter Gryphon": gains(),
    "Heroic Underdog": Scene("X", "X 14/5 stealth", "X 23/5 stealth"),
    "Hoarding Hyena": Scene("X", "+Tasty Lobster 2/1", "+golden Tasty Lobster 4/2"),
    "Holy Vanguard": Scene(
        "X 5/5 reborn", "+X 40/31 shield", "+golden X 80/61 shield", attacks=2, side={"health": 15}
    ),
    "Humon'gozz": while_it_lives(1, 2),
    "Imp-lusionist": gains(),
    "Leyline Surfacer": gains(),
    "Plaguerunner": Scene(
        "X; Undead reborn taunt",
        "Undead 3/1 *, +Undead 5/1",
        "Undead 5/1 *, +Undead 7/1",
        attacks=2,
    ),
    "Razorfen Flapper": gains(),
    "Runic Arcanist": Scene("X", "X 6/6, X 7/7", "X 6/6, X 7/7, X 8/8, X 9/9"),
    "Sacrificial Wrathguard": counts_as_a_deathrattle(),
    "Sin'dorei Straight Shot": Scene("X", *["Enemy 1/1"] * 2, against="Enemy taunt reborn"),
    # Tier 5
    "Barrier Banshee": Scene("Undead reborn; X", "+*, X 13/13 shield", "+*, X 21/21 shield"),
    "Bile Spitter": Scene(
        "X; Murloc; Murloc; Plain", "Murloc 1/1 venomous", times(2, "Murloc 1/1 venomous")
    ),
    "Charging Czarina": after_rings(
        "X", ("X 10/6 shield", "X 14/6 shield"), ("X 15/7 shield", "X 23/7 shield")
    ),
    "Costume Enthusiast": Scene(
        "X", "X 12/5 shield", "X 19/5 shield", side={"hand": "Plain 2/9; Plain 7/1"}
    ),
    "De-volition-ist": Scene(
        "X; Plain; Plain",
        "Plain -5, Enemy -5",
        "Plain -5, Enemy -10",
        against="Plain 0/9 taunt; Enemy 0/50",
        show=HITS,
    ),
    "Draconic Warden": gains(),
    "Drustfallen Butcher": gains(deaths=4),
    "Eternal Summoner": Scene(
        "X",
        "+Eternal Knight 8/4, +X *",
        "+golden Eternal Knight 16/8, +golden X *",
        side={"counters": {"eternal_knights_dead": 1}},
    ),
    "Eternal Tycoon": Scene(
        fodder(5, "X"),
        f"{times(5, '* attacks')}, +Eternal Knight 4/2, Eternal Knight attacks",
        f"{times(5, '* attacks')}, +golden Eternal Knight 8/4, Eternal Knight attacks",
        attacks=6,
        show=("attack", "summon"),
    ),
    "Faceless Converter": Scene(
        "X; C'Thun 1/1", "C'Thun 7/4", "C'Thun 13/7", side={"counters": {"tavern_spells_cast": 2}}
    ),
    "Firescale Hoarder": gains(),
    "Ghastcoiler": Scene("X", times(2, "+*"), times(4, "+*"), show=("summon",)),
    "Goldrinn, the Great Wolf": Scene(
        "X; Buzzing Vermin 1/1",
        "Buzzing Vermin 8/8 taunt, +Beetle 9/9",
        "Buzzing Vermin 15/15 taunt, +Beetle 16/16",
        attacks=2,
        against="Enemy 99/999",
    ),
    "Hopebringer": Scene("X improved 1", "X 13/11", "X 21/17"),
    "Leeroy the Reckless": Scene("X", *["X dies, Enemy dies"] * 2, show=("death",)),
    "Lichling Hoarder": gains(deaths=3),
    "Living Azerite": Scene(
        "X; Runic Arcanist 1/1",
        "*, *, X 10/9, *, *, X 15/13",
        "*, *, X 10/9, X 14/12, *, *, X 19/16, X 23/19",
        attacks=0,
        side={"trinkets": ["Azerite Portrait"]},
    ),
    "Lurking Leviathan": Scene(
        "golden Buzzing Vermin; X",
        "+*, Beetle 5/2, +*, Beetle 8/2",
        "+*, Beetle 8/2, +*, Beetle 14/2",
    ),
    "N'raqi Sapper": gains(),
    "Nightmare Par-tea Guest": gains(),
    "Razorfen Vineweaver": Scene("X", "X 9/9", "X 13/13"),
    "Sanguine Refiner": Scene(
        f"X; {CAMPER}", "Tusked Camper 3/53", "Tusked Camper 4/55", attacks=2, against=WALL
    ),
    "Sewer Lord": Scene("X", times(2, "+Sewer Rat 3/2"), times(2, "+golden Sewer Rat 6/4")),
    "Ship Master Eudora": Scene("X; Plain", "Plain 7/7", "Plain 7/7, Plain 13/13"),
    "Shipwrecked Rascal": gains(),
    "Titus Rivendare": Scene(
        "Buzzing Vermin; X; Titus Rivendare", times(3, "+Beetle 2/2"), times(4, "+Beetle 2/2")
    ),
    "Turquoise Skitterer": Scene("X", "+Beetle 7/7", times(2, "+Beetle 12/12")),
    # Tier 6
    "Choral Mrrrglr": Scene(
        "X", "X 7/14, X 14/15", "*, X 14/15, *, X 23/25", side={"hand": "Plain 2/9; Plain 7/1"}
    ),
    "Crimson Vindicator": Scene(
        "X; Plain",
        "*, Plain 4/3, *, X 14/11 shield",
        "*, Plain 4/3, *, *, *, Plain 7/5, *, X 23/17 shield",
    ),
    "Dark Puppeteer": spells_give((0, 4), (0, 8)),
    "Deathly Striker": Scene(
        fodder(4, "X"), "+*", "+*, +*", attacks=5, show=("summon",), side={"hand": "Undead"}
    ),
    "Deathstrider": Scene(
        "Roadboar; Sewer Rat; Buzzing Vermin; X",
        "+Half-Shell 2/3 taunt",
        times(2, "+Half-Shell 2/3 taunt"),
    ),
    "Falling Sky Golem": Scene("Waveling; X", "X 9/7 shield", "X 13/9 shield"),
    "Forsaken Weaver": after_rings("X", ("X 9/6", "X 12/6"), ("X 13/7", "X 19/7")),
    "Heroic Broodmother": Scene(
        "X",
        "X attacks, X 5/5 shield, Enemy attacks",
        "X attacks, X 5/5 shield, X attacks, X 5/5 shield",
        attacks=2,
        against="Enemy 1/99; Enemy 1/99",
        show=("attack", "buff"),
    ),
    "Nadina the Red": Scene(
        "X; Dragon; Dragon; Dragon; Dragon; Plain",
        times(3, "Dragon 1/1 shield"),
        times(4, "Dragon 1/1 shield"),
    ),
    "Ravaging Scorpid": Scene("X", "+Beetle 6/6", times(2, "+Beetle 10/10")),
    "Sanguine Champion": Scene(
        f"X; {CAMPER}", "Tusked Camper 4/43", "Tusked Camper 6/44", attacks=3
    ),
    "Snazzy Phantom": Scene("Risen Rider; X; Undead; Plain", "+*, Undead 3/3", "+*, Undead 5/5"),
    "The Shadow of Doubt": Scene("Roadboar; X; C'Thun 1/1", "C'Thun 5/6", "C'Thun 9/11"),
    "Ultraviolet Ascendant": Scene("X; Elemental; Plain", "Elemental 4/4", "Elemental 7/7"),
    # Tier 7
    "Champion of Sargeras": counts_as_a_deathrattle(),
    "Highkeeper Ra": Scene(f"X; {HAND_WATCHERS}", cards_gained(2), cards_gained(4)),
    "Jailbird Juggernaut": Scene(
        "X",
        "+Blood Golem 5/5, Enemy -5, Enemy -5",
        "+Blood Golem 10/10, Enemy -10, Enemy -5",
        attacks=2,
        against=WALL,
        show=("summon", "damage"),
    ),
    "Obsidian Ravager": Scene(
        "X; Plain; Plain; Plain",
        "Plain -5, Enemy -5",
        "Plain -5, Enemy -5, Enemy -5",
        against="Enemy 0/9; Plain 3/1 taunt; Enemy 0/9",
        show=HITS,
    ),
    "Sha of Fear": after_rings("X", ("X 9/9, *", "X 12/12, *"), ("X 13/13, *", "X 19/19, *")),
    "Stalwart Kodo": Scene(
        "golden Harmless Bonehead; X",
        f"{times(3, '+*, Skeleton 6/6')}, +Skeleton 1/1",
        f"{times(3, '+*, Skeleton 11/11')}, +Skeleton 1/1",
    ),
    "Stitched Salvager": Scene("Plain 2/3; X; Mech 0/4", "+Plain 2/3", "+Plain 2/3, +Mech 0/4"),
    "The Last One Standing": Scene(
        "X 1/1; Beast; Plain",
        times(2, "* 16/16"),
        f"{times(2, '* 16/16')}, {times(2, '* 31/31')}",
    ),
    # Outside the pool
    "Beetle": Scene(
        "X reborn",
        "+X 5/5",
        "+golden X 7/5",
        side={"counters": {"beetle_attack": 3, "beetle_health": 4}},
    ),
    "Sewer Rat": Scene("X", "+Half-Shell 2/3 taunt", "+golden Half-Shell 4/6 taunt"),
    "Y'Shaarj": Scene(
        "Aberration 2/3 taunt; Aberration 2/3 taunt; Aberration 2/3 taunt; X",
        times(2, "+Aberration 2/3"),
        times(3, "+Aberration 2/3"),
        attacks=4,
    ),
    "Dark Paradox (Tier 3)": Scene(
        "X reborn", "+X 9/7", "+golden X 18/13", side={"counters": {"battlecries_triggered": 2}}
    ),
    "Dark Paradox (Tier 4)": gains(),
    "Dark Paradox (Tier 5)": Scene(
        "X",
        f"{times(3, 'Enemy -5')}, X -9, Enemy -5",
        f"{times(4, 'Enemy -5')}",
        attacks=4,
        show=HITS,
    ),
    "Dark Paradox (Tier 6)": Scene("X", "+Blood Golem 5/5", "+Blood Golem 10/10"),
    "Ancestral Automaton": Scene(
        "Auto Assembler; X",
        "+X 6/6, X 8/7",
        "+X 6/6, X 11/9",
        side={"counters": {"automatons_summoned": 1}},
    ),
    "Auto Assembler": Scene("X", "+Ancestral Automaton 3/4", "+golden Ancestral Automaton 6/8"),
    "Bassgill": Scene(
        "X", "+Murloc 2/7", "+Murloc 2/7, +Murloc 3/1", side={"hand": "Murloc 3/1; Murloc 2/7"}
    ),
    "Bristlebach": Scene(fodder(2, "X"), "X 7/7", "X 9/9", attacks=2),
    "Bristlemane Scrapsmith": gains(deaths=1),
    "Fish of N'Zoth": Scene(
        "Sewer Lord; X taunt", times(4, "+Sewer Rat 3/2"), times(6, "+Sewer Rat 3/2"), attacks=2
    ),
    "Flourishing Frostling": Scene(
        "X reborn", "+X 6/3", "+golden X 12/5", side={"counters": {"elementals_played": 2}}
    ),
    "Maritime Extortionist": Scene(
        "X reborn", "+X 21/15", "+golden X 42/29", side={"counters": {"golden_minions_played": 2}}
    ),
    "Impulsive Trickster": Scene("X; Plain", "Plain 1/6", "Plain 1/6, Plain 1/11"),
    "Kaboom Bot": Scene(
        "X", "Enemy -5, X -9, Enemy -4", "Enemy -5, X -9, Enemy -4, Enemy -4", show=HITS
    ),
    "Monstrous Macaw": Scene(
        "X; Plain; Buzzing Vermin; Sewer Rat", "+Beetle 2/2", times(2, "+Beetle 2/2")
    ),
    "Nalaa the Redeemer": Scene(
        f"X; {ARCANIST}",
        "*, *, Runic Arcanist 6/5, *, *, Runic Arcanist 11/9",
        "*, *, Runic Arcanist 10/8, *, *, Runic Arcanist 19/15",
        attacks=0,
    ),
    "Prized Promo-Drake": Scene("X; Dragon; Mech", "X 9/9, Dragon 5/5", "X 13/13, Dragon 9/9"),
    "Scallywag": Scene(
        "X",
        "X attacks, +Sky Pirate 1/1, Sky Pirate attacks",
        "X attacks, +golden Sky Pirate 2/2, Sky Pirate attacks",
        attacks=2,
        show=("attack", "summon"),
    ),
    "Silver Goose": Scene(
        "X 1/50", "+Silver Fledgling 2/2 taunt", "+golden Silver Fledgling 4/4 taunt"
    ),
    "Sky Pirate Flagbearer": Scene("Pirate; X", "+Scallywag 3/1", "+golden Scallywag 6/2"),
    "Tide Oracle Morgl": Scene(
        "X", "Plain 3/8", "Plain 5/15", against="Enemy 2/7", side={"hand": "Plain"}
    ),
    "Operatic Belcher": Scene(
        "X; Murloc; Murloc", "Murloc 1/1 venomous", times(2, "Murloc 1/1 venomous")
    ),
    "Selfless Hero": Scene("X; Plain; Plain", "Plain 1/1 shield", times(2, "Plain 1/1 shield")),
    "Sneed's New Shredder": Scene(
        "X",
        "+Plain 2/7 shield",
        "+Plain 2/7 shield, +Mech 3/1 shield",
        side={"hand": "Mech 3/1; Plain 2/7"},
    ),
    "Vinespeaker": Scene(
        f"Waveling; {CAMPER} taunt; X 0/5",
        "Tusked Camper 4/42 taunt",
        "Tusked Camper 6/42 taunt",
        attacks=3,
    ),
}
WITH_A_TEST_OF_THEIR_OWN = {"C'Thun"}


@pytest.mark.parametrize("name", SCENES)
def test_a_minion_does_what_its_text_says(name):
    scene = SCENES[name]
    scene.check(scene.plain, name)
    scene.check(scene.golden, f"golden {name}")


@pytest.mark.parametrize(("deity", "heir"), [("C'Thun", "6/10"), ("golden C'Thun", "12/19")])
def test_cthun_wakes_after_four_aberrations_and_gives_its_stats(deity, heir):
    scene = Scene("Aberration taunt; " * 4 + "Plain 0/1", "", side={"deity": f"{deity} 6/9"})
    scene._replace(attacks=3).check("")
    scene._replace(attacks=4).check(f"+{deity} 6/9, Plain {heir}")


def test_a_sleeping_deity_keeps_what_it_is_given():
    board = "Faceless Converter 1/1 taunt; " * 4
    Scene(board, "", attacks=4, side=ASLEEP).check("+Y'Shaarj 9/5")


def test_every_minion_that_acts_in_combat_has_behaviour_and_a_test(shared):
    roster = json.loads((shared / "battlegrounds" / "live" / "roster.json").read_text())
    acting = {row["name"] for row in roster["minions"] if row["combat"] != "none"}
    keep_their_gains = {"Tarecgosa", "Persistent Poet"}  # which shows only after the combat
    assert acting - set(SCENES) == keep_their_gains


def test_every_declared_minion_has_a_test():
    declared = {d.name for d in CARDS.declarations if d.type == "minion"}
    assert declared == set(SCENES) | WITH_A_TEST_OF_THEIR_OWN
