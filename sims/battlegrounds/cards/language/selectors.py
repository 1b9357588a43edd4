"""Selectors: which minions an ability hears about, or acts on."""

from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, NO_TRIBE, Keyword, Tribe

Trait = Tribe | Keyword


class Selector(NamedTuple):
    group: str = "none"
    tribes: Tribe = NO_TRIBE
    having: Keyword = NO_KEYWORDS
    lacking: Keyword = NO_KEYWORDS
    relation: str = "any"
    pick: str = "all"
    limit: int = 1

    def only(self, *traits: Trait) -> "Selector":
        tribes = sum(trait for trait in traits if isinstance(trait, Tribe))
        having = sum(trait for trait in traits if isinstance(trait, Keyword))
        return self._replace(tribes=self.tribes | tribes, having=self.having | having)

    def without(self, keywords: Keyword) -> "Selector":
        return self._replace(lacking=self.lacking | keywords)


nobody = Selector()
this = Selector("self", relation="self")
subject = Selector("subject")  # the minion that the event is about
target = Selector("target")  # the minion that the player chose
it = Selector("it")  # the minion that this ability last made or moved
enemies = Selector("enemy")
everyone = Selector("everyone")
neighbours = Selector("neighbours")
subject_neighbours = Selector("subject_neighbours")
offers = Selector("tavern")
friend_or_offer = Selector("friendly_or_tavern")


def friendly(*traits: Trait) -> Selector:
    return Selector("friendly").only(*traits)


def other(*traits: Trait, among: str = "friendly") -> Selector:
    return Selector(among, relation="other").only(*traits)


def random(group: Selector, count: int = 1) -> Selector:
    """Different minions of the group, never one that is already dying."""
    return group._replace(pick="random", limit=count)


def leftmost(group: Selector) -> Selector:
    return group._replace(pick="leftmost")


def rightmost(group: Selector) -> Selector:
    return group._replace(pick="rightmost")


def both_ends(group: Selector) -> Selector:
    return group._replace(pick="ends")


def one_of_each_tribe(group: Selector, at_most: int = len(Tribe)) -> Selector:
    return group._replace(pick="each_tribe", limit=at_most)
