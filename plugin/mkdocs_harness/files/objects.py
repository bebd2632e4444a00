"""What git has stored: commits, the index, and the files in them, of submodules too."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import disk, git, limits
from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.model import PathIndex

FOLDER, SUBMODULE, _LINK = "40000", "160000", "120000"  # git's modes

# Each record is "TAG MODE OBJECT STAGE\tPATH". The tag S is for what a sparse checkout skips.
_PATH = re.compile(r"\t([^\0]*)\0")
_NOT_WRITTEN = re.compile(rf"\0(?=S|. {SUBMODULE})(.) (\d+) (\w+) \d\t([^\0]*)")


class NotFetched(HarnessError):
    """A partial clone lacks an object, and we fetch nothing."""


class Commit:
    """A commit of the project's repository, or of a submodule. With no id, its index."""

    def __init__(self, repository: Path, id: str, place: str = "") -> None:
        self.repository = repository
        self.id = id
        self.place = place  # of its top, in the project

    def inner(self, place: str) -> str:
        return place[len(self.place) :].lstrip("/")

    def entries(self, tree: str) -> list[tuple[str, str, str]]:
        """The mode, name and object of each thing in a folder."""
        entry = rb"(?s)(\d+) ([^\0]*)\0(.{%d})" % (len(tree) // 2)
        found = re.findall(entry, self.read(f"{tree}^{{tree}}"))
        return [
            (mode.decode(), name.decode(errors="replace"), id.hex()) for mode, name, id in found
        ]

    def read(self, id: str, path: str = "") -> bytes:
        """An object. Given the path of its file, it is held to the limit on size."""
        stream = self._objects.ask(f"{id}\n".encode())
        header = stream.readline().split()
        try:
            if len(header) != 3:
                raise self._lacks(path or "a folder")
            if path:
                limits.check_size(path, int(header[2]))
        except HarnessError:
            del self._objects  # it is dead, or in the middle of an answer
            raise
        return stream.read(int(header[2]) + 1)[:-1]

    def _lacks(self, what: str) -> HarnessError:
        what += f" of commit {self.id[:12]}" if self.id else ""
        if git.line_if_any(self.repository, "config", "--get-regexp", r"promisor$|partialclone$"):
            return NotFetched(
                f"This partial clone lacks {what}. "
                "Fetch the rest: git fetch --refetch --no-filter origin"
            )
        return git.GitError(self.repository, f"{what} is lost or damaged", "See: git fsck")

    def converts_line_ends(self, place: str) -> bool:
        """Whether git stores this file with LF, whatever it has on disk."""
        answer = self._attributes.about(self.inner(place), fields=6)
        text, eol = answer[2], answer[5]
        return text != b"unset" and ({text, eol} != {b"unspecified"} or self._autocrlf)

    @cached_property
    def _objects(self) -> git.BatchProcess:
        return git.BatchProcess(self.repository, "cat-file", "--batch")

    @cached_property
    def _attributes(self) -> git.BatchProcess:
        return git.BatchProcess(self.repository, "check-attr", "--stdin", "-z", "text", "eol")

    @cached_property
    def _autocrlf(self) -> bool:
        return self._is_on("core.autocrlf", default=False)

    @cached_property
    def makes_links(self) -> bool:
        """If not, as is usual on Windows, git writes a link as a file that holds its target."""
        return self._is_on("core.symlinks", default=True)

    def _is_on(self, setting: str, *, default: bool) -> bool:
        value = git.line(self.repository, "config", f"--default={default}", "--get", setting)
        return value.lower() not in ("false", "no", "off", "0")


class StoredObject(NamedTuple):
    commit: Commit  # that names it
    mode: str
    id: str

    @property
    def kind(self) -> EntryKind:
        if self.mode in (FOLDER, SUBMODULE):
            return "folder"
        return "link" if self.mode == _LINK and self.commit.makes_links else "file"


class Objects:
    """`at` has each by its place. Scanning a folder adds what is in it."""

    def __init__(self, top: Path) -> None:
        self.at: dict[str, StoredObject] = {}
        self._top = top
        self._submodules: dict[str, Commit | None] = {}

    def scan(self, place: str) -> Mapping[str, EntryKind] | None:
        """None for a submodule whose commit is not in this clone."""
        if not (commit := self._holder(place)):
            return None
        entries: dict[str, EntryKind] = {}
        for mode, name, id in commit.entries(self.at[place].id):
            stored = self.at[posixpath.join(place, name)] = StoredObject(commit, mode, id)
            entries[name] = stored.kind
        return entries

    def read(self, place: str, path: str) -> bytes:
        """`path` is how an error names it."""
        commit, _, id = self.at[place]
        return commit.read(id, path)

    def files(self, place: str) -> list[str]:
        """The place of every file below a folder."""
        if not (commit := self._holder(place)):
            return []
        files = []
        for record in git.records(commit.repository, "ls-tree", "-r", self.at[place].id):
            facts, _, path = record.partition("\t")
            inner = f"{place}/{path}" if place else path
            if facts.startswith(SUBMODULE):
                self.at[inner] = StoredObject(commit, SUBMODULE, facts.split()[-1])
                files += self.files(inner)
            else:
                files.append(inner)
        return files

    def clone_to_fetch(self, place: str) -> Path | None:
        """The repository of a submodule, if it is here and lacks the commit that is pinned."""
        if place not in self.at or self._holder(place):
            return None
        return next(iter(self._clones(place)), None)

    def _holder(self, place: str) -> Commit | None:
        """The commit that has a folder's content."""
        commit, mode, id = self.at[place]
        if mode != SUBMODULE:
            return commit
        if place not in self._submodules:
            holders = (clone for clone in self._clones(place) if git.commit_id(clone, id))
            self._submodules[place] = next((Commit(one, id, place) for one in holders), None)
        return self._submodules[place]

    def _clones(self, place: str) -> list[Path]:
        """A submodule's repository: checked out, or kept by git for another branch or worktree."""
        clones = []
        folder = disk.path_of(self._top, place)
        if os.path.realpath(folder) == str(folder) and (folder / ".git").exists():
            clones.append(folder)
        parent = self.at[place].commit
        name = git.submodules(parent.repository, parent.id).get(parent.inner(place), "..")
        if ".." not in name:
            git_folder = git.line(parent.repository, "rev-parse", "--git-common-dir")
            kept = disk.path_of(parent.repository / git_folder, f"modules/{name}")
            clones += [kept] if (kept / "HEAD").exists() else []
        return clones


class IndexEntry(NamedTuple):
    mode: str
    id: str
    is_skipped: bool


class GitIndex:
    """Raises GitError if git refuses the repository."""

    def __init__(self, top: Path) -> None:
        self.listing = git.Invocation(top, "ls-files", "-z", "-t", "--stage").output()
        self.is_small = len(self.listing) < 1_000_000  # so that `files` costs next to nothing
        self._unwritten: dict[str, dict[str, IndexEntry]] = {}
        self.submodules: list[str] = []
        self.skips_ignore_files = False
        for tag, mode, id, path in _NOT_WRITTEN.findall("\0" + self.listing):
            self.submodules += [path] if mode == SUBMODULE else []
            self.skips_ignore_files |= f"/{path}".endswith("/.gitignore")
            self._note(path, IndexEntry(mode, id, is_skipped=tag == "S"))

    @cached_property
    def files(self) -> PathIndex:
        return PathIndex(_PATH.findall(self.listing))

    def tracks(self, path: str) -> bool:
        return self.files.has_file(path) or self.files.has_folder(path)

    def unwritten(self, folder: str) -> Mapping[str, IndexEntry]:
        """By name, a folder's submodules and what a sparse checkout skips there."""
        return self._unwritten.get(folder, {})

    def _note(self, path: str, entry: IndexEntry) -> None:
        folder, _, name = path.rpartition("/")
        self._unwritten.setdefault(folder, {})[name] = entry
        while folder and entry.is_skipped:
            folder, _, name = folder.rpartition("/")
            siblings = self._unwritten.setdefault(folder, {})
            if name in siblings:
                break
            siblings[name] = IndexEntry(FOLDER, "", is_skipped=True)
