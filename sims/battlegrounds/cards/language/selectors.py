"""Selectors: which minions an ability hears about, or acts on."""

from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, NO_TRIBE, Keyword, Tribe

Trait = Tribe | Keyword


class Limit(NamedTuple):
    """How many the plain card picks and how many the golden, times its `number`th number if any."""

    by_rank: tuple[int, int]
    number: int = 0


class Selector(NamedTuple):
    group: str = "none"
    tribes: Tribe = NO_TRIBE
    having: Keyword = NO_KEYWORDS
    lacking: Keyword = NO_KEYWORDS
    relation: str = "any"
    pick: str = "all"
    limit: int | Limit = 1
    kind: str = "any"
    name: str = ""  # of the minion that `kind` is about

    def only(self, *traits: Trait) -> "Selector":
        tribes = sum(trait for trait in traits if isinstance(trait, Tribe))
        having = sum(trait for trait in traits if isinstance(trait, Keyword))
        return self._replace(tribes=self.tribes | tribes, having=self.having | having)

    def without(self, keywords: Keyword) -> "Selector":
        return self._replace(lacking=self.lacking | keywords)

    def named(self, name: str) -> "Selector":
        return self._replace(kind="named", name=name)

    def not_named(self, name: str) -> "Selector":
        return self._replace(kind="not_named", name=name)

    def tribeless(self) -> "Selector":
        return self._replace(kind="tribeless")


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

# Only a phased combat has these.
each = target  # within `for_each`
defender = subject  # of a Rally
other_than_each = Selector("friendly_but_target")
left_neighbour = Selector("left_neighbour")
killer = Selector("killer")
hand = Selector("hand")  # its minions
board_and_hand = Selector("friendly_or_hand")
kept = Selector("kept")  # what this card has set aside with `keep`


def friendly(*traits: Trait) -> Selector:
    return Selector("friendly").only(*traits)


def other(*traits: Trait, among: str = "friendly") -> Selector:
    return Selector(among, relation="other").only(*traits)


def random(group: Selector, count: int = 1) -> Selector:
    """Different minions of the group, never one that is already dying."""
    return group._replace(pick="random", limit=count)


def leftmost(group: Selector, count: int = 1) -> Selector:
    return group._replace(pick="leftmost", limit=count)


def rightmost(group: Selector) -> Selector:
    return group._replace(pick="rightmost")


def both_ends(group: Selector) -> Selector:
    return group._replace(pick="ends")


def one_of_each_tribe(group: Selector, at_most: int = len(Tribe.ALL)) -> Selector:
    return group._replace(pick="each_tribe", limit=at_most)


def highest_attack(group: Selector) -> Selector:
    """Ties are broken at random, here and below."""
    return group._replace(pick="most_attack")


def lowest_attack(group: Selector, count: int = 1) -> Selector:
    return group._replace(pick="least_attack", limit=count)


def highest_health(group: Selector) -> Selector:
    return group._replace(pick="most_health")


def highest_tier(group: Selector) -> Selector:
    return group._replace(pick="highest_tier")


def unshielded_first(group: Selector) -> Selector:
    return group._replace(pick="unshielded_first")
