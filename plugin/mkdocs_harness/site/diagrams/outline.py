"""A diagram as HTML that reflows. It is shown where the drawing would not fit, as on a phone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from mkdocs_harness.grouping import group_by
from mkdocs_harness.site.diagrams.diagram import Certainty, Role, inert
from mkdocs_harness.text import escape
from mkdocs_harness.text.words import shorten

Label = str | Sequence[str]  # one line, or several

_LONGEST_LINE = 160
_FEWEST_IN_COLUMNS = 3  # rules between separate flows


class Edge(NamedTuple):
    start: str
    end: str
    caption: str  # HTML
    certainty: Certainty


def words(text: Label) -> str:
    return _line(text) if isinstance(text, str) else "<br>".join(map(_line, text))


def box(node: str, text: Label, role: Role | None, href: str | None) -> str:
    """`diagrams.js` takes the drawing's links from these."""
    classes = f"harness-box harness-role-{role}" if role else "harness-box"
    if href:
        return f'<a class="{classes}" data-node="{node}" href="{href}">{words(text)}</a> '
    return f'<span class="{classes}">{words(text)}</span> '


def frame(title: str, boxes: Iterable[str], role: Role | None) -> str:
    return f'<div class="harness-frame harness-role-{role or "muted"}">{title}{row(boxes)}</div>'


def row(boxes: Iterable[str]) -> str:
    return f'<div class="harness-boxes">{"".join(boxes)}</div>'


def arrow(shape: str, certainty: Certainty, content: str) -> str:
    return f'<div class="harness-{shape} harness-line-{certainty}">{content}</div>'


def flow(boxes: Mapping[str, str], framed: Set[str], edges: Sequence[Edge]) -> str:
    """What has no arrow, then each set of nodes above all that they lead to."""
    placed = {*framed, *(node for edge in edges for node in edge[:2])}
    parts = [html for node, html in boxes.items() if node not in placed]
    last: list[str] = []  # the nodes at the foot, which the next arrows may go on from
    for starts, branches in _fans(edges):
        if starts != last:
            parts += "<hr>" * bool(parts), row(boxes[node] for node in starts)
        last = []
        for (caption, certainty), ends in branches.items():
            targets = row(boxes[node] for node in ends)
            if len(branches) > 1:
                parts.append(arrow("branch", certainty, caption + targets))
            else:
                parts += arrow("down", certainty, caption), targets
                last = ends
    if parts.count("<hr>") < _FEWEST_IN_COLUMNS:
        return "".join(parts)
    flows = "".join(parts).replace("<hr>", "</div><div>")
    return f'<div class="harness-flows"><div>{flows}</div></div>'


def _fans(
    edges: Sequence[Edge],
) -> Iterator[tuple[list[str], dict[tuple[str, Certainty], list[str]]]]:
    """The nodes that have the same arrows, and the ends of those by their caption and line."""
    leaving = group_by(edges, lambda edge: edge.start)
    alike = group_by(leaving, lambda start: tuple(edge[1:] for edge in leaving[start]))
    for starts in alike.values():
        branches: dict[tuple[str, Certainty], list[str]] = {}
        for edge in leaving[starts[0]]:
            branches.setdefault((edge.caption, edge.certainty), []).append(edge.end)
        yield starts, branches


@lru_cache(maxsize=1 << 14)
def _line(text: str) -> str:
    return inert(escape.html(shorten(escape.printable(text), _LONGEST_LINE)))
