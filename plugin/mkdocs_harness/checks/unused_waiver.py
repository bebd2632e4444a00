"""Waivers that excuse nothing."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.running import found_by
from mkdocs_harness.checks.shared.wording import quoted
from mkdocs_harness.checks.waivers import is_waived


def find(analysis: Analysis) -> Iterator[Finding]:
    from mkdocs_harness.checks.table import CHECKS  # which lists this check too

    others = {check.id: check for check in CHECKS if check is not CHECK}
    for waiver in analysis.settings.waivers:
        check = others.get(waiver.check)
        if check and not any(is_waived(analysis, one, waiver) for one in found_by(analysis, check)):
            scope = [part for part in (waiver.path, waiver.name) if part]
            yield Finding(
                subject=" ".join([waiver.check, *scope]),
                message=f"The waiver of `{waiver.check}`{' for ' if scope else ''}{quoted(scope)} "
                "matches no finding. It would hide the next one.",
                fix="Remove it, or correct its `path` or `name`.",
                evidence=(Evidence(waiver.source),),
            )


CHECK = Check(
    id="unused-waiver",
    title="A waiver matches nothing",
    topic="staleness",
    severity="warning",
    about="The finding was mended, or its file or block was renamed. Left in place, the waiver "
    "would hide the next finding of its kind.",
    find=find,
)
