"""Asking for runs. A partition exists only once somebody has, so no other day shows as missing.

Dagster needs one set of partitions for a job of both games. So a further set for each game, which
no asset uses, records which of them were asked for in that game.
"""

from collections.abc import Iterable
from datetime import date, timedelta

import dagster as dg
from pydantic import Field

from arenalab._errors import InputError
from arenalab.assets.failures import plain_failures
from arenalab.assets.partitions import runs
from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.partition_keys import check_day, check_seed, partition_key
from arenalab.experiments.profiles.by_name import load_and_remember
from arenalab.sims.games import GAMES
from arenalab.warehouse.home import find_home
from arenalab.warehouse.ledger.batches import Partition


class Days(dg.Config):
    """The partitions to add."""

    first_day: str = Field(default="", description="As 2026-03-01. By default, the last day.")
    last_day: str = Field(default="", description="By default, today.")
    profile: str = Field(default="", description="A name or a full path. By default, the home's.")
    seed: int = Field(default=0, description="The run seed, from which all other seeds derive.")
    only: str = Field(default="", description="nethack or battlegrounds. By default, both games.")


@dg.op
def add_days(context: dg.OpExecutionContext, config: Days) -> None:
    """Adds one partition a day, which can then be materialised or backfilled."""
    with plain_failures():
        if config.only not in ("", *GAMES):
            raise InputError(f'only: "{config.only}" is not one of {", ".join(GAMES)}.')
        games = [config.only] if config.only else GAMES
        for key in add(context.instance, chosen_partitions(config), games):
            context.log.info("Added %s.", key)


@dg.job(description="Adds the partitions of some days, for one profile and seed. It runs none.")
def add_partitions() -> None:
    add_days()


def chosen_partitions(days: Days) -> list[Partition]:
    """Check the choice, and list its partitions in order."""
    settings = HomeSettings.read()
    last = _day(days.last_day, "last_day") or settings.today()
    first = _day(days.first_day, "first_day") or last
    if first > last:
        raise InputError(f"first_day {first} is after last_day {last}.")
    check_seed(days.seed)
    name = load_and_remember(find_home(), days.profile or settings.profile).name
    return [
        Partition(day=first + timedelta(offset), profile=name, run_seed=days.seed)
        for offset in range((last - first).days + 1)
    ]


def add(
    instance: dg.DagsterInstance, partitions: Iterable[Partition], games: Iterable[str] = ()
) -> list[str]:
    """Make the partitions exist, as asked for in these games, and return their keys."""
    keys = list(dict.fromkeys(map(partition_key, partitions)))
    for name in (str(runs.name), *map(_asked_in, games)):
        instance.add_dynamic_partitions(name, keys)
    return keys


def remove(instance: dg.DagsterInstance, key: str) -> None:
    """Stop offering a partition, and showing its status."""
    for name in (*map(_asked_in, GAMES), str(runs.name)):
        instance.delete_dynamic_partition(name, key)


def of_other_games(instance: dg.DagsterInstance, *games: str) -> set[str]:
    """The partitions that were asked for in some game, but never in one of these."""
    asked = {one: set(instance.get_dynamic_partitions(_asked_in(one))) for one in GAMES}
    elsewhere = {key for game in games for keys in asked.values() for key in keys - asked[game]}
    return elsewhere.intersection(instance.get_dynamic_partitions(str(runs.name)))


def _asked_in(game: str) -> str:
    return f"{game}_runs"


def run_tags(partition: Partition) -> dict[str, str]:
    """What the list of runs can be filtered by."""
    return {"profile": partition.profile, "seed": str(partition.run_seed)}


def _day(text: str, place: str) -> date | None:
    if not text:
        return None
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise InputError(f'{place}: "{text}" is not a day of the form YYYY-MM-DD.') from None
    check_day(day, place)
    return day
