"""The parts of a text. Lines count from 1 within the text, and `backticks` mark code."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

NamedKind = Literal["agent", "skill", "command"]
PassageKind = Literal["paragraph", "heading", "item", "row", "tag", "code"]
StepForm = Literal["named", "numbered", "list"]  # "Step 1", "1. Title", or an item of a workflow
Form = Literal[
    "call",  # skill("x"), subagent_type: x
    "slash",  # /x
    "at",  # @x
    "path",  # rules/x.md, skills/x
    "link",  # [text](x.md)
    "phrase",  # the x skill, agent `x`
    "delegation",  # delegate to x
    "code",  # `x`
    "word",  # code-reviewer, or a name that stands alone in a table cell or opens an item
]

# It opens with the mark, so that a search skips straight to one.
_SENTENCE_END = re.compile(r"[.!?。！？](?:(?<=[。！？])|(?<!e\.g.)(?<!i\.e.)\s+(?=[^\sa-z]))")
_LONGEST_SENTENCE = 400  # characters on each side of the place asked for


class Passage(NamedTuple):
    """A run of plain text. It keeps its line breaks; a row's cells are joined with ` | `."""

    line: int
    text: str
    kind: PassageKind = "paragraph"
    span: tuple[int, int] = (0, 0)  # where it stands in `Prose.html`

    def line_at(self, offset: int) -> int:
        """The line of a place in the text."""
        return self.line + (0 if self.kind == "row" else self.text.count("\n", 0, offset))

    def sentence_around(self, start: int, end: int) -> str:
        """The sentence that holds a part of the text: a whole row, or one line of code."""
        before = self.text[max(start - _LONGEST_SENTENCE, 0) : start]
        after = self.text[end : end + _LONGEST_SENTENCE]
        if self.kind == "code":
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        elif self.kind != "row":
            before = _SENTENCE_END.split(before)[-1]
            if stop := _SENTENCE_END.search(after):
                after = after[: stop.end()]
        return " ".join((before + self.text[start:end] + after).split())


class Heading(NamedTuple):
    level: int
    title: str
    line: int


class Section(NamedTuple):
    """A heading and all that stands under it, deeper headings included."""

    level: int
    title: str
    first: int
    last: int


class CodeBlock(NamedTuple):
    language: str  # in lower case; "" when none is given
    code: str
    line: int  # of the first line of `code`


class CodeSpan(NamedTuple):
    text: str
    line: int


class Row(NamedTuple):
    cells: tuple[str, ...]
    line: int


class Table(NamedTuple):
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    line: int


class Item(NamedTuple):
    """A list item, with all that is nested in it."""

    text: str  # of its first paragraph
    first: int
    last: int
    depth: int  # 0: its list is in no other list
    number: int | None  # None: a bullet


class Step(NamedTuple):
    title: str  # without "Step 1:"
    first: int
    last: int
    label: str  # as written: "Step 1", "Phase B" or "3"
    form: StepForm


class Mention(NamedTuple):
    """Something that looks like a name or a path. Whether it names anything is not known here."""

    name: str  # without its `/` or `@`
    form: Form
    kind: NamedKind | None  # what the form or the words beside it imply
    line: int
    passage: Passage
    start: int  # in the passage's text, `/` or `@` included
    end: int
    topic: str = ""  # the table header, lead-in or heading that it stands under

    @property
    def in_code(self) -> bool:
        """Whether it stands in a code block."""
        return self.passage.kind == "code"

    @property
    def quoted(self) -> bool:
        """Whether it opens a code span."""
        return self.passage.text[self.start - 1 : self.start] == "`"

    @property
    def is_label(self) -> bool:
        """Whether it opens a list item, a heading or a table cell."""
        start = self.start - self.quoted
        if self.passage.kind == "row":
            return start == 0 or self.passage.text.endswith("| ", 0, start)
        return start == 0 and self.passage.kind in ("item", "heading")

    @property
    def sentence(self) -> str:
        return self.passage.sentence_around(self.start, self.end)
