"""Noticing that something which a build relied on has changed, without watching anything else."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from pathlib import Path

from mkdocs_harness.files import disk
from mkdocs_harness.files.disk import Kind
from mkdocs_harness.files.tree import LITTER, NameTest, Tree

Signature = tuple[int, int, int, int] | None

_CLOCK_STEP_NS = 2_000_000_000  # the coarsest clock that a file system keeps
_REST = 30  # after a search of the whole project, wait this many times as long as it took


class WatchedFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.signature = _signature(path)
        # A folder changed just now could change again and keep its time.
        self.settled = bool(
            self.signature and time.time_ns() - max(self.signature[:2]) > _CLOCK_STEP_NS
        )
        self.entries = disk.scan(path)
        self.asked: set[str] = set()
        self.listed = False

    def changes(self) -> list[tuple[str, Kind | None]]:
        if self.settled and _signature(self.path) == self.signature:
            return []
        before: Mapping[str, Kind] = self.entries or {}
        now = disk.scan(self.path) or {}
        names = (before.keys() | now.keys()) - LITTER if self.listed else self.asked.copy()
        return [
            (name, now.get(name)) for name in sorted(names) if now.get(name) != before.get(name)
        ]


class Watch:
    def __init__(self, reopen: Callable[[], Tree]) -> None:
        self.folders: dict[str, WatchedFolder] = {}
        self.searches: list[tuple[NameTest, list[str]]] = []  # each with its answer
        self._files: dict[Path, Signature] = {}
        self._reopen = reopen
        self._found: list[object] = []
        self._next_search = 0.0

    def file(self, path: Path) -> None:
        """Call this before reading, so that an edit in between is noticed."""
        self._files.setdefault(path, _signature(path))

    def changes(self) -> list[object]:
        # Copies, since a build may still be adding to these in another thread.
        files, folders = self._files.copy(), self.folders.copy()
        edited = [(path, now) for path, old in files.items() if (now := _signature(path)) != old]
        moved = [(place, new) for place, folder in folders.items() if (new := folder.changes())]
        return [*edited, *moved] or self._search_again()

    def _search_again(self) -> list[object]:
        started = time.monotonic()
        if self.searches and started >= self._next_search:
            tree = self._reopen()
            answers = ((old, tree.search(wanted)) for wanted, old in self.searches.copy())
            self._found = [now for old, now in answers if now != old]
            self._next_search = started + _REST * (time.monotonic() - started)
        return self._found


def _signature(path: Path) -> Signature:
    try:
        stat = path.lstat()
    except OSError:
        return None
    return stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino
