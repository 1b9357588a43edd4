import pytest

from arenalab.warehouse.store import Warehouse


@pytest.fixture
def store(home):
    return Warehouse(home)
