"""OpenCode does not start with this config."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.versions import other_version
from mkdocs_harness.checks.finding import Check, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.checks.shared.problems import finding_for


def find(analysis: Analysis) -> Iterator[Finding]:
    runs_version_2 = (other_version(analysis) or "").startswith("2")
    for problem in analysis.harness.problems:
        if problem.effect == "refused":
            is_theirs = runs_version_2 and problem.code == "permissions-plural"
            finding = finding_for(problem, "note" if is_theirs else None)
            result = (
                "OpenCode refuses the whole config, so no agent, command or skill is available."
            )
            yield finding._replace(message=f"{result} {problem.cause}")


CHECK = Check(
    id="config-refused",
    title="OpenCode refuses the config",
    topic="loading",
    severity="error",
    about="A JSON syntax error, a `{file:}` that cannot be read, `permissions` in JSON, or a known "
    "key with a wrong value, such as `color: blue` or `tools: Read, Grep`. One such value in one "
    "agent or command file stops OpenCode from starting.",
    find=find,
    summarise=likewise,
)
