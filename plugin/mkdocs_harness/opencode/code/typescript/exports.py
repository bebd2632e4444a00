"""What a script exports, in each way that it can be written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mkdocs_harness.opencode.code.typescript.names import declared
from mkdocs_harness.opencode.code.typescript.script import Member, Members, Script
from mkdocs_harness.opencode.code.typescript.syntax import field, parts, text

if TYPE_CHECKING:
    from tree_sitter import Node

# An object with one of these keys is itself a plugin or a tool, not a list of exports.
_ENTRY_KEYS = frozenset({"server", "setup", "effect", "execute"})


def exports(script: Script) -> Members:
    """Each exported value by name. Types are left out: they are gone when the script runs."""
    found: dict[str, Member] = {}
    complete = True
    types = {
        text(field(declaration, "name"))
        for statement in parts(script.root)
        if (declaration := field(statement, "declaration") or statement).type
        in ("interface_declaration", "type_alias_declaration")
    }
    for statement in parts(script.root):
        if statement.type == "export_statement":
            complete &= not _has(statement, "*")
            found.update(_module_exports(statement, types))
        elif statement.type == "expression_statement":
            found.update(_commonjs_exports(script, parts(statement)[0]))
    return Members(found, complete)


def _module_exports(statement: Node, types: set[str]) -> Iterator[tuple[str, Member]]:
    declaration = field(statement, "declaration")
    if _has(statement, "default"):
        if value := declaration or field(statement, "value"):
            yield "default", Member(statement, value)
    elif declaration:
        for name, value in declared(declaration):
            yield name, Member(statement, value or declaration)
    elif not _has(statement, "type"):
        clauses = (part for part in parts(statement) if part.type == "export_clause")
        for entry in (entry for clause in clauses for entry in parts(clause)):
            local = field(entry, "name")
            if local and not _has(entry, "type") and text(local) not in types:
                # What comes from another file stands for itself, never for a local name.
                value = entry if field(statement, "source") else local
                yield text(field(entry, "alias") or local).strip("'\""), Member(entry, value)


def _commonjs_exports(script: Script, node: Node) -> Iterator[tuple[str, Member]]:
    value = field(node, "right") if node.type == "assignment_expression" else None
    if value is None:
        return
    target = field(node, "left")
    if text(target) == "module.exports":
        listed = script.members(value).found
        if listed and _ENTRY_KEYS.isdisjoint(listed):
            yield from listed.items()
        else:
            yield "default", Member(node, value)
    elif text(field(target, "object")) in ("exports", "module.exports"):
        name = text(field(target, "property"))
        if name and name != "__esModule" and not text(value).startswith("void "):
            yield name, Member(node, value)


def _has(node: Node, keyword: str) -> bool:
    return any(child.type == keyword for child in node.children)
