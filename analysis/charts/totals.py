"""Each NetHack scenario's pooled results over all monsters, by the measure that it is judged on."""

from arenalab.warehouse.tables.queries import read_sql

WINS = """(
    FROM nethack_pooled_results ANTI JOIN nethack_dungeon_results USING (day, profile, scenario)
    WHERE monster = 'all')"""
FAILURES = f"({read_sql('report_failures')})"
