"""The flow of work through files, and the commands in their phases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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


class _Sides(NamedTuple):
    path: str
    writers: Sequence[Party]
    readers: Sequence[Party]
    both: frozenset[Block]


def flow_diagrams(book: Handbook, flows: Sequence[Flow]) -> list[Diagram]:
    def nodes_of(sides: _Sides) -> list[object]:
        return [sides.path, *(p.actor for p in (*sides.writers[:_ROOM], *sides.readers[:_ROOM]))]

    sheets = split(map(_sides, flows), nodes_of)
    diagrams = []
    for at, sheet in enumerate(sheets):
        title = numbered("How work passes through files", at, len(sheets))
        chart = Flowchart(title, "LR", _MEANINGS)
        for sides in sheet:
            _draw(chart, book, sides)
        diagrams.append(chart.build())
    return diagrams


def phases_diagram(book: Handbook, phases: Sequence[Phase]) -> Diagram | None:
    """One frame for each phase, in order."""
    if len(phases) < 2:
        return None
    phases = phases[:_MOST_PHASES]
    chart = Flowchart("The phases, in order", "LR" if len(phases) <= 5 else "TB", _MEANINGS)
    for phase in phases:
        href = book.href("lifecycle/index.md", unique_slug(phase.name))
        with chart.group(phase.name, phase.name, href=href, columns=1 if len(phases) <= 5 else 4):
            drawn, rest = folded(phase.commands, min(MOST_NODES // len(phases), 8))
            for command in drawn:
                add_block(chart, book, command)
            if rest:
                add_more(chart, phase.name, rest, "command", href)
    chart.order(*(phase.name for phase in phases))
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


def _draw(chart: Flowchart, book: Handbook, sides: _Sides) -> None:
    path = sides.path
    href = book.href("lifecycle/index.md", unique_slug(path))
    chart.node(path, path, role="file", shape="store", href=href)
    for parties, writes in ((sides.writers, True), (sides.readers, False)):
        drawn, rest = folded(parties, _ROOM)
        for party in drawn:
            end = add_block(chart, book, party.actor)
            text = "reads and writes" if party.actor in sides.both else ""
            certainty: Certainty = "asked" if party.evidence == "text" else "enforced"
            chart.edge(*((end, path) if writes else (path, end)), text, certainty)
        if rest:
            end = add_more(chart, (path, writes), rest, "writer" if writes else "reader", href)
            chart.edge(*((end, path) if writes else (path, end)), certainty="asked")
