"""OpenCode's dialect of JSON: comments and trailing commas, and nothing else.

The parser notes the first mistake and reads on, so that a broken config still gets a handbook.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Source
from mkdocs_harness.opencode.syntax.comments import Comment, comment_for
from mkdocs_harness.opencode.syntax.nodes import Node, Run, in_key_order
from mkdocs_harness.opencode.syntax.substitution import Insert
from mkdocs_harness.text.encoding import join_surrogates
from mkdocs_harness.text.yaml_nodes import MAX_NESTING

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


class Mistake(NamedTuple):
    line: int
    cause: str  # quotes nothing of the file, which may hold a credential just there
    remedy: str


class Parsed(NamedTuple):
    root: Node | None  # with a mistake, as much as could be read
    mistake: Mistake | None
    repeated: tuple[tuple[str, Source, Source], ...]  # a key, its lost place, the one that counts


class _Token(NamedTuple):
    kind: str  # a group of _TOKEN, or the mark itself
    text: str
    start: int
    line: int


@lru_cache(maxsize=64)
def parse_jsonc(path: str, text: str, inserts: tuple[Insert, ...] = ()) -> Parsed:
    parser = _Parser(path, text, inserts)
    root = parser.value(parser.token.line, depth=0)
    if parser.token.kind != "end":
        parser.fail(
            "There is more after the last closing bracket", "Remove it, or the extra bracket"
        )
    return Parsed(root, parser.mistake, tuple(parser.repeated))


def _scan(text: str) -> tuple[list[_Token], dict[int, Comment]]:
    tokens: list[_Token] = []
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
            tokens.append(_Token(typed if kind == "mark" else kind, typed, start, line))
            if line in comments:
                comments[line] = comments[line]._replace(alone=False)
    return tokens, comments


def _decoded(escaped: str) -> str:
    return join_surrogates(json.loads(f'"{escaped}"'))


class _Parser:
    def __init__(self, path: str, text: str, inserts: tuple[Insert, ...]) -> None:
        self.path = path
        self.text = text
        self.inserts = inserts
        self.tokens, self.comments = _scan(text)
        self.at = 0
        self.token = self.tokens[0]
        self.mistake: Mistake | None = None
        self.repeated: list[tuple[str, Source, Source]] = []

    def take(self) -> _Token:
        taken = self.token
        if taken.kind != "end":
            self.at += 1
            self.token = self.tokens[self.at]
        return taken

    def fail(self, cause: str, remedy: str, line: int | None = None) -> None:
        self.mistake = self.mistake or Mistake(line or self.token.line, f"{cause}.", f"{remedy}.")

    def value(self, line: int, depth: int) -> Node | None:
        if depth > MAX_NESTING:
            raise HarnessError(
                f"{self.path}:{line}: values are nested more than {MAX_NESTING} deep. Flatten them."
            )
        # A comment is about the first thing on its line, not about what that holds.
        comment = comment_for(self.comments, line)
        self.comments.pop(line, None)
        self.comments.pop(line - 1, None)
        node = Node(None, Source(self.path, line), comment)
        if self.token.kind in _CLOSING:
            return self._collection(node, depth)
        if self.token.kind in ("string", "single", "open"):
            return self._string(node)
        if self.token.kind == "word":
            return self._word(node)
        self._fail_for_no_value()
        return None

    def _fail_for_no_value(self) -> None:
        before = self.tokens[max(self.at - 1, 0)]
        if bare := self._inserts_within(before.start + 1, self.token.start):
            typed = bare[0].placeholder
            cause = f"`{typed}` stands outside quotes, so no value is left when it is empty"
            self.fail(cause, "Put it in double quotes, or write the value itself", before.line)
        elif self.at == 0 and self.token.kind == "end":
            self.fail("The file holds no settings at all", "Write `{}` in it, or delete it", 1)
        else:
            self.fail("A value is missing", "Add the value, or remove the stray comma or bracket")

    def _word(self, node: Node) -> Node | None:
        word = self.take()
        if word.text in _WORDS:
            return node.holding(_WORDS[word.text])
        if _NUMBER.fullmatch(word.text):
            number = float(word.text)
            return node.holding(int(number) if number.is_integer() else number)
        self._fail_for_word(word)
        return None

    def _fail_for_word(self, word: _Token) -> None:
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

    def _string(self, node: Node) -> Node | None:
        token = self.take()
        if token.kind == "open":
            self.fail("A string or comment is never closed", "Close it", token.line)
            return None
        if token.kind == "single":
            self.fail("JSON has no single quotes", "Use double quotes", token.line)
            return node.holding(token.text[1:-1])
        start, end = token.start + 1, token.start + len(token.text) - 1
        try:
            if inserts := self._inserts_within(start, end):
                return self._joined(node, Source(self.path, token.line), start, end, inserts)
            return node.holding(_decoded(token.text[1:-1]))
        except ValueError:
            cause = "A string holds a tab, or a backslash that starts no JSON escape"
            self.fail(cause, r"Write a backslash as `\\` and a tab as `\t`", token.line)
            return node.holding(token.text[1:-1])

    def _inserts_within(self, start: int, end: int) -> tuple[Insert, ...]:
        first = bisect_left(self.inserts, start, key=lambda insert: insert.start)
        return self.inserts[first : bisect_right(self.inserts, end, key=lambda insert: insert.end)]

    def _joined(
        self, node: Node, here: Source, start: int, end: int, inserts: tuple[Insert, ...]
    ) -> Node:
        """A string with placeholders. Its runs count the lines of the text as it is shown."""
        value = _decoded(self.text[start:end])
        shown: list[str] = []
        line = 1
        runs = {1: Run(1, here, inline=True)}
        for insert in inserts:
            typed = _decoded(self.text[start : insert.start])
            line += typed.count("\n")
            content = insert.placeholder
            if insert.source:
                content = _decoded(self.text[insert.start : insert.end])
                runs[line] = Run(line, insert.source)
                line += content.count("\n")
                runs[line + 1] = Run(line + 1, here, inline=True)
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
            elif element := self.value(self.token.line, depth + 1):
                elements.append(element)
            self._separator()
        if self.token.kind != closing:
            cause = f"A `{opening.kind}` is never closed"
            self.fail(cause, f"Add the missing `{closing}`", opening.line)
        self.take()
        return node._replace(value=in_key_order(members) if closing == "}" else elements)

    def _separator(self) -> None:
        if self.token.kind == "word" and not self.token.text[0].isalnum():
            self._fail_for_word(self.token)
        elif self.token.kind not in (",", "}", "]", "end"):
            line = self.tokens[self.at - 1].line
            self.fail("A comma is missing after a value", "Add the comma", line)
        if self.token.kind in (",", ":"):
            self.take()

    def _member(self, members: dict[str, Node], depth: int) -> None:
        line = self.token.line
        key = self._key()
        if key is None or self.token.kind != ":":
            self.fail("A key in double quotes, then a colon, should stand here", "Add them", line)
            # What follows may be the pieces of a credential, which must not pass for keys.
            while self.token.line == line and self.token.kind not in ("end", "}"):
                if self.token.kind in _CLOSING:
                    self.value(line, depth)
                else:
                    self.take()
            return
        self.take()
        if node := self.value(line, depth):
            if key in members:
                self.repeated.append((key, members[key].source, node.source))
            members[key] = node

    def _key(self) -> str | None:
        if self.token.kind == "word":
            self._fail_for_word(self.token)
            return self.take().text
        if self.token.kind in ("string", "single", "open"):
            key = self._string(Node(None, Source(self.path)))
            return key.value if key else None
        if self.token.kind == ",":
            self.fail("There is a comma too many", "Remove it")
        return None
