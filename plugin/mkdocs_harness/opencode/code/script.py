"""A script's values, exports and syntax errors, as far as they are known without running it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_harness.model import Source, Text
from mkdocs_harness.opencode.code.tree import (
    FUNCTIONS,
    NAMES,
    Names,
    arguments,
    declared,
    field,
    line,
    method,
    parameters,
    parse,
    parts,
    text,
    unescape,
    walk,
)
from mkdocs_harness.text.encoding import BOM
from mkdocs_harness.text.secrets import mask

if TYPE_CHECKING:
    from tree_sitter import Node

# Values that are certainly neither a function nor a plain object.
DATA = frozenset(
    {"array", "false", "null", "number", "regex", "string", "template_string", "true", "undefined"}
)
# Library functions that hand back the keys that they are given.
_KEEP_KEYS = ("assign", "define", "definePlugin", "freeze", "object", "resolve", "tool", "Struct")
_MAX_PIECES = 2000  # of one string: constants that each double the last would never end

# An object with one of these keys is itself a plugin or a tool, not a list of exports.
_ENTRY_KEYS = frozenset({"server", "setup", "effect", "execute"})

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MAX_LENGTH = 100_000  # a longer script is a bundle, which a compiler wrote


class Member(NamedTuple):
    """A key of an object, or an export."""

    place: Node
    value: Node


class Members(NamedTuple):
    found: dict[str, Member]
    complete: bool  # False: some come from another file, or are worked out when it runs


def is_blank(code: str) -> bool:
    return not code.removeprefix(BOM).strip()


class Script:
    def __init__(self, path: str, code: str) -> None:
        self.path = path
        self.code = code.removeprefix(BOM).replace("\r\n", "\n")
        self.root = parse(path, self.code)
        self.resolve = Names(self.root).resolve

    @cached_property
    def shown(self) -> Text:
        return Text(mask(self.code), ((1, Source(self.path)),))

    def source(self, node: Node) -> Source:
        return Source(self.path, line(node))

    def function(self, node: Node) -> Node | None:
        """The function that a value is, or that it wraps, as in `guarded(async () => {})`."""
        value = self.resolve(node)
        wrapped = arguments(value) if value.type == "call_expression" else []
        candidates = [value, *map(self.resolve, wrapped)]
        return next((each for each in candidates if each.type in FUNCTIONS), None)

    def string(self, node: Node) -> str | None:
        """The text of a literal, a constant, a sum or a joined list. `${x}` stays as written."""
        pieces: list[str] = []
        pending: list[Node | str] = [node]
        for _ in range(_MAX_PIECES):
            if not pending:
                return "".join(pieces)
            piece = pending.pop()
            if isinstance(piece, str):
                pieces.append(piece)
            elif (inner := self._pieces(self.resolve(piece))) is not None:
                pending.extend(reversed(inner))
            else:
                break
        return None

    def _pieces(self, node: Node) -> list[Node | str] | None:
        if node.type in ("string", "template_string"):
            return [unescape(text(node))]
        if node.type == "binary_expression" and text(field(node, "operator")) == "+":
            return [*parts(node)]
        receiver, name = method(node)
        if receiver and name == "trim":
            return [receiver]
        if receiver and name == "join" and (items := self.resolve(receiver)).type == "array":
            glue = next(iter(arguments(node)), ",")
            return [piece for item in parts(items) for piece in (glue, item)][1:]
        return None

    def members(self, *values: Node) -> Members:
        """The keys of the objects that these may be, through spreads, branches and local calls."""
        found: dict[str, Member] = {}
        seen: set[Node] = set()
        # In `{ name }` one node is both key and value, so a value that stays a name stops here.
        pending = [node for node in map(self.resolve, reversed(values)) if node.type not in NAMES]
        complete = len(pending) == len(values)
        while pending:
            node = pending.pop()
            if node in seen or node.type in DATA:
                continue
            seen.add(node)
            if entry := self._entry(node):
                found[entry[0]] = entry[1]
            elif (inner := self._origins(node)) is not None:
                pending.extend(reversed(inner))
            else:
                complete = False
        return Members(found, complete)

    def _entry(self, node: Node) -> tuple[str, Member] | None:
        """One key: in a literal, or set afterwards by `hooks.key = value`."""
        if node.type == "shorthand_property_identifier":
            return text(node), Member(node, node)
        if node.type == "method_definition":
            key, value = field(node, "name"), node
        elif node.type == "pair":
            key, value = field(node, "key"), field(node, "value") or node
        elif node.type == "assignment_expression":
            target = field(node, "left")
            key = field(target, "property") or field(target, "index")
            value = field(node, "right") or node
        else:
            return None
        name = self._key(key) if key else None
        return None if name is None else (name, Member(node, value))

    def _key(self, key: Node) -> str | None:
        if key.type in ("property_identifier", "number"):
            return text(key)
        return self.string(parts(key)[0] if key.type == "computed_property_name" else key)

    def _origins(self, node: Node) -> list[Node] | None:
        """The nodes that an object's keys come from. None: they cannot be known."""
        if node.type == "object":
            return [*parts(node), *self._assignments.get(node, ())]
        if node.type == "spread_element":
            return parts(node)
        if (value := self.resolve(node)) != node:
            return [value]
        if node.type == "ternary_expression":
            return parts(node)[1:]
        if node.type == "binary_expression":
            return parts(node)[1:] if text(field(node, "operator")) == "&&" else parts(node)
        if node.type == "call_expression":
            return self._call_origins(node)
        if node.type == "member_expression" and text(field(node, "property")) == "shape":
            return parts(node)[:1]
        return None

    def _call_origins(self, call: Node) -> list[Node] | None:
        callee = field(call, "function")
        if callee and (function := self.resolve(callee)).type in FUNCTIONS:
            return returned(function)
        name = method(call)[1] or text(callee)
        return arguments(call) if name in _KEEP_KEYS else None

    @cached_property
    def _assignments(self) -> dict[Node, list[Node]]:
        """For each object literal in a variable, the statements that add a key to it."""
        found: dict[Node, list[Node]] = {}
        for node in walk(self.root):
            if node.type != "assignment_expression":
                continue
            owner = field(field(node, "left"), "object")
            if owner and owner.type in NAMES:
                found.setdefault(self.resolve(owner), []).append(node)
        return found


