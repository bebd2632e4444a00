"""Agents that load, and fail when they are used."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.provided import is_provided
from mkdocs_harness.analysis.plugins import plugin_may_add
from mkdocs_harness.checks.finding import Check, Finding
from mkdocs_harness.checks.shared.problems import finding_for, problems


def find(analysis: Analysis) -> Iterator[Finding]:
    yield from map(finding_for, problems(analysis, "agent-name"))
    for problem in problems(analysis, "default-agent"):
        is_missing = problem.subject not in analysis.harness.agents
        if not (is_missing and is_provided(analysis, "agent", problem.subject)):
            yield finding_for(problem, "note" if is_missing and plugin_may_add(analysis) else None)


CHECK = Check(
    id="agent-fails",
    title="An agent cannot start",
    topic="loading",
    severity="error",
    about="A `default_agent` that is missing, hidden or a subagent, or an agent whose `name` "
    "differs from its key in JSON or is not text. The config loads, and then prompts fail.",
    find=find,
)
