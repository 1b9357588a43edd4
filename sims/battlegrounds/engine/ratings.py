"""The scripted expert's opinions of cards, in points of attack or health.

Stats and keywords speak for themselves, so a card that is not listed is judged by them alone.
"""

from functools import cache
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import (
    BATTLECRY,
    BEAST,
    DEATHRATTLE,
    DEMON,
    DIVINE_SHIELD,
    DRAGON,
    ELEMENTAL,
    GOLDEN,
    MECH,
    MURLOC,
    PIRATE,
    TAUNT,
    Keyword,
    Tribe,
)
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch

EACH_TRIBE = Tribe.ALL
FIRST, EARLY, LATE, LAST = -2, -1, 1, 2


class Opinion(NamedTuple):
    """See `Lore` in `csrc/include/bots.h`."""

    friends: Tribe | Keyword | None = None
    effect: float = 0
    effect_per_friend: float = 0
    battlecry: float = 0
    battlecry_per_friend: float = 0
    growth: float = 0
    growth_per_friend: float = 0
    feeds: float = 0
    rank: int = 0
    timing: int = lib.USE_LAST
    aim: int = lib.AIM_STRONGEST
    earliest_turn: int = 0


MINIONS = {
    "Alleycat": Opinion(battlecry=3.5),
    "Deck Swabbie": Opinion(battlecry=1),
    "Fiendish Servant": Opinion(effect=1, rank=EARLY),
    "Micro Machine": Opinion(growth=0.6),
    "Micro Mummy": Opinion(growth=0.6),
    "Murloc Tidecaller": Opinion(MURLOC, feeds=1),
    "Murloc Tidehunter": Opinion(battlecry=3),
    "Red Whelp": Opinion(DRAGON, effect=1.5, effect_per_friend=0.7),
    "Refreshing Anomaly": Opinion(battlecry=1),
    "Rockpool Hunter": Opinion(MURLOC, battlecry=2),
    "Scallywag": Opinion(effect=2, rank=EARLY),
    "Scavenging Hyena": Opinion(BEAST, effect_per_friend=1.5, rank=LATE),
    "Sellemental": Opinion(battlecry=2),
    "Vulgar Homunculus": Opinion(battlecry=-0.5),
    "Wrath Weaver": Opinion(DEMON, effect=1, feeds=3),
    "Freedealing Gambler": Opinion(battlecry=1.5, effect=-1),
    "Glyph Guardian": Opinion(effect=2, rank=EARLY),
    "Harvest Golem": Opinion(effect=3),
    "Imprisoner": Opinion(effect=2),
    "Kaboom Bot": Opinion(effect=4, rank=EARLY),
    "Kindly Grandmother": Opinion(effect=5, rank=EARLY),
    "Menagerie Mug": Opinion(EACH_TRIBE, battlecry_per_friend=1.7),
    "Metaltooth Leaper": Opinion(MECH, battlecry_per_friend=2),
    "Molten Rock": Opinion(ELEMENTAL, feeds=1),
    "Murloc Warleader": Opinion(MURLOC, effect_per_friend=1.5, rank=LATE),
    "Nathrezim Overseer": Opinion(DEMON, battlecry=4),
    "Old Murk-Eye": Opinion(MURLOC, effect_per_friend=1),
    "Pack Leader": Opinion(BEAST, effect_per_friend=1, feeds=2, rank=LATE),
    "Party Elemental": Opinion(ELEMENTAL, effect_per_friend=0.5, feeds=2),
    "Rabid Saurolisk": Opinion(DEATHRATTLE, effect=1.5, feeds=3),
    "Selfless Hero": Opinion(effect=4.5, rank=FIRST),
    "Southsea Captain": Opinion(PIRATE, effect_per_friend=1.5, rank=LATE),
    "Spawn of N'Zoth": Opinion(effect=7, rank=FIRST),
    "Steward of Time": Opinion(battlecry=1),
    "Tormented Ritualist": Opinion(effect=3.5),
    "Unstable Ghoul": Opinion(effect=1, rank=EARLY),
    "Waxrider Togwaggle": Opinion(DRAGON, effect_per_friend=2, rank=LATE),
    "Yo-Ho-Ogre": Opinion(effect=0.5),
    "Arcane Assistant": Opinion(ELEMENTAL, battlecry_per_friend=2),
    "Arm of the Empire": Opinion(TAUNT, growth_per_friend=0.8, rank=LATE),
    "Barrens Blacksmith": Opinion(effect=5, rank=EARLY),
    "Bloodsail Cannoneer": Opinion(PIRATE, battlecry_per_friend=2.5),
    "Coldlight Seer": Opinion(MURLOC, battlecry_per_friend=2),
    "Crystalweaver": Opinion(DEMON, battlecry_per_friend=2),
    "Deflect-o-Bot": Opinion(MECH, effect_per_friend=1.5, rank=EARLY),
    "Felfin Navigator": Opinion(MURLOC, battlecry_per_friend=2),
    "Hangry Dragon": Opinion(growth=1.6),
    "Houndmaster": Opinion(BEAST, battlecry=4),
    "Imp Gang Boss": Opinion(effect=3),
    "Infested Wolf": Opinion(effect=3.5),
    "Iron Sensei": Opinion(MECH, growth_per_friend=1.2, rank=LATE),
    "Khadgar": Opinion(DEATHRATTLE, effect_per_friend=1, rank=LAST),
    "Monstrous Macaw": Opinion(DEATHRATTLE, effect_per_friend=1.2, rank=FIRST),
    "Rat Pack": Opinion(effect=4.5, rank=EARLY),
    "Replicating Menace": Opinion(effect=4.5),
    "Salty Looter": Opinion(PIRATE, effect=1, feeds=2),
    "Screwjank Clunker": Opinion(MECH, battlecry=4),
    "Soul Devourer": Opinion(DEMON, battlecry=4, aim=lib.AIM_WEAKEST),
    "Soul Juggler": Opinion(DEMON, effect_per_friend=3, rank=LAST),
    "Southsea Strongarm": Opinion(PIRATE, battlecry=2.5),
    "Stasis Elemental": Opinion(battlecry=0.5),
    "Twilight Emissary": Opinion(DRAGON, battlecry=4),
    "Warden of Old": Opinion(effect=2, rank=EARLY),
    "Annoy-o-Module": Opinion(MECH, battlecry=4),
    "Bigfernal": Opinion(DEMON, growth_per_friend=0.8, feeds=2, rank=LATE),
    "Bolvar, Fireblood": Opinion(DIVINE_SHIELD, effect=2, effect_per_friend=1.5),
    "Cave Hydra": Opinion(effect=1, rank=FIRST),
    "Champion of Y'Shaarj": Opinion(TAUNT, growth_per_friend=1.2, rank=LATE),
    "Cobalt Scalebane": Opinion(growth=2.2),
    "Defender of Argus": Opinion(battlecry=4.5),
    "Drakonid Enforcer": Opinion(DIVINE_SHIELD, effect_per_friend=3, rank=LATE),
    "Goldgrubber": Opinion(GOLDEN, growth_per_friend=3),
    "Herald of Flame": Opinion(effect=3, rank=EARLY),
    "Junkbot": Opinion(MECH, effect_per_friend=3, rank=LAST),
    "Majordomo Executus": Opinion(ELEMENTAL, growth=2, feeds=2),
    "Mechano-Egg": Opinion(effect=10),
    "Menagerie Jug": Opinion(EACH_TRIBE, battlecry_per_friend=3.3),
    "Primalfin Lookout": Opinion(MURLOC, battlecry=4),
    "Qiraji Harbinger": Opinion(TAUNT, effect_per_friend=3, rank=LATE),
    "Ring Matron": Opinion(effect=7),
    "Ripsnarl Captain": Opinion(PIRATE, effect_per_friend=2.5, rank=LATE),
    "Savannah Highmane": Opinion(effect=6),
    "Security Rover": Opinion(effect=6),
    "Siegebreaker": Opinion(DEMON, effect_per_friend=0.7),
    "Toxfin": Opinion(MURLOC, battlecry=12),
    "Virmen Sensei": Opinion(BEAST, battlecry=4),
    "Wildfire Elemental": Opinion(effect=2, rank=EARLY),
    "Annihilan Battlemaster": Opinion(battlecry=14),
    "Baron Rivendare": Opinion(DEATHRATTLE, effect_per_friend=3, rank=LAST),
    "Brann Bronzebeard": Opinion(growth=3.5, rank=LATE),
    "Cap'n Hoggarr": Opinion(PIRATE, effect=1, feeds=1.5),
    "Faceless Taverngoer": Opinion(battlecry=4, aim=lib.AIM_BEST_OFFER),
    "Ironhide Direhorn": Opinion(effect=4, rank=EARLY),
    "King Bagurgle": Opinion(MURLOC, effect_per_friend=3, battlecry_per_friend=4, rank=FIRST),
    "Lightfang Enforcer": Opinion(EACH_TRIBE, growth_per_friend=3.2, rank=LATE),
    "Mal'Ganis": Opinion(DEMON, effect_per_friend=3, rank=LATE),
    "Mama Bear": Opinion(BEAST, effect=2, effect_per_friend=3, feeds=8, rank=LAST),
    "Murozond": Opinion(battlecry=3),
    "Mythrax the Unraveler": Opinion(EACH_TRIBE, growth_per_friend=2.2),
    "Nat Pagle, Extreme Angler": Opinion(effect=2, rank=EARLY),
    "Nomi, Kitchen Nightmare": Opinion(ELEMENTAL, effect=2, feeds=4),
    "Razorgore, the Untamed": Opinion(DRAGON, growth=2, growth_per_friend=1.8),
    "Seabreaker Goliath": Opinion(PIRATE, effect_per_friend=2, rank=EARLY),
    "Sneed's Old Shredder": Opinion(effect=9),
    "Strongshell Scavenger": Opinion(TAUNT, battlecry_per_friend=4),
    "Tavern Tempest": Opinion(battlecry=4),
    "Voidlord": Opinion(effect=8),
    "Amalgadon": Opinion(EACH_TRIBE, effect=3, battlecry_per_friend=5),
    "Dread Admiral Eliza": Opinion(PIRATE, effect=8, effect_per_friend=6, rank=EARLY),
    "Foe Reaper 4000": Opinion(rank=FIRST),
    "Gentle Djinni": Opinion(effect=11),
    "Ghastcoiler": Opinion(effect=16),
    "Goldrinn, the Great Wolf": Opinion(BEAST, effect_per_friend=8, rank=FIRST),
    "Imp Mama": Opinion(effect=12),
    "Kalecgos, Arcane Aspect": Opinion(BATTLECRY, growth=3, feeds=5),
    "Kangor's Apprentice": Opinion(MECH, effect_per_friend=4, rank=LATE),
    "Lieutenant Garr": Opinion(ELEMENTAL, feeds=3),
    "Lil' Rag": Opinion(ELEMENTAL, growth=2.5, feeds=6),
    "Nadina the Red": Opinion(DRAGON, effect_per_friend=6, rank=FIRST),
    "The Tide Razor": Opinion(effect=17),
    "Zapp Slywick": Opinion(effect=2, rank=EARLY),
    "Fish of N'Zoth": Opinion(DEATHRATTLE, effect_per_friend=2.5, rank=LAST),
    "Argent Braggart": Opinion(battlecry=30),
    # Retired before this patch, and met only in recorded games
    "Dire Wolf Alpha": Opinion(effect=2),
    "Mecharoo": Opinion(effect=2),
    "Mounted Raptor": Opinion(effect=3.5),
    "Pogo-Hopper": Opinion(battlecry=1),
    "Zoobot": Opinion(BEAST | DRAGON | MURLOC, battlecry=2.5),
    "Cobalt Guardian": Opinion(MECH, effect_per_friend=2.5, rank=EARLY),
    "Crowd Favorite": Opinion(BATTLECRY, growth=1, feeds=2),
    "Phalanx Commander": Opinion(TAUNT, effect_per_friend=1.5, rank=LATE),
    "Piloted Shredder": Opinion(effect=5),
    "Tortollan Shellraiser": Opinion(effect=2),
    "Menagerie Magician": Opinion(BEAST | DRAGON | MURLOC, battlecry=5),
}

