"""Builders of Mermaid diagrams. Names only ever become labels: ids are generated."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

from mkdocs_harness.site.diagrams import outline
from mkdocs_harness.site.diagrams.diagram import Certainty, Diagram, Mark, Role, legend
from mkdocs_harness.site.diagrams.outline import Edge, Label
from mkdocs_harness.text.escape import printable
from mkdocs_harness.text.words import shorten

Direction = Literal["LR", "TB"]
NodeShape = Literal["box", "round", "pill", "store", "stack"]
FrameKind = Literal["loop", "alt", "opt", "par"]

_BRACKETS: Mapping[NodeShape, tuple[str, str]] = {
    "box": ("[", "]"),
    "round": ("(", ")"),
    "pill": ("([", "])"),
    "store": ("[(", ")]"),
    "stack": ("[[", "]]"),
}
_EDGES: Mapping[Certainty, str] = {"enforced": "-->", "asked": "-.->", "unknown": "-.->"}
_DASHES: Mapping[Certainty, str] = {"asked": "7 4", "unknown": "1.5 3"}
_MESSAGES: Mapping[Certainty, str] = {"enforced": "->>", "asked": "-->>", "unknown": "--)"}
_FRAMES = {"loop": "Loop", "alt": "Either", "opt": "Maybe", "par": "At once"}

# In characters.
_PAGE_WIDTH = 130
_LONGEST_WORD = 48
_NODE_MARGIN = 10

_MOST_ROWS = 3  # that one line may wrap to

# Mermaid gives a meaning to most punctuation somewhere, so this lists what is safe. The versions
# that draw an export also take the ligature for an entity, and `direction TB` for a statement.
_UNSAFE = re.compile(r"[^\w .,/()?!@=+'…·→✕-]|_|ﬂ|(?<=direction) ")


class _Builder:
    """Gives each key an id, and collects the outline's boxes and the legend."""

    def __init__(self, title: str, meanings: Mapping[Mark, str] | None) -> None:
        self._title = title
        self._meanings = dict(meanings or {})
        self._ids: dict[Hashable, str] = {}
        self._boxes: dict[str, str] = {}
        self._roles: dict[str, Role] = {}
        self._marks: set[Mark] = set()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._ids

    def _add(self, key: Hashable, text: Label, role: Role | None, href: str | None) -> str:
        node = self._ids[key] = f"n{len(self._ids)}"
        if role:
            self._roles[node] = role
            self._marks.add(role)
        self._boxes[node] = outline.box(node, text, role, href)
        return node

    def _finish(self, lines: list[str], reflowed: str) -> Diagram:
        keys = legend(self._marks, self._meanings)
        return Diagram("\n".join(lines), reflowed, self._title, keys, dict(self._roles))


