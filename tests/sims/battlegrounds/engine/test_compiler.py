import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.facts import Facts, Form
from arenalab.sims.battlegrounds.cards.language.amounts import per_rank
from arenalab.sims.battlegrounds.cards.language.declarations import minion, spell
from arenalab.sims.battlegrounds.cards.language.effects import buff, summon
from arenalab.sims.battlegrounds.cards.language.selectors import friendly, this
from arenalab.sims.battlegrounds.cards.language.sources import token
from arenalab.sims.battlegrounds.cards.language.triggers import after_upgrade, deathrattle, on_sell
from arenalab.sims.battlegrounds.cards.patch_20_0_2 import CARDS
from arenalab.sims.battlegrounds.engine.compiler import DeclarationError
from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import Patch, load_patch
from tests.sims.battlegrounds.engine.seating import stats

NEWCOMER = Facts(
    id="NEW_001",
    name="Pawnbroker",
    type="minion",
    plain=Form("NEW_001", 1, 1),
    golden=Form("NEW_001_G", 2, 2),
    tier=1,
    in_pool=True,
    has_effect=True,
)


def patch_with(*declarations):
    facts = [*CARDS.facts, NEWCOMER]
    return Patch(CARDS._replace(facts=facts, declarations=[*CARDS.declarations, *declarations]))


def test_a_new_card_is_one_declaration():
    patch = patch_with(minion("Pawnbroker", on_sell(friendly(), buff(this, per_rank(2), 0))))
    lobby = Lobby(0, hero_choices=0, patch=patch)
    seat = lobby.seats[0]
    offered = sum(offer.name == "Pawnbroker" for player in lobby.seats for offer in player.tavern)
    assert lobby.copies_in_pool("Pawnbroker") + offered == 16
    seat.set_board(["Imp", "Pawnbroker", Minion("Pawnbroker", golden=True)])
    seat.sell(0)
    assert stats(seat.board) == [(3, 1), (6, 2)]


def test_a_minion_without_behaviour_is_out_of_the_pool_and_refused_by_name():
    patch = patch_with()
    assert patch.lacking_behaviour == [NEWCOMER]
    assert sum(card.in_pool for card in patch.cards) == 127
    with pytest.raises(InputError, match='"Pawnbroker" is not implemented'):
        patch.find("pawnbroker")


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        (minion("Pawnbrokr"), 'no card "Pawnbrokr"'),
        (minion("Alleycat"), "declared twice"),
        (spell("Pawnbroker"), "is not a spell"),
        (minion("Pawnbroker", deathrattle(summon(token("Tabycat")))), 'Did you mean "Tabbycat"'),
        (minion("Pawnbroker", after_upgrade(buff(this, 1, 1))), "only a hero"),
    ],
)
def test_a_wrong_declaration_is_explained(declaration, message):
    with pytest.raises(DeclarationError, match=message):
        patch_with(declaration)


def test_a_card_is_found_by_name_in_any_case_or_by_id():
    patch = load_patch()
    assert patch.find("  spawn of n\N{RIGHT SINGLE QUOTATION MARK}zoth") == patch.find("OG_256")
    assert patch.find("TB_BaconUps_093") == patch.find("Alleycat")
    assert patch.is_golden_id("TB_BaconUps_093")
    assert not patch.is_golden_id("Alleycat")


def test_an_unknown_card_or_patch_is_explained():
    with pytest.raises(InputError, match=r'no minion "Kabom Bot" .* Did you mean "Kaboom Bot"'):
        load_patch().find("Kabom Bot")
    with pytest.raises(InputError, match='no minion "Deathwing"'):
        load_patch().find("Deathwing")
    with pytest.raises(InputError, match=r"The patches are 20\.0\.2"):
        load_patch("1.0")
