"""The patch as a whole: its facts, what is modelled, and how a balance patch is noticed."""

import json
from collections import Counter
from types import SimpleNamespace

import pytest

from arenalab.sims.battlegrounds.cards.generate_facts import changes
from arenalab.sims.battlegrounds.cards.patch_37_0_0 import CARDS, coverage
from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine.native import lib
from arenalab.sims.battlegrounds.engine.patch import Patch, load_patch
from tests.sims.battlegrounds.cards.patch_37_0_0.scenes import Scene


def test_the_pool_has_240_minions_and_12_of_tier_7():
    by_tier = Counter(card.tier for card in CARDS.facts if card.in_pool)
    assert [by_tier[tier] for tier in range(1, 8)] == [22, 34, 43, 57, 52, 32, 12]


def test_no_minion_of_the_pool_lacks_behaviour():
    lacking = [c.name for c in CARDS.facts if c.in_pool and c.id in CARDS.not_modelled]
    assert lacking == ["Dark Paradox"]  # a placeholder: each of its five forms is declared


def test_the_deathrattle_tag_and_the_declarations_agree():
    patch = load_patch("37.0.0")
    for index, card in enumerate(patch.cards):
        if card.in_pool:
            declared = bool(patch.c.cards[index].forms[0].hooks >> lib.ON_DEATHRATTLE & 1)
            assert declared == (Keyword.DEATHRATTLE in card.plain.keywords), card.name


def test_the_lists_of_exceptions_name_real_and_undeclared_cards():
    undeclared = {card.name for card in CARDS.facts} - {d.name for d in CARDS.declarations}
    assert undeclared >= coverage.NO_BEARING | coverage.ALSO_ACT


def test_facts_agree_with_the_roster(shared):
    roster = json.loads((shared / "battlegrounds" / "live" / "roster.json").read_text())
    patch = load_patch("37.0.0")
    for row in roster["minions"] + roster["tier_7"] + roster["tokens"] + roster["dark_paradox"]:
        card = patch.cards[patch.find(row["id"])]
        assert (card.tier, card.golden.id) == (row["tier"], row["golden_id"])
        tribes = ["MECH" if name == "MECHANICAL" else name for name in row["tribes"]]
        everything = [tribe.name for tribe in patch.rules.tribes]
        assert {tribe.name for tribe in card.tribes} == set(
            everything if tribes == ["ALL"] else tribes
        )
        for form, expected in ((card.plain, row), (card.golden, row["golden"])):
            assert (form.attack, form.health) == (expected["attack"], expected["health"])
            words = {keyword.name.lower() for keyword in form.keywords & VISIBLE_KEYWORDS}
            assert words == set(expected["keywords"]) - {"magnetic"}, card.name


def test_a_new_number_needs_no_new_declaration(monkeypatch):
    def buffed(card):
        is_it = card.name == "Glim Guardian"
        return card._replace(plain=card.plain._replace(numbers=(7,))) if is_it else card

    patch = Patch(CARDS._replace(facts=list(map(buffed, CARDS.facts))))
    monkeypatch.setattr(
        "arenalab.sims.battlegrounds.formats.fights.fight.load_patch", lambda _: patch
    )
    Scene("X", "").check("X 12/5", "Glim Guardian")


def test_a_card_whose_text_changed_is_not_modelled_until_it_is_accepted():
    texts = {card.id: card.text for card in CARDS.facts}
    wolf = next(card.id for card in CARDS.facts if card.name == "Wolf Pup")
    found = coverage.find_not_modelled(CARDS.facts, CARDS.declarations, texts | {wolf: "older"})
    assert found == CARDS.not_modelled | {wolf}


@pytest.mark.parametrize(
    ("after", "line"),
    [
        ([{"id": "A", "name": "Ant", "text": "1", "tier": 1}], None),
        (
            [{"id": "A", "name": "Ant", "text": "1", "tier": 2}],
            "Numbers changed, nothing to do: Ant",
        ),
        (
            [{"id": "A", "name": "Ant", "text": "2"}],
            "Text changed, check its declaration: Ant: Bite.",
        ),
        ([], "Gone: Ant"),
    ],
)
def test_the_generator_lists_what_changed(after, line):
    before = [{"id": "A", "name": "Ant", "text": "1", "tier": 1}]
    cards = {"A": SimpleNamespace(description="<b>Bite.</b>")}
    assert list(changes(before, after, {"A": "1"}, cards)) == ([line] if line else [])
