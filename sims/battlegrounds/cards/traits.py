"""Tribes and keywords. Their bits are those of `engine/csrc/include/cards.h`."""

from enum import IntFlag, auto


class Tribe(IntFlag):
    BEAST = auto()
    DEMON = auto()
    DRAGON = auto()
    ELEMENTAL = auto()
    MECH = auto()
    MURLOC = auto()
    PIRATE = auto()
    QUILBOAR = auto()
    UNDEAD = auto()
    ABERRATION = auto()
    NAGA = auto()
    # All that a lobby is played with. `Rules.tribes` has those of a patch.
    ALL = BEAST | DEMON | DRAGON | ELEMENTAL | MECH | MURLOC | PIRATE


class Keyword(IntFlag):
    TAUNT = auto()
    DIVINE_SHIELD = auto()
    POISONOUS = auto()
    REBORN = auto()
    WINDFURY = auto()
    MEGA_WINDFURY = auto()
    CLEAVE = auto()
    ATTACKS_WEAKEST = auto()
    MAGNETIC = auto()
    GOLDEN = auto()
    LEGENDARY = auto()
    BATTLECRY = auto()
    DEATHRATTLE = auto()
    FRENZY = auto()
    FROZEN = auto()
    DORMANT = auto()
    TICKET = auto()
    BORROWED_REBORN = auto()
    VENOMOUS = 1 << 20
    STEALTH = auto()
    RALLY = auto()
    DEITY = auto()
    IMMUNE_ATTACKING = auto()
    REBORN_WHOLE = auto()
    SUMMONED = auto()


NO_TRIBE = Tribe(0)
NO_KEYWORDS = Keyword(0)

BEAST, DEMON, DRAGON, ELEMENTAL, MECH, MURLOC, PIRATE, QUILBOAR, UNDEAD, ABERRATION, NAGA = Tribe
TAUNT = Keyword.TAUNT
DIVINE_SHIELD = Keyword.DIVINE_SHIELD
POISONOUS = Keyword.POISONOUS
REBORN = Keyword.REBORN
WINDFURY = Keyword.WINDFURY
MEGA_WINDFURY = Keyword.MEGA_WINDFURY
GOLDEN = Keyword.GOLDEN
LEGENDARY = Keyword.LEGENDARY
BATTLECRY = Keyword.BATTLECRY
DEATHRATTLE = Keyword.DEATHRATTLE
FROZEN = Keyword.FROZEN
TICKET = Keyword.TICKET
VENOMOUS = Keyword.VENOMOUS
STEALTH = Keyword.STEALTH
RALLY = Keyword.RALLY
DEITY = Keyword.DEITY

# The keywords that a minion can gain or lose, and so the ones that a player writes down.
VISIBLE_KEYWORDS = (
    TAUNT | DIVINE_SHIELD | POISONOUS | REBORN | WINDFURY | MEGA_WINDFURY | VENOMOUS | STEALTH
)
