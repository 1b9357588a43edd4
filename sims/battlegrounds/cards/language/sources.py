"""Sources: where a card that is summoned, gained or discovered comes from."""

from collections.abc import Callable
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.amounts import Number, tavern_tier
from arenalab.sims.battlegrounds.cards.language.selectors import Selector, Trait, nobody
from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, Keyword, Tribe

NEVER, IF_GOLDEN, ALWAYS = (False, False), (False, True), (True, True)
HIGHEST_DRAWN_TIER = 6


class Source(NamedTuple):
    kind: str = "nowhere"
    names: tuple[str, ...] = ()
    accepts: Callable[[Facts], bool] | None = None  # picks the candidates, where none are named
    others_only: bool = False
    golden: tuple[bool, bool] = NEVER  # when made by the plain card, and by the golden one
    tiers: tuple[Number, Number] | None = None
    of: Selector = nobody
    stats: tuple[Number, Number] | None = None  # in the place of the card's own


def card(name: str) -> Source:
    return Source("card", (name,))


def token(name: str) -> Source:
    """The named minion, golden if its maker is."""
    return Source("card", (name,), golden=IF_GOLDEN)


def _pool_minion_with(traits: tuple[Trait, ...], *, all_tribes: bool) -> Callable[[Facts], bool]:
    wanted = nobody.only(*traits)

    def accepts(facts: Facts) -> bool:
        if not facts.in_pool or wanted.having not in facts.plain.keywords:
            return False
        if facts.tier > HIGHEST_DRAWN_TIER:
            return False
        if not wanted.tribes:
            return True
        return wanted.tribes in facts.tribes and (all_tribes or facts.tribes != Tribe.ALL)

    return accepts


def from_pool(*traits: Trait, tier: Number | None = None, unlike: Selector = nobody) -> Source:
    """A minion out of the shared pool: of `tier`, or else of any tier that the tavern offers."""
    tiers = (1, tavern_tier) if tier is None else (tier, tier)
    accepts = _pool_minion_with(traits, all_tribes=True)
    return Source("pool", accepts=accepts, tiers=tiers, of=unlike)


def any_minion(*traits: Trait, tier: Number | None = None) -> Source:
    """One of the lobby's minions, each as likely, for a combat. A tribe excludes Amalgadon."""
    accepts = _pool_minion_with(traits, all_tribes=False)
    return Source("list", accepts=accepts, tiers=None if tier is None else (tier, tier))


def one_named(*names: str) -> Source:
    """One of these minions, each as likely, for a combat."""
    return Source("list", accepts=lambda facts: facts.name in names)


def another(source: Source) -> Source:
    """Never the card that is being declared."""
    return source._replace(others_only=True)


def golden(source: Source) -> Source:
    return source._replace(golden=ALWAYS)


def golden_if_this_is(source: Source) -> Source:
    return source._replace(golden=IF_GOLDEN)


def plain_copy(minion: Selector) -> Source:
    return Source("plain_copy", of=minion)


def exact_copy(minion: Selector) -> Source:
    return Source("exact_copy", of=minion)


def revived(minion: Selector) -> Source:
    """The minion as printed, with 1 health."""
    return Source("revival", of=minion)


def first_to_die(tribe: Tribe) -> Source:
    return Source("fallen", of=nobody.only(tribe))


def first_to_die_whole(tribe: Tribe, but: Keyword = NO_KEYWORDS) -> Source:
    """With the most stats that they had."""
    return Source("fallen_whole", of=nobody.only(tribe).without(but))


def from_hand(minion: Selector) -> Source:
    """A card can be summoned from the hand once in a combat."""
    return Source("hand", of=minion.without(Keyword.SUMMONED))


def up_to_tavern_tier(*traits: Trait) -> Source:
    """A minion that is gained in a phased combat."""
    return any_minion(*traits)._replace(tiers=(1, tavern_tier))


def with_stats(source: Source, attack: Number, health: Number) -> Source:
    return source._replace(stats=(attack, health))


def prize(tier: int) -> Source:
    return Source("list", accepts=lambda facts: facts.prize_tier == tier)


def hero_power(*, but: tuple[str, ...]) -> Source:
    return Source("list", accepts=lambda facts: facts.type == "power" and facts.name not in but)


any_secret = Source("list", accepts=lambda facts: facts.type == "secret")
last_opponents_minion = Source("last_opponent")
dead_players_minion = Source("dead_player")
third_copy = Source("pair")
starting_minion = Source("warband")
of_commonest_tribe = up_to_tavern_tier()._replace(kind="common_tribe")
deity = Source("deity")
