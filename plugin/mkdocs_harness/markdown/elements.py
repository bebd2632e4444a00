"""The parts of a parsed text. Lines count from 1 within the text."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from mkdocs_harness.model import TextSpan

ElementKind = Literal[
    "root",
    "heading",  # holds its section
    "paragraph",
    "list",
    "item",  # its text is its first paragraph
    "table",  # its first row is the header
    "row",
    "cell",
    "quote",
    "code",  # holds what a fence inside it let spill out
    "tag",  # a line such as <role>, which holds all up to its closing tag
    "comment",  # <!-- -->, which holds the rest of a comment of several paragraphs
    "rule",
]
InlineKind = Literal["code", "emphasis", "strong", "struck", "link", "image", "break"]

_CODE_OR_STOP = re.compile(r"`[^`]*`|[.!?]+[\"”»)]?\s+|[。！？]+[”」）]?\s*|\n")
_ABBREVIATIONS = ("e.g", "i.e", " vs", " cf", " ej", " ex", "т.е", "т.д", "напр")
_LABEL = re.compile(r"[^\W\d][\w /-]{0,30}[:：]|[^\w\s`(\"'@/.]")
_SHORTEST_WRAPPED = 50  # an editor wraps no shorter line, so its author ended it


class Inline(NamedTuple):
    """A marked part of an element's text. The parts nest, and the outer one comes first."""

    kind: InlineKind
    start: int
    end: int
    address: str = ""
    title: str = ""


# Where a stretch of an element's text starts: its offset, and its line and column for comrak.
Run = tuple[int, int, int]


@dataclass(slots=True, eq=False)
class Element:
    """A block of Markdown, with all that stands under it as its children."""

    kind: ElementKind
    first: int
    last: int
    text: str = ""  # without markup, but for the backticks round code
    inlines: Sequence[Inline] = ()
    tags: Sequence[tuple[int, int]] = ()  # the start and end of each HTML tag or comment
    runs: Sequence[Run] = field(default=(), repr=False)
    children: Sequence[Element] = field(default=(), repr=False)
    parent: Element | None = field(default=None, repr=False)
    previous: Element | None = field(default=None, repr=False)  # of its parent's children
    level: int = 0  # of a heading
    number: int | None = None  # of an item, or of a list's first; None for bullets
    # Code's language, a tag's name, an alert's type, a cell's alignment, or a task's box.
    info: str = ""
    tight: bool = False  # of a list: its paragraphs are not set apart

    @property
    def opens_in_bold(self) -> bool:
        return any(one.kind == "strong" and one.start == 0 for one in self.inlines)

    def walk(self) -> Iterator[Element]:
        """All that it holds, in the order of the text."""
        waiting = list(reversed(self.children))
        while waiting:
            element = waiting.pop()
            yield element
            waiting += reversed(element.children)

    def ancestors(self) -> Iterator[Element]:
        """What holds it, innermost first."""
        element = self.parent
        while element:
            yield element
            element = element.parent

    def inside(self, *kinds: ElementKind) -> Element | None:
        """The innermost of some kinds that holds it."""
        return next((one for one in self.ancestors() if one.kind in kinds), None)

    @property
    def section_title(self) -> str:
        """Of the nearest heading over it."""
        return next((one.text for one in self.headings()), "")

    def headings(self) -> Iterator[Element]:
        """Those that it stands under, innermost first."""
        return (one for one in self.ancestors() if one.kind == "heading")

    def sentences(self) -> Iterator[tuple[int, int]]:
        """The start and end in its text of each sentence or, in code, of each line."""
        text, start = self.text, 0
        if self.kind == "code":
            for line in text.split("\n"):
                yield start, start + len(line)
                start += len(line) + 1
            return
        for stop in _CODE_OR_STOP.finditer(text):
            if _ends_sentence(text, stop):
                yield start, stop.start() + len(stop[0].rstrip())
                start = stop.end()
        if start < len(text):
            yield start, len(text)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    mark, following = stop[0][0], text[stop.end() : stop.end() + 1]
    if mark == "`":
        return False
    if mark == "\n":
        length = stop.start() - text.rfind("\n", 0, stop.start())
        is_ended = length < _SHORTEST_WRAPPED and (following.isupper() or following.isdigit())
        label = _LABEL.match(text, stop.end())
        # A wrapped line may happen to open with a few words and a colon, as no `key:` does.
        runs_on = label and length >= _SHORTEST_WRAPPED and following.islower() and " " in label[0]
        return is_ended or (label is not None and not runs_on)
    if not mark.isascii():  # "。" shortens no word
        return True
    return not (following.islower() or text.endswith(_ABBREVIATIONS, 0, stop.start()))


class Markdown:
    """One parsed text."""

    def __init__(self, content: str, prepared: str, root: Element) -> None:
        self.content = content
        self.root = root
        self._prepared = prepared
        self._spans: dict[tuple[Element, int, int], TextSpan] = {}

    @cached_property
    def elements(self) -> tuple[Element, ...]:
        return tuple(self.root.walk())

    def of_kind(self, kind: ElementKind) -> list[Element]:
        return [element for element in self.elements if element.kind == kind]

    def lines(self, first: int, last: int) -> str:
        starts = self._line_starts[0]
        return self.content[starts[first - 1] : starts[min(last, len(starts) - 1)] - 1]

    def span(self, element: Element, start: int, end: int) -> TextSpan:
        """Where a part of an element's text stands in the content."""
        key = element, start, end
        if key not in self._spans:
            line, column = self._place(element, start)
            end_line, end_column = self._place(element, max(end - 1, start))
            self._spans[key] = TextSpan(line, column, end_line, end_column + (end > start))
        return self._spans[key]

    def _place(self, element: Element, offset: int) -> tuple[int, int]:
        starts, prepared_starts = self._line_starts
        if not element.runs:
            return element.first, 0
        begun = bisect_right(element.runs, offset, key=lambda run: run[0])
        start, line, column = element.runs[max(begun - 1, 0)]
        # Preparing changes only the starts of lines, so a column is counted from the end.
        at = starts[line] - (prepared_starts[line] - prepared_starts[line - 1])
        at = max(at + column - 1, starts[line - 1])
        passed = element.text[start : offset + 1]
        if self.content.startswith(passed, at):
            at += len(passed) - 1
        else:  # an escape, an entity or a margin stands between its characters
            limit, at = starts[min(max(element.last, line), len(starts) - 1)], at - 1
            for character in passed.replace(" ", "").replace("\n", ""):
                at = max(self.content.find(character, at + 1, limit), at)
        line = max(bisect_right(starts, at), line)
        return line, max(at - starts[line - 1], 0)

    @cached_property
    def _line_starts(self) -> tuple[Sequence[int], ...]:
        return tuple(
            array("q", accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
            for text in (self.content, self._prepared)
        )
