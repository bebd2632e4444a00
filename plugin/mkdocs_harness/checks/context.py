"""The first five classic anti-patterns: text in the wrong kind of block."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.budget import always_loaded
from mkdocs_harness.analysis.context.misplaced import Misplaced, Move, misplaced, misplaced_as
from mkdocs_harness.checks.finding import Evidence, Finding, check, joined
from mkdocs_harness.checks.places import listed_prompts
from mkdocs_harness.checks.wording import likewise, quoted
from mkdocs_harness.settings import Severity
from mkdocs_harness.text.words import count, listed, shorten

_HOMES = {"skill": "a skill", "reference": "a reference file"}
_TITLES_SHOWN = 3
_GROSS = 10_000  # tokens with every request; twice that for a text that is loaded on demand
_MUCH_IN_ALL = 5_000  # tokens with every request, of files that are each short enough
_LEAST_SHARE = 0.25
_LONG = "long"  # the cause of rules in which no procedure was recognised
_SKILL = "skill"  # the cause of skills that `instructions` lists
_RESULTS = {
    "loaded": "Every request pays for it, though few need it.",
    "unloaded": "A model that opens a rule for its constraints must read all that too.",
}
_TRIM = "Keep what every task needs, and move the rest to skills and reference files."
_HOW = "beside its `SKILL.md`, and link to them from the place that needs them."


def _severity(analysis: Analysis, threshold: str, tokens: int) -> Severity | None:
    """Advice, unless the cost is gross or the team has set that threshold itself."""
    is_chosen = ("thresholds", threshold) in analysis.settings.sources
    return "warning" if is_chosen or tokens >= _GROSS else None


def _size(lines: int, tokens: int) -> str:
    return f"{count(lines, 'line')}, about {count(tokens, 'token')}"


def _is_skill_file(path: str) -> bool:
    return posixpath.basename(path) == "SKILL.md"


def _evidence_of(found: Misplaced) -> tuple[Evidence, ...]:
    """Each section to move or, when none stands out, the text itself."""
    moves = tuple(Evidence(move.source, _note(move)) for move in found.moves)
    return moves or (Evidence(found.source, _size(found.lines, found.tokens)),)


def _titles(found: Misplaced) -> str:
    """The largest sections to move."""
    largest = sorted(found.moves, key=lambda move: move.lines, reverse=True)
    return listed(map(_title, largest), _TITLES_SHOWN)


def _title(move: Move) -> str:
    return f'"{shorten(move.section, 50).replace("`", "")}"'


def _note(move: Move) -> str:
    where = _HOMES[move.destination]
    return f"{_title(move)} ({_size(move.lines, move.tokens)}) can move to {where}. {move.reason}"


@check(
    id="long-instructions",
    title="Overgrown AGENTS.md",
    topic="context",
    severity="note",
    about="An instructions file longer than `thresholds.instructions_lines`, with the sections to "
    "move. Every agent pays for each line on each request, and the lines that matter get less "
    "attention. So it is with shorter files that together put 5,000 tokens into every request.",
    summarise=likewise,
    classic=1,
)
def long_instructions(analysis: Analysis) -> Iterator[Finding]:
    limit = analysis.settings.thresholds.instructions_lines
    for found in misplaced_as(analysis, "instructions"):
        path = found.source.path
        is_nested = analysis.harness.documents[path].loading == "nested"
        when = (
            "whenever a file below it is read" if is_nested else "with each request of every agent"
        )
        fix = _TRIM
        if found.moves:
            fix = (
                f"Move {_titles(found)} out, and leave a line that says when to read it. "
                f"That saves about {count(found.saved_tokens, 'token')}."
            )
        yield Finding(
            subject=path,
            message=f"`{path}` ({_size(found.lines, found.tokens)}) is over the limit of "
            f"{count(limit, 'line')}, and all of it is sent {when}.",
            fix=fix,
            evidence=_evidence_of(found),
            blocks=(found.block.key,),
            severity=None if is_nested else _severity(analysis, "instructions_lines", found.tokens),
            tokens=found.tokens,
            cause="nested" if is_nested else "",
        )
    yield from _much_in_all(analysis)


def _much_in_all(analysis: Analysis) -> Iterator[Finding]:
    too_long = {one.block for one in misplaced_as(analysis, "instructions")}
    files = always_loaded(analysis)
    parts = [one for one in files.parts if one.block not in too_long]
    loaded = [one.block for one in parts if one.block and one.block not in listed_prompts(analysis)]
    tokens = sum(one.tokens for one in parts if one.block in loaded)
    if len(loaded) > 2 and tokens >= _MUCH_IN_ALL:
        yield Finding(
            subject="instructions",
            message=f"{count(len(files.parts), 'file')} are sent with each request of every agent: "
            f"about {count(files.tokens, 'token')} in all.",
            fix=_TRIM,
            evidence=tuple(Evidence(one.source) for one in loaded[:_TITLES_SHOWN] if one.source),
            tokens=files.tokens,
        )


def _sum_up_procedure_in_rule(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted((finding.subject for finding in findings), 3)
    if findings[0].cause == _SKILL:
        return joined(findings)._replace(
            message=f"`instructions` lists long skills: {names}. All of each "
            "is sent with every request, and not only when its task comes up."
        )
    return joined(findings)._replace(message=f"{names} are each {_over(analysis)}")


@check(
    id="procedure-in-rule",
    title="A procedure kept in a rule",
    topic="context",
    severity="note",
    about="A rule longer than `thresholds.rule_lines` that holds a sequence of steps. A rule is "
    "sent with every request, and a skill only when its task comes up. A loaded rule that is "
    "only long is reported here too, and so is a long skill that `instructions` lists.",
    summarise=_sum_up_procedure_in_rule,
    classic=2,
)
def procedure_in_rule(analysis: Analysis) -> Iterator[Finding]:
    rules = (one for one in misplaced(analysis) if one.block.kind == "rule")
    skills = {one.block: one for one in rules if _is_skill_file(one.source.path)}.values()
    for found in skills:  # each was listed on purpose, so only its own cost can be gross
        yield from _listed_skill(analysis, found, _severity(analysis, "rule_lines", found.tokens))
    for found in misplaced_as(analysis, "procedure"):
        if _is_skill_file(found.source.path):
            continue
        is_loaded = analysis.harness.documents[found.source.path].loading == "always"
        # A few steps in a long rule are not what makes it long.
        if found.saved_lines >= found.lines * _LEAST_SHARE:
            yield _procedure(analysis, found, is_loaded=is_loaded)
        elif is_loaded:
            yield _long(analysis, found)


def _listed_skill(
    analysis: Analysis, found: Misplaced, severity: Severity | None
) -> Iterator[Finding]:
    path = found.source.path
    entry = analysis.harness.documents[path].loaded_by
    if entry and entry.source:
        yield Finding(
            subject=path,
            message=f"`instructions` lists the skill `{path}`, so all of it is sent with "
            "every request, and not only when its task comes up.",
            fix="Take skills out of `instructions`. Keep them in a folder that OpenCode "
            f"loads skills from, or add theirs to `{analysis.dialect.key('skills.paths')}`.",
            evidence=(Evidence(entry.source, f"`{path}`: {_size(found.lines, found.tokens)}"),),
            blocks=(found.block.key,),
            severity=severity,
            cause=_SKILL,
            tokens=found.tokens,
        )


def _procedure(analysis: Analysis, found: Misplaced, *, is_loaded: bool) -> Finding:
    name = found.block.name
    result = "Every request pays for it, though only some tasks follow it."
    if not is_loaded:
        result = "As a skill it would be offered to the model, and be a slash command too."
    return Finding(
        subject=found.source.path,
        message=f"The rule `{name}` holds a procedure "
        f"({_size(found.saved_lines, found.saved_tokens)}). {result}",
        fix=f"Move the steps to `{analysis.harness.folder}skills/{name}/SKILL.md`, and keep in the "
        "rule only what must always hold.",
        evidence=_evidence_of(found),
        blocks=(found.block.key,),
        severity=_severity(analysis, "rule_lines", found.saved_tokens) if is_loaded else None,
        tokens=found.saved_tokens,
    )


def _long(analysis: Analysis, found: Misplaced) -> Finding:
    return Finding(
        subject=found.source.path,
        message=f"The rule `{found.block.name}` ({_size(found.lines, found.tokens)}) is "
        f"{_over(analysis)}",
        fix="Keep what must always hold. Move steps to a skill, and examples to a reference file.",
        evidence=_evidence_of(found),
        blocks=(found.block.key,),
        severity=_severity(analysis, "rule_lines", found.tokens),
        cause=_LONG,
        tokens=found.tokens,
    )


def _over(analysis: Analysis) -> str:
    limit = count(analysis.settings.thresholds.rule_lines, "line")
    return f"over the limit of {limit}, and sent with every request."


def _sum_up_reference_in_rule(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted((finding.subject for finding in findings), 3)
    return joined(findings)._replace(
        message=f"{count(len(findings), 'rule')} hold material to look up: {names}. "
        f"{_RESULTS[findings[0].cause]}",
        fix=f"Move these sections to files in `{analysis.harness.folder}reference/`, and leave a "
        "line in each rule that says when to read them.",
    )


@check(
    id="reference-in-rule",
    title="Look-up material kept in a rule",
    topic="context",
    severity="note",
    about="A rule with 40 lines or more of tables, commands or code samples. Facts are cheaper in "
    "a file that the model reads when it needs them.",
    summarise=_sum_up_reference_in_rule,
    classic=3,
)
def reference_in_rule(analysis: Analysis) -> Iterator[Finding]:
    for found in misplaced_as(analysis, "look-up"):
        if _is_skill_file(found.source.path):  # `procedure-in-rule` reports all of it
            continue
        name = found.block.name
        is_loaded = analysis.harness.documents[found.source.path].loading == "always"
        is_long = found.lines > analysis.settings.thresholds.rule_lines
        cause = "loaded" if is_loaded else "unloaded"
        yield Finding(
            subject=found.source.path,
            message=f"The rule `{name}` holds material to look up "
            f"({_size(found.saved_lines, found.saved_tokens)}). {_RESULTS[cause]}",
            fix=f"Move {_titles(found)} to `{analysis.harness.folder}reference/{name}.md`, "
            "and leave a line in the rule that says when to read it.",
            evidence=_evidence_of(found),
            blocks=(found.block.key,),
            severity=_severity(analysis, "rule_lines", found.saved_tokens)
            if is_loaded and is_long
            else None,
            tokens=found.saved_tokens,
            cause=cause,
        )


def _sum_up_manual_in_prompt(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(finding.blocks[0].id for finding in findings)
    return joined(findings)._replace(
        message=f"{names} repeat one manual of `{findings[0].cause}`. Each pays for it on every "
        "request, and the copies will drift apart.",
        fix="Move it to one skill, and name that skill in each prompt.",
    )


@check(
    id="manual-in-prompt",
    title="A tool's manual inside agent prompts",
    topic="context",
    severity="note",
    about="More than `thresholds.manual_lines` of one tool's commands in an agent's prompt, or in "
    "copies across several. A skill holds them once, and is loaded only when the tool is used.",
    summarise=_sum_up_manual_in_prompt,
    classic=4,
)
def manual_in_prompt(analysis: Analysis) -> Iterator[Finding]:
    for found in misplaced_as(analysis, "manual"):
        yield Finding(
            subject=f"{found.block.name}: {found.tool}",
            message=f"The prompt of `{found.block.name}` holds a manual of `{found.tool}` "
            f"({_size(found.saved_lines, found.saved_tokens)}), which is sent with each of its "
            "requests, needed or not.",
            fix=f"Move {_titles(found)} to a skill, and name that skill in the prompt.",
            evidence=_evidence_of(found),
            blocks=(found.block.key,),
            severity=_severity(analysis, "manual_lines", found.saved_tokens),
            tokens=found.saved_tokens,
            cause=found.tool if found.repeated else "",
        )


def _sum_up_giant_skill(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(finding.subject for finding in findings)
    limit = count(analysis.settings.thresholds.skill_lines, "line")
    return joined(findings)._replace(
        message=f"{count(len(findings), 'giant skill')} have {limit} or more: {names}. All of a "
        "skill enters the context once it is loaded, whichever part the task needs.",
        fix=f"Move the details of each to files {_HOW}",
        evidence=tuple(finding.evidence[0] for finding in findings),
    )


@check(
    id="giant-skill",
    title="A giant skill",
    topic="context",
    severity="note",
    about="A `SKILL.md` of `thresholds.skill_lines` or more. It is loaded whole, while the other "
    "files of its folder are read only when they are needed.",
    summarise=_sum_up_giant_skill,
    classic=5,
)
def giant_skill(analysis: Analysis) -> Iterator[Finding]:
    for found in sorted(misplaced_as(analysis, "skill"), key=lambda each: -each.lines):
        name, whole = found.block.name, _size(found.lines, found.tokens)
        sections = _evidence_of(found) if found.moves else ()
        summary = f"`{name}`: {whole}." + (f" Move {_titles(found)}." if found.moves else "")
        yield Finding(
            subject=name,
            message=f"`{name}` is a giant skill ({whole}). All of it enters the context once it is "
            "loaded, whichever part the task needs.",
            fix=f"Move {_titles(found) or 'the details'} to files {_HOW}",
            evidence=(Evidence(found.block.source or found.source, summary), *sections),
            blocks=(found.block.key,),
            severity=_severity(analysis, "skill_lines", 0),  # it costs nothing until it is loaded
            cause="giant",
            tokens=found.tokens,
        )
