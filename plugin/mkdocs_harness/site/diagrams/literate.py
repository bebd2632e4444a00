"""A literate command's steps and branches."""

from __future__ import annotations

from collections.abc import Mapping

from mkdocs_harness.analysis.literate import Script, ScriptStep
from mkdocs_harness.site.diagrams.diagram import Mark
from mkdocs_harness.site.diagrams.folding import MOST_NODES, add_more, folded
from mkdocs_harness.site.diagrams.mermaid import Diagram, Flowchart
from mkdocs_harness.text.words import listed, shorten

_MOST_BRANCHES = 8  # from one step
_MEANINGS: Mapping[Mark, str] = {
    "command": "Step",
    "warning": "Step that runs a script",
    "missing": "No such step",
    "unknown": "Decided by the plugin",
    "muted": "",
}


def script_diagram(script: Script) -> Diagram:
    chart = Flowchart("Steps of the script", "TB", _MEANINGS)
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
