"""Guards an output folder: it is emptied on each run, so it must hold only what we wrote."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs_harness.errors import HarnessError

MANIFEST = ".mkdocs-harness"

# Never written or removed by us, and at home in a folder that gets published.
_LEFT_ALONE = {MANIFEST, ".git", ".gitignore", ".gitkeep", ".nojekyll"}


@contextmanager
def own_folder(out: Path, root: Path) -> Iterator[None]:
    """Refuse a folder that holds anything but our own output, and record what this run wrote."""
    _refuse_harness(out.resolve(), root.resolve())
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
    folders = [""] if out.exists() else []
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
    inside = out.relative_to(root).parts if out.is_relative_to(root) else ()
    if root.is_relative_to(out) or {".opencode", ".claude", ".agents", ".git"} & set(inside):
        raise HarnessError(f"{out} is part of the harness. Name another folder with -o.")


def _refuse_others_files(out: Path) -> None:
    try:
        ours = set(json.loads((out / MANIFEST).read_text("utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        ours = set()
    if others := [path for path in files_in(out) if path not in ours]:
        raise HarnessError(
            f"{out} holds files that mkdocs-harness did not write, such as {others[0]}. "
            "Move them, or name another folder with -o."
        )
