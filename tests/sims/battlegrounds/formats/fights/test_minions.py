import re

import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.minion import with_printed_stats
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.fights.minions import read_card, short_form
from arenalab.sims.battlegrounds.formats.fights.names import card_names


def understood(given):
    patch = load_patch()
    return short_form(with_printed_stats(patch, read_card(given, "here", card_names(patch))))


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("Alleycat", "Alleycat 1/1"),
        ("golden Kaboom Bot 6/6 divine shield", "golden Kaboom Bot 6/6 divine shield"),
        ("  KABOOM  bot (6 / 6) Divine_Shield, GOLDEN ", "golden Kaboom Bot 6/6 divine shield"),
        ("Mal\N{RIGHT SINGLE QUOTATION MARK}Ganis", "Mal'Ganis 9/7"),
        ("yo ho ogre reborn", "Yo-Ho-Ogre 2/6 taunt reborn"),
        ("Foe Reaper 4000 0/12 mega-windfury", "Foe Reaper 4000 0/12 mega windfury"),
        ("Goldrinn", "Goldrinn, the Great Wolf 4/4"),
        ("TB_BaconUps_093", "golden Alleycat 2/2"),
        ("Junkbot plants golden microbots plants", "Junkbot 1/5 golden microbots plants plants"),
        ({"name": "cfm_315", "golden": "Yes", "Attack ": "7"}, "golden Alleycat 7/2"),
        ({"name": "TB_BaconUps_093", "health": 5.0}, "golden Alleycat 2/5"),
        ({"name": "Annoy-o-Module"}, "Annoy-o-Module 2/4 taunt divine shield"),
        ({"name": "Annoy-o-Module", "keywords": []}, "Annoy-o-Module 2/4"),
        (
            {"name": "Voidlord", "keywords": "Divine Shield; reborn"},
            "Voidlord 3/9 divine shield reborn",
        ),
        ({"name": "Junkbot", "deathrattles": ["microbots"]}, "Junkbot 1/5 microbots"),
        ({"name": "Bolvar", "Fireblood": None, "attack": 3}, "Bolvar, Fireblood 3/7 divine shield"),
    ],
)
def test_both_forms_are_read_as_people_type_them(given, meant):
    assert understood(given) == meant


def test_every_minion_is_read_back_from_its_short_form():
    for name in load_patch().names():
        for written in (understood({"name": name}), understood({"name": name, "golden": True})):
            assert name in written
            assert understood(written) == written


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("Kabom Bot", 'here: no minion "Kabom Bot" in patch 20.0.2. Did you mean "Kaboom Bot"?'),
        ("golden Imp Gang Bos 3/3 taunt", 'Did you mean "Imp Gang Boss"?'),
        ("Bolvar Fireblod", 'Did you mean "Bolvar, Fireblood"?'),
        ("Golem", 'Did you mean "Harvest Golem" or'),
        ("Rat Pack 4/4 tuant", 'unknown word "tuant" beside Rat Pack. Did you mean "taunt"?'),
        ("Rat Pack divine sheild", 'Did you mean "divine shield"?'),
        ("goldn Rat Pack", 'Did you mean "golden"?'),
        ("Rat Pack 4 4", 'unknown word "4 4"'),
        ("Rat Pack 4/4/4", "write the stats once"),
        ("Rat Pack -1/4", 'attack: must be a whole number from 0 to 1,000,000, not "-1"'),
        ("Rat Pack 1.000/4", 'not "1.000"'),
        ("Rat Pack 4/0", "health: must be a whole number from 1"),
        ("taunt", "the name is missing"),
        ("Ysera", '"Ysera" is a hero, not a minion'),
        ("Rat " * 100, "longer than the limit"),
        (7, "must be text"),
        ({"name": "Rat", "atack": 1}, 'unknown key "atack". Did you mean "attack"?'),
        ({"name": "Rat", "attack": 1, "ATTACK": 2}, "given twice"),
        ({"name": "Rat", "attack": True}, "whole number"),
        ({"name": "Rat", "attack": float("nan")}, "whole number"),
        ({"name": "Rat", "attack": 10**5000}, "so long a number"),
        ({"name": "Rat", "golden": "maybe"}, "true or false"),
        ({"name": "Rat", "keywords": ["poisonus"]}, 'Did you mean "poisonous"?'),
        ({"name": "TB_BaconUps_093", "golden": False}, "but golden is false"),
        ({"attack": 1}, '"name" is missing'),
    ],
    ids=range(25),
)
def test_a_mistake_is_named_and_never_ignored(given, message):
    with pytest.raises(InputError, match=re.escape(message)):
        understood(given)
