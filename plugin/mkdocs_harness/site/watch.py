"""Notices when a file that the harness uses changes.

A watcher of folders would walk them whole, `node_modules` and all, and cannot wait for a file that
does not exist yet.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Iterable

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.worktree import WorkingTree

# What a page says under either `serve`, in place of one that could not be made or found.
RELOADS = "This page reloads when you save."
GONE = (
    "If this was a page of the handbook, what it described is now gone, renamed or hidden, "
    "or no longer loads."
)

POLL_SECONDS = 0.025
_REST = 15  # in a large harness, wait this many times as long as a look took


class Watcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tree: WorkingTree | None = None
        self._last_seen: tuple[WorkingTree, object] | None = None  # a tree, and its stamp
        self._told_of: WorkingTree | None = None  # the last tree in which a glance saw an edit
        self._costs = deque([0.0], maxlen=2)  # two, since now and then a look searches the project

    def follow(self, tree: WorkingTree | None) -> None:
        """Watch all that this tree has been asked about."""
        with self._lock:
            self._tree = tree
            if tree and tree is not self._told_of:  # which would be kept alive
                self._told_of = None

    def pause(self) -> None:
        self.follow(None)

    @property
    def rest(self) -> float:
        """Seconds to wait before the next look."""
        return max(POLL_SECONDS, _REST * min(self._costs))

    def glance(self, paths: Iterable[str]) -> bool:
        """As `look`, at a few files, however large the harness is."""
        with self._lock:
            tree = self._tree
            if tree is None or tree is self._told_of or not tree.has_edit_of(paths):
                return False
            self._told_of = tree
            return True

    def look(self) -> bool:
        """Whether there is an edit that no earlier look has told of."""
        with self._lock:
            if self._tree is None:
                return False
            started = time.thread_time()
            try:
                stamp = self._tree.stamp()
            except HarnessError as error:  # the next reading will show it
                stamp = (str(error),)
            self._costs.append(time.thread_time() - started)
            # A reading that fails early hands back the old tree, whose change is no news.
            is_news = (self._tree, stamp) != self._last_seen
            self._last_seen = self._tree, stamp
            return is_news and bool(stamp)
