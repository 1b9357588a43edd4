import pytest

from arenalab._errors import InputError
from arenalab.experiments.partition_keys import parse_key, partition_key
from arenalab.experiments.profiles.by_name import load_by_name
from arenalab.pipelines.partitions import Days, chosen_partitions
from arenalab.warehouse.ledger.batches import Partition


def test_a_key_names_its_partition_whatever_the_profile_is_called():
    partition = Partition(day="2026-03-01", profile="a seed 1", run_seed=2)
    assert parse_key(partition_key(partition)) == partition


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("2026-03-01", "does not name a day, a profile and a seed"),
        ("20260301 quick seed 0", "does not name a day"),
        ("2026-03-01 quick seed 01", "does not name a day"),
        ("2026-03-01 quick seed -1", '"-1" is not a whole number from 0 to 2147483647'),
        ("2025-03-01 quick seed 0", "is not from 2026-01-01 through today"),
    ],
)
def test_a_key_that_was_typed_wrongly_is_refused(key, message):
    with pytest.raises(InputError, match=message):
        parse_key(key)


@pytest.mark.parametrize(
    ("days", "message"),
    [
        ({"seed": -1}, '"-1" is not a whole number from 0 to 2147483647'),
        ({"seed": 2**31}, "is not a whole number from 0 to 2147483647"),
        ({"first_day": "1.3.2026"}, "is not a day of the form YYYY-MM-DD"),
        ({"first_day": "2026-03-02", "last_day": "2026-03-01"}, "is after last_day"),
        ({"profile": "quik"}, 'Did you mean "quick"'),
    ],
)
def test_the_launchpad_checks_what_the_command_line_checks(days, message):
    with pytest.raises(InputError, match=message):
        chosen_partitions(Days(**days))


def test_a_profile_that_the_home_has_never_seen_is_asked_for(home):
    with pytest.raises(InputError, match='No file is known for the profile "mine"'):
        load_by_name(home, "mine")