POWERS = {
    "Buried Treasure": Opinion(timing=lib.USE_FIRST),
    "Trash for Treasure": Opinion(timing=lib.USE_NEVER),
    "Battle Brand": Opinion(timing=lib.USE_TO_REFRESH),
    "Boon of Light": Opinion(timing=lib.USE_FIRST, earliest_turn=6),
    "Temporal Tavern": Opinion(timing=lib.USE_TO_REFRESH),
    "Swap, Lock, & Shop It": Opinion(aim=lib.AIM_WEAKEST),
    "Bananarama": Opinion(timing=lib.USE_FIRST),
    "Graveyard Shift": Opinion(timing=lib.USE_NEVER),
    "Friendly Wager": Opinion(timing=lib.USE_FIRST),
    "Imprison": Opinion(timing=lib.USE_FIRST, aim=lib.AIM_BEST_OFFER),
    "Arcane Alteration": Opinion(timing=lib.USE_FIRST, aim=lib.AIM_WORST_OFFER),
    "For the Horde!": Opinion(timing=lib.USE_BEFORE_BUYING),
    "Pirate Parrrrty!": Opinion(timing=lib.USE_FOR_MINION),
    "Brick by Brick": Opinion(timing=lib.USE_FIRST),
    "Gonna Be Rich!": Opinion(aim=lib.AIM_BEST_EFFECT, earliest_turn=9),
    "Burbling": Opinion(timing=lib.USE_BEFORE_BUYING),
    "Piggy Bank": Opinion(earliest_turn=7),
    "Bob's Burgles": Opinion(timing=lib.USE_TO_REFRESH),
    "Prestidigitation": Opinion(timing=lib.USE_FIRST),
    "Reborn Rites": Opinion(aim=lib.AIM_BEST_EFFECT),
    "Puzzle Box": Opinion(timing=lib.USE_FOR_MINION),
    "Three Wishes": Opinion(timing=lib.USE_FIRST, earliest_turn=7),
}

