"""The documents in a JSON, JSON Lines or YAML file, whatever the file is called."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import yaml

from arenalab._errors import InputError
from arenalab._text_files import read_text, without_fences
from arenalab.sims.battlegrounds.formats.fights.limits import (
    MAX_BYTES,
    MAX_DEPTH,
    MAX_DOCUMENTS,
    MAX_YAML_VALUES,
)

# What pasting from a web page or joining two files leaves behind.
_INVISIBLE = str.maketrans(
    {"\N{NO-BREAK SPACE}": " ", "\N{ZERO WIDTH SPACE}": "", "\N{BYTE ORDER MARK}": ""}
)
# Lines that hold no data: a title at the top, and the comments of JSON editors.
_TITLE = re.compile(r"\A(\s*+)\w[^\n:{\[]*+(?=\n\s*+\S)")
_JSON_COMMENT = re.compile(r"^[ \t]*+//.*$", re.MULTILINE)
_BETWEEN_JSON = re.compile(r"(?:\s|#.*)*+")
_YAML_NULLS = ("", "~", "null")
_TOO_DEEP = f"lists and keys are nested more than {MAX_DEPTH} deep."


class Document(NamedTuple):
    place: str
    """Starts a message about it: the file, and the line or number if the file holds several."""
    content: Any


class _SyntaxError(InputError):
    """The text is not in the format that was tried, and may be in the other."""


def read_documents(path: Path) -> list[Document]:
    """A list at the top of the file stands for its items."""
    text = read_text(path, MAX_BYTES).translate(_INVISIBLE)
    text = _TITLE.sub(r"\1", _JSON_COMMENT.sub("", without_fences(text)))
    documents: list[Document] = []
    for line, content in _parse(text, str(path)):
        for item in content if isinstance(content, list) and content else [content]:
            where = f"item {len(documents) + 1}" if isinstance(content, list) else f"line {line}"
            documents.append(Document(f"{path}: {where}", item))
            if len(documents) > MAX_DOCUMENTS:
                raise InputError(f"{path}: has more than the limit of {MAX_DOCUMENTS:,} entries.")
    if not documents:
        raise InputError(f"{path}: is empty.")
    return documents if len(documents) > 1 else [Document(str(path), documents[0].content)]


def read_document(path: Path, kind: str) -> Document:
    """From a file that must hold just one `kind`."""
    documents = read_documents(path)
    if len(documents) > 1:
        raise InputError(f"{path}: holds {len(documents):,} {kind}s. Give one at a time.")
    return documents[0]


def _parse(text: str, place: str) -> list[tuple[int, Any]]:
    """Each document with its first line. YAML may start with a bracket too."""
    if not text.startswith(("{", "["), _skip_gap(text, 0)):
        return _YamlReader(text, place).documents()
    try:
        return list(islice(_json_documents(text, place), MAX_DOCUMENTS + 1))
    except _SyntaxError as as_json:
        try:
            return _YamlReader(text, place).documents()
        except _SyntaxError as as_yaml:
            raise (as_json if re.match(r'[\s\[{]*"', text) else as_yaml) from None


def _skip_gap(text: str, start: int) -> int:
    gap = _BETWEEN_JSON.match(text, start)
    return gap.end() if gap else start


def _json_documents(text: str, place: str) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, start, end = 1, 0, 0
    while (following := _skip_gap(text, end)) < len(text):
        line += text.count("\n", start, following)
        start = following
        try:
            content, end = decoder.raw_decode(text, start)
            _check_depth(content)
        except json.JSONDecodeError as error:
            begun = f", in what starts on line {line}" if line != error.lineno else ""
            cause = f"is not valid JSON{begun}: {error.msg.removesuffix(' at')}."
            raise _SyntaxError(
                f"{place}: line {error.lineno}, column {error.colno}: {cause}"
            ) from None
        except RecursionError:
            raise InputError(f"{place}: line {line}: {_TOO_DEEP}") from None
        except ValueError as error:
            cause = str(error) if isinstance(error, InputError) else "a number is far too long."
            raise InputError(f"{place}: line {line}: {cause}") from None
        yield line, content


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise InputError(f"the key {key[:50]!r} is given twice.")
        mapping[key] = value
    return mapping


def _check_depth(content: Any, depth: int = 1) -> None:
    if isinstance(content, dict | list):
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        for item in content.values() if isinstance(content, dict) else content:
            _check_depth(item, depth + 1)


class _YamlReader:
    """Builds values from PyYAML's events, so that limits apply before anything expands.

    Its loaders have no limits, keep the last of two equal keys, and refuse a reused anchor name.
    Scalars stay text, as the reader of each key knows better than YAML what `no` or `010` means.
    """

    def __init__(self, text: str, place: str) -> None:
        self._text, self._place = text, place
        self._events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def documents(self) -> list[tuple[int, Any]]:
        try:
            firsts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
            found = [(_line_of(event), self._value(event, 1)) for event in firsts]
        except yaml.YAMLError as error:
            raise _SyntaxError(f"{self._place}: {self._explain(error)}") from None
        return [(line, content) for line, content in found if content is not None]

    def _explain(self, error: yaml.YAMLError) -> str:
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            return "holds a control character. Save it as plain text."
        line = error.problem_mark.line
        has_tab = "\t" in "".join(self._text.split("\n")[line : line + 1])
        hint = " Indent with spaces, not tabs." if has_tab else ""
        return f"line {line + 1}: is not valid YAML: {error.problem}.{hint}"

    def _refuse(self, event: yaml.Event, cause: str) -> NoReturn:
        raise InputError(f"{self._place}: line {_line_of(event)}: {cause}")

    def _value(self, event: Any, depth: int) -> Any:
        before = self._values
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self._refuse(event, f"the alias *{event.anchor} names nothing above it.")
            value, size = self._anchors[event.anchor]
        elif isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value.lower() in _YAML_NULLS
            value, size = None if is_null else event.value, 1
        elif depth > MAX_DEPTH:
            self._refuse(event, _TOO_DEEP)
        elif isinstance(event, yaml.SequenceStartEvent):
            value, size = [self._value(item, depth + 1) for item in self._inside()], 1
        else:
            value, size = self._mapping(depth + 1), 1
        self._values += size
        if self._values > MAX_YAML_VALUES:
            limit = f"{MAX_YAML_VALUES:,} values, with aliases written out"
            self._refuse(event, f"passes YAML's limit of {limit}. JSON Lines has room for more.")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _inside(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._inside():
            key, value = self._value(event, depth), self._value(next(self._events), depth)
            if not isinstance(key, str):
                self._refuse(event, "a key must be a word.")
            if key in mapping:
                self._refuse(event, f"the key {key[:50]!r} is given twice.")
            if key == "<<" and not isinstance(value, dict):
                self._refuse(event, "<< takes one alias of a group of keys.")
            mapping[key] = value
        merged: dict[str, Any] = mapping.pop("<<", {})
        return merged | mapping


def _line_of(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
