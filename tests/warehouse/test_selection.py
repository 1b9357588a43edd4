import shutil
from datetime import date

import pytest

from arenalab._errors import InputError
from arenalab.warehouse.reading.lookup import find_episode
from arenalab.warehouse.reading.selection import EpisodeFilter, select
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask, publish
from tests.warehouse.damage import commit


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Warehouse(tmp_path_factory.mktemp("home"))
    publish(store, day=1, seeds=range(3), monsters=["lich"])
    publish(store, day=2, seeds=range(10, 16))
    publish(store, day=3, seeds=range(20, 26), policy="expert")
    publish(store, "judged", day=3, seeds=range(30, 34), purpose="evaluation")
    return store


def seeds(store, **keys):
    chunks = list(select(store, "weapons", EpisodeFilter(**keys)).chunks())
    assert all(
        len(c.steps) == sum(c.summaries["steps"].to_pylist()) + len(c.summaries) for c in chunks
    )
    return [seed for chunk in chunks for seed in chunk.summaries["seed"].to_pylist()]


def test_evaluation_episodes_are_taken_only_when_asked_for(store):
    assert seeds(store) == [*range(10, 16), *range(20, 26)]
    assert seeds(store, purposes=["evaluation"]) == [*range(30, 34)]


def test_filters_narrow_the_choice(store):
    assert seeds(store, policies=["expert"]) == [*range(20, 26)]
    assert seeds(store, last_day=date(2026, 1, 2)) == [*range(10, 16)]


def test_a_cap_keeps_the_newest_days(store):
    ((newest,),) = ask(store, "SELECT sum(steps) FROM episodes WHERE policy = 'expert'")
    assert seeds(store, max_steps=newest) == [*range(20, 26)]


def test_episodes_of_another_version_are_left_out_and_counted(store):
    left_out = select(store, "weapons", EpisodeFilter()).left_out
    assert left_out == {"other settings, engine or vocabulary": 3}


def test_an_empty_choice_says_why(store):
    with pytest.raises(InputError, match='Did you mean "weapons"'):
        select(store, "weapon", EpisodeFilter())
    with pytest.raises(InputError, match=r"fits the filter .*nobody"):
        select(store, "weapons", EpisodeFilter(policies=["nobody"]))


def test_each_episode_is_taken_once_whichever_profiles_played_it(home):
    for profile in ("one", "other"):
        commit(own := Warehouse(home), profile=profile)
    selection = select(own, "weapons", EpisodeFilter())
    assert (selection.episodes, selection.left_out) == (6, {"a copy of another episode": 6})


def test_opponents_narrow_the_choice(store):
    ((monster, wanted), *_) = ask(
        store,
        "SELECT opponent, list(seed ORDER BY seed) FROM episodes WHERE seed BETWEEN 10 AND 29"
        " GROUP BY ALL ORDER BY ALL",
    )
    assert seeds(store, opponents=[monster]) == wanted


def test_a_cap_or_an_id_opens_no_log_of_another_night(store, home):
    ((newest, episode_id),) = ask(
        store, "SELECT sum(steps), min(episode_id) FROM episodes WHERE policy = 'expert'"
    )
    copy = Warehouse(shutil.copytree(store.home, home))
    for batch in copy.ledger().batches[:2]:
        (home / batch.files_of("episodes")[0]).unlink()
    assert (
        select(copy, "weapons", EpisodeFilter(max_steps=newest - 1)).left_out["over max_steps"] == 7
    )
    assert len(find_episode(copy, episode_id)[1].summaries) == 1
    with pytest.raises(InputError, match="There is no episode"):
        find_episode(copy, "mistyped")
