"""The project as it is on disk.

What git itself has left off the disk is not gone, and is read from its objects: the files that a
sparse checkout skips, and a submodule that is not checked out.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from io import FileIO
from pathlib import Path

from mkdocs_harness.files import disk, git, limits
from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.files.objects import (
    FOLDER,
    SUBMODULE,
    Commit,
    GitIndex,
    NotFetched,
    Objects,
    StoredObject,
)
from mkdocs_harness.files.repository import GitIgnores, locate, require_folder
from mkdocs_harness.files.stamps import Watch, WatchedFolder
from mkdocs_harness.files.tree import LITTER, NameTest, Tree, WhyLeftOut

# Where git cannot say what is generated, these stay out of the list of every file.
_BUILD_FOLDERS = (".venv", "venv", ".tox", ".next", "build", "dist", "site", "target")


class _Repository:
    """The project's, or one inside it, such as a submodule. Each has its own ignores."""

    def __init__(self, top: Path, place: str, include_ignored: bool) -> None:
        self._folder = disk.path_of(top, place)
        # In a large repository this search is the slowest step, so it runs beside the others.
        self._search = None if include_ignored else self._start_search("--exclude-standard")
        self.staged = GitIndex(self._folder)
        self.ignores = GitIgnores(self._folder)
        self.index = Commit(self._folder, "", place)

    def surely_tracks(self, place: str) -> bool:
        """Where that is quick to tell, it spares a question to git."""
        return self.staged.is_small and self.staged.tracks(self.index.inner(place))

    def listing(self) -> tuple[list[str], list[str]]:
        """Its files, and the repositories inside it."""
        search = self._search or self._start_search(*map(_excluding, _BUILD_FOLDERS))
        untracked, submodules = search.records(), self.staged.submodules
        files = [path for path in self.staged.files.paths if path not in submodules]
        files += [path for path in untracked if not path.endswith("/")]
        return files, submodules + [path[:-1] for path in untracked if path.endswith("/")]

    def _start_search(self, *options: str) -> git.Invocation:
        litter = map(_excluding, sorted(LITTER))
        return git.Invocation(self._folder, "ls-files", "-z", "--others", *litter, *options)


def _excluding(name: str) -> str:
    return f"--exclude={name}"


