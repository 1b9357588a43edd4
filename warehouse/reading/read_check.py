"""Verifying the files that a user's query reads, which DuckDB's log of its file system names."""

from pathlib import Path

from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import has_intact_footer
from arenalab.warehouse.tables.queries import Connection

_NEW_READS = """
    SELECT message ->> 'path', count(*),
        min((message ->> 'pos')::BIGINT + (message ->> 'bytes')::BIGINT)
    FROM (SELECT message FROM duckdb_logs() WHERE type = 'FileSystem' OFFSET ?) GROUP BY ALL"""


class ReadCheck:
    """A query reads every file's footer to choose among them, and then the rows of a few.

    So only those few are verified whole, and of the others only the footer.
    """

    def __init__(self, ledger: Ledger, connection: Connection) -> None:
        self._ledger, self.log, self._entries = ledger, connection.cursor(), 0
        self._intact: set[tuple[str, bool]] = set()

    def restart(self) -> None:
        """Call this before each statement."""
        self.log.execute("CALL enable_logging('FileSystem', storage = 'memory')")
        self.log.execute("CALL truncate_duckdb_logs()")
        self._entries = 0

    def verify(self) -> None:
        """Raise `DamageError` if anything that has been read so far is not as it was written."""
        home, new = self._ledger.home, set()
        for path, entries, first_end in self.log.execute(_NEW_READS, [self._entries]).fetchall():
            self._entries += entries
            if path.startswith(f"{home / DATA_FOLDER}/") and path.endswith(".parquet"):
                # Only a read of the footer reaches the file's last 8 bytes, which give its length.
                has_rows = first_end is not None and first_end < Path(path).stat().st_size - 8
                new.add((path.removeprefix(f"{home}/"), has_rows))
        new -= self._intact
        digests = self._ledger.digests(file for file, _ in new)
        self._ledger.verified(
            file for file, has_rows in new if has_rows or not has_intact_footer(home, digests, file)
        )
        self._intact |= new
