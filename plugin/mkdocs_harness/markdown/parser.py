"""Turns comrak's tree into ours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import comrak

from mkdocs_harness.cache import by_content
from mkdocs_harness.markdown.elements import Element, Inline, InlineKind, Markdown, Run
from mkdocs_harness.markdown.nesting import adopt, nested
from mkdocs_harness.markdown.preparing import (
    AS_HEADING,
    GUARD,
    TAG_LINE,
    extensions_for,
    has_escapes,
    prepared,
)
from mkdocs_harness.text.escape import printable

_OPTIONS = comrak.ParseOptions(sourcepos_chars=True)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_GLOB_STARS = re.compile(r"(?<=/)\*++(?=/|\.\w)")
_DEEPEST = 24
_DEEPEST_SECTION = 5
_CONTAINERS = (comrak.List, comrak.Item, comrak.TaskItem, comrak.BlockQuote, comrak.Alert)
_MARKS: dict[type, InlineKind] = {
    comrak.Emph: "emphasis",
    comrak.Strong: "strong",
    comrak.Strikethrough: "struck",
    comrak.Link: "link",
    comrak.Image: "image",
}


class _Stars(NamedTuple):
    size: int
    line: int
    column: int


# Elements are known by identity, so a text has one tree for as long as any analysis holds it.
_HELD: WeakValueDictionary[str, Markdown] = WeakValueDictionary()


@by_content
def parse(content: str) -> Markdown:
    if held := _HELD.get(content):
        return held
    source = prepared(content)
    document = comrak.parse_document(source, extensions_for(source), _OPTIONS)
    root = Element("root", 1, content.rstrip("\n").count("\n") + 1)
    _Converter(source).hold(root, _children(document))
    return _HELD.setdefault(content, Markdown(content, source, root))


def _children(node: comrak.AstNode) -> list[comrak.AstNode]:
    children = node.children
    for child in children:
        child.parent = None  # or the cycle is never freed
    return children


def _leaves(nodes: list[comrak.AstNode]) -> Iterator[comrak.AstNode]:
    waiting = nodes[::-1]
    while waiting:
        node = waiting.pop()
        if isinstance(node.node_value, _CONTAINERS):
            waiting += _children(node)[::-1]
        else:
            yield node


def _name_of(option: object) -> str:
    return str(option).rpartition("::")[2].lower()


class _Converter:
    def __init__(self, source: str) -> None:
        self._has_escapes = has_escapes(source)
        self._depth = 0
        self._glob_stars = {
            (number, at + 1)
            for number, line in enumerate(source.split("\n") if "/*" in source else (), 1)
            if "/*" in line
            for stars in _GLOB_STARS.finditer(line)
            for at in range(*stars.span())
        }

    def hold(self, parent: Element, nodes: list[comrak.AstNode]) -> None:
        """Lists and quotes may nest without limit. What lies very deep is kept, but laid flat."""
        self._depth += 1
        blocks = [self._block(one) for one in (nodes if self._depth < _DEEPEST else _leaves(nodes))]
        adopt(parent, nested(blocks, parent.last) if self._depth < _DEEPEST_SECTION else blocks)
        self._depth -= 1

    def _block(self, node: comrak.AstNode) -> Element:
        value: Any = node.node_value
        place = node.sourcepos
        first = place.start.line
        element = Element("paragraph", first, max(place.end.line - (not place.end.column), first))
        match value:
            case comrak.Paragraph():
                self._fill(element, node)
            case comrak.Item() | comrak.TaskItem():
                self._item(element, node)
            case comrak.Heading():
                self._heading(element, node, value.value.level)
            case comrak.List():
                self._list(element, node, value.value)
            case comrak.CodeBlock():
                self._code(element, value.value)
            case comrak.Table():
                self._table(element, node, value.value)
            case comrak.ThematicBreak():
                element.kind = "rule"
            case comrak.HtmlBlock():  # behind a margin that the guard does not know
                element.text = self._cleaned(value.value.literal).rstrip("\n")
            case _:
                element.kind = "quote"
                if isinstance(value, comrak.Alert):
                    element.info = _name_of(value.value.alert_type)
                self.hold(element, _children(node))
        return element

    def _heading(self, element: Element, node: comrak.AstNode, level: int) -> None:
        opening: Any = node.children[0].node_value if node.children else None
        is_tag = isinstance(opening, comrak.Text) and opening.value.startswith(GUARD * 2)
        self._fill(element, node)
        if is_tag:
            tag = TAG_LINE.match(element.text)
            element.kind, element.info = "tag", tag[1] + tag[2] if tag else ""
        else:
            element.kind, element.level = "heading", level

    def _list(self, element: Element, node: comrak.AstNode, value: comrak.NodeList) -> None:
        element.kind, element.tight = "list", value.tight
        adopt(element, [self._block(item) for item in _children(node)])
        if value.list_type == comrak.ListType.Ordered:
            element.number = value.start
            for number, item in enumerate(element.children, value.start):
                item.number = number

    def _item(self, element: Element, node: comrak.AstNode) -> None:
        element.kind = "item"
        if isinstance(task := node.node_value, comrak.TaskItem):
            element.info = "[x]" if task.value.symbol else "[ ]"
        blocks = _children(node)
        if blocks and isinstance(blocks[0].node_value, comrak.Paragraph):
            self._fill(element, blocks.pop(0))
        if blocks:
            self.hold(element, blocks)

    def _code(self, element: Element, value: comrak.NodeCodeBlock) -> None:
        element.kind = "code"
        element.info = self._cleaned(value.info).partition(" ")[0].lower()
        element.text = value.literal.replace(AS_HEADING, "").replace(GUARD, "")
        runs, offset = [], 0
        for line, text in enumerate(element.text.split("\n")[:-1], element.first + value.fenced):
            runs.append((offset, line, 1))
            offset += len(text) + 1
        element.runs = runs

    def _table(self, element: Element, node: comrak.AstNode, value: comrak.NodeTable) -> None:
        element.kind = "table"
        alignments = [_name_of(one).removeprefix("none") for one in value.alignments]
        rows = []
        for row in _children(node):
            line = row.sourcepos.start.line
            cells = [Element("cell", line, line, info=alignment) for alignment in alignments]
            for cell, written in zip(cells, _children(row), strict=False):
                self._fill(cell, written)
            rows.append(adopt(Element("row", line, line), cells))
        adopt(element, rows)

    def _fill(self, element: Element, parent: comrak.AstNode) -> None:
        """Give an element its text. Emphasis may nest without limit, so this does not recurse."""
        pieces: list[str] = []
        inlines: list[Inline] = []
        runs: list[Run] = []
        tags: list[tuple[int, int]] = []
        offset = 0
        opened: list[tuple[Iterator[comrak.AstNode | _Stars], int]] = [
            (iter(_children(parent)), -1)
        ]
        while opened:
            node = next(opened[-1][0], None)
            if node is None:
                if (at := opened.pop()[1]) >= 0:
                    inlines[at] = Inline(*inlines[at][:2], offset, *inlines[at][3:])
                continue
            if isinstance(node, _Stars):
                runs.append((offset, node.line, node.column))
                pieces.append("*" * node.size)
                offset += node.size
                continue
            value: Any = node.node_value
            if type(value) is comrak.Text:
                text = self._cleaned(value.value)
            elif kind := _MARKS.get(type(value)):
                if self._glob_stars and (parts := self._as_globs(node, kind)):
                    opened.append((iter(parts), -1))
                    continue
                opened.append((iter(_children(node)), len(inlines)))
                link = (value.value.url, value.value.title) if kind in ("link", "image") else ()
                inlines.append(Inline(kind, offset, offset, *map(self._cleaned, link)))
                continue
            else:
                text, kind = self._text_of(value)
                if kind:
                    inlines.append(Inline(kind, offset, offset + len(text)))
                elif type(value) is comrak.HtmlInline:
                    tags.append((offset, offset + len(text)))
            if text != "\n":
                start = node.sourcepos.start
                runs.append((offset, start.line, start.column))
            pieces.append(text)
            offset += len(text)
        element.text, element.runs = "".join(pieces), tuple(runs)
        element.inlines, element.tags = tuple(inlines), tuple(tags)  # empty ones take no room
        if element.kind == "paragraph" and element.text.startswith("<!--"):
            is_whole = "-->" not in element.text.removesuffix("-->")
            element.kind = "comment" if is_whole else "paragraph"

    def _as_globs(self, node: comrak.AstNode, kind: InlineKind) -> list[comrak.AstNode | _Stars]:
        """Markdown takes the stars of `a/*.md, b/*.md` for emphasis. A model does not."""
        start, end = node.sourcepos.start, node.sourcepos.end
        size = {"emphasis": 1, "strong": 2}.get(kind)
        ends = (start.line, start.column), (end.line, end.column)
        if not size or self._glob_stars.isdisjoint(ends):
            return []
        closing = _Stars(size, end.line, end.column - size + 1)
        return [_Stars(size, start.line, start.column), *_children(node), closing]

    def _text_of(self, value: Any) -> tuple[str, InlineKind | None]:
        match value:
            case comrak.Code():
                return f"`{self._cleaned(value.value.literal)}`", "code"
            case comrak.HtmlInline():
                is_break = _LINE_BREAK.fullmatch(value.value)
                return ("\n", "break") if is_break else (self._cleaned(value.value), None)
            case _:
                return "\n", "break" if isinstance(value, comrak.LineBreak) else None

    def _cleaned(self, text: str) -> str:
        if GUARD in text:
            text = text.replace(AS_HEADING, "").replace(GUARD, "")
        return printable(text) if self._has_escapes else text
