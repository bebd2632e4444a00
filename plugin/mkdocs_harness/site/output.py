"""Guards an output folder: it is emptied on each run, so it must hold only what we wrote."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.opencode.blocks.documents import BARE_FOLDERS
from mkdocs_harness.opencode.layout import find_layout
from mkdocs_harness.settings import MANIFEST

# Never written or removed by us, and at home in a folder that gets published.
_LEFT_ALONE = {MANIFEST, ".git", ".gitignore", ".gitkeep", ".nojekyll"}
_HARNESS_FOLDERS = {".opencode", ".claude", ".agents", ".git"}


@contextmanager
def own_folder(out: Path, root: Path) -> Iterator[None]:
    """Refuse a folder that holds anything but our own output, and record what this run wrote."""
    if os.path.lexists(out) and not os.path.isdir(out):  # noqa: PTH112 (never raises)
        raise HarnessError(f"{out} is not a folder. Name one with -o.")
    _refuse_harness(Path(os.path.realpath(out)), root.resolve())
    try:
        _refuse_others_files(out)
        try:
            yield
        finally:
            if written := files_in(out):
                (out / MANIFEST).write_text(json.dumps(written, indent=0), "utf-8")
    except OSError as error:
        cause = f"{error.filename or out}: {error.strerror}"
        raise HarnessError(f"Cannot write {cause}. Name another folder with -o.") from None


def files_in(out: Path) -> list[str]:
    """Each file and link below a folder, but for those that are left alone."""
    found = []
    folders = [""] if out.is_dir() else []
    while folders:
        folder = folders.pop()
        with os.scandir(out / folder) as entries:
            for entry in entries:
                if folder + entry.name in _LEFT_ALONE or entry.name == ".DS_Store":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{entry.name}/")
                else:
                    found.append(folder + entry.name)
    return sorted(found)


def _refuse_harness(out: Path, root: Path) -> None:
    below = out.relative_to(root).parts if out.is_relative_to(root) else ()
    inside = [part.lower() for part in below]  # on macOS and Windows, any case names the folder
    is_read = bool(inside) and inside[0] in BARE_FOLDERS and find_layout(WorkingTree(root)).is_bare
    if is_read or root.is_relative_to(out) or _HARNESS_FOLDERS & set(inside):
        raise HarnessError(f"{out} is part of the harness. Name another folder with -o.")


def _refuse_others_files(out: Path) -> None:
    present = files_in(out)
    # We write no link, whatever the list says, and a write would go through one to its target.
    links = [path for path in (MANIFEST, *present) if (out / path).is_symlink()]
    try:
        ours = set() if links else set(json.loads((out / MANIFEST).read_text("utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        ours = set()
    if others := links or [path for path in present if path not in ours]:
        raise HarnessError(
            f"{out} holds files that mkdocs-harness did not write, such as {others[0]}. "
            "Move them, or name another folder with -o."
        )
