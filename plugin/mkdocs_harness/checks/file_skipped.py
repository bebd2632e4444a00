"""Files and entries that OpenCode drops."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.checks.shared.problems import finding_for, problems


def find(analysis: Analysis) -> Iterator[Finding]:
    codes = ("frontmatter-skipped", "entry-invalid", "skill-invalid")
    return map(finding_for, problems(analysis, *codes))


CHECK = Check(
    id="file-skipped",
    title="OpenCode skips a file",
    topic="loading",
    severity="error",
    about="Frontmatter that OpenCode cannot repair, a skill with no `name`, or a mode file or "
    "version 2 entry with a wrong value. The rest of the harness loads, and this part is missing.",
    find=find,
    summarise=likewise,
)
