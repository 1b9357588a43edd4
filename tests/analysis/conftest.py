import pytest

from arenalab.warehouse.store import Warehouse
from tests.analysis.made_up import MadeUp


@pytest.fixture
def store(home):
    return Warehouse(home)


@pytest.fixture
def made_up():
    return MadeUp()
