"""A project's files, as far as the team shares them.

Callers spell a path from the root, where OpenCode would start: "." is the root, and "../x" reaches
up to the project's top.
"""

from __future__ import annotations

import posixpath
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

from mkdocs_harness.cache import by_content
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import disk, limits
from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.files.repository import Location, ignored_by_files
from mkdocs_harness.model import PathIndex
from mkdocs_harness.model.paths import holds

WhyLeftOut = Literal["ignored", "outside", "unreadable"]
NameTest = Callable[[str], bool]  # which files are wanted, by the last part of their path
Fingerprint = str | tuple[str, ...] | None  # of a file, of what cannot be read, and of nothing

# What tools leave behind. It is not walked, and nobody misses it.
LITTER = frozenset({".git", "node_modules", "__pycache__", ".DS_Store"})
_MAX_LINKS = 40  # in one path, as on Linux
_MAX_PATH = 1024  # characters; no longer one works on every system


class Destination(NamedTuple):
    """Where a path leads, or why it leads nowhere."""

    kind: EntryKind | None  # None: nothing that may be read
    place: str = ""
    reason: WhyLeftOut | None = None
    exists: bool = True


class _Folders(ABC):
    """Folders, files and links, each at a *place*: a path from the top with no link in it.

    Links are followed a part at a time, so that none can lead outside.
    """

    def __init__(self, top: Path) -> None:
        self.top = top
        self._folders: dict[str, Mapping[str, EntryKind] | None] = {}

    @abstractmethod
    def _scan(self, place: str) -> Mapping[str, EntryKind] | None:
        """What is in a folder, "" being the top. None if it cannot be read."""

    @abstractmethod
    def _link_target(self, place: str) -> str | None: ...

    @abstractmethod
    def _ignores(self, place: str, kind: EntryKind) -> bool:
        """Whether to leave out something that is there."""

    def _entries(self, place: str) -> Mapping[str, EntryKind] | None:
        if place not in self._folders:
            self._folders[place] = self._scan(place)
        return self._folders[place]

    def _kind(self, folder: str, name: str) -> EntryKind | None:
        # Only a name from the folder's own list is ever opened. So letter case counts on every
        # system, and no other spelling (".GIT", "GIT~1", "a\..\b", "NUL") gets round a check.
        entries = self._entries(folder)
        return "special" if entries is None else entries.get(name)

    def _follow(self, path: str, targets: list[str] | None = None) -> Destination:
        """`path` starts at the top. `targets` collects those of the links on the way."""
        ahead = path.split("/")[::-1]
        place, links = "", 0
        kind: EntryKind | None = "folder"
        while ahead:
            name = ahead.pop()
            if name in ("", "."):
                continue
            if name == ".git" or (name == ".." and not place):
                return Destination(None, reason="outside", exists=links > 0)
            if name == "..":
                place, kind = posixpath.dirname(place), "folder"
                continue
            folder, place = place, f"{place}/{name}" if place else name
            kind = self._kind(folder, name) if kind == "folder" else None
            if kind is None:
                missing = "" if ".." in ahead else "/".join([place, *reversed(ahead)])
                return Destination(None, missing, exists=False)
            if kind == "special":
                return Destination(None, folder, "unreadable")
            if self._ignores(place, kind):
                return Destination(
                    None, reason="ignored", exists=self._is_there(place, kind, ahead)
                )
            if kind == "link":
                links += 1
                target = self._link_target(place)
                if target is None or links > _MAX_LINKS:
                    return Destination(None, reason="unreadable")
                if targets is not None:
                    targets.append(target)
                place, kind = folder, "folder"
                if PureWindowsPath(target).root:  # absolute, on either system
                    if not Path(target).is_relative_to(self.top):
                        return Destination(None, reason="outside")
                    place, target = "", Path(target).relative_to(self.top).as_posix()
                ahead.extend(reversed(target.split("/")))
        return Destination(kind, place)

    def _is_there(self, place: str, kind: EntryKind | None, ahead: list[str]) -> bool:
        """Whether the rest of a path exists in an ignored folder. No link is followed for it."""
        for name in reversed(ahead):
            if kind != "folder":
                return kind == "link"
            kind, place = self._kind(place, name), f"{place}/{name}"
        return kind is not None


