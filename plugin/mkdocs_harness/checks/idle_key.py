"""Keys that OpenCode accepts and does nothing with."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.versions import other_version
from mkdocs_harness.checks.finding import Check, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.checks.shared.problems import finding_for, problems

_CODES = ("misspelt-key", "prompt-path-key", "v2-key-dropped", "unknown-key")


def find(analysis: Analysis) -> Iterator[Finding]:
    for problem in problems(analysis, *_CODES):
        # Teams keep labels of their own, such as `category`, on agents and commands.
        is_label = problem.code == "unknown-key" and problem.block is not None
        yield finding_for(problem, "note" if is_label or other_version(analysis) else None)


CHECK = Check(
    id="idle-key",
    title="A key does nothing",
    topic="loading",
    severity="warning",
    about="A misspelt key, another tool's key such as `mcpServers`, or `agent` as the path of a "
    "prompt. Options that model providers know, such as `reasoningEffort`, are fine. A key of an "
    "agent or command that is like none of OpenCode's is a note, and so is every such key when "
    "`opencode_version` is not the modelled one.",
    find=find,
    summarise=likewise,
)
