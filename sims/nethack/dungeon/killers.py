"""How often each monster and depth is drawn: mostly as often as it ends real games.

The counts are of 466 deaths, of players in the 2020 TNNT tournament and of the bot AutoAscend.
Left out are shopkeepers and the watch, who kill only those who anger them, unique monsters,
and monsters that cannot walk.
"""

from arenalab.sims.nethack.catalog import catalog, species_named

DEPTH_WEIGHTS = (50, 38, 43, 46, 49, 38, 45, 25, 14, 12, 6, 4, *[3] * 8)
"""From depth 1 to 20. Smoothed, and raised for depth 1, where bots spend most of a game."""

_WEIGHT_OF_A_DEATH = 3  # against 1 for any monster that NetHack makes at random
_KILLERS_BY_DEATHS = {
    18: "soldier ant",
    14: "giant bat",
    12: "rothe, gnome lord",
    11: "giant ant",
    10: "dwarf",
    9: "gnome, jackal",
    8: "fox, small mimic, rabid rat",
    7: "white unicorn, rope golem, fire ant, coyote, little dog",
    6: "kobold zombie, sewer rat, giant spider, dwarf lord",
    5: "gnome king, wolf, water moccasin, homunculus",
    4: "water demon, kobold, large mimic, hobbit, goblin, iguana, killer bee, leocrotta, "
    "werejackal, hobgoblin",
    3: "owlbear, gecko, grid bug, pony, giant mimic, Green-elf, orc zombie, mumak, dwarf zombie, "
    "jaguar",
    2: "gnome zombie, vampire lord, wererat, gold golem, air elemental, troll, minotaur, "
    "gnomish wizard, dingo, human mummy, kitten, plains centaur, ape, newt, cave spider, "
    "housecat, hill orc",
}
_BYSTANDERS = {"floating eye", "gas spore", "acid blob", "shrieker"}
"""They move, but never attack."""


def can_be_foe(name: str) -> bool:
    """Whether it comes at the hero. Those that do not take part only as bystanders."""
    species = species_named(name)
    return species.speed > 0 and species.name not in _BYSTANDERS


def species_weights() -> dict[str, int]:
    """Of every monster that is a foe by default."""
    ordinary = (species.name for species in catalog().species if species.is_ordinary)
    weights = dict.fromkeys(filter(can_be_foe, ordinary), 1)
    for deaths, names in _KILLERS_BY_DEATHS.items():
        weights |= dict.fromkeys(names.split(", "), 1 + _WEIGHT_OF_A_DEATH * deaths)
    return weights
