"""The public Python names, from their signatures and docstrings."""

import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import arenalab
from tools.reference.markdown import table


def page() -> Iterator[str]:
    """Every name of `arenalab.__all__`, with the attributes and methods of each class."""
    yield "# Python names"
    yield "[Python](../python.md) has examples. `home` defaults to `$ARENALAB_HOME`."
    for name in sorted(vars(arenalab)["__all__"], key=lambda name: (name[0].isupper(), name)):
        thing = getattr(arenalab, name)
        yield f"## {name}" if inspect.isclass(thing) else f"## arenalab.{name}"
        if not inspect.isclass(thing):
            yield f"`arenalab.{name}{_signature(thing)}`"
        yield inspect.getdoc(thing) or ""
        if inspect.isclass(thing) and (members := dict(_members(thing))):
            yield table(("Member", "Meaning"), members.items())


def _members(kind: type) -> Iterator[tuple[str, str]]:
    for owner in (one for one in reversed(kind.__mro__) if one.__module__.startswith("arenalab")):
        (declared,) = ast.parse(inspect.getsource(owner)).body
        assert isinstance(declared, ast.ClassDef)
        yield from _declared_in(declared.body, kind)


def _declared_in(body: list[ast.stmt], kind: type) -> Iterator[tuple[str, str]]:
    """A class's methods and fields, and the attributes that its `__init__` sets."""
    for node, after in pairwise([*body, None]):
        match node:
            case ast.FunctionDef(name="__init__"):
                yield from _declared_in(node.body, kind)
            case ast.FunctionDef(name=name) if name[0] != "_" or name == "__call__":
                member = getattr(kind, name)
                call = _signature(member) if callable(member) else ""
                yield f"`{name}{call}`", inspect.getdoc(member) or ""
            case (
                ast.AnnAssign(target=ast.Name(id=name) | ast.Attribute(attr=name))
                | ast.Assign(targets=[ast.Attribute(attr=name)])
            ) if name[0] != "_":
                yield f"`{name}`", _docstring(after)


def _docstring(node: ast.stmt | None) -> str:
    match node:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return ""


def _signature(function: Any) -> str:
    """Without the annotations, which name private types."""
    given = inspect.signature(function).parameters.values()
    plain = [one.replace(annotation=one.empty) for one in given if one.name != "self"]
    return str(inspect.Signature(plain))
