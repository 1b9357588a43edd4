import pytest

from arenalab._errors import InputError
from arenalab.experiments.partition_keys import parse_key, partition_key
from arenalab.experiments.profiles.by_name import load_by_name
from arenalab.pipelines.partitions import Days, chosen_partitions
from arenalab.warehouse.ledger.batches import Partition


@pytest.mark.parametrize("name", ["quick", "a seed 1", "wait....", "é_1-2.3"])
def test_a_key_names_its_partition_and_can_be_typed_whatever_the_profile_is_called(name):
    partition = Partition(day="2026-03-01", profile=name, run_seed=2)
    assert parse_key(key := partition_key(partition)) == partition
    assert not any(refused in key for refused in (" ", ",", "[", "]", "..."))


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("2026-03-01", 'not of the form PROFILE/DAY/SEED. Did you mean "quick/2026-03-01/0"'),
        ("2026-03-01_smoke_seed_1", 'Did you mean "smoke/2026-03-01/1"'),
        ("quick/20260301/0", 'Did you mean "quick/2026-03-01/0"'),
        ("quick/2026-03-01/01", 'Did you mean "quick/2026-03-01/1"'),
        ("quick/2026-02-30/0", "not of the form"),
        ("quick/2026-03-01/-1", '"-1" is not a whole number from 0 to 2147483647'),
        ("quick/2025-03-01/0", "is not from 2026-01-01 through today"),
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
