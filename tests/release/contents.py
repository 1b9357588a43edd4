"""What a home holds, through the public names alone, so that any release can describe it.

`python -m tests.release.contents HOME` describes a home, as `homes.contents` has it.
"""

import json
import sys

import arenalab
from tests.release.golden import digest

RELATIONS = """
    SELECT table_name, list(column_name ORDER BY column_index) FROM duckdb_columns()
    WHERE NOT internal GROUP BY ALL ORDER BY ALL"""
EVALUATION_ONLY = (
    *("nethack_fights", "nethack_deaths", "nethack_win_rate_by_item", "nethack_win_rate_by_weapon"),
    *("battlegrounds_games", "battlegrounds_results_by_hero", "battlegrounds_results_by_minion"),
)
"""Views in which the releases before 0.2 also had training episodes."""


def rows_of(connection, relation, columns, as_released=False):
    """The count and a digest of the rows, with fractions rounded, as their sums vary."""
    listed = ", ".join(f'"{column}"' for column in columns)
    kept = "purpose = 'evaluation'" if relation in EVALUATION_ONLY and as_released else "true"
    rows = connection.execute(f"SELECT {listed} FROM {relation} WHERE {kept}").fetchall()
    cells = [[round(v, 6) + 0.0 if isinstance(v, float) else v for v in row] for row in rows]
    return f"{len(rows)} rows, {digest(sorted(map(str, cells)))}"


if __name__ == "__main__":
    with arenalab.connect(sys.argv[1]) as connection:
        described = {
            name: {"columns": " ".join(columns), "rows": rows_of(connection, name, columns, True)}
            for name, columns in connection.execute(RELATIONS).fetchall()
        }
    print(json.dumps(described, indent=1))