class Tree(_Folders):
    """Reads by path, within the limits. `WorkingTree` and `Revision` supply the bytes."""

    environment: Mapping[str, str] | None = None  # a person's, if their own files are read too
    is_project = False  # known not to be a bare config folder, whatever its folders are called

    def __init__(self, location: Location) -> None:
        super().__init__(location.top)
        self.prefix = location.prefix
        self.name = posixpath.basename(self.prefix[:-1]) or disk.spelled(self.top.name)
        self.left_out: dict[str, WhyLeftOut] = {}  # what was asked for or passed, and is there
        self._ends: dict[str, Destination] = {}
        self._contents: dict[str, bytes | None] = {}
        self._ignore_files: dict[str, str] = {}
        self._counted: set[str] = set()  # by path: each link to a file is read as a copy
        self._total = 0

    @property
    def index(self) -> PathIndex:
        """Every file of the project. Only `paths` and `below` need the whole list."""
        return _TreePaths(self)  # not kept: a cycle would keep git's processes alive

    def read(self, path: str) -> str | None:
        """The text, with its BOM and line ends. None if it is missing or left out."""
        content = self.read_bytes(path)
        return None if content is None else _decoded(content)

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
        elif path not in self._counted:
            self._counted.add(path)
            self._total += len(content)
            limits.check_total(path, self._total)
        return content

    def fingerprint(self, path: str) -> Fingerprint:
        """Equal in two trees when a file is, whatever its size, BOM and line ends.

        For a link to nothing that may be read, it is where the link points.
        """
        targets: list[str] = []
        end = self._follow(posixpath.normpath(self.prefix + path), targets)
        if end.kind != "file":
            is_link = end.kind is None and targets and (end.reason or self._is_link(path))
            return tuple(targets) if is_link else None
        try:
            content = self._contents.get(end.place) or self._content(end.place)
        except HarnessError:  # past the limit on size, or not fetched
            content = None
        if content is None:
            return self._object_id(end.place) or ()
        return sha256(content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()

    def is_utf8(self, path: str) -> bool:
        """False if `read` had to replace some bytes."""
        return (self.read(path) or "").encode() == (self.read_bytes(path) or b"")

    def is_file(self, path: str) -> bool:
        return self._visit(path).kind == "file"

    def is_folder(self, path: str) -> bool:
        return self._visit(path).kind == "folder"

    def children(self, folder: str) -> list[str]:
        """The names of the files and folders in a folder, sorted."""
        return [name for name in self._listing(folder) if self._visit(_join(folder, name)).kind]

    def walk(self, folder: str, wanted: NameTest = bool) -> list[str]:
        """The paths of the files at any depth in a folder, sorted. A link gives its own name."""
        files = []
        seen = set()
        repeats = 0
        stack: list[tuple[str, tuple[str, ...]]] = [(folder, (self._locate(folder).place,))]
        while stack:
            current, trail = stack.pop()  # the trail is the places that led here
            listing = self._listing(current)
            if trail[-1] in seen:  # links to links can multiply a few files without end
                repeats += len(listing) + 1
                limits.check_count(current, repeats)
            seen.add(trail[-1])
            for name in (name for name, kind in listing.items() if kind != "file" or wanted(name)):
                path = _join(current, name)
                end = self._visit(path)
                if end.kind == "file" and wanted(name):
                    files.append(path)
                    limits.check_count(path, len(files))
                elif end.kind == "folder" and not any(holds(end.place, past) for past in trail):
                    stack.append((path, (*trail, end.place)))
        return sorted(files)

    def search(self, wanted: NameTest) -> list[str]:
        """Like a walk of the whole project, but much faster. It follows no link to a folder."""
        places = [place for place in self._every_file if wanted(place[place.rfind("/") + 1 :])]
        paths = {self._path(place) for place in places if "node_modules/" not in place}
        return sorted(filter(self.is_file, paths))

    def named(self, *names: str) -> list[str]:
        """The paths of the files with one of these names, anywhere in the project, sorted."""
        return self.search(names.__contains__)

    def real(self, path: str) -> str | None:
        """The path with its links resolved. None if it is missing or left out."""
        end = self._locate(path)
        return self._path(end.place) if end.kind else None

    def why_left_out(self, path: str) -> WhyLeftOut | None:
        """Also answers for a missing file: one that git would ignore is each person's own."""
        end = self._locate(path)
        if end.place and not end.exists:
            return "ignored" if self._would_ignore(end.place) else None
        return end.reason or self.left_out.get(posixpath.normpath(path))

    def is_own(self, path: str) -> bool:
        """Whether a file is one person's, and was read because they asked for that."""
        return False

    @abstractmethod
    def _content(self, place: str) -> bytes | None:
        """A file's bytes, or None if it cannot be read. Holds it to the limit on size."""

    @abstractmethod
    def _object_id(self, place: str) -> str | None:
        """What git calls a file's content."""

    @abstractmethod
    def _would_ignore(self, place: str) -> bool:
        """Whether a missing file would be ignored if it were there."""

    @abstractmethod
    def _list_files(self) -> list[str]:
        """The place of every shared file."""

    @cached_property
    def _every_file(self) -> list[str]:
        return self._list_files()

    @cached_property
    def _every_path(self) -> list[str]:
        return sorted(map(self._path, self._every_file) if self.prefix else self._every_file)

    def _listing(self, folder: str) -> dict[str, EntryKind]:
        """What is in a folder, shared or not, by name."""
        end = self._visit(folder)
        entries = self._entries(end.place) if end.kind == "folder" else {}
        if entries is None:
            self.left_out[posixpath.normpath(folder)] = "unreadable"
        return {name: kind for name, kind in sorted((entries or {}).items()) if name not in LITTER}

    def _ignored_by_files(self, place: str, kind: EntryKind) -> bool:
        return ignored_by_files(self._ignore_file, place, is_folder=kind == "folder")

    def _ignore_file(self, place: str) -> str:
        folder, name = posixpath.split(place)
        if (
            place not in self._ignore_files
            and (self._folders.get(folder) or {}).get(name) == "file"
        ):
            self._ignore_files[place] = (self._content(place) or b"").decode(errors="replace")
        return self._ignore_files.get(place, "")

    def _is_link(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        end = self._locate(folder)
        return end.kind == "folder" and self._kind(end.place, name) == "link"

    def _visit(self, path: str) -> Destination:
        end = self._locate(path)
        if end.reason and end.exists:
            self.left_out[posixpath.normpath(path)] = end.reason
        return end

    def _locate(self, path: str) -> Destination:
        if path not in self._ends:
            if len(path) > _MAX_PATH or "\0" in path:
                return Destination(None, exists=False)
            end = self._outside(path) or self._follow(posixpath.normpath(self.prefix + path))
            self._ends[path] = end
        return self._ends[path]

    def _outside(self, path: str) -> Destination | None:
        """Where a path leads that is not followed within the project."""
        is_absolute = path.startswith(("/", "~/")) or path[1:3] in (":/", ":\\")
        return Destination(None, reason="outside", exists=False) if is_absolute else None

    def _path(self, place: str) -> str:
        shared, climb = self.prefix, ""  # by hand, as `relpath` is too slow for every file
        while not f"{place}/".startswith(shared):
            shared, climb = shared[: shared.rfind("/", 0, -1) + 1], f"../{climb}"
        return (climb + place[len(shared) :]).rstrip("/") or "."


class _TreePaths(PathIndex):
    """Asks the tree about one path, so that links count and deleted files do not."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @property
    def paths(self) -> list[str]:  # type: ignore[override]
        return self._tree._every_path

    def has_file(self, path: str) -> bool:
        return self._tree._locate(path).kind == "file"

    def has_folder(self, path: str) -> bool:
        return self._tree._locate(path).kind == "folder"


@by_content  # the same object for the same file, which later look-ups need not hash again
def _decoded(content: bytes) -> str:
    return content.decode(errors="replace")


def _join(folder: str, name: str) -> str:
    return posixpath.normpath(f"{folder}/{name}" if folder else name)
