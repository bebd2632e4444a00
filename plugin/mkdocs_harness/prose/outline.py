"""Reads the structure of a text from its HTML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.prose.markdown import TAG_CLASS, plain, unescape
from mkdocs_harness.prose.records import (
    CodeBlock,
    CodeSpan,
    Heading,
    Item,
    Passage,
    PassageKind,
    Row,
    Section,
    Table,
)

_LINES = r' data-sourcepos="(?P<first>\d+):\d+-(?P<last>\d+):(?P<column>\d+)"'
_INLINE = r"(?:[^<]++|</?(?:code|strong|em|t[dh]|a|del|br|img)\b[^>]*+>)*+"
_CHECKBOX = r"(?:<input [^>]*> )?"
# In a tight list, text can follow a code block or a heading with no tag of its own.
_BLOCK = re.compile(
    rf"<(?P<tag>p|li|tr|h[1-6r]|pre){_LINES}(?P<rest>[^>]*)>{_CHECKBOX}(?P<body>{_INLINE})"
    rf"(?:</(?:p|h[1-6]|pre)>\n(?P<tail>{_INLINE}))?"
)
HEADING = re.compile(rf"<h(?P<level>[1-6]){_LINES}>(?P<body>{_INLINE})</h[1-6]>")
CODE_BLOCK = re.compile(
    rf'<pre{_LINES}><code(?: class="language-(?P<language>[^"]*)")?>(?P<code>[^<]*)</code></pre>'
)
_CODE_SPAN = re.compile(r"<code>([^<]*)</code>")
_ROW = re.compile(rf"<tr{_LINES}>\n(?=<t(?P<kind>[dh]))(?P<body>{_INLINE})")
_CELL_END = re.compile(r"</t[dh]>\n")
_LIST_TAG = re.compile(
    rf'</[ou]l>|<(?P<tag>[ou]l|li){_LINES}(?: start="(?P<start>\d+)")?>'
    rf"{_CHECKBOX}(?:\n<p [^>]*>{_CHECKBOX})?(?P<body>{_INLINE})"
)


def passages(html: str) -> Iterator[Passage]:
    for block in _BLOCK.finditer(html):
        tag, first, last, _, rest, body, tail = block.groups()
        if tag == "tr":
            yield Passage(int(first), " | ".join(_cells(body)), "row", block.span("body"))
        elif tag != "pre" and ((text := plain(body).rstrip("\n")) or tag[1:].isdigit()):
            kind = _kind_of(html, block.start(), tag, rest)
            yield Passage(int(first), text, kind, block.span("body"))
        if tail:
            yield Passage(int(last) + 1, plain(tail).rstrip("\n"), "paragraph", block.span("tail"))


def _kind_of(html: str, at: int, tag: str, attributes: str) -> PassageKind:
    if tag == "li":
        return "item"
    if tag != "p":
        return "heading"
    if TAG_CLASS in attributes:
        return "tag"
    tag_before = html.rfind("<", 0, at)
    return "item" if html.startswith(("<li", "<input"), tag_before) else "paragraph"


def headings(html: str) -> Iterator[Heading]:
    for heading in HEADING.finditer(html):
        title = " ".join(plain(heading["body"]).split())
        yield Heading(int(heading["level"]), title, int(heading["first"]))


def sections(found: Sequence[Heading], line_count: int) -> list[Section]:
    next_line = [line_count + 1] * 7  # for each level, where the next heading that high stands
    result = []
    for level, title, line in reversed(found):
        result.append(Section(level, title, line, next_line[level] - 1))
        next_line[level:] = [line] * (7 - level)
    return result[::-1]


def code_block(match: re.Match[str]) -> CodeBlock:
    """What a match of CODE_BLOCK holds."""
    language = match["language"]
    line = int(match["first"]) + (language is not None)  # a fence takes a line
    return CodeBlock(unescape(language or "").lower(), unescape(match["code"]), line)


def code_spans(html: str, found: Sequence[Passage]) -> Iterator[CodeSpan]:
    for passage in found:
        if "`" not in passage.text:
            continue
        line, done = passage.line, passage.span[0]
        for span in _CODE_SPAN.finditer(html, *passage.span):
            if passage.kind != "row":
                line += html.count("\n", done, span.start())
            done = span.start()
            yield CodeSpan(unescape(span[1]), line)


def tables(html: str) -> list[Table]:
    groups: list[list[Row]] = []
    for row in _ROW.finditer(html):
        if row["kind"] == "h":
            groups.append([])
        groups[-1].append(Row(tuple(_cells(row["body"])), int(row["first"])))
    return [Table(header.cells, tuple(rows), header.line) for header, *rows in groups]


def _cells(row: str) -> list[str]:
    return plain(_CELL_END.sub("\0", row.lstrip("\n"))).split("\0")[:-1]


def items(html: str) -> Iterator[Item]:
    numbers: list[int | None] = []  # for each list that is open, the number of its next item
    for tag in _LIST_TAG.finditer(html):
        if tag["tag"] is None:
            numbers.pop()
        elif tag["tag"] != "li":
            numbers.append(int(tag["start"] or 1) if tag["tag"] == "ol" else None)
        else:
            first, number = int(tag["first"]), numbers[-1]
            last = max(int(tag["last"]) - (tag["column"] == "0"), first)
            yield Item(plain(tag["body"]).strip(), first, last, len(numbers) - 1, number)
            numbers[-1] = None if number is None else number + 1
