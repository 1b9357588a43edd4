"""The monsters and items of "Learning Combat in NetHack" (Campbell and Verbrugge, 2017)."""


def _names(listed: str, prefix: str = "") -> tuple[str, ...]:
    return tuple(prefix + name for name in listed.split(", "))


MONSTERS = _names(
    "hell hound, trapper, lich, disenchanter, captain, ice devil, baluchitherium, nalfeshnee, "
    "Olog-hai, pit fiend, guardian naga, Nazgul"
)

WEAPONS = {
    "iron": _names(
        "aklys, athame, axe, battle-axe, broadsword, dagger, dwarvish mattock, "
        "dwarvish short sword, dwarvish spear, flail, grappling hook, javelin, katana, knife, "
        "lance, long sword, mace, morning star, orcish dagger, orcish short sword, orcish spear, "
        "pick-axe, scimitar, short sword, spear, stiletto, trident, two-handed sword, war hammer"
    ),
    "silver": _names("silver dagger, silver saber, silver spear"),
    "wood": _names(
        "club, elven broadsword, elven dagger, elven short sword, elven spear, quarterstaff"
    ),
    "metal": _names("scalpel, tsurugi"),
    "launcher": _names("bow, crossbow, elven bow, orcish bow, sling, yumi"),
}

# Every gem is the same to a sling, so one stands for them all.
PROJECTILES = _names(
    "diamond, arrow, crossbow bolt, elven arrow, flint stone, orcish arrow, rock, silver arrow, ya"
)

ARMOR = _names(
    "alchemy smock, banded mail, black dragon scale mail, blue dragon scale mail, "
    "bronze plate mail, chain mail, cloak of displacement, cloak of invisibility, "
    "cloak of magic resistance, cloak of protection, cornuthaum, crystal plate mail, "
    "dented pot, dunce cap, dwarvish cloak, dwarvish iron helm, dwarvish mithril-coat, "
    "dwarvish roundshield, elven boots, elven cloak, elven leather helm, elven mithril-coat, "
    "elven shield, fedora, fumble boots, gauntlets of dexterity, gauntlets of fumbling, "
    "gauntlets of power, gray dragon scale mail, green dragon scale mail, Hawaiian shirt, "
    "helm of brilliance, helm of opposite alignment, helm of telepathy, helmet, high boots, "
    "iron shoes, jumping boots, kicking boots, large shield, leather armor, leather cloak, "
    "leather gloves, leather jacket, levitation boots, low boots, mummy wrapping, "
    "oilskin cloak, orange dragon scale mail, orcish chain mail, orcish cloak, orcish helm, "
    "orcish ring mail, orcish shield, plate mail, red dragon scale mail, ring mail, robe, "
    "scale mail, shield of reflection, silver dragon scale mail, small shield, speed boots, "
    "splint mail, studded leather armor, T-shirt, water walking boots, "
    "white dragon scale mail, yellow dragon scale mail"
)

POTIONS = _names(
    "acid, blindness, booze, confusion, extra healing, full healing, gain ability, "
    "gain energy, gain level, hallucination, healing, invisibility, monster detection, "
    "restore ability, sickness, sleeping",
    prefix="potion of ",
)

SCROLLS = _names(
    "confuse monster, destroy armor, fire, food detection, gold detection, light, punishment, "
    "remove curse, scare monster",
    prefix="scroll of ",
)

WANDS = _names(
    "cancellation, cold, death, fire, lightning, locking, magic missile, make invisible, "
    "opening, polymorph, sleep, slow monster, speed monster, striking, undead turning",
    prefix="wand of ",
)
