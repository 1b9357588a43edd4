"""What the tests of single minions share."""

import re

from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.fights.minions import read_card
from arenalab.sims.battlegrounds.formats.fights.names import card_names
from tests.sims.battlegrounds.engine.seating import bonus, names, sit
from tests.sims.battlegrounds.engine.sparring import SEEDS, first_attack

# Minions that do nothing. Each is 1/1 unless it says otherwise.
BEAST, DEMON, MECH, MURLOC, PIRATE = "Tabbycat", "Imp", "Microbot", "Murloc Scout", "Sky Pirate"
NEUTRAL = "Plant"
ELEMENTAL = "Water Droplet"  # 2/2
DRAGON = "Dragonspawn Lieutenant"  # 2/3 taunt
SAME = (0, 0)


def minion_of(test_name):
    """The longest name that fits, so that Imp Mama's test is not Imp's."""

    def slug(name):
        return "_".join(re.findall("[a-z0-9]+", name.lower().replace("'", "")))

    names = load_patch().names()
    return max((name for name in names if test_name.startswith(f"test_{slug(name)}_")), key=len)


def cards(texts):
    return [read_card(text, "test", card_names(load_patch())) for text in texts]


def seated(*board, hand=(), tavern=None, against=(), **options):
    zones = {"board": cards(board), "hand": cards(hand), "against": cards(against)}
    return sit(**zones, tavern=tavern and cards(tavern), **options)


def playing(card, *board, position=None, target=NO_TARGET, **options):
    """The seat after it has played the card, at the far right unless told otherwise."""
    seat = seated(*board, hand=[card], **options)
    seat.play(0, position, target)
    return seat


def ending_turn(*board, **options):
    seat = seated(*board, **options)
    seat.end_turn()
    return seat


def gains(seat):
    return [bonus(seat, minion) for minion in seat.board]


def earned(seat):
    """The names in the hand, but for the reward that playing any golden minion brings."""
    return [name for name in names(seat.hand) if name != "Triple Reward"]


def card_facts(name):
    patch = load_patch()
    return patch.cards[patch.find(name)]


def random_summons(ours, count, **options):
    """The cards that the first attack summons over many seeds, which must be `count` each time."""
    found = set()
    for seed in SEEDS:
        summons = first_attack(ours, seed=seed, **options).summons
        assert len(summons) == count or summons[0].startswith("Khadgar")
        found |= {re.split(r" \d+/", summon)[0] for summon in summons}
    assert len(found) > 5
    return [card_facts(name) for name in found]
