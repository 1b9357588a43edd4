import pytest

from tests.sims.battlegrounds.cards.minions.rulings import minion_of


@pytest.fixture(params=[1, 2], ids=["plain", "golden"])
def rank(request):
    """What most numbers in a card's text are multiplied by."""
    return request.param


@pytest.fixture
def this(request, rank):
    """The minion that the test is named after, plain and then golden, in the short form."""
    return "golden " * (rank - 1) + minion_of(request.node.originalname)
