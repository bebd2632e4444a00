"""What a skill is for, what triggers it, and whether the team wrote it."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.language import read
from mkdocs_harness.language.purposes import Purpose, purpose_of, triggers_in
from mkdocs_harness.language.steps import is_titled, length_of, steps_in
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Markdown, parse
from mkdocs_harness.model import Skill
from mkdocs_harness.settings import SkillKind
from mkdocs_harness.text.words import count

_SHORTEST_PROCEDURE = 3
_OF_ITS_ORIGIN = frozenset(
    {"generatedby", "source", "upstream", "origin", "homepage", "repository"}
)
_OPENING = 500  # characters in which a generator signs a text
_STEP_SHARE = 0.4  # of a text's lines, for the steps to make it a workflow


class SkillNature(NamedTuple):
    kind: SkillKind
    inferred: bool  # False: the settings say so
    reason: str  # a sentence


@derived
def skill_kind(analysis: Analysis, skill: Skill) -> SkillNature:
    if kind := analysis.settings.skills.get(skill.name):
        return SkillNature(kind, False, "The settings file says so.")
    purpose = purpose_of(skill.name, read(skill.description))
    kind, reason = _infer(parse(skill.text.content if skill.text else ""), purpose)
    return SkillNature(kind, True, reason)


def _infer(markdown: Markdown, purpose: Purpose) -> tuple[SkillKind, str]:
    steps = steps_in(markdown)
    if not steps:
        has_list = any(item.number == _SHORTEST_PROCEDURE for item in markdown.of_kind("item"))
        if has_list and (purpose.is_task or purpose.called == "procedure"):
            return "workflow", "Its description names a task, and it has a numbered list."
        return "reference", "No sequence of steps was recognised in it."
    has_steps = f"It has {count(len(steps), 'step')}"
    if purpose.is_task:
        return "workflow", f"{has_steps}, and its description names a task to carry out."
    if purpose.called == "procedure":
        return "workflow", f"{has_steps}, and it describes itself with `{purpose.word}`."
    if purpose.called == "knowledge":
        return "reference", f"{has_steps}, but it describes itself with `{purpose.word}`."
    if steps[0].form == "numbered" and not is_titled(steps):
        return "reference", "Its numbered headings read as topics: nothing calls them steps."
    if length_of(*steps) >= length_of(markdown.root) * _STEP_SHARE:
        return "workflow", f"{has_steps}, which take up much of its text."
    return "reference", f"{has_steps}, but most of its text is something else."


def triggers(skill: Skill) -> list[str]:
    return triggers_in(read(skill.description), read(skill.text.content if skill.text else ""))


@derived
def is_copied(analysis: Analysis, skill: Skill) -> bool:
    """Whether a generator or an installer wrote it, so that the team's edits would be lost."""
    metadata = skill.fields.get("metadata")
    keys = [
        *skill.fields,
        *(metadata.value if metadata and isinstance(metadata.value, Mapping) else ()),
    ]
    names = {str(key).lower().replace("_", "") for key in keys}
    if _OF_ITS_ORIGIN & names or {"license", "author"} <= names:  # as it was published
        return True
    if any(posixpath.basename(path).upper().startswith("LICENSE") for path in skill.files):
        return True
    is_installed = (skill.path or "").startswith(".agents/") or bool(skill.copies)
    if is_installed and analysis.harness.paths.has_file("skills-lock.json"):
        return True
    opening = skill.text.content.lstrip()[:_OPENING] if skill.text else ""
    return opening.startswith("<!--") and has_word(opening.partition("-->")[0], "copied")
