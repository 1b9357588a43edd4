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


def rows_of(connection, relation, columns):
    """The count and a digest of the rows, with fractions rounded, as their sums vary."""
    listed = ", ".join(f'"{column}"' for column in columns)
    rows = connection.execute(f"SELECT {listed} FROM {relation}").fetchall()
    cells = [[round(v, 6) + 0.0 if isinstance(v, float) else v for v in row] for row in rows]
    return f"{len(rows)} rows, {digest(sorted(map(str, cells)))}"


if __name__ == "__main__":
    with arenalab.connect(sys.argv[1]) as connection:
        described = {
            name: {"columns": " ".join(columns), "rows": rows_of(connection, name, columns)}
            for name, columns in connection.execute(RELATIONS).fetchall()
        }
    print(json.dumps(described, indent=1))
