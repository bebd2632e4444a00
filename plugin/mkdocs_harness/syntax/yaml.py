"""YAML as a tree of nodes, within limits. Nothing is constructed, so no tag runs.

`read_yaml` is for our settings and `mkdocs.yml`. `read_like_opencode` follows OpenCode's library,
which is neither version 1.1 nor 1.2, and takes some text that is not YAML at all.
"""

from __future__ import annotations

import json
import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from mkdocs_harness.syntax.excerpt import Excerpt, Replacement
from mkdocs_harness.syntax.nodes import (
    MAX_NESTING,
    Comment,
    Node,
    RepeatedKey,
    comment_for,
    in_key_order,
)
from mkdocs_harness.text.encoding import BOM
from mkdocs_harness.text.words import shorten

MAX_ALIASED = 100_000  # how much aliases may repeat: one for each node and each ten characters
# Pasting puts one where YAML needs a plain space, and YAML's own message does not name it.
NO_BREAK_SPACE = re.compile(r"^ *+(?:[\w/.-]++:)?\xa0", re.MULTILINE)

_TOO_DEEP = f"values are nested more than {MAX_NESTING} deep"
_COMMENT_BESIDE = re.compile(r"[: \t]*+#(.{0,1000})")
_LINE_END = re.compile(r"\r\n?|\n")
# Line breaks to libyaml, and ordinary characters to OpenCode. Private-use characters stand in.
_HIDE_BREAKS = {0x85: 0x10FF85, 0x2028: 0x10FF28, 0x2029: 0x10FF29}
_SHOW_BREAKS = {stand_in: real for real, stand_in in _HIDE_BREAKS.items()}

_SCALAR = re.compile(
    r"""(?P<null>~|null|Null|NULL|)
      | (?P<bool>true|True|TRUE|false|False|FALSE)
      | (?P<merge><<)
      | (?P<int>[-+]?(?:0|0b[01_]++|0x[0-9a-fA-F_]++|0[0-7_]++
          | [1-9][0-9_]*+(?::[0-5]?[0-9])*+)(?<!_))
      | (?P<float>(?:[-+]?(?:0|[1-9][0-9_]*+)(?:\.[0-9_]*+)?|\.[0-9_]++)(?:[eE][-+]?[0-9]++)?(?<!_)
          | [-+]?[0-9][0-9_]*+(?::[0-5]?[0-9])++\.[0-9_]*+(?<!_)
          | [-+]?\.(?:inf|Inf|INF) | \.(?:nan|NaN|NAN))
      | (?P<timestamp>[0-9]{4}-[0-9]{2}-[0-9]{2}
          | [0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt]|[ \t]++)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]*+)?
            (?:[ \t]*+(?:Z|[-+][0-9]{1,2}(?::[0-9]{2})?))?)""",
    re.VERBOSE,
)
_TYPED = ("null", "bool", "int", "float", "timestamp")
_UNTYPED = ("str", "merge", "binary", "map", "seq", "set", "omap", "pairs")
_KNOWN_TAGS = {"!", *(f"!!{name}" for name in _TYPED + _UNTYPED)}
_LONGEST_NUMBER = 300

_MAX_REPAIRS = 30  # each costs a parse
_TABS = re.compile(r"(?P<indent>^ *+)\t[ \t]*+|- ?\t", re.MULTILINE)
_SURROGATES = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_COLON_AT_BRACKET = re.compile(r":(?=[\]},])")
_CLOSED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|\[[^\[\]]*+\]|\{[^{}]*+\})"""
_KEY = rf"(?:{_CLOSED}[ \t]*+|(?:[^:]|:(?![ \t]))++)"
_RUN_ON = re.compile(rf"(?P<indent> *+){_KEY}:[ \t]++{_CLOSED}[ \t]*+(?=[^#\r])")

_Tagged = tuple[Any, str]  # a value, and any tag that YAML does not define


class YamlError(Exception):
    """The text is not YAML. `line` is the file's, and `problem` quotes none of the text."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.line = line


class YamlLimitError(YamlError):
    """The text may be YAML, and is past a limit."""