class Flowchart(_Builder):
    """Boxes and arrows. A key is anything hashable; adding a key or an edge again does nothing.

    `meanings` rewords the legend: `{"danger": "Can run anything"}`.
    """

    def __init__(
        self, title: str, direction: Direction = "LR", meanings: Mapping[Mark, str] | None = None
    ) -> None:
        super().__init__(title, meanings)
        self._lines = [f"flowchart {direction}"]
        self._members: dict[str, int] = {}  # the open group's nodes, and their widths
        self._edges: dict[str, Edge] = {}
        self._ties: list[str] = []
        self._framed: set[str] = set()

    def node(
        self,
        key: Hashable,
        text: Label,
        *,
        role: Role | None = None,
        shape: NodeShape = "round",
        href: str | None = None,
    ) -> None:
        if key not in self:
            node = self._add(key, text, role, href)
            opening, closing = _BRACKETS[shape]
            rows = label(text, 28)
            self._lines.append(f'{node}{opening}"{rows}"{closing}')
            self._members[node] = max(map(len, rows.split("<br>"))) + _NODE_MARGIN

    def edge(
        self, start: Hashable, end: Hashable, text: Label = "", certainty: Certainty = "enforced"
    ) -> None:
        """An arrow between two nodes or groups that are already added."""
        caption = f'|"{label(text, 22)}"|' if text else ""
        line = f"{self._ids[start]} {_EDGES[certainty]}{caption} {self._ids[end]}"
        edge = Edge(self._ids[start], self._ids[end], outline.words(text), certainty)
        self._edges.setdefault(line, edge)
        self._marks.add(certainty)

    @contextmanager
    def group(
        self,
        key: Hashable,
        text: str,
        *,
        role: Role | None = None,
        href: str | None = None,
        columns: int | None = None,
        share: float = 1,
    ) -> Iterator[None]:
        """A frame round nodes that have no edges, in at most `columns` and `share` of the page."""
        node = self._add(key, text, role, href)
        self._lines.append(f'subgraph {node}["{label(text, 90)}"]')
        outer, self._members = self._members, {}
        yield
        if columns and self._members:
            self._lines.append("direction LR")
            nodes = list(self._members)
            columns = max(1, min(columns, int(_PAGE_WIDTH * share) // max(self._members.values())))
            rows = (nodes[i : i + columns] for i in range(0, len(nodes), columns))
            self._ties += [" ~~~ ".join(row) for row in rows if len(row) > 1]
        self._lines.append("end")
        self._boxes[node] = outline.frame(
            self._boxes[node], (self._boxes[one] for one in self._members), role
        )
        self._framed.update(self._members)
        self._members = outer

    def order(self, *keys: Hashable) -> None:
        """Place nodes or groups one after another, with no arrow between them."""
        if len(keys) > 1:
            self._ties.append(" ~~~ ".join(self._ids[key] for key in keys))

    def build(self) -> Diagram:
        # Edges come before the invisible ties, since `linkStyle` counts both.
        lines = [*self._lines, *self._edges, *self._ties]
        edges = list(self._edges.values())
        for certainty, dashes in _DASHES.items():
            numbers = [str(i) for i, edge in enumerate(edges) if edge.certainty == certainty]
            if numbers:
                lines.append(f"linkStyle {','.join(numbers)} stroke-dasharray:{dashes}")
        return self._finish(lines, outline.flow(self._boxes, self._framed, edges))


class SequenceChart(_Builder):
    """Who says what to whom, in order. Participants stand in the order of their first mention."""

    def __init__(self, title: str, meanings: Mapping[Mark, str] | None = None) -> None:
        super().__init__(title, {"danger": "The flow breaks here", **(meanings or {})})
        self._participants: list[str] = []
        self._lines: list[str] = []
        self._frames: list[FrameKind] = []
        self._outline: list[str] = []

    def participant(
        self, key: Hashable, text: Label, *, role: Role | None = None, href: str | None = None
    ) -> None:
        if key not in self:
            node = self._add(key, text, role, href)
            self._participants.append(f"participant {node} as {label(text, 22)}")

    def message(
        self, start: Hashable, end: Hashable, text: Label, certainty: Certainty = "enforced"
    ) -> None:
        arrow = _MESSAGES[certainty]
        self._lines.append(f"{self._ids[start]}{arrow}{self._ids[end]}: {label(text, 30)}")
        first, last = self._boxes[self._ids[start]], self._boxes[self._ids[end]]
        ends = [first, outline.arrow("across", certainty, ""), *[last] * (start != end)]
        self._outline.append(
            f'<div class="harness-step">{outline.row(ends)}{outline.words(text)}</div>'
        )
        self._marks.add(certainty)

    def note(self, over: Hashable, text: Label) -> None:
        self._lines.append(f"Note over {self._ids[over]}: {label(text, 36)}")
        self._outline.append(f'<div class="harness-note">{outline.words(text)}</div>')

    def breaks(self, at: Hashable, reason: str) -> None:
        """Mark the place where the flow cannot go on."""
        self._lines.append("rect rgba(220, 50, 50, 0.18)")
        self.note(at, ["✕ Breaks here", reason])
        self._lines.append("end")
        self._outline[-1] = f'<div class="harness-role-danger">{self._outline[-1]}</div>'
        self._marks.add("danger")

    @contextmanager
    def frame(self, kind: FrameKind, text: str = "") -> Iterator[None]:
        """A loop, alternatives, an optional part or parallel work, round what is added within."""
        self._lines.append(f"{kind} {label(text, 36)}" if text else kind)
        self._outline.append(
            f'<div class="harness-frame"><b>{_FRAMES[kind]}</b> {outline.words(text)}'
        )
        self._frames.append(kind)
        opened = len(self._lines)
        yield
        self._frames.pop()
        if len(self._lines) == opened:
            self._lines.pop()  # Mermaid cannot measure an empty frame
            self._outline.pop()
        else:
            self._lines.append("end")
            self._outline.append("</div>")

    def branch(self, text: str = "") -> None:
        """Start the next branch of the open `alt` or `par`."""
        word = {"alt": "else", "par": "and"}[self._frames[-1]]
        self._lines.append(f"{word} {label(text, 36)}" if text else word)
        self._outline.append(
            f"<hr><b>{'Or' if word == 'else' else 'And'}</b> {outline.words(text)}"
        )

    def build(self) -> Diagram:
        reflowed = "".join([outline.row(self._boxes.values()), "<hr>", *self._outline])
        return self._finish(["sequenceDiagram", *self._participants, *self._lines], reflowed)


def label(text: Label, width: int) -> str:
    """Masked, wrapped at `width` columns, shortened and escaped; never empty."""
    lines = [text] if isinstance(text, str) else text
    return "<br>".join(row for line in lines for row in _rows(line, width)) or "#32;"


@lru_cache(maxsize=1 << 16)
def _rows(line: str, width: int) -> tuple[str, ...]:
    plain = shorten(printable(line), width * (_MOST_ROWS + 1))
    if _is_wide(plain):
        width = width * 2 // 3
    rows = [plain] if 0 < len(plain) <= width else _wrapped(plain, width)
    return tuple(_UNSAFE.sub(lambda match: f"#{ord(match[0])};", row) for row in rows)


def _wrapped(text: str, width: int) -> list[str]:
    rows: list[str] = []
    for piece in _pieces(text, width):
        if rows and len((rows[-1] + piece).rstrip()) <= width:
            rows[-1] += piece
        else:
            rows.append(piece)
    rows = [shorten(row.strip(), _LONGEST_WORD) for row in rows]
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS - 1 :] = [rows[_MOST_ROWS - 1].removesuffix("…") + "…"]
    return rows


def _pieces(text: str, width: int) -> Iterator[str]:
    """Whole words, but for a path that is too long for a row, and scripts without spaces."""
    for word in re.findall(r"\S+ ?", text):
        if _is_wide(word):
            yield from re.findall(r"[!-~]+ ?|\S ?", word)
        else:
            yield from re.split(r"(?<=\w/)(?=\S)", word) if len(word) > width + 1 else [word]


def _is_wide(text: str) -> bool:
    return not text.isascii() and any(unicodedata.east_asian_width(c) == "W" for c in text)
