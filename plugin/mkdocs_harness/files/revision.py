"""The project as a commit has it, read from git's objects with no checkout."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import disk, git
from mkdocs_harness.files.commits import Commit, commit_id, find_commit
from mkdocs_harness.files.disk import Kind
from mkdocs_harness.files.links import End
from mkdocs_harness.files.location import locate
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.files.worktree import WorkingTree

_SUBMODULE = "160000"
_KINDS: dict[str, Kind] = {"40000": "folder", _SUBMODULE: "folder", "120000": "link"}


class Revision(Tree):
    """Empty if the commit has no such root. `commit` is its id."""

    def __init__(self, root: Path, rev: str) -> None:
        self.commit = find_commit(root, rev)
        super().__init__(locate(root))
        self._objects = {"": (Commit(self.top, self.commit), self.commit)}  # by place
        self._submodules: dict[str, Commit | None] = {}  # None: not in this clone
        self._submodule_places: set[str] = set()

    def origin(self, path: str) -> tuple[Commit, str] | None:
        """The commit that holds a file, which may be a submodule's, and its path there."""
        end = self._locate(path)
        if end.kind != "file":
            return None
        commit = self._objects[end.place][0]
        return commit, commit.inner(end.place)

    def _scan(self, place: str) -> Mapping[str, Kind] | None:
        commit, tree = self._objects[place]
        if place in self._submodule_places:
            if not (submodule := self._submodule(place)):
                return None
            commit = submodule
        entries: dict[str, Kind] = {}
        for mode, name, id in commit.entries(tree):
            kind = _KINDS.get(mode, "file")
            entries[name] = "file" if kind == "link" and not commit.makes_links else kind
            self._objects[posixpath.join(place, name)] = commit, id
            if mode == _SUBMODULE:
                self._submodule_places.add(posixpath.join(place, name))
        return entries

    def _content(self, place: str) -> bytes:
        commit, id = self._objects[place]
        stored = commit.read(id, self._path(place))
        # Where git converts line ends, they are no change: give the ones that the disk has.
        with suppress(HarnessError, git.GitError):
            on_disk = self._disk.read_bytes(place) or b""
            if b"\r\n" in on_disk and b"\r" not in stored and commit.converts_line_ends(place):
                unchanged = on_disk.replace(b"\r\n", b"\n") == stored
                return on_disk if unchanged else stored.replace(b"\n", b"\r\n")
        return stored

    def _link_target(self, place: str) -> str:
        commit, id = self._objects[place]
        return commit.read(id, self._path(place)).decode(errors="replace")

    def _ignores(self, place: str, kind: Kind) -> bool:
        return False

    def _would_ignore(self, place: str) -> bool:
        # A person's own ignore patterns are in no commit.
        return self._ignored_by_files(place, "file") or (
            self._shared_on_disk.why_left_out(place) == "ignored" and self._disk.is_file(place)
        )

    def _list_files(self) -> list[str]:
        files = []
        commits = [self._objects[""][0]]
        while commits:
            commit = commits.pop()
            paths = git.records(commit.repository, "ls-tree", "-r", "--name-only", commit.id)
            submodules = _submodule_names(commit)
            for path in paths:
                place = f"{commit.place}/{path}" if commit.place else path
                if (
                    path not in submodules
                    or self._follow(place).place not in self._submodule_places
                ):
                    files.append(place)
                elif submodule := self._submodule(place):
                    commits.append(submodule)
        return files

    def _visit(self, path: str) -> End:
        """To read a submodule's missing commit as empty would report all of its files as new."""
        end = super()._visit(path)
        place = end.place
        if place in self._submodule_places and not self._submodule(place) and self._clones(place):
            raise HarnessError(
                f"The submodule {place} lacks the commit that {self.commit[:12]} pins. Fetch it: "
                f"git -C {shlex.quote(str(self._clones(place)[0]))} fetch origin "
                f"{self._objects[place][1]}"
            )
        return end

    def _submodule(self, place: str) -> Commit | None:
        if place not in self._submodules:
            id = self._objects[place][1]
            holders = (Commit(clone, id, place) for clone in self._clones(place))
            self._submodules[place] = next(
                (c for c in holders if commit_id(c.repository, id)), None
            )
        return self._submodules[place]

    def _clones(self, place: str) -> list[Path]:
        """A submodule's repository: checked out, or kept by git for another branch or worktree."""
        clones = []
        folder = disk.path_of(self.top, place)
        if self._disk.real(place) == place and (folder / ".git").exists():
            clones.append(folder)
        parent = self._objects[place][0]
        name = _submodule_names(parent).get(parent.inner(place), "..")
        if ".." not in name:
            git_folder = git.line(parent.repository, "rev-parse", "--git-common-dir")
            kept = disk.path_of(parent.repository / git_folder, f"modules/{name}")
            clones += [kept] if (kept / "HEAD").exists() else []
        return clones

    @cached_property
    def _disk(self) -> WorkingTree:
        return WorkingTree(self.top, include_ignored=True)

    @cached_property
    def _shared_on_disk(self) -> WorkingTree:
        return WorkingTree(self.top)


def _submodule_names(commit: Commit) -> dict[str, str]:
    return git.submodules(commit.repository, f"--blob={commit.id}:.gitmodules")