class _GrammarError(YamlError):
    """One that a repair at `offset` may mend."""

    def __init__(self, problem: str, excerpt: Excerpt, offset: int) -> None:
        self.offset = min(offset, len(excerpt.text) - 1)
        super().__init__(problem, excerpt.line(self.offset))


class Date(NamedTuple):
    """An unquoted date, which is not text to OpenCode."""

    written: str

    def __str__(self) -> str:
        return self.written


def read_yaml(path: str, text: str, as_text: bool = False) -> tuple[Node | None, list[RepeatedKey]]:
    """Raises YamlError. With `as_text`, each scalar but null stays as typed, such as `1.20`."""
    excerpt = Excerpt(path, text).cut(text.startswith(BOM), len(text))
    reader = (_TextReader if as_text else _YamlReader)(excerpt)
    return reader.document(), reader.repeated


def read_like_opencode(excerpt: Excerpt) -> Node | None:
    """Raises YamlError for what OpenCode cannot read either."""
    for _ in range(_MAX_REPAIRS):
        try:
            return _OpenCodeReader(excerpt).document()
        except _GrammarError as error:
            repaired = excerpt.rewritten(_repairs(excerpt.text, error.offset))
            if repaired is excerpt:
                raise
            excerpt = repaired
    return _OpenCodeReader(excerpt).document()


def as_key(value: Any) -> str:
    """A value as JavaScript writes it when it is used as a key."""
    if isinstance(value, dict):
        return "[object Object]"
    if isinstance(value, list):
        return ",".join(as_key(element.value) for element in value)
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


