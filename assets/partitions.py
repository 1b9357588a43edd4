"""A partition is a run that somebody asked for: one day of one profile with one seed."""

from dagster import DynamicPartitionsDefinition

runs = DynamicPartitionsDefinition(name="runs")
