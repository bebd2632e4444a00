"""Replaces what `build` or `export` wrote in a folder, and nothing else.

A run writes into a hidden folder there, and its files are moved in only when all are finished. The
manifest maps each file that we wrote to the digest that tells an edit of it, or to "" for a site's
files, which nobody edits. While files are being moved, it has both runs' names and digests.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.disk import is_temporary, move_file, temporary_in, write_file
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.opencode.layout import BARE_FOLDERS, find_layout
from mkdocs_harness.settings import MANIFEST
from mkdocs_harness.text.words import listed

Manifest = Mapping[str, str]

# Never written or removed by us, and at home in a folder that gets published.
_LEFT_ALONE = {MANIFEST, ".git", ".gitignore", ".gitkeep", ".nojekyll"}
_HARNESS_FOLDERS = {".opencode", ".claude", ".agents", ".git"}


@contextmanager
def replacing(
    out: Path, root: Path, *, editable: bool = False, force: bool = False
) -> Iterator[Path]:
    """Yields a folder to write into. If that ends well, its files replace the last run's in `out`.

    A later run refuses to lose an edit of `editable` files, unless it has `force`.
    """
    if os.path.lexists(out) and not os.path.isdir(out):  # noqa: PTH112 (never raises)
        raise HarnessError(f"{out} is not a folder. Name one with -o.")
    _refuse_harness(Path(os.path.realpath(out)), root.resolve())
    draft = temporary_in(out)
    try:
        old = _read_manifest(out)
        _refuse_others_files(out, [path for path in files_in(out) if path not in old])
        _remove_leftovers(out)
        yield draft
        new = {path: _digest(draft / path) if editable else "" for path in files_in(draft)}
        _move_in(draft, new, out, force)
    except OSError as error:
        raise HarnessError(
            f"Cannot write {out}: {error.strerror}. Name another folder with -o."
        ) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def files_in(out: Path) -> list[str]:
    """Each file and link below a folder, but for those that are left alone."""
    found = []
    folders = [""] if out.is_dir() else []
    while folders:
        folder = folders.pop()
        with os.scandir(out / folder) as entries:
            for entry in entries:
                path = folder + entry.name
                if path in _LEFT_ALONE or is_temporary(path) or entry.name == ".DS_Store":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{path}/")
                else:
                    found.append(path)
    return sorted(found)


def _move_in(draft: Path, new: Manifest, out: Path, force: bool) -> None:
    # Looked at afresh: someone may have added or edited a file while the run was at work.
    old, present = _read_manifest(out), files_in(out)
    _refuse_others_files(out, [path for path in present if path in new and path not in old])
    ours = {path: old[path] for path in present if path in old}
    if not force:
        _refuse_edits(out, ours, new)
    both = {path: f"{ours.get(path, '')} {new.get(path, '')}" for path in {*ours, *new}}
    # A file with no digest keeps none for now, or a kill would make it look edited.
    _write_manifest(out, both | {path: "" for path in ours if not ours[path]})
    for path in ours.keys() - new.keys():
        _remove(out, path)
    for path in new:
        move_file(draft / path, out / path)
    _write_manifest(out, new)


def _read_manifest(out: Path) -> Manifest:
    # We write no link, whatever the list says, and a write would go through one to its target.
    links = [path for path in (MANIFEST, *files_in(out)) if (out / path).is_symlink()]
    _refuse_others_files(out, links)
    try:
        stored = json.loads((out / MANIFEST).read_bytes())
        if isinstance(stored, list):  # only names, as 0.1.0 wrote it
            return dict.fromkeys(stored, "")
        return {path: digests.strip() for path, digests in stored.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError, AttributeError):
        raise HarnessError(
            f"{out / MANIFEST}, the list of what mkdocs-harness wrote there, is damaged. "
            "Restore it (after a merge, either side will do), or delete what it wrote."
        ) from None


def _write_manifest(out: Path, manifest: Manifest) -> None:
    if manifest:
        write_file(out / MANIFEST, f"{json.dumps(manifest, indent=0, sort_keys=True)}\n".encode())
    else:
        (out / MANIFEST).unlink(missing_ok=True)


def _digest(file: Path) -> str:
    """The same for any line ends, since git and editors convert them."""
    return hashlib.sha256(b"\n".join(file.read_bytes().splitlines())).hexdigest()[:16]


def _remove(out: Path, path: str) -> None:
    (out / path).unlink()
    with suppress(OSError):  # at the first folder that is not empty
        for folder in PurePosixPath(path).parents[:-1]:
            (out / folder).rmdir()


def _remove_leftovers(out: Path) -> None:
    for path in out.glob(".*"):
        if is_temporary(path.name):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


def _refuse_harness(out: Path, root: Path) -> None:
    below = out.relative_to(root).parts if out.is_relative_to(root) else ()
    inside = [part.lower() for part in below]  # on macOS and Windows, any case names the folder
    is_read = bool(inside) and inside[0] in BARE_FOLDERS and find_layout(WorkingTree(root)).is_bare
    if is_read or root.is_relative_to(out) or _HARNESS_FOLDERS & set(inside):
        raise HarnessError(f"{out} is part of the harness. Name another folder with -o.")


def _refuse_others_files(out: Path, others: list[str]) -> None:
    if others:
        raise HarnessError(
            f"{out} holds files that mkdocs-harness did not write, such as {others[0]}. "
            "Move them, or name another folder with -o."
        )


def _refuse_edits(out: Path, ours: Manifest, new: Manifest) -> None:
    """An edit that gives what would be written now loses nothing."""
    edited = [
        path
        for path, digests in ours.items()
        if digests and _digest(out / path) not in (*digests.split(), new.get(path))
    ]
    if edited:
        raise HarnessError(
            f"{out} has edits that would be lost, in {listed(edited, 5)}. "
            "Make them in the harness, or overwrite them with export --force."
        )
