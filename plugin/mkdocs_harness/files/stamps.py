"""Notices when a file or a folder that a working tree has read is no longer as it was."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Mapping

from mkdocs_harness.files import disk
from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.files.tree import LITTER, NameTest, Tree

_CLOCK_STEP_NS = 2_000_000_000  # the coarsest clock that a file system keeps
_REST = 30  # after a search of the whole project, wait this many times as long as it took

_Signature = tuple[int, int, int, int] | None


class WatchedFolder:
    def __init__(self, path: str) -> None:
        self.path = path
        self._signature = _signature(path)
        self._is_settled = _is_settled(self._signature)
        self.entries = disk.scan(path)
        self.asked: set[str] = set()
        self.listed = False

    def is_as_it_was(self) -> bool:
        signature = _signature(self.path)
        if self._is_settled and signature == self._signature:
            return True
        is_settled = _is_settled(signature)
        if disk.scan(self.path) != self.entries:
            return False
        self._signature, self._is_settled = signature, is_settled
        return True

    def changes(self) -> list[tuple[str, EntryKind | None]]:
        if self.is_as_it_was():
            return []
        before: Mapping[str, EntryKind] = self.entries or {}
        now = disk.scan(self.path) or {}
        asked = self.asked | {".gitignore"}
        names = (before.keys() | now.keys()) - LITTER if self.listed else asked
        return [
            (name, now.get(name)) for name in sorted(names) if now.get(name) != before.get(name)
        ]


class Watch:
    def __init__(self, reopen: Callable[[], Tree]) -> None:
        self.folders: dict[str, WatchedFolder] = {}
        self.searches: list[tuple[NameTest, list[str]]] = []  # each with its answer
        self._files: dict[str, _Signature] = {}
        self._unsettled: set[str] = set()
        self._reopen = reopen
        self._found: list[object] = []
        self._next_search = 0.0

    def file(self, path: str) -> None:
        """Call this before reading, so that an edit in between is noticed."""
        if path not in self._files:
            signature = self._files[path] = _signature(path)
            if signature and not _is_settled(signature):
                self._unsettled.add(path)

    def is_edited(self, path: str) -> bool:
        return path in self._files and _signature(path) != self._files[path]

    def doubted_files(self) -> set[str]:
        """Those that have changed, or could have with no sign of it."""
        return self._unsettled.union(path for path, _ in self._edits())

    def take_over(self, earlier: Watch, doubted: Collection[str]) -> None:
        self.folders, self._files = earlier.folders.copy(), earlier._files.copy()
        self._unsettled = set()
        for folder in self.folders.values():
            folder.asked.intersection_update(folder.entries or ())
        for path in doubted:
            del self._files[path]  # until it is read again

    def _edits(self) -> list[tuple[str, _Signature]]:
        files = self._files.copy()  # since a build may still be adding to it in another thread
        return [(path, now) for path, old in files.items() if (now := _signature(path)) != old]

    def changes(self) -> list[object]:
        edited, folders = self._edits(), self.folders.copy()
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


def _is_settled(signature: _Signature) -> bool:
    """What changed just now could change again and keep its time."""
    return bool(signature and time.time_ns() - max(signature[:2]) > _CLOCK_STEP_NS)


def _signature(path: str) -> _Signature:
    try:
        stat = os.lstat(path)
    except OSError:
        return None
    return stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino
