"""What a prompt's file holds beside its wording, where no comparison of blocks covers that."""

from __future__ import annotations

import posixpath
import re

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.assistants import AssistantFile, assistant_file, is_prose
from mkdocs_harness.changes.records import Detail, Doubt, quoted
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.changes.values import value_changes
from mkdocs_harness.opencode.blocks import shell_lines
from mkdocs_harness.opencode.layout import (
    COMMAND_FOLDERS,
    DEFINITION_FOLDERS,
    SKILL_FILE,
    ConfigPlace,
)
from mkdocs_harness.opencode.mistakes import SKILL_NOTES
from mkdocs_harness.syntax.frontmatter import parse_markdown
from mkdocs_harness.syntax.nodes import data_of
from mkdocs_harness.text.words import listed

IN_SUBFOLDER = "which OpenCode reads when it starts in that subfolder"
UNREADABLE = "whose content cannot be read here"

# Problems with which it cannot be told what OpenCode makes of a file.
_UNCERTAIN = {
    "frontmatter-code": "whose frontmatter OpenCode runs as JavaScript",
    "duplicate-name": "whose name two files define, so that either may win",
}
_SETTLED = "whose earlier effect could not be told"
_TUNING = ("model", "temperature", "effort")  # which grant nothing, and yet are no wording
# The frontmatter that only describes a prompt, whichever assistant reads it.
_WORDING_KEYS = {
    *("description", "title", "argument-hint", "when_to_use", "tags", "author", "category"),
    *("color", *_TUNING, *SKILL_NOTES),
}
_GRANTING = re.compile("tool|permission|hook|mcp|sandbox", re.IGNORECASE)
_UNPARSED = "---"
# Shell lines in other forms than OpenCode's.
_GEMINI_LINE = re.compile(r"!\{[^{}]*+\}?.*")
_CLAUDE_BLOCK = re.compile(r"^```!.*\n(?:(?!```).*\n)*+", re.MULTILINE)


def prompt_doubt(
    before: Side, after: Side, path: str, location: ConfigPlace | None
) -> Doubt | None:
    """None for prose, and for an edit of wording."""
    file = assistant_file(path)
    reader = reader_of(path, file) if file and file.role == "prompt" else None
    is_skill = posixpath.basename(path) == SKILL_FILE
    is_definition = bool(location and location.top in DEFINITION_FOLDERS and path.endswith(".md"))
    if not (reader or is_skill or is_definition):
        return None
    old, new = before.text(path), after.text(path)
    if old is None or new is None:
        return Doubt(UNREADABLE)
    if doubt := _loading_doubt(before, after, path, old, new):
        return doubt
    if location and not location.is_own:
        if is_definition and location.top not in COMMAND_FOLDERS and not (old and new):
            return Doubt(IN_SUBFOLDER)
        reader = reader or "OpenCode"
    if reader or is_skill or path in troubles(after.analysis):
        had = set(_shell_lines(path, old))
        if lines := [line for line in _shell_lines(path, new) if line not in had]:
            why = "with a new shell line that runs unchecked if it is used as a command"
            if reader and path not in after.texts:
                why = f"with what {reader} may take for a new shell line, and run unchecked"
            return Doubt(why, tuple(map(quoted, lines)))
    # Only OpenCode lets `name` choose which agent or command a file defines.
    keys = [key for key in _changed_keys(path, old, new) if key != "name" or is_definition]
    if reader and keys and new:
        if _UNPARSED in _frontmatter(path, new):
            return Doubt(f"whose frontmatter cannot be read here, though {reader} may read it")
        why = f"whose frontmatter {reader} may take as settings, which are not analysed"
        grants = reader == "OpenCode" or any(map(_GRANTING.search, keys))
        named = listed(quoted(key) for key in keys if key != _UNPARSED)
        return Doubt(why, (f"Keys: {named}",) if named else (), "high" if grants else "medium")
    return None


def changed_tuning(before: Side, after: Side, path: str) -> tuple[Detail, ...]:
    """Which model answers another assistant's prompt, and how."""
    texts = [side.text(path) or "" for side in (before, after)]
    if not (is_prose(path) and all(texts)):
        return ()
    old, new = (parse_markdown(path, text).settings for text in texts)
    return tuple(value_changes(old, new, _TUNING))


def reader_of(path: str, file: AssistantFile) -> str:
    """Many share `.agents/`."""
    is_shared = path.removeprefix(file.folder).startswith(".agents/")
    return "other assistants" if is_shared else file.assistant


@derived
def troubles(analysis: Analysis) -> dict[str, str]:
    """The files that OpenCode does not always load the same way, with the problem's code."""
    problems = sorted(analysis.harness.problems, key=lambda one: one.code in _UNCERTAIN)
    return {
        source.path: problem.code
        for problem in problems
        if problem.effect == "fragile" or problem.code in _UNCERTAIN
        for source in (problem.source, *problem.related)
    }


def _loading_doubt(before: Side, after: Side, path: str, old: str, new: str) -> Doubt | None:
    was, now = troubles(before.analysis).get(path), troubles(after.analysis).get(path)
    uncertain = _UNCERTAIN.get(now or "") or _UNCERTAIN.get(was or "")
    if uncertain and (was != now or _changed_keys(path, old, new)):
        return Doubt(uncertain if now in _UNCERTAIN else _SETTLED)
    has_settings = _frontmatter(path, new).keys() - {"name"}
    if now and now != was and has_settings and posixpath.basename(path) != SKILL_FILE:
        return Doubt("whose settings OpenCode does not always load")
    return None


def _changed_keys(path: str, old: str, new: str) -> list[str]:
    was, now = _frontmatter(path, old), _frontmatter(path, new)
    return [key for key in dict.fromkeys([*now, *was]) if was.get(key) != now.get(key)]


def _shell_lines(path: str, text: str) -> list[str]:
    if path.endswith(".toml"):
        return _GEMINI_LINE.findall(text)
    return [*shell_lines(text), *_CLAUDE_BLOCK.findall(text)]


def _frontmatter(path: str, text: str) -> dict[str, object]:
    """Less its wording. Where it is code or does not parse, its lines stand for its keys."""
    markdown = parse_markdown(path, text)
    if markdown.outcome in ("none", "parsed", "retried", "unclosed"):
        members = markdown.settings.members
        return {key: repr(data_of(members[key])) for key in members if key not in _WORDING_KEYS}
    lines = text.partition("\n---")[0].split("\n")
    if markdown.outcome != "code":
        lines = [line for line in lines[1:] if line.partition(":")[0] not in _WORDING_KEYS]
    return {_UNPARSED: lines} if lines else {}
