"""Files that OpenCode refuses, drops or misreads."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.generations import name_of, other_generation
from mkdocs_harness.analysis.generations.differences import why_lost
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.skills import is_copied
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check
from mkdocs_harness.checks.wording import likewise
from mkdocs_harness.model import Problem
from mkdocs_harness.opencode.layout import SKILL_FILE
from mkdocs_harness.settings import Severity
from mkdocs_harness.text.words import uncapitalised

# One mistake with these keys is usually copied into many files, each with a value of its own.
_BY_KEY = (
    "bad-value",
    "entry-invalid",
    "prompt-path-key",
    "v2-key-dropped",
    "permissions-plural",
    "misspelt-key",
)
_BY_CODE = (
    "prompt-overridden",
    "prompt-superseded",
    "switch-superseded",
    "frontmatter-misplaced",
    "frontmatter-retry",
    "frontmatter-skipped",
    "not-utf8",
    "skill-rivals",
    "tool-incomplete",
    "repeated-key",
    "file-missing",
)
_WORD = re.compile(r"\w+")
_HOW_IT_RUNS = re.compile(r"^\W*(?:agent|model|variant|subtask|subagent)\W*:", re.MULTILINE)
_ALL_SETTINGS = "none of its settings or restrictions"
_FEW_GARBLED = 3  # characters
_OPENING = 300  # characters
_ALIKE = 0.9  # the share of their words that two copies of one text have in common
_NOT_IN_USE = frozenset({"template", "templates", "archive", "archived", "deprecated", "backup"})


def problems(analysis: Analysis, *codes: str) -> Iterator[Problem]:
    """Less those that stop OpenCode, which are one check's whatever their code."""
    found = (problem for problem in analysis.harness.problems if problem.code in codes)
    return (problem for problem in found if problem.effect != "refused")


def finding_for(problem: Problem, severity: Severity | None = None) -> Finding:
    block = problem.block
    owner = f"{block.kind}/{block.id}" if block else problem.source.path
    is_whole = problem.subject in ("", owner, block and block.id)
    return Finding(
        subject=owner if is_whole else f"{owner}: {problem.subject}",
        message=_placed(problem),
        fix=problem.remedy,
        evidence=tuple(Evidence(source) for source in (problem.source, *problem.related)),
        blocks=(block,) if block else (),
        severity=severity,
        cause=_cause(problem),
        facts=Facts(problem),
    )


def _placed(problem: Problem) -> str:
    """The cause, with whose it is when it does not say so itself."""
    block, cause = problem.block, problem.cause
    if block is None or f"`{block.id}`" in cause or f"`{problem.source.path}`" in cause:
        return cause
    cause = cause if cause.startswith("OpenCode") else uncapitalised(cause)
    return f"In the {block.kind} `{block.id}`, {cause}"


def _cause(problem: Problem) -> str:
    if problem.code in _BY_KEY:
        return f"{problem.code} {problem.subject.rpartition('.')[2]}"
    section, is_nested, _ = problem.cause.partition(f".{problem.subject}`")
    if problem.code == "unknown-key" and is_nested:  # the whole section is misunderstood
        return section
    if problem.code == "unknown-key" and problem.block is None:  # written for another program
        return f"unknown keys of {problem.source.path}"
    return problem.code if problem.code in _BY_CODE else problem.cause


@check(
    id="config-refused",
    title="OpenCode refuses the config",
    topic="loading",
    severity="error",
    about="A JSON syntax error, a `{file:}` that cannot be read, `permissions` in JSON, or a known "
    "key with a wrong value, such as `color: blue` or `tools: Read, Grep`. One such value in one "
    "agent or command file stops OpenCode from starting.",
    summarise=likewise,
)
def config_refused(analysis: Analysis) -> Iterator[Finding]:
    for problem in analysis.harness.problems:
        if problem.effect == "refused":
            finding = finding_for(problem)
            result = (
                "OpenCode refuses the whole config, so no agent, command or skill is available."
            )
            message = f"{result} {problem.cause}"
            other = other_generation(analysis)
            if other and why_lost(analysis, other, problem.block, problem.source):
                message += (
                    f" {name_of(other)} would start without what is at fault, limits included."
                )
            yield finding._replace(message=message)


