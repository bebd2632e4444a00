"""The project as it is on disk."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path

from mkdocs_harness.files import git, limits
from mkdocs_harness.files.ignores import GitIgnores, IgnoreFiles
from mkdocs_harness.files.location import locate, require_folder
from mkdocs_harness.files.tree import LITTER, Kind, Tree

# Where git cannot say what is generated, these stay out of the list of every file.
_BUILD_FOLDERS = LITTER | {".venv", "venv", ".tox", ".next", "build", "dist", "site", "target"}


class WorkingTree(Tree):
    """Remembers each answer, so make a new one to see later edits."""

    def __init__(self, root: Path, include_ignored: bool = False) -> None:
        require_folder(root)
        location = locate(root)
        super().__init__(location)
        self._include_ignored = include_ignored
        self._repositories: dict[str, GitIgnores | None] = {}
        self._ignore_files = IgnoreFiles(self._ignore_file)
        self._ignored: dict[str, bool] = {}

    def _scan(self, place: str) -> Mapping[str, Kind] | None:
        try:
            with os.scandir(self.top / place) as entries:
                return {entry.name: _kind_of(entry) for entry in entries}
        except OSError:
            return None

    def _content(self, place: str) -> bytes | None:
        try:
            with (self.top / place).open("rb") as file:
                limits.check_size(self._path(place), os.fstat(file.fileno()).st_size)
                return file.read()
        except OSError:
            return None

    def _link_target(self, place: str) -> str | None:
        try:
            return (self.top / place).readlink().as_posix()
        except OSError:
            return None

    def _ignores(self, place: str, kind: Kind) -> bool:
        if self._include_ignored:
            return False
        if place not in self._ignored:
            self._ignored[place] = self._judge(place, kind)
        return self._ignored[place]

    def _would_ignore(self, place: str) -> bool:
        parts = place.split("/")
        folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
        return any(self._judge(folder, "folder") for folder in folders) or self._judge(
            place, "file"
        )

    def _judge(self, place: str, kind: Kind) -> bool:
        folder = self._repository_of(place)
        if repository := self._repositories.get(folder):
            try:
                return repository.ignores(place[len(folder) :].lstrip("/"))
            except git.GitError:
                self._repositories[folder] = None
        return self._ignore_files.ignores(place, is_folder=kind == "folder")

    def _repository_of(self, place: str) -> str:
        """The nearest folder above that is a repository: a submodule has its own ignores."""
        while place:
            place = posixpath.dirname(place)
            if ".git" in self._folders.get(place, ()):
                if place not in self._repositories:
                    self._repositories[place] = GitIgnores(self.top / place)
                break
        return place

    def _ignore_file(self, place: str) -> str | None:
        folder, name = posixpath.split(place)
        content = self._content(place) if self._kind(folder, name) == "file" else None
        return content.decode(errors="replace") if content else None

    def _listed(self, place: str) -> None:
        pass

    def _list_files(self) -> list[str]:
        files: list[str] = []
        folders = [""]
        while folders:
            folder = folders.pop()
            entries = self._entries(folder) or {}
            if ".git" in entries and not self._include_ignored:
                try:
                    listed = git.records(self.top / folder, "ls-files", "-co", "--exclude-standard")
                except git.GitError:
                    pass
                else:
                    files.extend(
                        posixpath.join(folder, p) for p in listed
                    ) if folder else files.extend(listed)
                    continue
            for name, kind in entries.items():
                place = posixpath.join(folder, name)
                if name not in _BUILD_FOLDERS and not self._ignores(place, kind):
                    (folders if kind == "folder" else files).append(place)
        return files


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    if entry.is_symlink():
        return "link"
    if entry.is_dir():
        return "folder"
    return "file" if entry.is_file() else "special"  # opening a pipe would never return
