"""Changes of the files that are no block, such as a plugin's imports or a skill's scripts."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Effect,
    Risk,
    Side,
    Subject,
    place,
)
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Source
from mkdocs_harness.opencode.blocks.documents import config_folder_files
from mkdocs_harness.opencode.layout import PACKAGE_FILES, find_layout
from mkdocs_harness.opencode.reading import Reading
from mkdocs_harness.settings import SETTINGS_FILE

_PROGRAMS = (".ts", ".tsx", ".js", ".mjs", ".cjs", ".py", ".sh", ".bash", ".ps1", ".rb", ".go")
_VERBS: dict[Effect, str] = {"added": "Added", "removed": "Removed", "changed": "Changed"}


def file_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """Files that no block shows: a plugin may import them, and a skill may have them run."""
    old, new = _other_files(before), _other_files(after)
    gone = {content_of(before, path) for path in old - new}
    come = {content_of(after, path) for path in new - old}
    for path in sorted((old | new) - _shown_files(before) - _shown_files(after)):
        was, now = content_of(before, path), content_of(after, path)
        is_moved = (was is None and now in gone) or (now is None and was in come)
        if was != now and not is_moved:
            yield _file_change(
                path, "added" if was is None else "removed" if now is None else "changed"
            )


def content_of(side: Side, path: str) -> bytes | None:
    """A file's bytes, less what an editor changes by itself: a BOM and the line ends."""
    try:
        content = side.tree.read_bytes(path)
    except HarnessError:  # past the limit on size, which only a skill's data can be
        return b""
    return content and content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def _file_change(path: str, effect: Effect) -> Change:
    name = posixpath.basename(path)
    risk: Risk = "high"
    if effect == "removed" or not (name in PACKAGE_FILES or name.endswith(_PROGRAMS)):
        risk, wording = "low", f"{_VERBS[effect]} {WHO}."
    elif name in PACKAGE_FILES:
        wording = f"{_VERBS[effect]} {WHO}, which may change the packages that plugins run."
    else:
        wording = f"{_VERBS[effect]} code in {WHO}."
    details = place(Source(path), in_base=effect == "removed")
    return Change(Subject("file", path, path=path), effect, risk, wording, details)


def _other_files(side: Side) -> set[str]:
    harness, tree = side.harness, side.tree
    paths = {
        *config_folder_files(Reading(tree), find_layout(tree)),
        f"{harness.folder}package.json",
    }
    paths.update(
        path for skill in harness.skills.values() for path in (*skill.files, *skill.rivals)
    )
    lines = [" ".join(server.command) for server in harness.mcp.values()]
    lines += [one.text for c in harness.commands.values() for one in c.injections]
    words = (word for line in lines for word in line.split())
    paths.update(posixpath.normpath(word) for word in words if word.endswith(_PROGRAMS))
    return set(filter(harness.paths.has_file, paths))


def _shown_files(side: Side) -> set[str]:
    """Those whose changes are reported by their effect."""
    harness = side.harness
    paths = {SETTINGS_FILE, *harness.config_files}
    for block in harness.blocks():
        runs = block.text.runs if block.text else ()
        paths.update(source.path for source in (*block.sources, *(start for _, start in runs)))
    return paths.union(*(skill.copies for skill in harness.skills.values()))
