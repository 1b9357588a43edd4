"""A partition is a day, from the first of 2026 through today."""

from dagster import DailyPartitionsDefinition

from arenalab.experiments.home_settings import FIRST_DAY, HomeSettings

days = DailyPartitionsDefinition(
    start_date=str(FIRST_DAY), end_offset=1, timezone=HomeSettings.read().time_zone
)