class _YamlReader:
    """Reads the parser's events. PyYAML's composer has no limits, and deep nesting crashes it."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        self.text = text = excerpt.text
        self.line_starts = [0, *(found.end() for found in _LINE_END.finditer(text))]
        self.comments = {
            number: Comment(row.strip()[1:].strip(), alone=True)
            for number, row in enumerate(_LINE_END.split(text) if "#" in text else ())
            if row.lstrip(" \t").startswith("#")
        }
        self.repeated: list[RepeatedKey] = []
        self.mistakes: list[YamlError] = []  # they count only once the grammar is right
        self.anchors: dict[str, tuple[_Tagged, int, int]] = {}  # with its size and height
        self.size = 0  # of the document so far, with each alias written out
        self.aliased = 0
        self.deepest = 0
        self.end = 0  # of the last node that was read

    def document(self) -> Node | None:
        text = self.text if self.text.isascii() else self.text.translate(_HIDE_BREAKS)
        try:
            self.parser: Any = yaml.CBaseLoader(text)
            root = self._only_document()
        except yaml.MarkedYAMLError as error:
            raise self._located(error) from None
        except yaml.reader.ReaderError as error:
            offset = len(text.encode()[: error.position].decode(errors="ignore"))
            raise _GrammarError("found a control character", self.excerpt, offset) from None
        if self.mistakes:
            raise self.mistakes[0]
        return root

    def value(self, kind: str, text: str, event: Any) -> Any:
        """What a scalar stands for. `kind` is its tag or, with none, the one that its form has."""
        if kind not in _TYPED:
            return text
        if _form_of(text) not in (kind, "int" if kind == "float" else kind):
            self.refuse("found a value that does not fit its tag", event)
            return None
        if kind == "null":
            return None
        if kind == "bool":
            return text.lower() == "true"
        return Date(text) if kind == "timestamp" else _number(text.replace("_", "").lower())

    def mapping(self, members: dict[str, Node]) -> dict[str, Node]:
        return members

    def tag(self, event: Any) -> str:
        tag = str(event.tag).replace("tag:yaml.org,2002:", "!!")
        return "" if tag in _KNOWN_TAGS else tag

    def repeat(self, key: RepeatedKey) -> None:
        self.repeated.append(key)

    def refuse(self, problem: str, event: Any) -> None:
        self.mistakes.append(YamlError(problem, self._line(event.start_mark)))

    def _only_document(self) -> Node | None:
        self.parser.get_event()  # the start of the stream
        if self.parser.check_event(yaml.StreamEndEvent):
            return None
        self.parser.get_event()  # the start of the document
        root = self._node(self.parser.get_event(), depth=0)
        self.parser.get_event()  # its end
        if not self.parser.check_event(yaml.StreamEndEvent):
            offset = self._offset(self.parser.get_event().start_mark)
            raise _GrammarError("found a second document", self.excerpt, offset)
        return root

    def _node(self, event: Any, depth: int, key: Node | None = None) -> Node:
        read = self._alias if isinstance(event, yaml.AliasEvent) else self._content
        value, tag = read(event, depth)
        span = self.excerpt.span(self._offset(event.start_mark), self.end)
        source, key_span = (key.source, key.span) if key else (self.excerpt.source(span), None)
        return Node(value, source, span=span, key_span=key_span, tag=tag)

    def _content(self, event: Any, depth: int) -> _Tagged:
        size_before, deepest_before = self.size, self.deepest
        self.deepest = 0
        self._reach(depth, event)
        self.size += 1
        tag = self.tag(event) if event.tag else ""
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        else:
            value = self._collection(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = (
                (value, tag),
                self.size - size_before,
                self.deepest - depth,
            )
        self.deepest = max(self.deepest, deepest_before)
        return value, tag

    def _alias(self, event: Any, depth: int) -> _Tagged:
        if event.anchor not in self.anchors:
            problem = "found `*`, which starts an alias, with no anchor before it"
            raise _GrammarError(problem, self.excerpt, self._offset(event.start_mark))
        tagged, size, height = self.anchors[event.anchor]
        self._reach(depth + height, event)
        self.size += size
        self.aliased += size
        if self.aliased > MAX_ALIASED:
            problem = f"aliases repeat more than {MAX_ALIASED:,} values"
            raise YamlLimitError(problem, self._line(event.start_mark))
        self.end = self._offset(event.end_mark)
        return tagged

    def _scalar(self, event: Any) -> Any:
        self.size += len(event.value) // 10
        self.end = self._offset(event.end_mark)
        if event.style in ("|", ">"):  # which ends only where the next thing starts
            start = self._offset(event.start_mark)
            self.end = start + len(self.text[start : self.end].rstrip(" \r\n"))
        text = event.value if event.value.isascii() else event.value.translate(_SHOW_BREAKS)
        return self.value(_kind_of(event), text, event)

    def _collection(self, start: Any, depth: int) -> Any:
        is_map = isinstance(start, yaml.MappingStartEvent)
        elements: list[Node] = []
        members: dict[str, Node] = {}
        own: set[str] = set()
        while not isinstance(event := self.parser.get_event(), yaml.CollectionEndEvent):
            if is_map:
                self._member(event, depth, members, own)
            else:
                elements.append(self._node(event, depth))
        if start.flow_style:
            self.end = self._offset(event.end_mark)
        return self.mapping(members) if is_map else elements

    def _member(self, event: Any, depth: int, members: dict[str, Node], own: set[str]) -> None:
        key, node = self._pair(event, depth)
        if isinstance(event, yaml.ScalarEvent) and _kind_of(event) == "merge":
            for merged in node.elements or [node]:
                if not merged.is_map:
                    self.refuse("found `<<` before something that is not a map", event)
                members |= {k: v for k, v in merged.members.items() if k not in members}
            return
        if key in own:
            self.repeat(RepeatedKey(key, members[key], node))
        own.add(key)
        members[key] = node

    def _pair(self, event: Any, depth: int) -> tuple[str, Node]:
        row = event.start_mark.line
        comment = comment_for(self.comments, row) if self.comments else ""
        self.comments.pop(row - 1, None)  # it is about the first key on the line alone
        key = self._node(event, depth)
        key_end = self.end
        node = self._node(self.parser.get_event(), depth, key)
        is_one_line = bisect_right(self.line_starts, self.end) == row + 1
        if beside := _COMMENT_BESIDE.match(self.text, self.end if is_one_line else key_end):
            comment = comment_for({row: Comment(beside[1].strip(), alone=False)}, row)
        return as_key(key.value), node._replace(comment=comment) if comment else node

    def _reach(self, depth: int, event: Any) -> None:
        if depth > MAX_NESTING:
            raise YamlLimitError(_TOO_DEEP, self._line(event.start_mark))
        self.deepest = max(self.deepest, depth)

    def _located(self, error: yaml.MarkedYAMLError) -> YamlError:
        problem = error.problem or "not valid"
        if "nesting depth" in problem:  # libyaml looks ahead, and has a limit of its own
            return YamlLimitError(_TOO_DEEP, self._line(error.problem_mark))
        # An open quote, or a key with no colon, is noticed only lines after the place to mend.
        context = error.context or ""
        noticed_late = context.startswith("while scanning a ") and "plain" not in context
        mark = error.context_mark if noticed_late else error.problem_mark
        return _GrammarError(problem, self.excerpt, self._offset(mark))

    def _line(self, mark: Any) -> int:
        return self.excerpt.line(self._offset(mark))

    def _offset(self, mark: Any) -> int:
        # Not the mark's index, which some builds of libyaml count in bytes.
        row, column = int(mark.line), int(mark.column)
        return self.line_starts[row] + column if row < len(self.line_starts) else len(self.text)


class _TextReader(_YamlReader):
    def value(self, kind: str, text: str, event: Any) -> Any:
        return None if kind == "null" else text


class _OpenCodeReader(_YamlReader):
    def mapping(self, members: dict[str, Node]) -> dict[str, Node]:
        return in_key_order(members)

    def tag(self, event: Any) -> str:
        if super().tag(event):
            self.refuse("found `!`, which starts a tag", event)
        return ""

    def repeat(self, key: RepeatedKey) -> None:
        problem = f"found the key `{shorten(key.name, 60)}` twice"
        self.mistakes.append(YamlError(problem, key.kept.source.line))


def _kind_of(scalar: Any) -> str:
    if scalar.tag:
        return str(scalar.tag).removeprefix("tag:yaml.org,2002:")
    return "str" if scalar.style else _form_of(scalar.value)


def _form_of(unquoted: str) -> str:
    match = _SCALAR.fullmatch(unquoted)
    return (match and match.lastgroup) or "str"


def _number(text: str) -> int | float:
    sign, digits = -1 if text[0] == "-" else 1, text.lstrip("+-")
    if len(digits) > _LONGEST_NUMBER:
        return sign * math.inf
    if digits.startswith(".e"):  # from `._e5`, which has the form of a number and no digit
        return math.nan
    if digits.startswith(("0b", "0x")):
        return sign * int(digits, 0)
    if digits.startswith("0") and digits.isdigit():
        return sign * int(digits, 8)
    number = 0.0
    for part in digits.split(":"):
        number = number * 60 + float(part.replace(".inf", "inf").replace(".nan", "nan"))
    return sign * (int(number) if number.is_integer() else number)


def _repairs(text: str, offset: int) -> Iterator[Replacement]:
    """What makes valid YAML of a text that OpenCode's library takes, given where it fails."""
    if tabs := list(_TABS.finditer(text)):  # in the indentation, one counts as nothing
        yield from ((*tab.span(), "- " if tab["indent"] is None else tab["indent"]) for tab in tabs)
        return
    start = text.rfind("\n", 0, offset) + 1
    end = start + len(text[start:].partition("\n")[0])
    # The next key may follow a closing quote or bracket: `a: "b" c: d` sets both `a` and `c`.
    if (first := _RUN_ON.match(text, start, end)) and ":" in text[first.end() : end]:
        yield first.end(), first.end(), f"\n{first['indent']}"
    elif pairs := list(_SURROGATES.finditer(text, start, end)):  # JSON's way to write an emoji
        yield from ((*pair.span(), json.loads(f'"{pair[0]}"')) for pair in pairs)
    elif text[start:end].rstrip().endswith(("]", "}")):
        yield from ((*colon.span(), ": ") for colon in _COLON_AT_BRACKET.finditer(text, start, end))
