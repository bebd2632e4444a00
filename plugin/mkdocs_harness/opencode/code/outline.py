"""The named parts of a script: its tools, hooks, functions, packages and calls that reach out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Source
from mkdocs_harness.opencode.code.script import Script
from mkdocs_harness.opencode.code.tree import FUNCTIONS, field, method, text, walk
from mkdocs_harness.text.secrets import MASK

if TYPE_CHECKING:
    from tree_sitter import Node

    from mkdocs_harness.opencode.dialect import Dialect

_REACHING_OUT = {
    *("$", "exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync", "eval", "fetch"),
    *("writeFile", "writeFileSync", "rm", "rmSync", "unlink", "unlinkSync"),
}
_LONGEST = 200_000  # characters; a longer script is a bundle, whose names say nothing


class ScriptPart(NamedTuple):
    source: Source
    tokens: list[str]


class Outline(NamedTuple):
    parts: dict[tuple[str, str], ScriptPart]  # by noun and name
    tokens: list[str]


def outline(dialect: Dialect, path: str, code: str | None) -> Outline | None:
    """None for a script that cannot be read whole."""
    if code is None or len(code) > _LONGEST:
        return None
    try:
        script = Script(path, code)
    except HarnessError:
        return None
    if script.root.has_error:
        return None
    parts: dict[tuple[str, str], ScriptPart] = {}
    for node in walk(script.root):
        if key := _key(dialect, node):
            noun, name = key
            # A name that is masked where the script is shown may be a secret.
            name = name if name in script.shown.content else MASK
            part = parts.setdefault((noun, name), ScriptPart(script.source(node), []))
            part.tokens.extend(() if noun in ("call", "import") else _tokens(node))
    return Outline(parts, list(_tokens(script.root)) if code else [])


def _key(dialect: Dialect, node: Node) -> tuple[str, str] | None:
    if node.type == "import_statement":
        return None if text(node).startswith("import type") else _import(field(node, "source"))
    if node.type == "call_expression":
        arguments = field(node, "arguments")
        if text(field(node, "function")) in ("import", "require") and arguments:
            return _import(next(iter(arguments.named_children), None))
        receiver, member = method(node)
        called = member or text(field(node, "function"))
        is_a_patterns = called == "exec" and receiver is not None
        return ("call", called) if called in _REACHING_OUT and not is_a_patterns else None
    if node.type not in ("pair", "variable_declarator", *FUNCTIONS):
        return None
    name = text(field(node, "key") or field(node, "name")).strip("\"'")
    value = field(node, "value") or node
    if value.type == "call_expression" and text(field(value, "function")) == "tool":
        return "tool", name
    if not name or value.type not in FUNCTIONS or name == "execute":
        return None
    is_hook = "." in name and dialect.hook(name) is not None
    return "hook" if is_hook else "function", name


def _import(source: Node | None) -> tuple[str, str] | None:
    """Of a package, by a name that is written out."""
    origin = text(source)[1:-1] if source and source.type == "string" else ""
    return ("import", origin) if origin and not origin.startswith(".") else None


def _tokens(root: Node) -> Iterator[str]:
    """With the shape of the tree, since a line break can end a statement."""
    pending = [root]
    while pending:
        node = pending.pop()
        children = [child for child in node.children if child.type != "comment"]
        is_whole = not node.children or node.type in ("string", "template_string", "regex")
        yield text(node) if is_whole else f"{node.type} {len(children)}"
        pending += () if is_whole else reversed(children)
