"""Running one check."""

from __future__ import annotations

from collections.abc import Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.scope import is_excluded
from mkdocs_harness.checks.finding import Check, Finding


@derived
def found_by(analysis: Analysis, check: Check) -> tuple[Finding, ...]:
    """One finding for each subject, less those in excluded files."""
    by_subject: dict[str, list[Finding]] = {}
    for finding in check.find(analysis):
        if not any(is_excluded(analysis, place.source.path) for place in finding.evidence[:1]):
            by_subject.setdefault(finding.subject, []).append(finding)
    return tuple(joined(findings) for findings in by_subject.values())


def joined(findings: Sequence[Finding]) -> Finding:
    """The first, with the places and blocks of them all."""
    if len(findings) == 1:
        return findings[0]
    places = dict.fromkeys(place for finding in findings for place in finding.evidence)
    keys = dict.fromkeys(key for finding in findings for key in finding.blocks)
    return findings[0]._replace(evidence=tuple(places), blocks=tuple(keys))
