"""Which declaration a name in a script refers to."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from mkdocs_harness.opencode.code.typescript.syntax import (
    FUNCTIONS,
    bare,
    field,
    parameters,
    parts,
    text,
    walk,
)

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_DEPTH = 100  # of nesting, and of one name that stands for another
NAMES = ("identifier", "shorthand_property_identifier")
_DECLARES_ITSELF = (
    "class_declaration",
    "enum_declaration",
    "function_declaration",
    "generator_function_declaration",
)


class Names:
    """Each scope is read once, and only when a name in it is looked up."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._value = cache(self._look_up)
        self._scopes: dict[Node, dict[str, Node | None]] = {}

    def resolve(self, node: Node) -> Node:
        """The value that a name was declared with. An import or a parameter stays a name."""
        node = bare(node)
        for _ in range(MAX_DEPTH):
            value = self._value(node) if node.type in NAMES else None
            if value is None:
                break
            node = bare(value)
        return node

    def _look_up(self, name: Node) -> Node | None:
        wanted, value = text(name), None
        around: Node | None = self._root
        for _ in range(MAX_DEPTH):
            if around is None or around == name:
                return value
            if around.type in ("program", "statement_block") or around.type in FUNCTIONS:
                if around not in self._scopes:
                    self._scopes[around] = dict(_scope(around))
                value = self._scopes[around].get(wanted, value)
            around = around.child_with_descendant(name)
        return None


def declared(statement: Node) -> Iterator[tuple[str, Node | None]]:
    """The names that a statement declares, each with its value where that is plain."""
    if statement.type in _DECLARES_ITSELF:
        yield text(field(statement, "name")), statement
    elif statement.type in ("lexical_declaration", "variable_declaration"):
        for declarator in parts(statement):
            target = field(declarator, "name")
            if target and target.type == "identifier":
                yield text(target), field(declarator, "value")
            elif target:
                yield from _unknowns(target)


def _scope(node: Node) -> Iterator[tuple[str, Node | None]]:
    if node.type in FUNCTIONS:
        for parameter in parameters(node):
            yield from _unknowns(parameter)
    else:
        for statement in parts(node):
            yield from declared(field(statement, "declaration") or statement)


def _unknowns(pattern: Node) -> Iterator[tuple[str, None]]:
    for node in (pattern, *walk(pattern)):
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text(node), None
