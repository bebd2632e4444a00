"""Waivers that excuse nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.running import found_by
from mkdocs_harness.checks.shared.wording import quoted
from mkdocs_harness.checks.waivers import is_waived

ID = "unused-waiver"


def find(checks: Sequence[Check], analysis: Analysis) -> Iterator[Finding]:
    others = {check.id: check for check in checks}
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


def check_over(checks: Sequence[Check]) -> Check:
    """This check looks at the findings of the others, so the table hands them in."""
    return Check(
        id=ID,
        title="A waiver matches nothing",
        topic="staleness",
        severity="warning",
        about="The finding was mended, or its file or block was renamed. Left in place, the "
        "waiver would hide the next finding of its kind.",
        find=partial(find, checks),
    )
