"""The project as the next commit will have it: git's index."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import git
from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.files.objects import FOLDER, SUBMODULE, Commit, StoredObject
from mkdocs_harness.files.repository import locate
from mkdocs_harness.files.revision import StoredTree


class Staged(StoredTree):
    def __init__(self, root: Path) -> None:
        location = locate(root)
        if not location.in_git:
            raise HarnessError(f"{root} is not in a git repository, so nothing is staged.")
        super().__init__(location, "")
        index = Commit(self.top, "")
        self._inside: dict[str, dict[str, EntryKind]] = {"": {}}
        self._staged = _staged(self.top)
        for place, (mode, id) in self._staged.items():
            self._add(place, StoredObject(index, mode, id))

    def _add(self, place: str, stored: StoredObject) -> None:
        folder, name = posixpath.split(place)
        if folder not in self._inside:
            self._inside[folder] = {}
            self._add(folder, StoredObject(stored.commit, FOLDER, ""))
        self._inside[folder][name] = stored.kind
        self._objects.at[place] = stored

    def _scan(self, place: str) -> Mapping[str, EntryKind] | None:
        return self._inside[place] if place in self._inside else super()._scan(place)

    def _list_files(self) -> list[str]:
        return [
            file
            for place, (mode, _) in self._staged.items()
            for file in (self._objects.files(place) if mode == SUBMODULE else [place])
        ]


def _staged(top: Path) -> dict[str, tuple[str, str]]:
    """The mode and object at each place."""
    empty = git.line(top, "hash-object", "-t", "tree", "--stdin")
    # Unlike `ls-files`, this can leave out what `git add -N` has only announced.
    options = ("-z", "--cached", "--raw", "--ita-invisible-in-index", "--ignore-submodules=none")
    records = git.Invocation(top, "diff-index", *options, empty, index=_hooks_index(top)).records()
    staged = {}
    for facts, place in zip(records[::2], records[1::2], strict=True):
        _, mode, _, id, status = facts.split()
        if status == "U":
            raise HarnessError(f"{place} has a merge conflict. Resolve it, and stage the file.")
        staged[place] = mode, id
    return staged


def _hooks_index(top: Path) -> Path | None:
    """For `git commit -a` or `git commit PATH`, git gives its hook another index than the usual."""
    if not (named := os.environ.get("GIT_INDEX_FILE")):
        return None
    path, own = (top / named).resolve(), git.line(top, "rev-parse", "--absolute-git-dir")
    return path if path.parent == Path(own).resolve() else None  # else it is another repository's
