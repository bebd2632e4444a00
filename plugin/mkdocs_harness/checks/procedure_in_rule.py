"""A procedure that is kept in a rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.misplaced import Misplaced, misplaced, misplaced_as
from mkdocs_harness.checks.finding import Check, Evidence, Finding, joined
from mkdocs_harness.checks.shared.misplaced_text import evidence_of, is_skill_file, size
from mkdocs_harness.checks.shared.wording import quoted
from mkdocs_harness.text.words import count

_LEAST_SHARE = 0.25
_LONG = "long"  # the cause of rules in which no procedure was recognised
_SKILL = "skill"  # the cause of skills that `instructions` lists


def find(analysis: Analysis) -> Iterator[Finding]:
    for found in misplaced(analysis):
        if found.block.kind == "rule" and is_skill_file(found.source.path):
            yield from _listed_skill(analysis, found)
    for found in misplaced_as(analysis, "procedure"):
        if is_skill_file(found.source.path):
            continue
        is_loaded = analysis.harness.documents[found.source.path].loading == "always"
        # A few steps in a long rule are not what makes it long.
        if found.saved_lines >= found.lines * _LEAST_SHARE:
            yield _procedure(analysis, found, is_loaded=is_loaded)
        elif is_loaded:
            yield _long(analysis, found)


def _listed_skill(analysis: Analysis, found: Misplaced) -> Iterator[Finding]:
    path = found.source.path
    entry = analysis.harness.documents[path].loaded_by
    if entry and entry.source:
        yield Finding(
            subject=path,
            message=f"`instructions` lists the skill `{path}`, so all of it is sent with "
            "every request, and not only when its task comes up.",
            fix="Take skills out of `instructions`. Keep them in a folder that OpenCode "
            "loads skills from, or add theirs to `skills.paths`.",
            evidence=(Evidence(entry.source, f"`{path}`: {size(found.lines, found.tokens)}"),),
            blocks=(found.block.key,),
            cause=_SKILL,
        )


def _procedure(analysis: Analysis, found: Misplaced, *, is_loaded: bool) -> Finding:
    name = found.block.name
    result = "Every request pays for it, though only some tasks follow it."
    if not is_loaded:
        result = "As a skill it would be offered to the model, and be a slash command too."
    return Finding(
        subject=found.source.path,
        message=f"The rule `{name}` holds a procedure "
        f"({size(found.saved_lines, found.saved_tokens)}). {result}",
        fix=f"Move the steps to `{analysis.harness.folder}skills/{name}/SKILL.md`, and keep in the "
        "rule only what must always hold.",
        evidence=evidence_of(found),
        blocks=(found.block.key,),
        severity=None if is_loaded else "note",
    )


def _long(analysis: Analysis, found: Misplaced) -> Finding:
    return Finding(
        subject=found.source.path,
        message=f"The rule `{found.block.name}` ({size(found.lines, found.tokens)}) is "
        f"{_over(analysis)}",
        fix="Keep what must always hold. Move steps to a skill, and examples to a reference file.",
        evidence=evidence_of(found),
        blocks=(found.block.key,),
        severity="note",
        cause=_LONG,
    )


def _over(analysis: Analysis) -> str:
    limit = count(analysis.settings.thresholds.rule_lines, "line")
    return f"over the limit of {limit}, and sent with every request."


def summarise(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted((finding.subject for finding in findings), 3)
    if findings[0].cause == _SKILL:
        return joined(findings)._replace(
            message=f"`instructions` lists {count(len(findings), 'skill')}: {names}. All of each "
            "is sent with every request, and not only when its task comes up."
        )
    return joined(findings)._replace(message=f"{names} are each {_over(analysis)}")


CHECK = Check(
    id="procedure-in-rule",
    title="A procedure kept in a rule",
    topic="context",
    severity="warning",
    about="A rule longer than `thresholds.rule_lines` that holds a sequence of steps. A rule is "
    "sent with every request, and a skill only when its task comes up. It is a note when the rule "
    "is not loaded, or is only long. A long skill that `instructions` lists is reported here too.",
    find=find,
    summarise=summarise,
    classic=2,
)
