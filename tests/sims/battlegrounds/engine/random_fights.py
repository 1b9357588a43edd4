"""Fights of patch 37.0.0 between any cards at all, to find what breaks."""

import random

from arenalab.sims.battlegrounds.cards.patch_37_0_0 import CARDS
from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine.battle import Matchup
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.position import DEITY_CARD, Position, make_warbands
from arenalab.sims.battlegrounds.engine.sizes import MAX_STAT

BATTLES = 20


def _declared(card_type):
    return [d.name for d in CARDS.declarations if d.type == card_type and d.name != DEITY_CARD]


MINIONS, POWERS, TRINKETS, GIFTS, SECRETS = map(
    _declared, ("minion", "power", "trinket", "gift", "secret")
)


def _side(chance, most):
    favourites = chance.sample(MINIONS, chance.choice([2, 4, 50]))

    def minion():
        keywords = chance.choice([None, Keyword(chance.getrandbits(22)) & VISIBLE_KEYWORDS])
        stats = chance.choice([(None, None), (chance.randint(0, most), chance.randint(1, most))])
        gifts = tuple(chance.choices(GIFTS, k=chance.choice([0, 0, 1, 4])))
        golden = chance.random() < 0.3
        return Minion(chance.choice(favourites), *stats, golden, keywords, gifts=gifts)

    return Position(
        tier=chance.randint(1, 6),
        board=tuple(minion() for _ in range(chance.choice([0, 1, 4, 6, 7, 7]))),
        hand=tuple(minion() for _ in range(chance.choice([0, 3, 10]))),
        power=chance.choice(POWERS),
        power_used=True,
        trinkets=tuple(chance.choices(TRINKETS, k=chance.randint(0, 6))),
        secrets=tuple(chance.choices(SECRETS, k=chance.choice([0, 0, 2, 9]))),
        deity=Minion(chance.choice(["C'Thun", "Y'Shaarj"]), min(most, 999), min(most, 999)),
        counters={name: chance.randint(0, most) for name in chance.sample(CARDS.counters, 8)},
    )


def fight_at_random(fights):
    """Returns each fight's tally."""
    patch, tallies = load_patch("37.0.0"), []
    for seed in range(fights):
        chance = random.Random(seed)
        most = chance.choice([3, 10, 10, 40, MAX_STAT])
        player, opponent = make_warbands(patch, _side(chance, most), _side(chance, most))
        matchup = Matchup(player, [opponent])
        tally = matchup.simulate(BATTLES, seed)
        assert tally.wins + tally.ties + tally.losses == BATTLES
        assert abs(matchup.trace(opponent, seed).result) <= 6 + 7 * 7
        tallies.append(tally)
    return tallies
