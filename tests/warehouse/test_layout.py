import re

from arenalab.sims.games import GAMES
from arenalab.warehouse.tables.queries import SQL_FOLDERS, sql_files
from arenalab.warehouse.tables.schema import declarations, tables


def test_the_warehouse_names_no_game_no_asset_and_no_table_declared_elsewhere():
    own = SQL_FOLDERS[0]
    elsewhere = [path.stem for path in sql_files("tables/*") if own not in path.parents]
    assets = r"_(behaviour|selection|evaluation)_episodes|_(online|offline)_models"
    names = re.compile("|".join([*GAMES, *elsewhere, assets]), re.IGNORECASE)
    files = [*own.parent.rglob("*.py"), *own.rglob("*.sql")]
    assert "nethack_results" in elsewhere
    assert [(f.name, found[0]) for f in files if (found := names.search(f.read_text()))] == []


def test_every_check_constraint_is_read_for_validation():
    written = {table.name: table.sql.count("CHECK") for table in declarations("tables")}
    assert {name: len(table.checks) for name, table in tables().items()} == written
