"""A finished diagram, and the HTML that `assets/diagrams.js` draws it from."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from mkdocs_harness.model.blocks import Kind
from mkdocs_harness.text import escape

Certainty = Literal["enforced", "asked", "unknown"]
Role = Kind | Literal["danger", "warning", "ok", "muted", "missing", "changed"]
Mark = Role | Certainty

# In the legend's order. A diagram can say what a mark means in it.
MEANINGS: Mapping[Mark, str] = {
    "command": "Command",
    "agent": "Agent",
    "skill": "Skill",
    "rule": "Rule",
    "instructions": "Instructions",
    "reference": "Reference",
    "plugin": "Plugin",
    "tool": "Tool",
    "mcp": "MCP server",
    "file": "File",
    "danger": "Risk",
    "warning": "Take care",
    "ok": "Safe",
    "changed": "Changed or reached",
    "muted": "Other",
    "missing": "Not in this repository",
    "enforced": "Enforced by OpenCode",
    "asked": "Asked for by a prompt",
    "unknown": "Unknown",
}


class Diagram(NamedTuple):
    source: str  # Mermaid, fit for a fence as it is
    outline: str  # HTML, which has the links
    title: str
    legend: tuple[tuple[Mark, str], ...]  # each mark that is used, and its meaning
    roles: Mapping[str, Role]  # node id to role

    def html(self) -> str:
        """One element on one line. Each href is written as it was given."""
        title = inert(escape.html(self.title))
        roles = inert(html.escape(json.dumps(self.roles, separators=(",", ":"))))
        keys = "".join(
            f'<span class="harness-key harness-key-{mark}">{inert(escape.html(meaning))}</span> '
            for mark, meaning in self.legend
        )
        return _element(
            f'aria-label="{title}" data-roles="{roles}"',
            title,
            html.escape(self.source),
            f'<div class="harness-outline">{self.outline}</div>'
            f'<div class="harness-legend">{keys}</div>',
        )


def written_diagram(source: str) -> str:
    """The element for a prompt's own Mermaid, which the browser treats as hostile."""
    return _element('aria-label="Diagram" data-written', "", escape.html(source), "")


def legend(used: Iterable[Mark], meanings: Mapping[Mark, str]) -> tuple[tuple[Mark, str], ...]:
    """The marks in use, as a diagram words them. One that it words as nothing is left out."""
    marks = set(used)
    known = {**MEANINGS, **meanings}
    return tuple((mark, meaning) for mark, meaning in known.items() if mark in marks and meaning)


def _element(attributes: str, title: str, escaped_source: str, rest: str) -> str:
    return (
        f'<div class="harness-diagram" role="figure" {attributes} data-search-exclude>'
        f'<div class="harness-diagram-head"><strong>{title}</strong></div>'
        f'<pre class="harness-diagram-source">{inert(escaped_source)}</pre>{rest}</div>'
    )


def inert(escaped: str) -> str:
    """One line with no braces passes unchanged through Markdown and through template engines."""
    one_line = escaped.replace("\r", "").replace("\n", "&#10;")
    return one_line.replace("{", "&#123;").replace("}", "&#125;")
