"""A project's files, as far as the team shares them.

Callers spell a path from the root, where OpenCode would start: "." is the root, and "../x" reaches
up to the project's top. Inside this package a *place* is a path from the top with no link in it,
"" being the top. Links are followed here, a part at a time, so that no tree can be led outside.
"""

from __future__ import annotations

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

from mkdocs_harness.files import limits
from mkdocs_harness.files.location import Location
from mkdocs_harness.model import PathIndex

Kind = Literal["file", "folder", "link", "special"]
Reason = Literal["ignored", "outside", "unreadable"]

# What tools leave behind. It is not walked, and nobody misses it.
LITTER = frozenset({".git", "node_modules", "__pycache__", ".DS_Store"})
_MAX_LINKS = 40  # in one path, as on Linux


class _End(NamedTuple):
    """Where a path leads."""

    kind: Kind | None  # None: to nothing that may be read
    place: str = ""
    reason: Reason | None = None
    exists: bool = True


class Tree(ABC):
    def __init__(self, location: Location) -> None:
        self.top = location.top
        self.prefix = location.prefix
        self.name = (location.top / location.prefix).name
        self.left_out: dict[str, Reason] = {}  # what was asked for or passed, and is there
        self._folders: dict[str, Mapping[str, Kind]] = {}
        self._ends: dict[str, _End] = {}
        self._contents: dict[str, bytes | None] = {}

    @property
    def index(self) -> PathIndex:
        """Every file of the project. Only `paths` and `below` need the whole list."""
        return _Index(self)

    def read(self, path: str) -> str | None:
        """The text, with its BOM and line ends. None if it is missing or left out."""
        content = self.read_bytes(path)
        return None if content is None else content.decode(errors="replace")

    def read_bytes(self, path: str) -> bytes | None:
        end = self._visit(path)
        if end.kind != "file":
            return None
        if end.place not in self._contents:
            limits.check_count(path, len(self._contents) + 1)
            self._contents[end.place] = self._content(end.place)
        content = self._contents[end.place]
        if content is None:
            self.left_out[posixpath.normpath(path)] = "unreadable"
        return content

    def is_utf8(self, path: str) -> bool:
        """False if `read` had to replace some bytes."""
        return (self.read(path) or "").encode() == (self.read_bytes(path) or b"")

    def is_file(self, path: str) -> bool:
        return self._visit(path).kind == "file"

    def is_folder(self, path: str) -> bool:
        return self._visit(path).kind == "folder"

    def children(self, folder: str) -> list[str]:
        """The names of the files and folders in a folder, sorted."""
        end = self._visit(folder)
        if end.kind != "folder":
            return []
        self._listed(end.place)
        entries = self._entries(end.place)
        if entries is None:
            self.left_out[posixpath.normpath(folder)] = "unreadable"
        names = sorted(name for name in entries or () if name not in LITTER)
        return [name for name in names if self._visit(_join(folder, name)).kind]

    def walk(self, folder: str) -> list[str]:
        """The paths of the files at any depth in a folder, sorted. A link gives its own name."""
        files = []
        repeats = 0
        seen = set()
        stack = [(posixpath.normpath(folder), (self._locate(folder).place,))]
        while stack:
            current, trail = stack.pop()
            names = self.children(current)
            if trail[-1] in seen:  # links to links can multiply a few files without end
                repeats += len(names) + 1
                limits.check_count(current, repeats)
            seen.add(trail[-1])
            for path in (_join(current, name) for name in names):
                end = self._locate(path)
                if end.kind == "file":
                    files.append(path)
                elif not any(_holds(end.place, passed) for passed in trail):
                    stack.append((path, (*trail, end.place)))
        return sorted(files)

    def named(self, *names: str) -> list[str]:
        """The paths of the files with one of these names, anywhere in the project, sorted."""
        endings = tuple(f"/{name}" for name in names)
        places = [place for place in self._every_file if place.endswith(endings) or place in names]
        paths = sorted(self._path(place) for place in places if "node_modules/" not in place)
        return [path for path in paths if self.is_file(path)]

    def real(self, path: str) -> str | None:
        """The path with its links resolved. None if it is missing or left out."""
        end = self._locate(path)
        return self._path(end.place) if end.kind else None

    def why_left_out(self, path: str) -> Reason | None:
        """Also answers for a missing file: one that git would ignore is each person's own."""
        end = self._locate(path)
        if not end.exists and not end.reason:
            return "ignored" if self._would_ignore(end.place) else None
        return end.reason or self.left_out.get(posixpath.normpath(path))

    @abstractmethod
    def _scan(self, place: str) -> Mapping[str, Kind] | None:
        """What is in a folder, or None if it cannot be read."""

    @abstractmethod
    def _content(self, place: str) -> bytes | None:
        """A file's bytes, or None if it cannot be read. Holds it to the limit on size."""

    @abstractmethod
    def _link_target(self, place: str) -> str | None: ...

    @abstractmethod
    def _ignores(self, place: str, kind: Kind) -> bool:
        """Whether to leave out something that is there, in a folder that is not left out."""

    @abstractmethod
    def _would_ignore(self, place: str) -> bool:
        """Whether a missing file would be ignored if it were there."""

    @abstractmethod
    def _list_files(self) -> list[str]:
        """The place of every shared file."""

    @abstractmethod
    def _listed(self, place: str) -> None:
        """Hear that an answer depends on all the names in a folder."""

    @cached_property
    def _every_file(self) -> list[str]:
        return self._list_files()

    def _entries(self, place: str) -> Mapping[str, Kind] | None:
        if place not in self._folders:
            if (entries := self._scan(place)) is None:
                return None
            self._folders[place] = entries
        return self._folders[place]

    def _kind(self, folder: str, name: str) -> Kind | None:
        # Only a name from the folder's own list is ever opened. So letter case counts on every
        # system, and no other spelling (".GIT", "GIT~1", "a\..\b", "NUL") gets round a check.
        entries = self._entries(folder)
        return "special" if entries is None else entries.get(name)

    def _visit(self, path: str) -> _End:
        end = self._locate(path)
        if end.reason and end.exists:
            self.left_out[posixpath.normpath(path)] = end.reason
        return end

    def _locate(self, path: str) -> _End:
        if path not in self._ends:
            if path.startswith(("/", "~/")) or path[1:3] in (":/", ":\\"):
                return _End(None, reason="outside", exists=False)
            self._ends[path] = self._follow(posixpath.normpath(self.prefix + path))
        return self._ends[path]

    def _follow(self, path: str) -> _End:
        ahead = path.split("/")[::-1]
        place, links = "", 0
        kind: Kind | None = "folder"
        while ahead:
            name = ahead.pop()
            if name in ("", "."):
                continue
            if name == ".git" or (name == ".." and not place):
                return _End(None, reason="outside", exists=links > 0)
            if name == "..":
                place, kind = posixpath.dirname(place), "folder"
                continue
            folder, place = place, posixpath.join(place, name)
            kind = self._kind(folder, name) if kind == "folder" else None
            if kind is None:
                return _End(None, "/".join([place, *reversed(ahead)]), exists=False)
            if kind == "special":
                return _End(None, reason="unreadable")
            if self._ignores(place, kind):
                return _End(None, reason="ignored", exists=self._is_there(place, kind, ahead))
            if kind == "link":
                links += 1
                target = self._link_target(place)
                if target is None or links > _MAX_LINKS:
                    return _End(None, reason="unreadable")
                place, kind = folder, "folder"
                if PureWindowsPath(target).root:  # absolute, on either system
                    if not Path(target).is_relative_to(self.top):
                        return _End(None, reason="outside")
                    place, target = "", Path(target).relative_to(self.top).as_posix()
                ahead.extend(reversed(target.split("/")))
        return _End(kind, place)

    def _is_there(self, place: str, kind: Kind | None, ahead: list[str]) -> bool:
        """Whether the rest of a path exists in an ignored folder. No link is followed for it."""
        for name in reversed(ahead):
            if kind != "folder":
                return kind == "link"
            kind, place = self._kind(place, name), f"{place}/{name}"
        return kind is not None

    def _path(self, place: str) -> str:
        if place.startswith(self.prefix):
            return place[len(self.prefix) :] or "."
        return posixpath.relpath(f"/{place}", f"/{self.prefix}")


class _Index(PathIndex):
    """Asks the tree about one path, so that links count and deleted files do not."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def paths(self) -> list[str]:  # type: ignore[override]
        places = self._tree._every_file
        return sorted(map(self._tree._path, places) if self._tree.prefix else places)

    def has_file(self, path: str) -> bool:
        return self._tree._locate(path).kind == "file"

    def has_folder(self, path: str) -> bool:
        return self._tree._locate(path).kind == "folder"


def _join(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def _holds(folder: str, place: str) -> bool:
    return not folder or f"{place}/".startswith(f"{folder}/")
