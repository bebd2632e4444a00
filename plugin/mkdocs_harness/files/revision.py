"""Finding a commit by its name, and the project as it has it, read with no checkout."""

from __future__ import annotations

import os
import posixpath
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import sha1, sha256
from pathlib import Path

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import git
from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.files.objects import FOLDER, SUBMODULE, Commit, Objects, StoredObject
from mkdocs_harness.files.repository import Location, locate
from mkdocs_harness.files.tree import Destination, Tree
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.text.words import nearest

_RAW_DIFF = ("--raw", "--no-renames", "--ignore-submodules=none")
_TRUNKS = ("main", "master", "trunk", "develop", "dev")


class StoredTree(Tree):
    """Files that are read from git's objects. `commit` is an id, and empty for the index."""

    def __init__(self, location: Location, commit: str) -> None:
        super().__init__(location)
        self.commit = commit
        self._objects = Objects(self.top)
        self._objects.at[""] = StoredObject(Commit(self.top, commit), FOLDER, commit)

    def origin(self, path: str) -> tuple[Commit, str] | None:
        """The commit that holds a file, which may be a submodule's, and its path there."""
        end = self._locate(path)
        if end.kind != "file":
            return None
        commit = self._objects.at[end.place].commit
        return commit, commit.inner(end.place)

    def _scan(self, place: str) -> Mapping[str, EntryKind] | None:
        return self._objects.scan(place)

    def _content(self, place: str) -> bytes:
        commit, disk, on_disk = self._objects.at[place].commit, self._disk, b""
        with suppress(HarnessError):  # the file on disk is too large
            on_disk = disk.read_bytes(place) or b""
        if _is_blob(self._object_id(place), on_disk):  # most are, which spares asking git
            return on_disk
        stored = self._objects.read(place, self._path(place))
        # Where git converts line ends, they are no change: give the ones that the disk has.
        if b"\r\n" in on_disk and b"\r" not in stored and commit.converts_line_ends(place):
            unchanged = on_disk.replace(b"\r\n", b"\n") == stored
            return on_disk if unchanged else stored.replace(b"\n", b"\r\n")
        return stored

    def _object_id(self, place: str) -> str:
        return self._objects.at[place].id

    def _link_target(self, place: str) -> str:
        return self._objects.read(place, self._path(place)).decode(errors="replace")

    def _ignores(self, place: str, kind: EntryKind) -> bool:
        return False

    def _would_ignore(self, place: str) -> bool:
        # A person's own ignore patterns are in no commit.
        return self._ignored_by_files(place, "file") or (
            self._shared_on_disk.why_left_out(place) == "ignored" and self._disk.is_file(place)
        )

    def _list_files(self) -> list[str]:
        return self._objects.files("")

    def _visit(self, path: str) -> Destination:
        """To read a submodule's missing commit as empty would report all of its files as new."""
        end = super()._visit(path)
        if clone := self._objects.clone_to_fetch(end.place):
            raise HarnessError(
                f"The submodule {end.place} lacks the commit that "
                f"{self.commit[:12] or 'the index'} pins. "
                f"Fetch it: git -C {shlex.quote(str(clone))} fetch origin "
                f"{self._objects.at[end.place].id}"
            )
        return end

    @cached_property
    def _disk(self) -> WorkingTree:
        return WorkingTree(self.top, include_ignored=True)

    @cached_property
    def _shared_on_disk(self) -> WorkingTree:
        return WorkingTree(self.top)


def _is_blob(id: str, content: bytes) -> bool:
    blob = b"blob %d\0" % len(content) + content
    return (sha1 if len(id) == 40 else sha256)(blob, usedforsecurity=False).hexdigest() == id


class Revision(StoredTree):
    """Empty if the commit has no such root."""

    def __init__(self, root: Path, rev: str) -> None:
        super().__init__(locate(root), find_commit(root, rev))


def moved_unfetched(base: Revision, head: Tree) -> dict[str, list[Tree]]:
    """The submodules whose change this clone cannot show, each with the sides that have it."""
    if isinstance(head, Revision):
        records = git.records(base.top, "diff-tree", "-r", *_RAW_DIFF, base.commit, head.commit)
    else:
        records = git.records(base.top, "diff-index", "--cached", *_RAW_DIFF, base.commit, "--")
    paths = {}
    for status, place in zip(records[::2], records[1::2], strict=True):
        modes = zip((base, head), status.removeprefix(":").split(), strict=False)
        if pinning := [tree for tree, mode in modes if mode == SUBMODULE]:
            path = posixpath.relpath(f"/{place}", f"/{base.prefix}")
            if not all(tree.children(path) for tree in pinning):
                paths[path] = pinning
    return paths


def find_commit(root: Path, rev: str) -> str:
    """The id of the commit that a branch, tag or other revision names."""
    top, _, in_git = locate(root)
    if rev.startswith("-") or not rev:
        raise HarnessError(f"`{rev}` is not a revision. Give a branch, a tag or a commit.")
    if not in_git:
        raise HarnessError(f"{root} is not in a git repository, so it has no revision `{rev}`.")
    if commit := git.commit_id(top, rev):
        return commit
    shallow = _is_shallow(top)
    if not git.commit_id(top, "HEAD"):
        raise HarnessError(f"There is no revision `{rev}`: nothing is committed yet. Commit first.")
    if git.commit_id(top, f"origin/{rev}"):
        raise HarnessError(f"There is no revision `{rev}`. Did you mean `origin/{rev}`?")
    if not shallow and (hint := _what_was_meant(root, top, rev)):
        raise HarnessError(f"There is no revision `{rev}`. {hint}")
    cause = "This shallow clone lacks the" if shallow else "There is no"
    raise HarnessError(
        f"{cause} revision `{rev}`. Check the name, or fetch it: {_fetch_command(rev, shallow)}"
    )


def merge_base(root: Path, base: str, head: str = "HEAD") -> str:
    """The id of the commit where two revisions parted."""
    commits = find_commit(root, base), find_commit(root, head)
    top = locate(root).top
    if parting := git.line_if_any(top, "merge-base", *commits):
        return parting
    remedy = (
        " in this shallow clone. Fetch the rest: git fetch --unshallow origin"
        if _is_shallow(top)
        else ". Compare the two directly."
    )
    raise HarnessError(f"`{base}` and `{head}` share no history{remedy}")


def _what_was_meant(root: Path, top: Path, rev: str) -> str | None:
    if os.path.lexists(root / rev):
        return "It is a path. Give a branch, a tag or a commit: the whole harness is compared."
    branches = git.line(top, "for-each-ref", "--format=%(refname:short)", "refs/heads").split()
    trunks = (name for name in _TRUNKS if rev in _TRUNKS and name in branches)
    meant = next(trunks, None) or nearest(rev, branches)
    return meant and f"Did you mean `{meant}`? If not, fetch it: {_fetch_command(rev, False)}"


def _is_shallow(top: Path) -> bool:
    return git.line(top, "rev-parse", "--is-shallow-repository") == "true"


def _fetch_command(rev: str, shallow: bool) -> str:
    if re.search(r"[~^]|@\{|^[0-9a-f]{7,39}$", rev):  # a server cannot be asked for these
        return "git fetch --unshallow origin" if shallow else "git fetch origin"
    if re.fullmatch(r"[0-9a-f]{40,64}", rev):
        wanted = rev
    elif rev.startswith("origin/"):
        wanted = f"{rev.removeprefix('origin/')}:refs/remotes/{rev}"
    else:
        wanted = f"{rev}:{rev}"
    return f"git fetch origin {shlex.quote(wanted)}"