class WorkingTree(Tree):
    """Remembers each answer, so make a new one to see later edits.

    It takes over the answers of an `earlier` one with the same options, as far as they still hold.
    """

    def __init__(
        self, root: Path, include_ignored: bool = False, earlier: WorkingTree | None = None
    ) -> None:
        require_folder(root)
        super().__init__(locate(root))
        self._include_ignored = include_ignored
        self._repositories: dict[str, _Repository] = {}
        self._objects = Objects(self.top)
        self._ignored: dict[str, bool] = {}
        self._put_to_git: list[tuple[str, EntryKind]] = []  # of those, where the index did not tell
        self._walks: dict[str, tuple[list[str], dict[str, WhyLeftOut]]] = {}
        self._bytes: dict[str, bytes] = {}  # by place: what was read from the disk
        self._places: dict[str, str] = {}  # of those files, by their name on the disk
        self._watch = Watch(lambda: WorkingTree(root, include_ignored))
        self._entries("")  # so that a repository which git refuses stops us here
        if earlier:
            self._take_over(earlier)

    def _take_over(self, earlier: WorkingTree) -> None:
        """Only if each path leads where it did, which an edit of a file's text does not change."""
        if (self.top, self.prefix) != (earlier.top, earlier.prefix) or earlier._objects.at:
            return
        doubted = earlier._watch.doubted_files()
        edited = [earlier._places.get(path, "") for path in doubted]
        if any(posixpath.basename(place) in ("", ".gitignore") for place in edited):
            return  # a link, or one of git's own files
        if not all(folder.is_as_it_was() for folder in earlier._watch.folders.values()):
            return
        repositories = {
            place: self._repositories.get(place)
            or _Repository(self.top, place, self._include_ignored)
            for place in earlier._repositories
        }
        pairs = zip(repositories.values(), earlier._repositories.values(), strict=True)
        if any(new.staged.listing != old.staged.listing for new, old in pairs):
            return
        self._repositories = repositories
        # Git is asked again, since its patterns may be in files that are not watched.
        if any(self._is_ignored(*one) != earlier._ignored[one[0]] for one in earlier._put_to_git):
            return
        self._put_to_git = earlier._put_to_git.copy()
        self._folders = earlier._folders.copy()
        # What is missing is forgotten, or each half-typed path would stay for good.
        self._ends = {path: end for path, end in earlier._ends.items() if end.exists}
        dead_links = [*filter(earlier._is_link, earlier._ends.keys() - self._ends.keys())]
        self._ignored, self._walks = earlier._ignored.copy(), earlier._walks.copy()
        self._bytes, self._places = earlier._bytes.copy(), earlier._places.copy()
        for place in edited:
            self._bytes.pop(place, None)
        self._watch.take_over(earlier._watch, doubted)
        for path in dead_links:  # which a walk that is kept would not have watched again
            self._locate(path)

    def stamp(self) -> tuple[object, ...]:
        """Empty while every answer given so far still holds; it differs after each edit of those.

        Cheap enough to poll. In a large repository, a new match for `search` shows seconds late.
        """
        return tuple(self._watch.changes())

    def watch_commits(self, base: str = "") -> None:
        """Have `stamp` change with HEAD, the remotes and `base`, since pages name them."""
        if "" in self._repositories:
            ref = re.split(r"\.\.|[~^@]", base)[0]
            refs = [f"refs/{kind}/{ref}" for kind in ("heads", "remotes", "tags") if ref]
            options = [
                word for name in ("logs/HEAD", "config", *refs) for word in ("--git-path", name)
            ]
            for path in git.line(self.top, "rev-parse", *options).split("\n"):
                self._watch.file(str(self.top / path))

    def has_edit_of(self, paths: Iterable[str]) -> bool:
        """Whether one of these files has changed since it was read. If so, `stamp` has too."""
        places = (self._locate(path).place for path in paths)
        return any(self._watch.is_edited(disk.name_of(self.top, place)) for place in places)

    def walk(self, folder: str, wanted: NameTest = bool) -> list[str]:
        if wanted is not bool or not self._locate(folder).exists:
            return super().walk(folder, wanted)
        if folder not in self._walks:
            left_out, self.left_out = self.left_out, {}
            try:
                self._walks[folder] = super().walk(folder), self.left_out
            finally:
                self.left_out = left_out
        files, passed = self._walks[folder]
        self.left_out.update(passed)
        return files.copy()

    def search(self, wanted: NameTest) -> list[str]:
        found = super().search(wanted)
        self._watch.searches.append((wanted, found.copy()))
        return found

    def _scan(self, place: str) -> Mapping[str, EntryKind] | None:
        folder = self._watched_folder(place)
        if ".gitignore" in (folder.entries or ()):
            self._watched(posixpath.join(place, ".gitignore"))
        if place in self._objects.at:
            return self._objects.scan(place)
        if ".git" in (folder.entries or ()):
            self._repositories[place] = _Repository(self.top, place, self._include_ignored)
        entries = dict(folder.entries or {})
        entries.update(self._unwritten(place, folder.entries or {}))
        is_unreadable = folder.entries is None and (not entries or os.path.lexists(folder.path))
        return None if is_unreadable else entries

    def _watched_folder(self, place: str) -> WatchedFolder:
        folder = self._watch.folders[place] = WatchedFolder(disk.name_of(self.top, place))
        return folder

    def _unwritten(
        self, folder: str, on_disk: Mapping[str, EntryKind]
    ) -> Iterator[tuple[str, EntryKind]]:
        """What git has left out of a folder. Notes where its objects are."""
        if not (repository := self._repository_at(folder)):
            return
        for name, entry in repository.staged.unwritten(repository.index.inner(folder)).items():
            place = posixpath.join(folder, name)
            if name in on_disk:
                is_unwritten = entry.mode == SUBMODULE and self._is_empty(place, on_disk[name])
            else:
                is_unwritten = entry.is_skipped
            if is_unwritten:
                stored = StoredObject(repository.index, entry.mode, entry.id)
                if entry.mode != FOLDER:  # which the index lists file by file
                    self._objects.at[place] = stored
                yield name, stored.kind

    def _is_empty(self, place: str, kind: EntryKind) -> bool:
        return kind == "folder" and disk.scan(disk.path_of(self.top, place)) == {}

    def _kind(self, folder: str, name: str) -> EntryKind | None:
        kind = super()._kind(folder, name)
        self._watch.folders[folder].asked.add(name)
        return kind

    def _listing(self, folder: str) -> dict[str, EntryKind]:
        listing = super()._listing(folder)
        if (end := self._locate(folder)).kind == "folder":
            self._watch.folders[end.place].listed = True
        return listing

    def _content(self, place: str) -> bytes | None:
        if place in self._bytes:
            return self._bytes[place]
        path = self._watched(place)
        try:
            if place in self._objects.at:
                return self._objects.read(place, self._path(place))
            with FileIO(path) as file:
                limits.check_size(self._path(place), os.fstat(file.fileno()).st_size)
                content = file.read()
            self._bytes[place], self._places[path] = content, place
            return content
        except (OSError, NotFetched):
            return None

    def _object_id(self, place: str) -> str | None:
        if place in self._objects.at:
            return self._objects.at[place].id
        try:
            return git.line(self.top, "hash-object", "--no-filters", "--", place)
        except git.GitError:
            return None

    def _link_target(self, place: str) -> str | None:
        if place in self._objects.at:
            target = self._content(place)
            return None if target is None else target.decode(errors="replace")
        return disk.link_target(Path(self._watched(place)))

    def _watched(self, place: str) -> str:
        path = disk.name_of(self.top, place)
        self._watch.file(path)
        return path

    def _ignores(self, place: str, kind: EntryKind) -> bool:
        if place not in self._ignored:
            self._ignored[place] = not self._include_ignored and self._is_ignored(place, kind)
            if not self._include_ignored and self._is_for_git_to_say(place):
                self._put_to_git.append((place, kind))
        return self._ignored[place]

    def _is_for_git_to_say(self, place: str) -> bool:
        repository = self._repository_at(place.rpartition("/")[0])
        return repository is not None and not repository.surely_tracks(place)

    def _would_ignore(self, place: str) -> bool:
        # On Windows, git gives up on a name from a prompt such as `..\x`.
        return "\\" not in place and self._is_ignored(place, "file")

    def _is_ignored(self, place: str, kind: EntryKind) -> bool:
        if place in self._objects.at:
            return False
        if not (repository := self._repository_at(place.rpartition("/")[0])):
            return self._ignored_by_files(place, kind)
        path = repository.index.inner(place)
        if repository.surely_tracks(place):
            return False
        matches = repository.ignores.matches(path) or (
            repository.staged.skips_ignore_files and self._ignored_by_files(place, kind)
        )
        return matches and not repository.staged.tracks(path)

    def _repository_at(self, folder: str) -> _Repository | None:
        """The nearest one that holds a folder."""
        while folder and folder not in self._repositories:
            folder = folder.rpartition("/")[0]
        return self._repositories.get(folder)

    def _list_files(self) -> list[str]:
        files: list[str] = []
        folders = [""]
        while folders:
            folder = folders.pop()
            if folder in self._objects.at:
                files += self._objects.files(folder)
                continue
            if ".git" in (self._entries(folder) or ()):
                found, further = self._repositories[folder].listing()
            else:
                found, further = self._listed_by_hand(folder)
            files += [f"{folder}/{path}" for path in found] if folder else found
            for place in (posixpath.join(folder, path) for path in dict.fromkeys(further)):
                if self._follow(place)[:2] == ("folder", place):
                    folders.append(place)
        return files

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