@check(
    id="frontmatter-lost",
    title="A file loses its frontmatter",
    topic="loading",
    severity="error",
    about="Frontmatter that is not valid YAML, stands below any other line, or is saved as "
    "UTF-16 or with CR-only line ends. OpenCode takes it for part of the text: an agent loses its "
    "restrictions, a command its agent, and a skill does not load. It is a note in a template or "
    "an archive, for a skill that loads from another copy, and when YAML that is not valid costs "
    "a command only its description.",
    summarise=likewise,
)
def frontmatter_lost(analysis: Analysis) -> Iterator[Finding]:
    lost = problems(analysis, "frontmatter-unparsed", "frontmatter-misplaced")
    # Of one cause, an agent's lost limits are told first.
    for problem in sorted(lost, key=lambda one: not (one.block and one.block.kind == "agent")):
        yield _lost(analysis, problem, "note" if is_in_template(problem) else None)


def _lost(analysis: Analysis, problem: Problem, severity: Severity | None = None) -> Finding:
    """Nothing is missing where a sound copy of the skill takes its place."""
    is_of_a_skill = posixpath.basename(problem.source.path) == SKILL_FILE  # it holds no limit
    finding = finding_for(problem, severity)._replace(is_minor=is_of_a_skill)
    if _loses_only_a_description(analysis, problem):
        return finding._replace(severity="note", cause=f"description {finding.cause}")
    if problem.block and problem.block.kind == "agent":
        return _beside_its_entry(analysis, finding, problem, problem.block.id)
    name = posixpath.basename(posixpath.dirname(problem.source.path))
    skill = analysis.harness.skills.get(name) if is_of_a_skill else None
    paths = (skill.path, *skill.rivals) if skill else ()
    if sound := next((one for one in paths if one not in _faulty_files(analysis)), None):
        message = f"{finding.message} A skill of that name still loads from `{sound}`."
        return finding._replace(message=message, severity="note", cause="spare copy")
    return finding


def _beside_its_entry(analysis: Analysis, finding: Finding, problem: Problem, name: str) -> Finding:
    """What the config sets for an agent stays, whatever becomes of its file."""
    harness, path = analysis.harness, problem.source.path
    agent = harness.agents.get(name)
    entries = [one for one in agent.sources if one.path in harness.config_files] if agent else []
    if not (agent and entries and _ALL_SETTINGS in finding.message):
        return finding
    message = finding.message.replace(_ALL_SETTINGS, f"only what `{entries[0].path}` sets for it")
    facts = [one for key, one in agent.fields.items() if key in ("mode", "model")]
    is_repeated = all(
        any(was.value == one.value for was in one.overrode)
        for one in facts
        if one.source and one.source.path == path
    ) and all(
        any(was.action == one.action for was in one.overrode)
        for one in agent.own_rules
        if one.source and one.source.path == path
    )
    # Frontmatter that was never read may hold anything.
    severity = "note" if is_repeated and problem.code == "frontmatter-retry" else finding.severity
    return finding._replace(message=message, severity=severity, cause=f"{severity} {finding.cause}")


def _loses_only_a_description(analysis: Analysis, problem: Problem) -> bool:
    """A command runs the same without one. A model chooses an agent or a skill by it."""
    is_a_command = problem.block is not None and problem.block.kind == "command"
    if not is_a_command or problem.code not in ("frontmatter-retry", "frontmatter-unparsed"):
        return False
    text = text_of(analysis, problem.source.path)
    return "description:" in text and not _HOW_IT_RUNS.search(text.partition("\n---")[0])


@derived
def _faulty_files(analysis: Analysis) -> frozenset[str]:
    codes = ("frontmatter", "skill-invalid")
    found = (one for one in analysis.harness.problems if one.code.startswith(codes))
    return frozenset(one.source.path for one in found)


def is_in_template(problem: Problem) -> bool:
    """An agent or a command that people copy, or have put away, is not meant to work."""
    *folders, name = problem.source.path.split("/")
    is_skill = problem.block is not None and problem.block.kind == "skill"
    is_named_so = name.lower() in ("template.md", "_template.md")
    return not is_skill and (is_named_so or not _NOT_IN_USE.isdisjoint(folders))


