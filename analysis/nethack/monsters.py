"""The difficulty that NetHack gives each monster that a run was evaluated against."""

from arenalab.sims.games import scenario_from_json
from arenalab.sims.nethack.catalog import species_named
from arenalab.sims.nethack.scenario import ArenaScenario
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import read_sql
from arenalab.warehouse.writing.staging import Part


def list_monsters(store: Warehouse, part: Part) -> None:
    """Stage the rows of `nethack_monsters`, from the settings that the fights were stored with."""
    with store.connect() as connection:
        stored = connection.execute(read_sql("evaluated_arenas"), dict(part.partition)).fetchall()
    scenarios = [scenario_from_json("nethack", settings) for (settings,) in stored]
    rows = [
        {
            "scenario": scenario.name,
            "monster": monster,
            "difficulty": species_named(monster).difficulty,
            "hero_level": scenario.level_against(monster),
        }
        for scenario in scenarios
        if isinstance(scenario, ArenaScenario)  # in the dungeon, the hero's level varies
        for monster in scenario.monsters
    ]
    if rows:  # a profile may have no scenario
        part.write_rows("nethack_monsters", rows)
