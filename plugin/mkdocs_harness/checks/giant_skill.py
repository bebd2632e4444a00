"""A skill that is too long to load whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.misplaced import misplaced_as
from mkdocs_harness.checks.finding import Check, Evidence, Finding, joined
from mkdocs_harness.checks.shared.misplaced_text import evidence_of, size, titles
from mkdocs_harness.checks.shared.wording import quoted
from mkdocs_harness.text.words import count

_HOW = "beside its `SKILL.md`, and link to them from the place that needs them."


def find(analysis: Analysis) -> Iterator[Finding]:
    for found in sorted(misplaced_as(analysis, "skill"), key=lambda each: -each.lines):
        name, whole = found.block.name, size(found.lines, found.tokens)
        sections = evidence_of(found) if found.moves else ()
        summary = f"`{name}`: {whole}." + (f" Move {titles(found)}." if found.moves else "")
        yield Finding(
            subject=name,
            message=f"`{name}` is a giant skill ({whole}). All of it enters the context once it is "
            "loaded, whichever part the task needs.",
            fix=f"Move {titles(found) or 'the details'} to files {_HOW}",
            evidence=(Evidence(found.block.source or found.source, summary), *sections),
            blocks=(found.block.key,),
            cause="giant",
        )


def summarise(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(finding.subject for finding in findings)
    limit = count(analysis.settings.thresholds.skill_lines, "line")
    return joined(findings)._replace(
        message=f"{count(len(findings), 'giant skill')} have {limit} or more: {names}. All of a "
        "skill enters the context once it is loaded, whichever part the task needs.",
        fix=f"Move the details of each to files {_HOW}",
        evidence=tuple(finding.evidence[0] for finding in findings),
    )


CHECK = Check(
    id="giant-skill",
    title="A giant skill",
    topic="context",
    severity="warning",
    about="A `SKILL.md` of `thresholds.skill_lines` or more. It is loaded whole, while the other "
    "files of its folder are read only when they are needed.",
    find=find,
    summarise=summarise,
    classic=5,
)