@check(
    id="file-skipped",
    title="OpenCode skips a file",
    topic="loading",
    severity="error",
    about="Frontmatter that OpenCode cannot repair, a skill with no `name`, or a mode file or "
    "version 2 entry with a wrong value; under OpenCode 2, also any file, entry or rule that "
    "version 1 would refuse. The rest of the harness loads, and this part is missing.",
    summarise=likewise,
)
def file_skipped(analysis: Analysis) -> Iterator[Finding]:
    codes: tuple[str, ...] = ("frontmatter-skipped", "entry-invalid", "skill-invalid")
    codes += ("json-syntax", "config-not-object")
    return (_lost(analysis, one) for one in problems(analysis, *codes))


@check(
    id="frontmatter-fragile",
    title="Frontmatter loads only by luck",
    topic="loading",
    severity="warning",
    about="Frontmatter that OpenCode has to repair, which works only until the project is "
    "reloaded; that has no closing `---`; or that OpenCode runs as JavaScript. It is a note "
    "when only a command's description is at stake, or the config repeats an agent's mode, model "
    "and rules.",
    summarise=likewise,
)
def frontmatter_fragile(analysis: Analysis) -> Iterator[Finding]:
    codes = ("frontmatter-retry", "frontmatter-unclosed")
    yield from (_lost(analysis, one) for one in problems(analysis, *codes))
    yield from map(finding_for, problems(analysis, "frontmatter-code"))


@check(
    id="defined-twice",
    title="One name has two definitions",
    topic="loading",
    severity="warning",
    about="Two files for one agent, command, skill or tool; a key set twice in one JSON object; "
    "or a `prompt` that a file's body replaces. Only one counts, and for skills it changes from "
    "run to run. Linked or identical copies of a skill are fine. Copies that share nine words in "
    "ten, that only point to another, or that a generator or an installer wrote, are a note. "
    "So is a replaced prompt that is "
    "only a stub, a pointer to the file or a copy of it, a command's replaced `template`, and a "
    "`true` that is then spelt out.",
    summarise=likewise,
)
def defined_twice(analysis: Analysis) -> Iterator[Finding]:
    codes = ("duplicate-name", "skill-rivals", "repeated-key", "prompt-overridden")
    commands = {one.key for one in analysis.harness.commands.values()}
    for problem in problems(analysis, *codes):
        # A config's entry for a command must have a template, even if it only sets the agent.
        is_due = problem.code == "prompt-overridden" and problem.block in commands
        yield finding_for(problem, "note" if is_due or _are_copies(analysis, problem) else None)
    yield from (
        finding_for(one, "note")
        for one in problems(analysis, "prompt-superseded", "switch-superseded")
    )


def _are_copies(analysis: Analysis, problem: Problem) -> bool:
    """Whether a model is told much the same, whichever file of a skill wins."""
    skill = analysis.harness.skills.get(problem.subject)
    if problem.code != "skill-rivals" or skill is None:
        return False
    if is_copied(analysis, skill):
        return True
    paths = (problem.source.path, *skill.rivals)
    bodies = [text_of(analysis, path).split("\n---", 1)[-1] for path in paths]
    pointer = f"/{skill.name}/{SKILL_FILE}"
    bodies = [one for one in bodies if pointer not in one[:_OPENING]] or [""]  # less the wrappers
    own, *others = (Counter(_WORD.findall(body.lower())) for body in bodies)
    return all((own & one).total() >= _ALIKE * (own | one).total() for one in others)


@check(
    id="not-utf8",
    title="A file is not UTF-8",
    topic="loading",
    severity="warning",
    about="OpenCode reads every file as UTF-8. In any other encoding, the model is given garbled "
    "text, and frontmatter may be lost. Up to three garbled characters in the body of a Markdown "
    "file are a note.",
    summarise=likewise,
)
def not_utf8(analysis: Analysis) -> Iterator[Finding]:
    for problem in problems(analysis, "not-utf8"):
        text = text_of(analysis, problem.source.path)
        settings = text.partition("\n---")[0] if text.startswith("---") else ""
        is_prose = problem.source.path.endswith(".md") and "\ufffd" not in settings
        is_legible = "\0" not in text and 0 < text.count("\ufffd") <= _FEW_GARBLED
        yield finding_for(problem, "note" if is_prose and is_legible else None)


@derived
def lost_frontmatter(analysis: Analysis) -> frozenset[str]:
    """The agents that load without their settings. Another check reports that cause."""
    lost = (each.block for each in analysis.harness.problems if each.effect == "unparsed")
    return frozenset(key.id for key in lost if key and key.kind == "agent")
