"""What an edit of a script adds, removes and changes, going by the names in its syntax tree."""

from __future__ import annotations

import ast
import posixpath
import re
import warnings
from typing import NamedTuple

from mkdocs_harness.changes.records import Detail, quoted
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.model import Source
from mkdocs_harness.opencode.code.outline import outline
from mkdocs_harness.text.words import listed

MODULES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")

# The most telling first.
_NOUNS = ("tool", "hook", "call", "import", "function")
# Python comments that choose the interpreter, or the packages that it installs.
_ACTIVE = re.compile(r"\A#!.*|^# /// (?s:.*)^# ///.*", re.MULTILINE)
# In another encoding, what looks like a comment may be code.
_RECODED = re.compile(r"#.*coding[:=](?![ \t]*utf-?8\s)|\ufffd")


class ScriptEdit(NamedTuple):
    details: tuple[Detail, ...] = ()
    is_telling: bool = False  # a tool, a hook or a call that reaches outside comes or goes
    only_comments: bool = False


def script_edit(before: Side, after: Side, path: str) -> ScriptEdit:
    if not path.endswith(MODULES):
        return ScriptEdit()
    old, new = (outline(side.analysis.dialect, path, side.text(path)) for side in (before, after))
    if old is None or new is None:
        return ScriptEdit()
    name = quoted(posixpath.basename(path))
    if old.tokens == new.tokens and old.tokens:
        only = Detail(f"Only comments and layout differ in {name}", Source(path))
        return ScriptEdit((only,), only_comments=True)
    was, now = old.parts, new.parts
    edited = [key for key in now if key in was and was[key].tokens != now[key].tokens]
    added, removed = [key for key in now if key not in was], [key for key in was if key not in now]
    details = []
    for verb, keys, parts in ("gains", added, now), ("loses", removed, was), ("edits", edited, now):
        if keys:
            first = min(keys, key=lambda key: _NOUNS.index(key[0]))
            start = f"In {name}, the change edits" if verb == "edits" else f"{name} {verb}"
            details.append(Detail(f"{start} {_named(keys)}", parts[first].source, parts is was))
    is_telling = any(noun in _NOUNS[:3] for noun, _ in (*added, *removed))
    return ScriptEdit(tuple(details), is_telling)


def is_same_python(before: Side, after: Side, path: str) -> bool:
    """Whether two different texts have one syntax tree."""
    if not path.endswith(".py"):
        return False
    was, now = before.text(path), after.text(path)
    if not was or not now or was == now or any(map(_RECODED.search, (was, now))):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            old, new = ((ast.dump(ast.parse(x)), _ACTIVE.findall(x)) for x in (was, now))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return old == new


def _named(keys: list[tuple[str, str]]) -> str:
    groups = []
    for noun in _NOUNS:
        if names := [quoted(name, 60) for kind, name in keys if kind == noun]:
            start = "calls of" if noun == "call" else f"the {noun}{'s' * (len(names) > 1)}"
            groups.append(f"{start} {listed(names, 5)}")
    return "; ".join(groups)
