"""Which of a script's exports OpenCode starts as plugins, and what makes it refuse them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from mkdocs_harness.opencode.code.typescript.exports import exports
from mkdocs_harness.opencode.code.typescript.script import DATA, Member, Script
from mkdocs_harness.opencode.code.typescript.syntax import field, text

if TYPE_CHECKING:
    from tree_sitter import Node


class BadExport(NamedTuple):
    name: str
    place: Node
    cause: str
    remedy: str


class Entries(NamedTuple):
    api: Literal["v1", "v2"] | None
    functions: list[Member]  # where each is exported, and what should be a function
    complete: bool = True
    bad: tuple[BadExport, ...] = ()


def plugin_entries(script: Script) -> Entries:
    """A default export of `{id, server}` or `{id, setup}` stands alone. Otherwise each counts."""
    exported = exports(script)
    if (default := exported.found.get("default")) and (entries := _module(script, default)):
        return entries
    functions, bad = [], []
    for name, member in exported.found.items():
        if server := script.members(member.value).found.get("server"):
            functions.append(Member(member.place, server.value))
        elif _is_no_function(script, member.value):
            bad.append(_not_a_function(name, member.place))
        else:
            functions.append(member)
    return Entries("v1" if functions else None, functions, exported.complete, tuple(bad))


def _module(script: Script, default: Member) -> Entries | None:
    keys, complete = script.members(default.value)
    if "server" in keys:
        bad = (_no_id(default.place),) if complete and "id" not in keys else ()
        return Entries("v1", [Member(default.place, keys["server"].value)], bad=bad)
    if start := keys.get("setup") or keys.get("effect"):
        return Entries("v2", [Member(default.place, start.value)])
    if "tui" in keys or (keys and not complete):
        return Entries(None, [], complete=False)
    return None


def _is_no_function(script: Script, node: Node) -> bool:
    """True only where it is certain: a call or an import may give anything."""
    value = script.resolve(node)
    if value.type == "new_expression":
        return text(field(value, "constructor")) in ("Array", "Date", "Map", "RegExp", "Set")
    if value.type == "enum_declaration":
        return not text(value).startswith("const")
    if value.type == "binary_expression":
        return text(field(value, "operator")) in ("+", "-", "*", "/", "===", "!==")
    return value.type in DATA or (value.type == "object" and script.members(value).complete)


def _not_a_function(name: str, place: Node) -> BadExport:
    cause = f"The export `{name}` is not a function, so OpenCode fails to load the whole plugin."
    remedy = (
        "Export a function that returns the hooks, or `{ id, server }`."
        if name == "default"
        else f"Stop exporting `{name}`, or move it to a file outside the plugins folder."
    )
    return BadExport(name, place, cause, remedy)


def _no_id(place: Node) -> BadExport:
    cause = "The default export has `server` but no `id`, so OpenCode fails to load the plugin."
    return BadExport("default", place, cause, "Add an `id` beside `server`.")
