"""The flow of work through files, and the commands in their phases."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mkdocs_harness.analysis.lifecycle import Flow, Party, Phase
from mkdocs_harness.model import Block
from mkdocs_harness.site.addresses import unique_slug
from mkdocs_harness.site.diagrams.diagram import Mark
from mkdocs_harness.site.diagrams.folding import (
    MOST_NODES,
    add_block,
    add_more,
    folded,
    numbered,
    split,
)
from mkdocs_harness.site.diagrams.mermaid import Certainty, Diagram, Flowchart
from mkdocs_harness.site.handbook import Handbook

_ROOM = 5  # for the writers of one place, and for its readers
_MOST_PHASES = 10
_MEANINGS: Mapping[Mark, str] = {
    "file": "File or folder",
    "asked": "A prompt says to write or to read it",
    "enforced": "Attached by the command, or allowed by a permission",
    "muted": "",
}
_PHASE_MEANINGS: Mapping[Mark, str] = {"asked": "The usual order, not enforced", "muted": ""}


class _Sides(NamedTuple):
    path: str
    writers: Sequence[Party]
    readers: Sequence[Party]
    both: frozenset[Block]


def flow_diagrams(book: Handbook, flows: Sequence[Flow]) -> list[Diagram]:
    """One chain while that fits the page's width; otherwise a row for each place."""
    places = [_sides(flow) for flow in flows]
    writers = {party.actor for sides in places for party in sides.writers}
    links = {party.actor for sides in places for party in sides.readers} & writers
    in_rows = len(links) > 1

    def nodes_of(sides: _Sides) -> list[object]:
        parties = (*sides.writers[:_ROOM], *sides.readers[:_ROOM])
        return [sides.path, *((party.actor, sides.path) for party in parties)]

    sheets = split(places, nodes_of)
    diagrams = []
    for at, sheet in enumerate(sheets):
        title = numbered("How work passes through files", at, len(sheets))
        chart = Flowchart(title, "LR", _MEANINGS)
        for sides in sheet:
            _draw(chart, book, sides, sides.path if in_rows else "")
        diagrams.append(chart.build())
    return diagrams


def phases_diagram(book: Handbook, phases: Sequence[Phase]) -> Diagram | None:
    """One frame for each phase, in order."""
    if len(phases) < 2:
        return None
    phases = phases[:_MOST_PHASES]
    chart = Flowchart("The phases, in order", "LR" if len(phases) <= 5 else "TB", _PHASE_MEANINGS)
    for phase in phases:
        href = book.href("lifecycle/index.md", unique_slug(phase.name))
        with chart.group(phase.name, phase.name, href=href, columns=1 if len(phases) <= 5 else 4):
            drawn, rest = folded(phase.commands, min(MOST_NODES // len(phases), 8))
            for command in drawn:
                add_block(chart, book, command)
            if rest:
                add_more(chart, phase.name, rest, "command", href)
    for earlier, later in pairwise(phases):
        chart.edge(earlier.name, later.name, certainty="asked")
    return chart.build()


def _sides(flow: Flow) -> _Sides:
    """Where commands stand on a side, they stand for the agents that run them."""
    writers, readers = (
        [party for party in side if party.actor.kind == "command"] or side
        for side in (flow.writers, flow.readers)
    )
    writing = {party.actor for party in writers}
    both = frozenset(party.actor for party in readers if party.actor in writing)
    # One arrow for each that does both, on the side that would otherwise be empty.
    if both == writing:
        return _Sides(flow.path, writers, [p for p in readers if p.actor not in both], both)
    return _Sides(flow.path, [p for p in writers if p.actor not in both], readers, both)


def _draw(chart: Flowchart, book: Handbook, sides: _Sides, copy: str) -> None:
    path = sides.path
    href = book.href("lifecycle/index.md", unique_slug(path))
    chart.node(path, path, role="file", shape="store", href=href)

    def join(other: Hashable, writes: bool, text: str, certainty: Certainty) -> None:
        start, end = (other, path) if writes else (path, other)
        chart.edge(start, end, text, certainty)

    for parties, writes in ((sides.writers, True), (sides.readers, False)):
        drawn, rest = folded(parties, _ROOM)
        for party in drawn:
            node = add_block(chart, book, party.actor, copy=copy)
            text = "reads and writes" if party.actor in sides.both else ""
            join(node, writes, text, "asked" if party.evidence == "text" else "enforced")
        if rest:
            node = add_more(chart, (path, writes), rest, "writer" if writes else "reader", href)
            join(node, writes, "", "asked")
