import pytest

from tests.warehouse.made_up import MadeUp
from warehouse.store import Warehouse


@pytest.fixture
def store(home):
    return Warehouse(home)


@pytest.fixture
def made_up():
    return MadeUp()
