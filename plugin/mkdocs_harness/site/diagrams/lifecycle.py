"""The flow of work through files, the commands in their order, and a literate command's steps."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise

from mkdocs_harness.analysis.lifecycle import FileFlow, FileUse, Workflow
from mkdocs_harness.analysis.literate import LiterateScript, ScriptStep
from mkdocs_harness.site.addresses import unique_slug
from mkdocs_harness.site.diagrams.diagram import Diagram, Mark
from mkdocs_harness.site.diagrams.folding import (
    MOST_NODES,
    add_block,
    add_more,
    folded,
    main_first,
    numbered,
    split,
)
from mkdocs_harness.site.diagrams.mermaid import Flowchart
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.text.words import listed, shorten

_ROOM = 5  # for the writers of one place, and for its readers
_MOST_BRANCHES = 8  # from one step of a script
_FLOW_MEANINGS: Mapping[Mark, str] = {
    "file": "File or folder",
    "asked": "A prompt says to write or to read it",
    "enforced": "Attached by the command",
    "muted": "",
}
_PHASE_MEANINGS: Mapping[Mark, str] = {"asked": "The usual order, not enforced", "muted": ""}
_SCRIPT_MEANINGS: Mapping[Mark, str] = {
    "command": "Step",
    "warning": "Step that runs a script",
    "missing": "No such step",
    "unknown": "Decided by the plugin",
    "muted": "",
}


def flow_diagrams(book: Handbook, flows: Sequence[FileFlow]) -> list[Diagram]:
    """A row for each place: its writers, it, and its readers."""

    def nodes_of(flow: FileFlow) -> list[object]:
        return [flow.path, *flow.writers[:_ROOM], *flow.readers[:_ROOM]]

    busiest = sorted(flows, key=lambda flow: -len(flow.readers))
    sheets = split(flows, nodes_of)
    sheets = split(busiest, nodes_of) if sum(map(len, sheets)) < len(flows) else sheets
    diagrams = []
    for at, sheet in enumerate(sheets):
        title = numbered("How work passes through files", at, len(sheets))
        chart = Flowchart(title, "LR", _FLOW_MEANINGS)
        for flow in sheet:
            href = book.href("lifecycle/index.md", unique_slug(flow.path))
            chart.node(flow.path, flow.path, role="file", shape="store", href=href)
            _draw_side(chart, book, flow.path, flow.writers, "writer")
            _draw_side(chart, book, flow.path, flow.readers, "reader")
        diagrams.append(chart.build())
    return diagrams


def _draw_side(
    chart: Flowchart, book: Handbook, path: str, uses: Sequence[FileUse], noun: str
) -> None:
    def ends(node: Hashable) -> tuple[Hashable, Hashable]:
        return (node, path) if noun == "writer" else (path, node)

    drawn, rest = folded(_main_first(book, uses), _ROOM)
    for actor, link in drawn:
        node = add_block(chart, book, actor, copy=f"{noun} of {path}")
        chart.edge(*ends(node), certainty=link.certainty)
    if rest:
        href = book.href("lifecycle/index.md", unique_slug(path))
        chart.edge(*ends(add_more(chart, (path, noun), rest, noun, href)), certainty="asked")


def _main_first(book: Handbook, uses: Sequence[FileUse]) -> list[FileUse]:
    order = main_first(book, (actor for actor, _ in uses))
    return sorted(uses, key=lambda use: order.index(use[0]))


def workflow_diagram(book: Handbook, workflow: Workflow) -> Diagram | None:
    """Its commands one after another or, where a phase has a name or several, one frame each."""
    phases = workflow.phases
    if not 1 < len(phases) <= MOST_NODES // 2 or workflow.basis == "grouped":
        return None
    is_wide = len(phases) <= 6
    chart = Flowchart("The commands, in order", "LR" if is_wide else "TB", _PHASE_MEANINGS)
    keys: list[Hashable] = []
    for phase in phases:
        if workflow.basis == "stated":
            keys.append(add_block(chart, book, phase.commands[0]))
            continue
        keys.append(phase.name)
        href = book.href("lifecycle/index.md", unique_slug(phase.name))
        with chart.group(phase.name, phase.name, href=href, columns=1 if is_wide else 4):
            room, commands = min(MOST_NODES // len(phases), 8), phase.commands
            drawn, rest = folded(main_first(book, commands) if commands[room:] else commands, room)
            for command in drawn:
                add_block(chart, book, command)
            if rest:
                add_more(chart, phase.name, rest, "command", href)
    for earlier, later in pairwise(keys):
        chart.edge(earlier, later, certainty="asked")
    return chart.build()


def script_diagram(script: LiterateScript) -> Diagram:
    chart = Flowchart("Steps of the script", "TB", _SCRIPT_MEANINGS)
    steps, rest = folded(script.steps, MOST_NODES)
    for at, step in enumerate(steps):
        chart.node(at, _text(step), role="warning" if step.runs else "command")
    more = add_more(chart, "steps", rest, "step") if rest else None
    for at, step in enumerate(steps):
        if not step.branches:
            chart.node("end", "Done", role="muted", shape="pill")
            chart.edge(at, "end", certainty="unknown")
        for condition, to, target in step.branches[:_MOST_BRANCHES]:
            if to is None:
                chart.node(("missing", target), target, role="missing")
            end = ("missing", target) if to is None else to if to < len(steps) else more
            text = condition or ("otherwise" if len(step.branches) > 1 else "")
            chart.edge(at, end, text, "unknown")
    return chart.build()


def _text(step: ScriptStep) -> list[str]:
    title = shorten(step.title.replace("`", ""), 44)
    lines = [f"{step.name}: {title}" if title else step.name]
    return [*lines, f"→ sets {listed(step.sets, 2)}"] if step.sets else lines
