"""Keeping a user's SQL from writing over the home. A read-only connection still runs `COPY`."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import duckdb

from arenalab._errors import InputError

_OWN = (
    *("manifest.json", "manifests", "data", "index", "catalogues", "warehouse.duckdb"),
    *("runs.jsonl", "settings.toml", "dagster", "profile_links", "quarantine", "lost+found"),
    *("staging", "checkpoints", "running", "unfinished", "locks"),
)
_PATH_SETTINGS = {"profile_output", "profiling_output", "log_query_path", "temp_directory"}


def refuse_writes_to(home: Path, connection: duckdb.DuckDBPyConnection, statement: str) -> None:
    """Refuse a statement that would write to one of the home's own files or folders."""
    tokens = _tokens(statement)
    for target in _targets(connection, tokens):
        given = Path(os.path.expanduser(target.removeprefix("file://")))  # noqa: PTH111  # never raises
        for path in (given.resolve(), given.parent.resolve() / given.name):
            holds_home = home.is_relative_to(path) and "overwrite" in map(str.lower, tokens)
            if holds_home or any(
                path.is_relative_to((home / name).resolve()) or path == home / name for name in _OWN
            ):
                raise InputError(
                    f'Writing to "{target}" would damage the warehouse in {home}. '
                    "Choose a path outside that folder."
                )


def _tokens(statement: str) -> list[str]:
    text = statement.encode()
    places = [*duckdb.tokenize(statement), (len(text), None)]
    return [
        text[start:end].decode(errors="replace").strip()
        for (start, kind), (end, _) in pairwise(places)
        if str(kind) != "token_type.comment"
    ]


def _targets(connection: duckdb.DuckDBPyConnection, tokens: list[str]) -> Iterator[str]:
    """The paths that follow COPY's TO, EXPORT DATABASE, or a setting that names a file."""
    words = [token.lower() for token in tokens]
    if words[:1] in (["set"], ["pragma"]) and _PATH_SETTINGS.intersection(words):
        yield _path(connection, tokens[-1:])
    depth, writes = 0, False
    for place, word in enumerate(words):
        if depth == 0 and words[0] in ("copy", "export", "explain", "prepare"):
            writes |= word in ("copy", "export")
            if writes and word in ("to", "database") and place + 1 < len(words):
                yield _path(connection, tokens[place + 1 :])
        depth += (word == "(") - (word == ")")


def _path(connection: duckdb.DuckDBPyConnection, tokens: list[str]) -> str:
    """The path that these tokens start with: a string, an expression in brackets, or a name."""
    end = 1
    while tokens[:end].count("(") > tokens[:end].count(")") or "." in tokens[end - 1 : end + 1]:
        if (end := end + 1) >= len(tokens):
            break
    if tokens[0] == "(" or tokens[0].endswith(("'", "$")):
        return str(connection.execute(f"SELECT {' '.join(tokens[:end])}").fetchall()[0][0])
    return "".join(token.strip('"') for token in tokens[:end])
