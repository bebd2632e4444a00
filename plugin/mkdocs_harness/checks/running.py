"""Running one check."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.scope import is_excluded
from mkdocs_harness.checks.finding import Check, Finding, joined


@derived
def found_by(analysis: Analysis, check: Check) -> tuple[Finding, ...]:
    """One finding for each subject, less those in excluded files."""
    by_subject: dict[str, list[Finding]] = {}
    for finding in check.find(analysis):
        if not any(is_excluded(analysis, place.source.path) for place in finding.evidence[:1]):
            by_subject.setdefault(finding.subject, []).append(finding)
    return tuple(joined(findings) for findings in by_subject.values())
