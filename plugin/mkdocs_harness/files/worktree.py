"""The project as it is on disk."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mkdocs_harness.files import disk, git, limits
from mkdocs_harness.files.disk import Kind
from mkdocs_harness.files.ignores import GitIgnores
from mkdocs_harness.files.location import locate, require_folder
from mkdocs_harness.files.tree import LITTER, NameTest, Tree
from mkdocs_harness.files.watch import Watch, WatchedFolder

# Where git cannot say what is generated, these stay out of the list of every file.
_BUILD_FOLDERS = (".venv", "venv", ".tox", ".next", "build", "dist", "site", "target")


class WorkingTree(Tree):
    """Remembers each answer, so make a new one to see later edits."""

    def __init__(self, root: Path, include_ignored: bool = False) -> None:
        require_folder(root)
        super().__init__(locate(root))
        self._include_ignored = include_ignored
        self._repositories: dict[str, GitIgnores | None] = {}  # None: git cannot answer for it
        self._ignored: dict[str, bool] = {}
        self._watch = Watch(lambda: WorkingTree(root, include_ignored))
        # In a large repository this search is the slowest step, so it runs beside the others.
        self._untracked: dict[str, git.Command] = {}
        if not include_ignored and ".git" in (self._entries("") or ()):
            with suppress(git.GitError):
                self._search_untracked("")

    def stamp(self) -> tuple[object, ...]:
        """Empty while every answer given so far still holds; it differs after each edit of those.

        Cheap enough to poll. In a large repository, a new match for `search` shows seconds late.
        """
        return tuple(self._watch.changes())

    def watch_commits(self) -> None:
        """Have `stamp` change after a commit too, since links to the source name the last one."""
        with suppress(git.GitError):
            self._watch.file(self.top / git.line(self.top, "rev-parse", "--git-path", "logs/HEAD"))

    def search(self, wanted: NameTest) -> list[str]:
        found = super().search(wanted)
        self._watch.searches.append((wanted, found.copy()))
        return found

    def _scan(self, place: str) -> Mapping[str, Kind] | None:
        folder = self._watch.folders[place] = WatchedFolder(disk.path_of(self.top, place))
        folder.asked.add(".gitignore")
        if ".gitignore" in (folder.entries or ()):
            self._watch.file(folder.path / ".gitignore")
        return folder.entries

    def _kind(self, folder: str, name: str) -> Kind | None:
        kind = super()._kind(folder, name)
        self._watch.folders[folder].asked.add(name)
        return kind

    def _listing(self, folder: str) -> dict[str, Kind]:
        listing = super()._listing(folder)
        if (end := self._locate(folder)).kind == "folder":
            self._watch.folders[end.place].listed = True
        return listing

    def _content(self, place: str) -> bytes | None:
        try:
            with self._watched(place).open("rb") as file:
                limits.check_size(self._path(place), os.fstat(file.fileno()).st_size)
                return file.read()
        except OSError:
            return None

    def _link_target(self, place: str) -> str | None:
        return disk.link_target(self._watched(place))

    def _watched(self, place: str) -> Path:
        path = disk.path_of(self.top, place)
        self._watch.file(path)
        return path

    def _ignores(self, place: str, kind: Kind) -> bool:
        if place not in self._ignored:
            self._ignored[place] = not self._include_ignored and self._is_ignored(place, kind)
        return self._ignored[place]

    def _would_ignore(self, place: str) -> bool:
        return self._is_ignored(place, "file")

    def _is_ignored(self, place: str, kind: Kind) -> bool:
        folder = self._repository_of(place)
        if repository := self._repositories.get(folder):
            try:
                return repository.ignores(place[len(folder) :].lstrip("/"))
            except git.GitError:
                self._repositories[folder] = None
        return self._ignored_by_files(place, kind)

    def _repository_of(self, place: str) -> str:
        """The nearest folder above that is a repository: a submodule has its own ignores."""
        while place:
            place = place.rpartition("/")[0]
            if ".git" in (self._folders.get(place) or ()):
                if place not in self._repositories:
                    self._repositories[place] = GitIgnores(disk.path_of(self.top, place))
                break
        return place

    def _list_files(self) -> list[str]:
        files: list[str] = []
        folders = [""]
        while folders:
            folder = folders.pop()
            found, further = self._listed_by_git(folder) or self._listed_by_hand(folder)
            files += [f"{folder}/{path}" for path in found] if folder else found
            for place in (posixpath.join(folder, path) for path in dict.fromkeys(further)):
                if self._follow(place)[:2] == ("folder", place):
                    folders.append(place)
        return files

    def _listed_by_git(self, folder: str) -> tuple[list[str], list[str]] | None:
        """A repository's files, and the repositories inside it."""
        entries = self._entries(folder) or {}
        if ".git" not in entries:
            return None
        top = disk.path_of(self.top, folder)
        try:
            search = self._search_untracked(folder)
            files = git.records(top, "ls-files", "--cached")
            others = search.records()
        except git.GitError:
            return None
        nested = [path[:-1] for path in others if path.endswith("/")]
        if entries.get(".gitmodules") == "file":
            submodules = git.submodules(top, "--file=.gitmodules")
            files = [path for path in files if path not in submodules]
            nested += [path for path in submodules if path]
        return files + [path for path in others if not path.endswith("/")], nested

    def _search_untracked(self, folder: str) -> git.Command:
        if folder not in self._untracked:
            skipped = [*sorted(LITTER), *(_BUILD_FOLDERS if self._include_ignored else ())]
            options = [f"--exclude={name}" for name in skipped]
            options += [] if self._include_ignored else ["--exclude-standard"]
            top = disk.path_of(self.top, folder)
            self._untracked[folder] = git.Command(top, "ls-files", "-z", "--others", *options)
        return self._untracked[folder]

    def _listed_by_hand(self, folder: str) -> tuple[list[str], list[str]]:
        """One folder's files, and its folders."""
        entries = self._entries(folder) or {}
        shared = [
            name
            for name, kind in entries.items()
            if name not in LITTER and not self._ignores(posixpath.join(folder, name), kind)
        ]
        # In a dot folder, "build" is more likely the name of a skill.
        generated = () if "/." in f"/{folder}" else _BUILD_FOLDERS
        return (
            [name for name in shared if entries[name] != "folder"],
            [name for name in shared if entries[name] == "folder" and name not in generated],
        )
