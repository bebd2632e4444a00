"""Finds skills as OpenCode 2 does: by the id that a file's place gives it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from mkdocs_harness.model import Key, Permission, Skill, Source
from mkdocs_harness.model.paths import is_url, stem
from mkdocs_harness.opencode.blocks import block_fields
from mkdocs_harness.opencode.layout import SKILL_FILE, SKILL_FOLDERS
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.markdown_file import read_markdown
from mkdocs_harness.opencode.mistakes import report_idle_keys
from mkdocs_harness.opencode.skills import files_by_skill, listed_folder
from mkdocs_harness.opencode.v2 import schema
from mkdocs_harness.opencode.v2.entries import checked
from mkdocs_harness.opencode.v2.plugins import Switches
from mkdocs_harness.permissions.decide import denying_policy
from mkdocs_harness.syntax.frontmatter import MarkdownFile
from mkdocs_harness.syntax.nodes import Node, masked
from mkdocs_harness.syntax.shapes import TRUTHS

_MAX_DEPTH = 6
_PASSED_OVER = ("node_modules", "venv", "__pycache__")
_TRUTHS = TRUTHS | {"1": True, "0": False}


def build_skills(
    loader: Loader, config: Node, policies: tuple[Permission, ...], switches: Switches
) -> dict[str, Skill]:
    by_id: dict[str, dict[str, MarkdownFile]] = {}
    neighbours = set()
    for source, is_shared in _sources(loader, config, switches):
        paths = loader.walk(source)
        neighbours.update(paths)
        for path, name in sorted(_skill_files(loader, source, paths)):
            if markdown := _read_skill(loader, path, name, is_shared):
                by_id.setdefault(name, {}).pop(path, None)
                by_id[name][path] = markdown
    files = files_by_skill(sorted(neighbours), [path for one in by_id.values() for path in one])
    skills = {}
    for name, found in by_id.items():
        if policy := denying_policy(policies, "skill.use", name):
            cause = (
                f"A policy in `{(policy.source or Source('')).path}` removes the skill `{name}`."
            )
            loader.passed_over |= dict.fromkeys(found, cause)
        else:
            skills[name] = _skill(loader, name, found, files)
    return skills


def _sources(loader: Loader, config: Node, switches: Switches) -> Iterator[tuple[str, bool]]:
    """Lowest first, each with whether other tools share it."""
    layout = loader.layout
    if switches.is_on("opencode.config.compatibility"):
        levels = (*loader.own.levels, *reversed(layout.levels))
        for name in loader.own.skill_folders:
            for folder in (level + name for level in levels):
                yield loader.tree.real(folder) or folder, True
    if not switches.is_on("opencode.config.skill"):
        return
    folders = (layer.folder for layer in loader.layers(reversed(layout.folders)))
    own = [folder + name for folder in folders if folder is not None for name in SKILL_FOLDERS]
    for entry in config.elements_of("skills"):
        if is_url(entry.value):
            loader.leave_remote(entry.written or entry.value, entry.source)
        elif (listed := listed_folder(loader, entry, "skills")) is not None:
            own.append(listed)
    yield from ((folder, False) for folder in dict.fromkeys(own))


def _skill_files(loader: Loader, source: str, paths: list[str]) -> Iterator[tuple[str, str]]:
    """Each with its id. Nothing below a folder that has a SKILL.md is searched."""
    there = set(paths)
    for path in paths:
        *folders, name = path[len(source) :].lstrip("/").split("/")
        if name.startswith(".") or not (
            name == SKILL_FILE or (name.endswith(".md") and not folders)
        ):
            continue
        above = (posixpath.join(source, *folders[:n], SKILL_FILE) for n in range(len(folders) + 1))
        owner = next((one for one in above if one in there), path)
        if owner != path:
            if name == SKILL_FILE:
                why = f"it lies in the folder of the skill `{owner}`"
                _report_unfound(loader, path, why, "Move its folder beside that one.")
        elif any(one.startswith(".") or one in _PASSED_OVER for one in folders):
            _report_unfound(loader, path, "its folder is passed over", "Rename the folder.")
        elif len(folders) > _MAX_DEPTH:
            why = f"it is more than {_MAX_DEPTH} folders deep"
            _report_unfound(loader, path, why, "Move its folder up.")
        elif name == SKILL_FILE:
            yield path, posixpath.basename(posixpath.dirname(path)) or loader.tree.name
        else:
            yield path, stem(name)


def _report_unfound(loader: Loader, path: str, why: str, remedy: str) -> None:
    cause = f"OpenCode does not load `{path}`: {why}."
    loader.report("near-miss-file", Source(path), cause, remedy, path)


def _read_skill(loader: Loader, path: str, name: str, is_shared: bool) -> MarkdownFile | None:
    block = Key("skill", name)
    if loader.read(path) == "":
        cause = "The file is empty, so OpenCode skips the skill."
        loader.report("skill-invalid", Source(path), cause, "Write the skill, or delete it.", name)
        return None
    markdown = read_markdown(loader, path, block, must_parse=True)
    if markdown is None or not checked(loader, (), markdown.settings, schema.SKILL, block):
        return None
    if not is_shared:  # there, the other keys are for other tools
        report_idle_keys(loader, block, markdown.settings, schema.SKILL_KEYS)
    return markdown


def _skill(
    loader: Loader, name: str, found: dict[str, MarkdownFile], files: dict[str, list[str]]
) -> Skill:
    """The last of an id wins."""
    block = Key("skill", name)
    *others, path = found
    copies = [other for other in others if loader.read(other) == loader.read(path)]
    loader.used.update(copies)
    for lost in others:
        if lost not in copies:
            cause = (
                f"`{lost}` and `{path}` differ, and each is the skill `{name}`. The second wins."
            )
            remedy = "Keep one and link the other to it, or rename one's folder."
            loader.report(
                "duplicate-name", Source(lost), cause, remedy, name, block, (Source(path),)
            )
    settings = found[path].settings
    return Skill(
        **block_fields(loader, block, settings, found[path].body),
        label=masked(settings.value_of("name", name)),
        autoinvoke=_may_autoinvoke(settings),
        files=tuple(files[path]) if posixpath.basename(path) == SKILL_FILE else (),
        copies=tuple(copies),
    )


def _may_autoinvoke(settings: Node) -> bool:
    stated = _truth(settings.get("metadata", "opencode/autoinvoke"))
    return not _truth(settings.get("disable-model-invocation")) if stated is None else stated


def _truth(node: Node | None) -> bool | None:
    return _TRUTHS.get(str(node.value).strip().lower()) if node else None
