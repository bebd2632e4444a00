"""When `mkdocs serve` rebuilds: after an edit, and when the report is opened and lacks patches."""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Iterable
from typing import Any, cast
from wsgiref.types import WSGIApplication

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileModifiedEvent

from mkdocs_harness.site.watch import Watcher

_SETTLE_SECONDS = 0.02  # polling has already let a save finish
_HEAD_START_SECONDS = 1  # in which a browser reloads its page
_LONGEST_WAIT_SECONDS = 30  # a rebuild that fails in `mkdocs.yml` never gets to us


class Rebuilds:
    """Trying patches takes longer than all else, so a rebuild does it only for the report."""

    def __init__(self) -> None:
        self.watcher = Watcher()
        self._wants_patches = True  # the report is the last page that was asked for
        self._is_awaited = False
        self._has_patches = threading.Event()
        self._stopped = threading.Event()
        self._collect_at: float | None = None

    def begin(self) -> bool:
        """At the start of each build. Returns whether it is to try the patches."""
        self.watcher.pause()
        self._collect_at = None
        is_wanted, self._is_awaited = self._wants_patches or self._is_awaited, False
        if is_wanted:
            self._has_patches.set()
        else:
            self._has_patches.clear()
        return is_wanted

    def end(self) -> None:
        """Its garbage is collected once nobody waits. Edits that come fast put that off."""
        self._collect_at = time.monotonic() + _HEAD_START_SECONDS

    def _collect_if_due(self) -> None:
        due = self._collect_at
        if due is not None and time.monotonic() >= due:
            self._collect_at = None
            gc.collect()

    def start(self, server: LiveReloadServer, *, may_defer: bool) -> None:
        server.build_delay = _SETTLE_SECONDS
        stopped = self._stopped = threading.Event()

        def poll() -> None:
            while not stopped.wait(self.watcher.rest):
                if self.watcher.look():
                    _rebuild(server)
                self._collect_if_due()

        def noting_the_page(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
            path = environ["PATH_INFO"].removesuffix("index.html")
            if path.endswith(("/", ".html")):
                is_report = self._wants_patches = path.endswith("/report/")
                if is_report and not self._has_patches.is_set():
                    self._is_awaited = True
                    _rebuild(server)
                    # Once that has begun, the server holds the request until it ends.
                    self._has_patches.wait(_LONGEST_WAIT_SECONDS)
            return app(environ, start_response)

        threading.Thread(target=poll, daemon=True).start()
        if may_defer:
            app = cast(WSGIApplication, server.get_app())
            server.set_app(noting_the_page)

    def stop(self) -> None:
        self._stopped.set()
        self._collect_at = None
        self._wants_patches = True


def _rebuild(server: LiveReloadServer) -> None:
    """Tells the server's observer of a change in the paths that it watches."""
    for emitter in list(server.observer.emitters):
        emitter.queue_event(FileModifiedEvent(emitter.watch.path))
