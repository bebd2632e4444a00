"""OpenCode's dialect of JSON: comments and trailing commas, and nothing else."""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple, NoReturn

from mkdocs_harness.cache import by_content
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Source, Span
from mkdocs_harness.syntax.excerpt import Excerpt
from mkdocs_harness.syntax.nodes import (
    MAX_NESTING,
    Comment,
    LineRun,
    Node,
    RepeatedKey,
    comment_for,
    in_key_order,
)
from mkdocs_harness.text.encoding import BOM, join_surrogates

_TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:
        (?P<string>"(?:[^"\\\n]++|\\.)*+")
      | (?P<mark>[{}\[\]:,])
      | (?P<comment>//[^\r\n]*+|/\*(?s:.*?)\*/)
      | (?P<single>'[^'\n]*+')
      | (?P<open>["'].*+|/\*(?s:.*+))
      | (?P<word>[^ \t\r\n{}\[\]:,"/]++|/)
      | (?P<end>\Z)
    )""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")
_WORDS = {"true": True, "false": False, "null": None}
_CLOSING = {"{": "}", "[": "]"}


class JsoncError(Exception):
    """The first syntax error. `cause` quotes nothing, since a credential may stand just there."""

    def __init__(self, line: int, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.line, self.cause, self.remedy = line, f"{cause}.", f"{remedy}."


class Insert(NamedTuple):
    """What takes the place of a placeholder, before the text is parsed."""

    start: int
    end: int
    placeholder: str
    content: str  # escaped, so that no line moves
    source: Source | None  # where the content starts; None when each person supplies it


class ParsedJson(NamedTuple):
    root: Node | None  # None with a mistake: any reading of the rest would be a guess
    mistake: JsoncError | None = None
    repeated: tuple[RepeatedKey, ...] = ()


class _JsonToken(NamedTuple):
    kind: str  # a group of _TOKEN, or the mark itself
    text: str
    start: int
    line: int


@by_content
def parse_jsonc(path: str, text: str, *inserts: Insert) -> ParsedJson:
    """`text` is the file's own."""
    replacements = [(0, 1, "")] if text.startswith(BOM) else []
    shift = -len(replacements)
    placed = []
    for insert in inserts:
        replacements.append((insert.start, insert.end, insert.content))
        start = insert.start + shift
        placed.append(insert._replace(start=start, end=start + len(insert.content)))
        shift += len(insert.content) - len(insert.placeholder)
    return read_json(Excerpt(path, text).rewritten(replacements), tuple(placed))


def read_json(excerpt: Excerpt, inserts: tuple[Insert, ...] = ()) -> ParsedJson:
    """`inserts` are in the excerpt's text already, each between its `start` and `end`."""
    parser = _Parser(excerpt, inserts)
    try:
        return ParsedJson(parser.document(), repeated=tuple(parser.repeated))
    except JsoncError as mistake:
        if opening := _left_open(excerpt.text, parser.tokens, parser.at):
            return ParsedJson(None, _never_closed(opening))
        return ParsedJson(None, mistake.with_traceback(None))


def _never_closed(opening: _JsonToken) -> JsoncError:
    cause = f"A `{opening.kind}` is never closed, most likely the one on this line"
    return JsoncError(opening.line, cause, f"Add the missing `{_CLOSING[opening.kind]}`")


def _left_open(text: str, tokens: list[_JsonToken], stop: int) -> _JsonToken | None:
    """With a closing bracket too few, the first whose indentation ends while it is open.

    The parser pairs it with its parent's bracket, and so stops (at `stop`) only much later.
    """
    kinds = Counter(token.kind for token in tokens)
    if kinds["{"] + kinds["["] <= kinds["}"] + kinds["]"] or kinds["open"]:
        return None
    indents = [len(row) - len(row.lstrip()) for row in text.expandtabs().split("\n")]
    opened: list[_JsonToken] = []
    for token in tokens[: stop + 1]:
        if opened[1:] and token.line > opened[-1].line and token.kind != "end":
            deeper = indents[token.line - 1] - indents[opened[-1].line - 1]
            if deeper < 0 or (deeper == 0 and token.kind == "string"):
                return opened[-1]
        if token.kind in _CLOSING:
            opened.append(token)
        elif token.kind in _CLOSING.values() and opened:
            opened.pop()
    return None


def _scan(text: str) -> tuple[list[_JsonToken], dict[int, Comment]]:
    tokens: list[_JsonToken] = []
    comments = {}
    line, counted = 1, 0
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "end"
        typed, start = match[kind], match.start(kind)
        line += text.count("\n", counted, start)
        counted = start
        if kind == "comment":
            inner = typed[2:] if typed.startswith("//") else typed[2:-2]
            for offset, part in enumerate(inner.split("\n")):
                alone = not tokens or tokens[-1].line < line
                comments[line + offset] = Comment(part.strip(" \t\r*/"), alone)
        else:
            tokens.append(_JsonToken(typed if kind == "mark" else kind, typed, start, line))
            if line in comments:
                comments[line] = comments[line]._replace(alone=False)
    return tokens, comments


def _decoded(escaped: str) -> str:
    if escaped.isprintable() and "\\" not in escaped and '"' not in escaped:
        return escaped
    return join_surrogates(json.loads(f'"{escaped}"'))


class _Parser:
    def __init__(self, excerpt: Excerpt, inserts: tuple[Insert, ...]) -> None:
        self.excerpt = excerpt
        self.path = excerpt.path
        self.text = excerpt.text
        self.inserts = inserts
        self.tokens, self.comments = _scan(self.text)
        self.blank = Node(None, Source(self.path))  # for keys, of which only the text is kept
        self.at = 0
        self.token = self.tokens[0]
        self.repeated: list[RepeatedKey] = []

    def take(self) -> _JsonToken:
        taken = self.token
        if taken.kind != "end":
            self.at += 1
            self.token = self.tokens[self.at]
        return taken

    def fail(self, cause: str, remedy: str, line: int | None = None) -> NoReturn:
        raise JsoncError(line or self.token.line, cause, remedy)

    def document(self) -> Node:
        root = self.value(self.token.line, depth=0)
        if self.token.kind != "end":
            cause = "There is more after the last closing bracket"
            self.fail(cause, "Remove it, or the extra bracket")
        return root

    def value(self, line: int, depth: int, key_span: Span | None = None) -> Node:
        if depth > MAX_NESTING:
            raise HarnessError(
                f"{self.path}:{line}: values are nested more than {MAX_NESTING} deep. Flatten them."
            )
        # A comment is about the first thing on its line, not about what that holds.
        comment = comment_for(self.comments, line)
        self.comments.pop(line, None)
        self.comments.pop(line - 1, None)
        span = self._span(self.token, self.token)
        node = Node(None, Source(self.path, line), comment, span=span, key_span=key_span)
        if self.token.kind in _CLOSING:
            return self._collection(node, depth)
        if self.token.kind in ("string", "single", "open"):
            return self._string(node)
        if self.token.kind == "word":
            return self._word(node)
        return self._fail_for_no_value()

    def _span(self, first: _JsonToken, last: _JsonToken) -> Span:
        return self.excerpt.span(first.start, last.start + len(last.text))

    def _fail_for_no_value(self) -> NoReturn:
        before = self.tokens[max(self.at - 1, 0)]
        if bare := self._inserts_within(before.start + 1, self.token.start):
            typed = bare[0].placeholder
            cause = f"`{typed}` stands outside quotes, so no value is left when it is empty"
            self.fail(cause, "Put it in double quotes, or write the value itself", before.line)
        elif self.at == 0 and self.token.kind == "end":
            self.fail("The file holds no settings at all", "Write `{}` in it, or delete it", 1)
        else:
            self.fail("A value is missing", "Add the value, or remove the stray comma or bracket")

    def _word(self, node: Node) -> Node:
        word = self.take()
        if word.text in _WORDS:
            return node.holding(_WORDS[word.text])
        if _NUMBER.fullmatch(word.text):
            number = float(word.text)
            return node.holding(int(number) if number.is_integer() else number)
        return self._fail_for_word(word)

    def _fail_for_word(self, word: _JsonToken) -> NoReturn:
        first = word.text[0]
        if first == "#":
            self.fail("`#` does not start a comment in JSON", "Write `//` in its place", word.line)
        elif first in "\ufffd\0":
            self.fail("The file is not UTF-8", "Save it as UTF-8", word.line)
        elif not (first.isalnum() or (first.isascii() and first.isprintable())):
            cause = f"The character U+{ord(first):04X} has no place outside a string"
            self.fail(cause, "Retype it as a plain space, comma or double quote", word.line)
        else:
            self.fail("Text stands outside quotes", "Put it in double quotes", word.line)

    def _string(self, node: Node) -> Node:
        token = self.take()
        if token.kind == "open":
            self.fail("A string or comment is never closed", "Close it", token.line)
        if token.kind == "single":
            self.fail("JSON has no single quotes", "Use double quotes", token.line)
        start, end = token.start + 1, token.start + len(token.text) - 1
        try:
            if inserts := self._inserts_within(start, end):
                return self._joined(node, Source(self.path, token.line), start, end, inserts)
            return node.holding(_decoded(token.text[1:-1]))
        except ValueError:
            cause = "A string holds a tab, or a backslash that starts no JSON escape"
            self.fail(cause, r"Write a backslash as `\\` and a tab as `\t`", token.line)

    def _inserts_within(self, start: int, end: int) -> tuple[Insert, ...]:
        if not self.inserts:
            return ()
        first = bisect_left(self.inserts, start, key=lambda insert: insert.start)
        return self.inserts[first : bisect_right(self.inserts, end, key=lambda insert: insert.end)]

    def _joined(
        self, node: Node, here: Source, start: int, end: int, inserts: tuple[Insert, ...]
    ) -> Node:
        """A string with placeholders. Its runs count the lines of the text as it is shown."""
        value = _decoded(self.text[start:end])
        shown: list[str] = []
        line = 1
        runs = {1: LineRun(1, here, inline=True)}
        for insert in inserts:
            typed = _decoded(self.text[start : insert.start])
            line += typed.count("\n")
            content = insert.placeholder
            if insert.source:
                content = _decoded(insert.content)
                runs[line] = LineRun(line, insert.source)
                line += content.count("\n")
                runs[line + 1] = LineRun(line + 1, here, inline=True)
            shown += typed, content
            start = insert.end
        written = "".join(shown) + _decoded(self.text[start:end])
        return node._replace(
            value=value, written=None if written == value else written, runs=tuple(runs.values())
        )

    def _collection(self, node: Node, depth: int) -> Node:
        opening = self.take()
        closing = _CLOSING[opening.kind]
        members: dict[str, Node] = {}
        elements = []
        while self.token.kind not in ("}", "]", "end"):
            if closing == "}":
                self._member(members, depth + 1)
            else:
                elements.append(self.value(self.token.line, depth + 1))
            self._separator()
        if self.token.kind != closing:
            raise _never_closed(opening)
        span = self._span(opening, self.take())
        return node._replace(value=in_key_order(members) if closing == "}" else elements, span=span)

    def _separator(self) -> None:
        if self.token.kind == "word" and not self.token.text[0].isalnum():
            self._fail_for_word(self.token)
        elif self.token.kind not in (",", "}", "]", "end"):
            line = self.tokens[self.at - 1].line
            self.fail("A comma is missing after a value", "Add the comma", line)
        if self.token.kind == ",":
            self.take()

    def _member(self, members: dict[str, Node], depth: int) -> None:
        line, key_span = self.token.line, self._span(self.token, self.token)
        if self.token.kind == "word":
            self._fail_for_word(self.token)
        if self.token.kind == ",":
            self.fail("There is a comma too many", "Remove it")
        is_text = self.token.kind in ("string", "single", "open")
        key = self._string(self.blank).value if is_text else None
        if key is None or self.token.kind != ":":
            self.fail("A key in double quotes, then a colon, should stand here", "Add them", line)
        self.take()
        node = self.value(line, depth, key_span)
        if key in members:
            self.repeated.append(RepeatedKey(key, members[key], node))
        members[key] = node
