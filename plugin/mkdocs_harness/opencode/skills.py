"""What both generations do to find a skill's folder and its files."""

from __future__ import annotations

from mkdocs_harness.model.paths import beside, from_root, inside
from mkdocs_harness.opencode.layout import SKILL_FILE
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.syntax.nodes import Node


def listed_folder(loader: Loader, entry: Node, key: str) -> str | None:
    """The folder that an entry under this key names, if it can be searched."""
    folder = from_root(inside("", entry.value), loader.tree.prefix)
    if loader.why_left_out(folder):
        loader.leave_out(entry.written or folder, entry.source)
        _report_wrong_start(loader, entry, key, folder)
    elif loader.tree.is_folder(folder) and not entry.written:
        return folder
    elif not entry.written:
        cause = f"`{key}` names `{folder}`, and there is no such folder."
        remedy = "Correct it or remove it. It starts at the folder where OpenCode starts."
        loader.report("skill-path-missing", entry, cause, remedy, folder)
    return None


def _report_wrong_start(loader: Loader, entry: Node, key: str, folder: str) -> None:
    """A path that leaves the project, and from its config file would lead to a folder in it."""
    meant = beside(entry.source.path, entry.value)
    if folder.startswith("../") and not meant.startswith("../") and loader.tree.is_folder(meant):
        cause = f"`{folder}` in `{key}` is outside the project, so `{meant}/` is not loaded."
        remedy = "A path starts at the project, not at the config file."
        loader.report("skill-path-missing", entry, cause, remedy, folder, meant=meant)


def files_by_skill(paths: list[str], skill_files: list[str]) -> dict[str, list[str]]:
    """A file belongs to the nearest SKILL.md above it."""
    files: dict[str, list[str]] = {path: [] for path in skill_files}
    for path in paths:
        folder = "" if path in files else path
        while folder:
            folder, slash, _ = folder.rpartition("/")
            owner = folder + slash + SKILL_FILE
            if owner in files:
                files[owner].append(path)
                break
    return files
