"""Keeping a user's SQL from writing over the home. A read-only connection still runs `COPY`.

DuckDB's `allowed_directories` cannot do it, as it lets a query write wherever it may read.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import duckdb

from arenalab._errors import InputError
from arenalab._outputs import output_file
from arenalab.warehouse.home import refuse_own_path
from arenalab.warehouse.ledger.integrity import DamageError

_TEXT_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
_LOCKED = (
    *("home_directory", "log_query_path", "profile_output", "profiling_output"),
    *("enable_external_file_cache", "allowed_configs", "lock_configuration"),
)


def lock_settings(connection: duckdb.DuckDBPyConnection) -> None:
    """Lock the settings that say where DuckDB writes, and the cache that would hide its reads."""
    settings = dict(connection.execute("SELECT name, value FROM duckdb_settings()").fetchall())
    if settings["lock_configuration"] == "false":  # connections to one catalogue share it
        connection.execute("SET enable_external_file_cache = false")
        connection.execute("SET allowed_configs = ?", [sorted(settings.keys() - _LOCKED)])
        connection.execute("SET lock_configuration = true")


def checked_outputs(
    home: Path, connection: duckdb.DuckDBPyConnection, statement: str
) -> list[Path]:
    """Where a `COPY` or an `EXPORT` would write. The home's own files and folders are refused."""
    outputs = []
    for copy in _copies(connection, statement):
        target = copy["file_path"] or _evaluate(connection, copy["file_path_expression"])
        given = Path(os.path.expanduser(target.removeprefix("file://")))  # noqa: PTH111  # never raises
        options = {option["key"] for option in copy["options"] + copy["parsed_options"]}
        refuse_own_path(home, given, overwrites="overwrite" in options)
        if given.is_file():
            _refuse_replacing(given, str(copy.get("format")), statement)
        outputs.append(given)
    return outputs


@contextmanager
def removed_on_damage(outputs: list[Path]) -> Iterator[None]:
    """Damage is found only once it has been read, by when a `COPY` has written its wrong rows."""
    before = _stamps(outputs)
    try:
        yield
    except DamageError as error:
        for file, _ in _stamps(outputs) - before:
            file.unlink()
        folders = [f" Do not use the files just written in {p}." for p in outputs if p.is_dir()]
        raise DamageError(f"{error}{''.join(folders)}") from None


def _stamps(paths: list[Path]) -> set[tuple[Path, int]]:
    """Each that is a file, with the time of its last change."""
    return {(path, path.stat().st_mtime_ns) for path in paths if path.is_file()}


def _refuse_replacing(file: Path, form: str, statement: str) -> None:
    """A `COPY` may replace an earlier result, but no other file, and not one that it reads."""
    if statement.count(f"{file.name}'") + statement.count(f'{file.name}"') > 1:
        raise InputError(f"{file} is the input itself, which would be lost. Give another name.")
    if form == "parquet" or file.suffix == ".parquet":
        output_file(file, "parquet")
    elif not _TEXT_TABLES & {suffix.lower() for suffix in file.suffixes}:
        output_file(file, "CSV or JSON")


def _copies(connection: duckdb.DuckDBPyConnection, statement: str) -> list[dict[str, Any]]:
    """DuckDB's syntax tree of each destination, with its options.

    DuckDB shows the tree only of a SELECT, which may hold a COPY. So each destination is put in
    one, whether it came from an EXPORT, or from a COPY under EXPLAIN or PREPARE or of a PIVOT.
    """
    found: list[dict[str, Any]] = []

    def keep_copies(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("info_type") == "COPY_INFO":
            found.append({"parsed_options": []} | node)
        return node

    wrapped = [f"WITH c AS (COPY t TO {rest}) FROM c" for rest in _destinations(statement)]
    for query in (statement, *wrapped) if wrapped else ():
        json.loads(_ask(connection, "SELECT json_serialize_sql(?)", query), object_hook=keep_copies)
    return found


def _destinations(statement: str) -> Iterator[str]:
    """All that follows each TO or DATABASE of a statement that copies or exports."""
    text = statement.encode()
    tokens = [
        text[start:end].decode().strip()
        for (start, kind), (end, _) in pairwise([*duckdb.tokenize(statement), (len(text), None)])
        if str(kind) != "token_type.comment" and text[start:end].strip() != b";"
    ]
    words = [token.lower() for token in tokens]
    if "copy" in words or "export" in words:
        for place, word in enumerate(words, 1):
            if word in ("to", "database"):
                yield " ".join(tokens[place:])


def _evaluate(connection: duckdb.DuckDBPyConnection, expression: dict[str, Any]) -> str:
    tree = json.loads(_ask(connection, "SELECT json_serialize_sql('SELECT 1')"))
    tree["statements"][0]["node"]["select_list"] = [expression]
    return _ask(connection, _ask(connection, "SELECT json_deserialize_sql(?)", json.dumps(tree)))


def _ask(connection: duckdb.DuckDBPyConnection, query: str, *given: str) -> str:
    return str(connection.execute(query, given).fetchall()[0][0])
