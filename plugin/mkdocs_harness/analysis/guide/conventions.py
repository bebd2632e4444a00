"""How this repository spells things, so that a new file lands beside its like."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Container, Iterable, Sequence

from mkdocs_harness.model import Block, Harness
from mkdocs_harness.model.paths import stem
from mkdocs_harness.opencode.dialect import dialect_of
from mkdocs_harness.opencode.instructions import covering_entry
from mkdocs_harness.opencode.layout import SHARED_SKILL_FOLDERS, SKILL_FOLDERS
from mkdocs_harness.text.words import first_free


def usual_folder(harness: Harness, names: Sequence[str]) -> str:
    """Of `agent/` and `agents/`, the one with more files. The last name, if neither has any."""
    folders = (harness.folder + name for name in reversed(names))
    return max(folders, key=lambda folder: len(harness.paths.below(folder)))


def skill_name_and_path(harness: Harness, wanted: str) -> tuple[str, str]:
    folder = _skill_folder(harness)
    taken = {path.removeprefix(f"{folder}/").split("/")[0] for path in harness.paths.below(folder)}
    name = free_name(wanted, harness.skills, harness.commands, taken)
    return name, f"{folder}/{name}/SKILL.md"


def _skill_folder(harness: Harness) -> str:
    own = [harness.folder + name for name in reversed(SKILL_FOLDERS)]
    paths = [skill.path or "" for skill in harness.skills.values()]
    folders = [*own, *SHARED_SKILL_FOLDERS]
    skills = {folder: sum(path.startswith(f"{folder}/") for path in paths) for folder in folders}
    return max(folders, key=lambda f: (skills[f], skills[f] and len(harness.paths.below(f))))


def rule_path(harness: Harness, name: str) -> str:
    """In a folder that `instructions` already covers, if there is one."""
    usual = usual_folder(harness, ("rule", "rules"))
    rules = (one for one in harness.documents.values() if one.kind == "rule" and not one.skill)
    others = Counter(posixpath.dirname(rule.source.path) for rule in rules if rule.loaded_by)
    # Below a `**`, a folder is about one topic.
    tops = (one.pattern.value.partition("/**/") for one in harness.instructions)
    folders = [folder for folder, _ in others.most_common(5)]
    above = (top for top, _, _ in tops if any(one.startswith(f"{top}/") for one in folders[:1]))
    paths = [_free_path(harness, folder, name, ".md") for folder in (usual, *above, *folders)]
    return next((path for path in paths if covering_entry(harness, path)), paths[0])


def reference_path(harness: Harness, name: str) -> str:
    """In a folder that `instructions` does not cover, or it would always be loaded."""
    folders = (usual_folder(harness, ("references", "reference")), "docs")
    paths = [_free_path(harness, folder, name, ".md") for folder in folders]
    return next((path for path in paths if not covering_entry(harness, path)), paths[0])


def script_path(harness: Harness, folders: Sequence[str], name: str) -> str:
    return _free_path(harness, usual_folder(harness, folders), name, ".ts")


def instructions_path(harness: Harness) -> str:
    """The file that OpenCode reads by itself. A new `AGENTS.md` would hide a `CLAUDE.md`."""
    levels = ["../" * depth for depth in range(harness.prefix.count("/") + 1)]
    names = dialect_of(harness.generation.number).instruction_files
    paths = (level + name for name in names for level in levels)
    return next((path for path in paths if path in harness.documents), names[0])


def usual_config(harness: Harness, blocks: Iterable[Block]) -> str | None:
    """The config file for a new one, if most of the project's own are entries of one."""
    paths = [one.path for one in blocks if one.path and not one.builtin]
    configs = [path for path in paths if path in harness.config_files]
    return configs[0] if len(configs) * 2 > len(paths) else None


def free_name(wanted: str, *taken: Container[str]) -> str:
    return first_free(wanted, lambda name: any(name in one for one in taken))


def _free_path(harness: Harness, folder: str, name: str, ending: str) -> str:
    taken = {stem(path) for path in harness.paths.below(folder)}
    return posixpath.join(folder, free_name(name, taken) + ending)
