"""The patch as a whole: its facts, and that no card lacks behaviour."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pytest

from arenalab.sims.battlegrounds.cards import patch_20_0_2
from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS, Keyword, Tribe
from arenalab.sims.battlegrounds.engine.native import lib
from arenalab.sims.battlegrounds.engine.patch import known_patches, load_patch


@pytest.mark.parametrize("version", known_patches())
def test_no_card_lacks_behaviour(version):
    patch = load_patch(version)
    assert [card.name for card in patch.lacking_behaviour] == []


def test_no_card_with_a_text_is_idle():
    patch = load_patch("20.0.2")
    idle = [
        card.name
        for index, card in enumerate(patch.cards)
        for form in patch.c.cards[index].forms
        if card.has_effect
        and not form.hooks
        and not form.printed.keywords & (Keyword.CLEAVE | Keyword.ATTACKS_WEAKEST)
    ]
    assert set(idle) <= {"Amalgam", "Nightmare Amalgam"}  # their text only lists their tribes


def test_the_patch_has_127_minions_and_56_heroes():
    patch = load_patch("20.0.2")
    by_tier = Counter(card.tier for card in patch.cards if card.in_pool)
    assert [by_tier[tier] for tier in range(1, 7)] == [17, 23, 27, 24, 21, 15]
    assert len(patch.names("hero")) == 56


@pytest.mark.parametrize(
    ("keyword", "trigger"),
    [(Keyword.BATTLECRY, lib.ON_USE), (Keyword.DEATHRATTLE, lib.ON_DEATHRATTLE)],
)
def test_declarations_agree_with_the_cards_tags(keyword, trigger):
    patch = load_patch()
    for index, card in enumerate(patch.cards):
        if card.type == "minion":
            declared = bool(patch.c.cards[index].forms[0].hooks >> trigger & 1)
            assert declared == (keyword in card.plain.keywords), card.name


def test_python_and_c_agree_on_the_bits_of_traits():
    for keyword in Keyword:
        assert keyword == getattr(lib, f"KW_{keyword.name}")
    for tribe in Tribe:
        assert tribe == getattr(lib, f"TRIBE_{tribe.name}")


def test_facts_agree_with_the_roster(shared):
    roster = json.loads((shared / "battlegrounds" / "roster.json").read_text())
    patch = load_patch("20.0.2")

    def visible(names):
        return {keyword for keyword in VISIBLE_KEYWORDS if keyword.name.lower() in names}

    for row in roster["minions"] + roster["tokens"]:
        card = patch.cards[patch.find(row["id"])]
        assert (card.name, card.tier, card.golden.id) == (
            row["name"],
            row["tier"],
            row["golden_id"],
        )
        assert card.tribes == (Tribe[row["tribe"]] if row["tribe"] else 0)
        assert card.in_pool == (row in roster["minions"])
        for form, expected in ((card.plain, row), (card.golden, row.get("golden"))):
            if expected:
                assert (form.attack, form.health) == (expected["attack"], expected["health"])
                assert set(form.keywords & VISIBLE_KEYWORDS) == visible(expected["keywords"]), card
    for row in roster["minions"]:
        card = patch.cards[patch.find(row["id"])]
        assert (Keyword.LEGENDARY in card.plain.keywords) == row["legendary"]
        assert set(card.lobby_tribes) == {Tribe[t.removesuffix("S")] for t in row["lobby_tribes"]}
    for row in roster["heroes"]:
        hero = patch.cards[patch.find(row["id"], "hero")]
        index = patch.find(hero.power, "power")
        assert (hero.health, patch.cards[index].cost) == (row["health"], row["power_cost"])
        assert bool(patch.c.cards[index].forms[0].hooks >> lib.ON_USE & 1) != row["passive"]
    for row in roster["darkmoon_prizes"]:
        assert patch.cards[patch.find(row["id"], "spell")].prize_tier == (row["prize_tier"] or 0)


@pytest.mark.skipif(not find_spec("hearthstone_data"), reason="hearthstone-data is not installed")
def test_the_generator_writes_the_committed_facts(tmp_path):
    folder = Path(patch_20_0_2.__file__).parent
    shutil.copy(folder / "sources.toml", tmp_path)
    command = [sys.executable, "-m", "arenalab.sims.battlegrounds.cards.generate_facts", tmp_path]
    subprocess.run(command, check=True, cwd=folder.parents[3])
    assert (tmp_path / "facts.json").read_text() == (folder / "facts.json").read_text()
