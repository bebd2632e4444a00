"""The project as one person's OpenCode sees it: with what git ignores, and what lies outside."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path

from mkdocs_harness.files import disk
from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.files.tree import Destination
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.model.paths import is_personal

# Variables that hold config. Each is read as a file called `$NAME`, with its value for `%s`.
_AS_FILES = {"OPENCODE_CONFIG_CONTENT": "%s", "OPENCODE_PERMISSION": '{"permission": %s}'}


class PersonalTree(WorkingTree):
    """Only `--personal` makes one. Outside the project, a place is a real, absolute path."""

    environment: Mapping[str, str]

    def __init__(self, root: Path) -> None:
        self.environment = {name: value for name, value in os.environ.items() if value}
        self._variables = {
            f"${name}": os.fsencode(form % self.environment[name])
            for name, form in _AS_FILES.items()
            if name in self.environment
        }
        super().__init__(root, include_ignored=True)

    def is_own(self, path: str) -> bool:
        end = self._locate(path)
        if end.kind is None:
            return is_personal(path)
        is_outside = end.place in self._variables or _is_absolute(end.place)
        return is_outside or (bool(end.place) and self._is_ignored(end.place, end.kind))

    def _outside(self, path: str) -> Destination | None:
        if path in self._variables:
            return Destination("file", path)
        written = posixpath.normpath(self.prefix + path)
        if is_personal(path):
            written = os.path.expanduser(path)  # noqa: PTH111 (never raises)
        elif self._follow(written).reason != "outside":
            return None
        real = Path(os.path.realpath(disk.path_of(self.top, written)))
        if real.is_relative_to(self.top):
            return self._follow(disk.spelled(real.relative_to(self.top).as_posix()))
        place = disk.spelled(real.as_posix())
        if os.path.isdir(real):  # noqa: PTH112 (never raises)
            return Destination("folder", place)
        self._watch.file(str(real))
        if os.path.isfile(real):  # noqa: PTH113 (never raises)
            return Destination("file", place)
        return Destination(None, exists=False)

    def _scan(self, place: str) -> Mapping[str, EntryKind] | None:
        return self._watched_folder(place).entries if _is_absolute(place) else super()._scan(place)

    def _content(self, place: str) -> bytes | None:
        return self._variables.get(place) or super()._content(place)

    def _path(self, place: str) -> str:
        if place in self._variables:
            return place
        return from_home(Path(place)) if _is_absolute(place) else super()._path(place)


def from_home(path: Path) -> str:
    """An absolute path, with `~` for the home folder."""
    home = os.path.expanduser("~")  # noqa: PTH111 (never raises)
    for start in (home, os.path.realpath(home)):
        if path.is_relative_to(start):
            return disk.spelled(Path("~", path.relative_to(start)).as_posix())
    return disk.spelled(path.as_posix())


def _is_absolute(place: str) -> bool:
    return Path(place).is_absolute()
