"""Frontmatter that loads, though not as its author thinks."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.checks.shared.problems import finding_for, problems


def find(analysis: Analysis) -> Iterator[Finding]:
    codes = ("frontmatter-retry", "frontmatter-unclosed", "frontmatter-code")
    return map(finding_for, problems(analysis, *codes))


CHECK = Check(
    id="frontmatter-fragile",
    title="Frontmatter loads only by luck",
    topic="loading",
    severity="warning",
    about="Frontmatter that OpenCode has to repair, which works only until the project is "
    "reloaded; that has no closing `---`; or that OpenCode runs as JavaScript.",
    find=find,
    summarise=likewise,
)
