"""Files that OpenCode reads as garbled text."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.checks.shared.problems import finding_for, problems


def find(analysis: Analysis) -> Iterator[Finding]:
    return map(finding_for, problems(analysis, "not-utf8"))


CHECK = Check(
    id="not-utf8",
    title="A file is not UTF-8",
    topic="loading",
    severity="warning",
    about="OpenCode reads every file as UTF-8. In any other encoding, the model is given garbled "
    "text, and frontmatter may be lost.",
    find=find,
    summarise=likewise,
)