# The expert picks a hero by how well it does with that power against other experts.
LIKING = {
    **dict.fromkeys(
        (
            "DIE, INSECTS!",
            "Sulfuras",
            "Swatting Insects",
            "Verdant Spheres",
            "Boon of Light",
            "Clairvoyance",
            "Three Wishes",
            "Tavern Lighting",
            "Wax Warband",
            "Reborn Rites",
            "Sharpen Blades",
            "Everbloom",
            "Prize Wall",
            "Lead Explorer",
        ),
        2,
    ),
    **dict.fromkeys(
        (
            "Piggy Bank",
            "Prestidigitation",
            "Manastorm",
            "Pirate Parrrrty!",
            "All Patched Up",
            "Tinker",
            "For the Horde!",
            "Come One, Come All!",
            "Puzzle Box",
            "I'll Take That!",
            "Adventure!",
            "Sprout It Out!",
            "Dream Portal",
            "A Tale of Kings",
            "Avatar of N'Zoth",
        ),
        1,
    ),
    **dict.fromkeys(
        (
            "Gone Fishing",
            "Stay Frosty",
            "Procrastinate",
            "Avalanche",
            "Friendly Wager",
            "Trash for Treasure",
            "Embrace Your Rage",
            "Battle Brand",
            "Wingmen",
            "Graveyard Shift",
            "Buried Treasure",
            "Swap, Lock, & Shop It",
            "Burbling",
            "Imprison",
        ),
        -1,
    ),
}


@cache
def compile_lore(patch: Patch) -> CData:
    """A `Lore[]`, by card."""
    rows = []
    for card in patch.cards:
        fields = (POWERS if card.type == "power" else MINIONS).get(card.name, Opinion())._asdict()
        if card.type == "power":
            fields["effect"] = LIKING.get(card.name, 0)
        friends = fields.pop("friends")
        if friends is not None:
            fields["friend_tribes" if isinstance(friends, Tribe) else "friend_keywords"] = friends
        rows.append(fields)
    return ffi.new("Lore[]", rows)
