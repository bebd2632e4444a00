"""What a skill is for: whether it is a workflow or a reference, and what triggers it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.model import Skill
from mkdocs_harness.prose import Prose, parse, prose_of
from mkdocs_harness.prose.lines import total_length
from mkdocs_harness.settings import SkillKind
from mkdocs_harness.text.words import count

_REFERENCE_WORDS = re.compile(
    r"\b(?:reference|patterns|conventions|guidelines?|best[ -]practices|cheat[ -]?sheet|standards"
    r"|principles|knowledge|glossary|catalog(?:ue)?|guide|guidance|idioms|rules|expert(?:ise)?"
    r"|convenciones|guía)\b|справочник|规范|参考|指南",
    re.IGNORECASE,
)
_WORKFLOW_WORDS = re.compile(
    r"\b(?:workflow|procedure|runbook|playbook|step[ -]by[ -]step|end[ -]to[ -]end|process|loop"
    r"|flujo)\b|процесс|流程",
    re.IGNORECASE,
)
_TASK_VERB = re.compile(
    r"(?:\w+ly )?(?:analy[sz]|audit|build|captur|check|commit|conduct|conven|convert|creat|debug"
    r"|deploy|diagnos|draft|driv|execut|find|fix|generat|interview|investigat|manag|merg|migrat"
    r"|monitor|orchestrat|perform|prepar|produc|publish|releas|renew|resolv|review|run|sav|scaffold"
    r"|scan|sets? up|sync|triag|updat|upgrad|validat|verif[yi]|writ)(?:e|e?s|ing)?\b",
    re.IGNORECASE,
)
_SHORTEST_PROCEDURE = 3
_STEP_SHARE = 0.4  # of a text's lines, for the steps to be its main matter

_WHEN_HEADING = re.compile(
    r"\W*(?:when to (?:use|activate|invoke|load|apply|trigger)|use (?:this \w+ )?when|triggers?\b"
    r"|activation|cu[aá]ndo usar|когда (?:использ|примен)|何时使用|触发|适用场景|使用场景)",
    re.IGNORECASE,
)
_WHEN_CLAUSE = re.compile(
    r"\b(?:(?:use[ds]?|load|invoke|activates?|apply|trigger(?:s|ed)?)(?: [\w-]+){0,3}? "
    r"(?:when(?:ever)?|for|on|before|after)\b|triggers?(?: phrases| words)?:|usar? cuando"
    r"|использ\w+,? когда)",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:not|never|don't|skip|avoid)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""["“«「]([^"“”«»「」\n]{2,80})["”»」]|(?<!\w)'(\w[^'\n]{1,79})'(?!\w)""")
_SENTENCE_BREAK = re.compile(r"(?<!e\.g)(?<!i\.e)[.。](?:\s+|$)")


class SkillNature(NamedTuple):
    kind: SkillKind
    inferred: bool  # False: the settings say so
    reason: str  # a sentence


@derived
def skill_kind(analysis: Analysis, skill: Skill) -> SkillNature:
    if kind := analysis.settings.skills.get(skill.name):
        return SkillNature(kind, False, "The settings file says so.")
    prose = prose_of(skill)
    # What follows "Use when" is about the reader's work, not about the skill.
    summary = _WHEN_CLAUSE.split(skill.description, maxsplit=1)[0]
    about = f"{skill.name.replace('-', ' ')}. {_SENTENCE_BREAK.split(summary, maxsplit=1)[0]}"
    kind, reason = _infer(prose, about, summary)
    return SkillNature(kind, True, reason)


def _infer(prose: Prose, about: str, summary: str) -> tuple[SkillKind, str]:
    steps = prose.steps
    is_task = _TASK_VERB.match(summary.strip()) is not None
    if not steps:
        has_list = any(item.number == _SHORTEST_PROCEDURE for item in prose.items)
        if has_list and (is_task or _WORKFLOW_WORDS.search(about)):
            return "workflow", "Its description names a task, and it has a numbered list."
        return "reference", "It has no sequence of steps."
    has_steps = f"It has {count(len(steps), 'step')}"
    if is_task:
        return "workflow", f"{has_steps}, and its description names a task to carry out."
    workflow, reference = _WORKFLOW_WORDS.search(about), _REFERENCE_WORDS.search(about)
    if workflow and not (reference and reference.start() < workflow.start()):
        return "workflow", f"{has_steps}, and it describes itself with `{workflow[0].lower()}`."
    if reference:
        return "reference", f"{has_steps}, but it describes itself with `{reference[0].lower()}`."
    if steps[0].form == "numbered":
        return "reference", "Its numbered headings read as topics: nothing calls them steps."
    if total_length(steps) >= prose.line_count * _STEP_SHARE:
        return "workflow", f"{has_steps}, which are its main matter."
    return "reference", f"{has_steps}, but most of its text is something else."


def triggers(skill: Skill) -> list[str]:
    """The phrases and occasions that a skill gives for loading it, its description's first."""
    found = list(_from_description(skill.description))
    if skill.text:
        found += _from_sections(parse(skill.text.content))
    phrases: dict[str, str] = {}
    for phrase in found:
        phrase = " ".join(phrase.split()).strip(" ,;:.")
        phrases.setdefault(phrase.casefold(), phrase)
    return [phrase for phrase in phrases.values() if phrase]


def _from_description(description: str) -> Iterator[str]:
    for sentence in _SENTENCE_BREAK.split(description):
        cue = _WHEN_CLAUSE.search(sentence)
        if _NEGATION.search(sentence, 0, cue.end() if cue else len(sentence)):
            continue
        if quoted := _quoted(sentence[cue.end() :] if cue else sentence):
            yield from quoted
        elif cue and cue[0].endswith(":"):
            yield from sentence[cue.end() :].split(",")
        elif cue and sentence[cue.end() :].strip(" :"):
            yield cue[0].rpartition(" ")[2] + sentence[cue.end() :]


def _from_sections(prose: Prose) -> Iterator[str]:
    if not any(_WHEN_HEADING.match(heading.title) for heading in prose.headings):
        return
    wanted = False
    for passage in prose.passages:
        if passage.kind == "heading":
            wanted = _WHEN_HEADING.match(passage.text) is not None
        elif passage.kind == "paragraph" and _NEGATION.search(passage.text, 0, 40):
            wanted = False  # "Do not use it for:"
        elif wanted and passage.kind == "item":
            yield from _quoted(passage.text) or [passage.text]
        elif wanted and passage.kind == "paragraph" and not passage.text.endswith(":"):
            yield from _from_description(passage.text)


def _quoted(text: str) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(text)]
