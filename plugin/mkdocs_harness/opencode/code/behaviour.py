"""What a handler does, with the script's own functions that it calls, and what its author says."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from mkdocs_harness.opencode.code.script import Script
from mkdocs_harness.opencode.code.tree import (
    FUNCTIONS,
    MAX_DEPTH,
    arguments,
    field,
    line,
    method,
    parameters,
    parts,
    text,
)
from mkdocs_harness.text.secrets import mask

if TYPE_CHECKING:
    from tree_sitter import Node

_PARTIAL_TESTS = {"startsWith": "{}*", "endsWith": "*{}", "includes": "*{}*"}
_ALTERNATIVES = re.compile(r"\^\(?(?:\?:)?([\w|-]+)\)?\$")

_FOR_TOOLS = re.compile(
    r"@|<reference|eslint|biome-|prettier-|oxlint|deno-|SPDX|copyright|licen[sc]e", re.IGNORECASE
)
_DESCRIPTION_TAG = re.compile(r"^@(?:description|fileoverview|file|summary)\b")
_TITLE_WORDS = 6


def reached(script: Script, handler: Node) -> list[tuple[Node, bool]]:
    """Each node that a handler may run, and whether a throw there is caught or no verdict."""
    found = []
    seen: set[tuple[Node, bool]] = set()
    pending = [(script.resolve(handler), False)]
    while pending:
        node, caught = step = pending.pop()
        if step in seen:
            continue
        seen.add(step)
        found.append(step)
        guarded = field(node, "body") if field(node, "handler") else None
        pending.extend((child, caught or child == guarded) for child in reversed(parts(node)))
        if node.type == "call_expression":
            for function in _functions_run(script, node):
                # One that is given nothing and loads modules throws for want of those.
                is_setup = not arguments(node) and "import(" in text(function)
                pending.append((function, caught or is_setup))
    return found


def _functions_run(script: Script, call: Node) -> Iterator[Node]:
    for name in (field(call, "function"), *arguments(call)):
        if name and name.type == "identifier" and (value := script.resolve(name)).type in FUNCTIONS:
            yield value


def throws(nodes: list[tuple[Node, bool]]) -> bool:
    return any(_throws(node) for node, caught in nodes if not caught)


def _throws(node: Node) -> bool:
    receiver, name = method(node)
    return node.type == "throw_statement" or (name == "reject" and text(receiver) == "Promise")


def values_tested(script: Script, nodes: list[tuple[Node, bool]], key: str) -> dict[str, Node]:
    """What the code compares `something.key` with, as wildcard patterns, and where."""
    subject = _Subject(script, key)
    found: dict[str, Node] = {}
    for node, _ in nodes:
        subject.learn(node)
        for value, place in _tests(script, subject, node):
            if value:
                found.setdefault(value, place)
    return found


class _Subject:
    """The value under test: `something.key`, and each name that it has been given so far."""

    def __init__(self, script: Script, key: str) -> None:
        self._script = script
        self._key = key
        self._names = {key}

    def learn(self, node: Node) -> None:
        if node.type == "variable_declarator" and self.is_held_by(field(node, "value")):
            self._names.add(text(field(node, "name")))
        elif node.type == "pair_pattern" and text(field(node, "key")) == self._key:
            self._names.add(text(field(node, "value")))
        elif node.type == "call_expression" and (callee := field(node, "function")):
            given = zip(parameters(self._script.resolve(callee)), arguments(node), strict=False)
            self._names.update(text(name) for name, value in given if self.is_held_by(value))

    def is_held_by(self, node: Node | None) -> bool:
        """Sees through tidying, as in `String(input?.tool ?? "").toLowerCase()`."""
        for _ in range(MAX_DEPTH):
            if node is None:
                break
            if node.type == "identifier":
                return text(node) in self._names
            if node.type == "member_expression":
                return text(field(node, "property")) == self._key
            node = _tidied(node)
        return False


def _tidied(node: Node) -> Node | None:
    if text(field(node, "operator")) in ("??", "||"):
        return field(node, "left")
    receiver, name = method(node)
    if name in ("toLowerCase", "toString", "trim"):
        return receiver
    if receiver is None and text(field(node, "function")) == "String":
        return next(iter(arguments(node)), None)
    return None


def _tests(script: Script, subject: _Subject, node: Node) -> Iterator[tuple[str | None, Node]]:
    if node.type == "binary_expression":
        left, right = field(node, "left"), field(node, "right")
        if left and right and text(field(node, "operator")) in ("===", "!==", "==", "!="):
            for one, other in ((left, right), (right, left)):
                if subject.is_held_by(one):
                    yield script.string(other), node
    elif node.type == "switch_statement" and subject.is_held_by(field(node, "value")):
        for case in parts(field(node, "body")):
            if value := field(case, "value"):
                yield script.string(value), case
    elif node.type == "subscript_expression" and subject.is_held_by(field(node, "index")):
        table = script.members(parts(node)[0]).found
        yield from ((name, member.place) for name, member in table.items())
    elif node.type == "call_expression":
        yield from ((value, node) for value in _tested_by_call(script, subject, node))


def _tested_by_call(script: Script, subject: _Subject, call: Node) -> list[str | None]:
    receiver, name = method(call)
    given = arguments(call)
    if receiver is None or not given:
        return []
    if name in _PARTIAL_TESTS and subject.is_held_by(receiver):
        part = script.string(given[0])
        return [_PARTIAL_TESTS[name].format(part)] if part else []
    if name not in ("includes", "has", "indexOf", "test") or not subject.is_held_by(given[0]):
        return []
    choices = script.resolve(receiver)
    if choices.type == "regex":
        found = _ALTERNATIVES.fullmatch(text(field(choices, "pattern")))
        return [*found[1].split("|")] if found else []
    if choices.type == "new_expression" and (items := arguments(choices)):
        choices = script.resolve(items[0])
    return [script.string(item) for item in parts(choices)] if choices.type == "array" else []


def description(script: Script, entries: Iterable[Node]) -> str:
    """From the comment that opens the script or, failing that, the one above an entry point."""
    starts = {entry.start_byte for entry in entries}
    comments: list[Node] = []
    opening = True
    for node in script.root.named_children:
        if node.type == "comment":
            comments.append(node)
        elif node.type != "hash_bang_line":
            if (opening or node.start_byte in starts) and (summary := _summary(comments)):
                return mask(summary)
            comments, opening = [], False
    return ""


def _summary(comments: list[Node]) -> str:
    """The first paragraph; the second too, when the first is only a title."""
    first, second = [*_paragraphs(_lines(comments)), "", ""][:2]
    is_title = len(first.split()) <= _TITLE_WORDS and not first.endswith((".", "。"))
    return f"{first.rstrip(':')}: {second}" if is_title and second else first


def _lines(comments: list[Node]) -> Iterator[str]:
    last = 0
    for comment in comments:
        if line(comment) > last + 1:
            yield ""
        last = comment.end_point[0] + 1
        for written in text(comment).removesuffix("*/").split("\n"):
            words = _DESCRIPTION_TAG.sub("", written.strip().lstrip("/*!").strip()).strip()
            yield words if any(map(str.isalnum, words)) else ""


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    for paragraph in re.split(r"\n{2,}", "\n".join(lines).strip()):
        prose = takewhile(lambda words: not _FOR_TOOLS.match(words), paragraph.split("\n"))
        if joined := " ".join(prose):
            yield joined
