"""Has `serve` rebuild when a file that the harness uses changes.

`server.watch` would walk whole folders, `node_modules` and all, and cannot wait for a file that
does not exist yet.
"""

from __future__ import annotations

import threading
import time
from collections import deque

from mkdocs.livereload import LiveReloadServer

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.worktree import WorkingTree

_POLL_SECONDS = 0.05
_REST = 30  # in a large harness, wait this many times as long as a look took
_SETTLE_SECONDS = 0.02  # polling has already let a save finish


class Watcher:
    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._tree: WorkingTree | None = None
        self._last_seen: tuple[WorkingTree, object] | None = None  # a tree, and its stamp

    def start(self, server: LiveReloadServer) -> None:
        server.build_delay = _SETTLE_SECONDS
        self._stopped = threading.Event()
        threading.Thread(target=self._poll, args=(server, self._stopped), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def follow(self, tree: WorkingTree | None) -> None:
        """Watch all that this tree has been asked about."""
        with self._lock:
            self._tree = tree

    def pause(self) -> None:
        self.follow(None)

    def _poll(self, server: LiveReloadServer, stopped: threading.Event) -> None:
        costs = deque([0.0], maxlen=2)  # two, since now and then a look also searches the project
        while not stopped.wait(max(_POLL_SECONDS, _REST * min(costs))):
            started = time.thread_time()
            is_edited = self._look()
            costs.append(time.thread_time() - started)
            if is_edited:
                with server._rebuild_cond:
                    server._want_rebuild = True
                    server._rebuild_cond.notify_all()

    def _look(self) -> bool:
        with self._lock:
            if self._tree is None:
                return False
            try:
                stamp = self._tree.stamp()
            except HarnessError as error:  # the rebuild will show it
                stamp = (str(error),)
            # A build that fails early hands back the old tree, whose change is no news.
            is_news = (self._tree, stamp) != self._last_seen
            self._last_seen = self._tree, stamp
            return is_news and bool(stamp)
