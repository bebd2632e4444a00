"""Has `serve` rebuild when a file that the harness uses changes.

`server.watch` would walk whole folders, `node_modules` and all, and cannot wait for a file that
does not exist yet.
"""

from __future__ import annotations

import threading

from mkdocs.livereload import LiveReloadServer

from mkdocs_harness.files.worktree import WorkingTree

_POLL_SECONDS = 0.05
_SETTLE_SECONDS = 0.02  # polling has already let a save finish


class Watcher:
    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._tree: WorkingTree | None = None

    def start(self, server: LiveReloadServer) -> None:
        server.build_delay = _SETTLE_SECONDS
        self._stopped = threading.Event()
        threading.Thread(target=self._poll, args=(server, self._stopped), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def follow(self, tree: WorkingTree | None) -> None:
        """Watch all that this tree has been asked about, until the first change."""
        with self._lock:
            self._tree = tree

    def pause(self) -> None:
        self.follow(None)

    def _poll(self, server: LiveReloadServer, stopped: threading.Event) -> None:
        while not stopped.wait(_POLL_SECONDS):
            with self._lock:
                if not (self._tree and self._tree.stamp()):
                    continue
                self._tree = None
            with server._rebuild_cond:
                server._want_rebuild = True
                server._rebuild_cond.notify_all()