def returned(function: Node) -> list[Node]:
    """The expressions that a function may return."""
    body = field(function, "body")
    if body is None or body.type != "statement_block":
        return [body] if body else []
    statements = (node for node in walk(body, stop_at=FUNCTIONS) if node.type == "return_statement")
    return [value for statement in statements for value in parts(statement)]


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


class SyntaxFault(NamedTuple):
    source: Source
    what: str  # a clause, such as "a `{` is never closed"


def syntax_fault(script: Script) -> SyntaxFault | None:
    """The grammar trails TypeScript, so its complaint alone proves nothing.

    An error is claimed only when a second reading finds what no version of the language allows.
    """
    if len(script.code) > _MAX_LENGTH:
        return None
    if not script.root.has_error:
        return _declared_twice(script)
    found = _conflict_marker(script.code) or _unpaired_bracket(script.code)
    if found is None:
        return None
    offset, what = found
    return SyntaxFault(Source(script.path, script.code.count("\n", 0, offset) + 1), what)


def _declared_twice(script: Script) -> SyntaxFault | None:
    """The grammar allows a `const` or `let` with the name of another, or of a parameter."""
    for block in (script.root, *walk(script.root)):
        if block.type not in ("program", "statement_block"):
            continue
        owner = block.parent
        given = parameters(owner) if owner and owner.type in FUNCTIONS else []
        taken = {text(one) for one in given if one.type == "identifier"}
        statements = (field(one, "declaration") or one for one in parts(block))
        for one in (one for one in statements if one.type == "lexical_declaration"):
            for name in (field(each, "name") for each in parts(one)):
                if name and name.type == "identifier":
                    if text(name) in taken:
                        return SyntaxFault(script.source(name), "a name is declared twice")
                    taken.add(text(name))
    return None


def _conflict_marker(code: str) -> tuple[int, str] | None:
    offset = f"\n{code}".find("\n<<<<<<< ")
    if offset < 0 or "\n>>>>>>> " not in code:
        return None
    return offset, "a merge conflict is not resolved"


def _unpaired_bracket(code: str) -> tuple[int, str] | None:
    from pygments.lexers.javascript import TypeScriptLexer
    from pygments.token import Comment, String, is_token_subtype

    opened: list[tuple[int, str]] = []
    for offset, kind, token in TypeScriptLexer().get_tokens_unprocessed(code):
        if is_token_subtype(kind, String) or is_token_subtype(kind, Comment):
            continue
        for character in token:
            if character in _CLOSERS:
                opened.append((offset, character))
            elif character in _CLOSERS.values():
                if not opened:
                    return offset, f"a `{character}` closes nothing"
                if _CLOSERS[opened[-1][1]] != character:
                    return offset, f"a `{character}` stands where a `{opened[-1][1]}` is still open"
                opened.pop()
    return (opened[-1][0], f"a `{opened[-1][1]}` is never closed") if opened else None
