"""Patch 20.0.2, of April 2021."""

from pathlib import Path

from arenalab.sims.battlegrounds.cards.facts import Rules, read_facts
from arenalab.sims.battlegrounds.cards.language.declarations import CardSet
from arenalab.sims.battlegrounds.cards.patch_20_0_2.minions import MINIONS
from arenalab.sims.battlegrounds.cards.patch_20_0_2.powers import POWERS
from arenalab.sims.battlegrounds.cards.patch_20_0_2.retired import RETIRED
from arenalab.sims.battlegrounds.cards.patch_20_0_2.spells import PRIZES, SECRETS, SPELLS

RULES = Rules(
    pool_copies=(16, 15, 13, 11, 9, 7),
    tavern_size=(3, 4, 4, 5, 5, 6),
    upgrade_cost=(5, 7, 8, 9, 10),
    tribes_in_lobby=5,
    starting_health=40,
    first_gold=3,
    max_gold=10,
    minion_cost=3,
    refresh_cost=1,
    sell_price=1,
    triple_reward="Triple Reward",
)

CARDS = CardSet(
    version="20.0.2",
    rules=RULES,
    facts=read_facts(Path(__file__).with_name("facts.json")),
    declarations=[*MINIONS, *RETIRED, *POWERS, *SPELLS, *PRIZES, *SECRETS],
)
