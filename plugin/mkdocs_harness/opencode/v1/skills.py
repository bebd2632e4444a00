"""Finds skills, and tells copies of one skill from rivals for its name."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.model import Key, Skill, Source
from mkdocs_harness.opencode import schema
from mkdocs_harness.opencode.blocks import block_fields
from mkdocs_harness.opencode.layout import SKILL_FILE, SKILL_FOLDERS
from mkdocs_harness.opencode.loader import Loader, once_per_file
from mkdocs_harness.opencode.markdown_file import read_markdown
from mkdocs_harness.opencode.mistakes import cause_of, remedy_for, report_idle_keys
from mkdocs_harness.opencode.skills import files_by_skill, listed_folder
from mkdocs_harness.syntax.frontmatter import MarkdownFile
from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.syntax.shapes import Fault, conform
from mkdocs_harness.text.words import listed


class _Place(NamedTuple):
    folder: str
    is_shared: bool = False  # with other tools; only there do dot folders count


def build_skills(loader: Loader, config: Node) -> dict[str, Skill]:
    candidates: dict[str, bool] = {}
    neighbours = set()
    for folder, is_shared in _places(loader, config):
        paths = loader.walk(folder)
        neighbours.update(paths)
        for path in paths:
            is_hidden = "/." in f"/{path}"[len(folder) + 1 :]
            if posixpath.basename(path) == SKILL_FILE and (is_shared or not is_hidden):
                candidates.setdefault(path, is_shared)
    by_name: dict[str, list[MarkdownFile]] = {}
    copies = _copies(loader, list(candidates))
    for path in copies:
        if markdown := _read_skill(loader, path, candidates[path]):
            by_name.setdefault(markdown.settings.value_of("name"), []).append(markdown)
    files = files_by_skill(sorted(neighbours), list(candidates))
    return {name: _skill(loader, name, found, copies, files) for name, found in by_name.items()}


def _places(loader: Loader, config: Node) -> Iterator[_Place]:
    """The project's own folders come first, so that a skill is shown at its most natural path."""
    yield from (_Place(folder + name) for folder in loader.folders for name in SKILL_FOLDERS)
    for entry in config.elements_of("skills", "paths"):
        if (folder := listed_folder(loader, entry, "skills.paths")) is not None:
            yield _Place(folder)
    for entry in config.elements_of("skills", "urls"):
        loader.leave_remote(entry.written or entry.value, entry.source)
    for level in (*loader.layout.levels, *loader.own.levels):
        yield from (_Place(level + name, is_shared=True) for name in loader.own.skill_folders)


def _copies(loader: Loader, paths: list[str]) -> dict[str, list[str]]:
    """Each different SKILL.md, with the other paths that hold the same text."""
    by_text: dict[str, list[str]] = {}
    for path in paths:
        text = loader.read(path)
        if text is not None:
            by_text.setdefault(text, []).append(path)
    for _, *others in by_text.values():
        loader.used.update(others)
    return {first: others for first, *others in by_text.values()}


def _read_skill(loader: Loader, path: str, is_shared: bool) -> MarkdownFile | None:
    folder_name = posixpath.basename(posixpath.dirname(path))
    markdown = read_markdown(loader, path, Key("skill", folder_name))
    if markdown is None or path in loader.passed_over:
        return None
    return _valid(loader, markdown, folder_name, is_shared)


@once_per_file
def _valid(
    loader: Loader, markdown: MarkdownFile, folder_name: str, is_shared: bool
) -> MarkdownFile | None:
    faults: list[Fault] = []
    conform(markdown.settings, schema.SKILL, faults)
    if faults:
        fault = faults[0]
        cause = f"{cause_of(fault)} OpenCode skips the skill."
        remedy = remedy_for(fault)
        meant = folder_name if fault.kind == "missing" else None
        if meant:
            remedy = "Its frontmatter needs a `name`, usually the folder's, and a `description`."
        loader.report("skill-invalid", fault.node, cause, remedy, folder_name, meant=meant)
        return None
    if not is_shared:  # there, the other keys are for other tools
        block = Key("skill", markdown.settings.value_of("name"))
        report_idle_keys(loader, block, markdown.settings, schema.SKILL_KEYS)
    return markdown


def _skill(
    loader: Loader,
    name: str,
    found: list[MarkdownFile],
    copies: dict[str, list[str]],
    files: dict[str, list[str]],
) -> Skill:
    block, shown = Key("skill", name), found[0]
    path, *rivals = (markdown.settings.source.path for markdown in found)
    if rivals:
        cause = (
            f"{listed([f'`{one}`' for one in (path, *rivals)], limit=4)} differ, and each is the "
            f"skill `{name}`. Which one OpenCode uses changes from run to run."
        )
        remedy = "Keep one and link the others to it, or give each its own `name`."
        related = tuple(Source(rival) for rival in rivals)
        loader.report("skill-rivals", Source(path), cause, remedy, name, block, related)
        loader.passed_over |= dict.fromkeys(rivals, cause)
    return Skill(
        **block_fields(loader, block, shown.settings, shown.body),
        files=tuple(files[path]),
        copies=tuple(copies[path]),
        rivals=tuple(rivals),
    )
