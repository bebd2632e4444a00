"""A tool's manual inside agent prompts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.misplaced import misplaced_as
from mkdocs_harness.checks.finding import Check, Finding, joined
from mkdocs_harness.checks.shared.misplaced_text import evidence_of, size, titles
from mkdocs_harness.checks.shared.wording import quoted


def find(analysis: Analysis) -> Iterator[Finding]:
    for found in misplaced_as(analysis, "manual"):
        # In one agent alone, the tool may be that agent's whole job.
        is_vast = found.saved_lines > 2 * analysis.settings.thresholds.manual_lines
        yield Finding(
            subject=f"{found.block.name}: {found.tool}",
            message=f"The prompt of `{found.block.name}` holds a manual of `{found.tool}` "
            f"({size(found.saved_lines, found.saved_tokens)}), which is sent with each of its "
            "requests, needed or not.",
            fix=f"Move {titles(found)} to a skill, and name that skill in the prompt.",
            evidence=evidence_of(found),
            blocks=(found.block.key,),
            severity=None if found.repeated or is_vast else "note",
            cause=found.tool if found.repeated else "",
        )


def summarise(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(finding.blocks[0].id for finding in findings)
    return joined(findings)._replace(
        message=f"{names} repeat one manual of `{findings[0].cause}`. Each pays for it on every "
        "request, and the copies will drift apart.",
        fix="Move it to one skill, and name that skill in each prompt.",
    )


CHECK = Check(
    id="manual-in-prompt",
    title="A tool's manual inside agent prompts",
    topic="context",
    severity="warning",
    about="More than `thresholds.manual_lines` of one tool's commands in an agent's prompt, or in "
    "copies across several. A skill holds them once, and is loaded only when the tool is used.",
    find=find,
    summarise=summarise,
    classic=4,
)
