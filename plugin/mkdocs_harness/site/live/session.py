"""Keeps the site up with the files. One thread does all the work, the most urgent first.

That is: read an edit; answer a request; run the checks; and then, only if they are asked for, try
the report's patches and make the search index. Long work gives way at each `interlude`.
"""

from __future__ import annotations

import gc
import itertools
import logging
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import replace
from http import HTTPStatus
from queue import Empty, SimpleQueue
from typing import NamedTuple, NoReturn

from mkdocs_harness.analysis import interlude
from mkdocs_harness.cache import is_ageing
from mkdocs_harness.checks.report import keep_only_report
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.site.layout import Layout, Live
from mkdocs_harness.site.listing import LISTING
from mkdocs_harness.site.live.edition import Edition
from mkdocs_harness.site.reading import HandbookReading, log_new_findings
from mkdocs_harness.site.standalone import SEARCH_INDEX
from mkdocs_harness.site.watch import POLL_SECONDS, RELOADS, Watcher
from mkdocs_harness.text.escape import terminal

log = logging.getLogger("mkdocs.plugins.harness")

_SETTLE_SECONDS = 0.005  # an editor saves in several steps
_HEAD_START_SECONDS = 0.05  # in which a browser asks for its page, and shows it


class Response(NamedTuple):
    status: HTTPStatus
    text: str = ""


class _Request(NamedTuple):
    url: str
    answer: Future[Response]
    is_following: bool


class _Superseded(BaseException):
    """Ends the work on an edition that an edit has replaced."""


class LiveSession:
    def __init__(self, read: Callable[..., HandbookReading], layout: Layout) -> None:
        self.layout = layout
        self.version = ""  # changes whenever a page may have
        self._versions = map(f"{uuid.uuid4().hex[:8]}-{{}}".format, itertools.count())
        self._read = read
        self._watcher = Watcher()
        self._next_look = self._next_glance = 0.0
        self._shown: list[str] = []  # the files of the block whose page was last asked for
        self._requests: SimpleQueue[_Request] = SimpleQueue()
        self._searches: list[Future[Response]] = []  # requests that wait for the index
        self._jobs: list[Callable[[], object]] = []
        self._moved = threading.Condition()
        reading = read()
        self._reported = reading.analysis  # the last whose findings the terminal has had
        self._start(Edition(reading, layout))

    def ask(self, url: str, *, is_following: bool = False) -> Response:
        """From any thread. The answer holds every edit that was saved before the call.

        Unless the caller `is_following` the versions, and so hears of an edit that is found later.
        """
        future: Future[Response] = Future()
        self._requests.put(_Request(url, future, is_following))
        return future.result()

    def wait_for_other_than(self, version: str, seconds: float) -> bool:
        with self._moved:
            return self._moved.wait_for(lambda: self.version != version, seconds)

    def run(self) -> NoReturn:
        while True:
            try:
                self._attend(max(0, self._next_glance - time.monotonic()))
                if self._jobs and time.monotonic() >= self._jobs_from:
                    self._work(self._jobs[0])
            except _Superseded:
                pass

    def _start(self, edition: Edition) -> None:
        self._edition = edition
        # An earlier edition is a cycle of references. Collecting it can wait for the findings,
        # unless edits come faster than those do.
        overdue = [gc.collect] if gc.collect in self._jobs else []
        self._jobs = [*overdue, self._catch_up, gc.collect]
        self._jobs_from = time.monotonic() + _HEAD_START_SECONDS
        self._failure = ""  # of a job, after which nothing of this edition can be relied on
        self._watcher.follow(edition.reading.tree)
        self._next_look = time.monotonic() + self._watcher.rest  # the reading has just seen all
        self._new_version()
        self._resume_searches()

    def _new_version(self) -> None:
        with self._moved:
            self.version = next(self._versions)
            self._moved.notify_all()

    def _attend(self, patience: float = 0) -> None:
        """Reads any edit, and then answers a request."""
        try:
            request = self._requests.get(timeout=patience)
        except Empty:
            request = None
        is_edited = self._is_edited(must_look=bool(request and not request.is_following))
        if is_edited:
            self._read_edit()
        if request:
            self._answer(request.url, request.answer)
            if request.is_following:  # in a large harness, making the page used up the head start
                self._jobs_from = time.monotonic() + _HEAD_START_SECONDS
        if is_edited:
            raise _Superseded

    def _work(self, job: Callable[[], object]) -> None:
        undisturbed = copy_context()

        def give_way() -> None:
            while not self._requests.empty() or time.monotonic() >= self._next_glance:
                undisturbed.run(self._attend)

        context = copy_context()
        context.run(interlude.set, give_way)
        try:
            context.run(job)
            self._jobs.remove(job)
        except Exception as error:
            self._failure, self._jobs = _failure(error), []
            self._new_version()
        self._resume_searches()

    def _is_edited(self, *, must_look: bool) -> bool:
        """The files that are likeliest to be edited do not wait for a look at all the others."""
        if must_look or time.monotonic() >= self._next_look:
            is_edited = self._watcher.look()
            self._next_look = time.monotonic() + self._watcher.rest
        else:
            config = self._edition.reading.analysis.harness.config_files
            is_edited = self._watcher.glance({*self._shown, *config})
        self._next_glance = time.monotonic() + POLL_SECONDS
        return is_edited

    def _read_edit(self) -> None:
        time.sleep(_SETTLE_SECONDS)
        self._make_room()  # if edits come faster than the findings
        last = self._edition
        is_ageing.set(last.book.is_complete)
        try:
            reading = self._read(previous=last.reading)
        except Exception as error:
            book = replace(last.reading.book, stale_because=_failure(error))
            reading = last.reading._replace(book=book)
        self._start(Edition(reading, self.layout, last))

    def _make_room(self) -> None:
        """So that new results take the place of the old, and do not come on top."""
        if self._reported is not self._edition.reading.analysis:
            keep_only_report(self._reported)

    def _catch_up(self) -> None:
        self._make_room()
        self._edition.catch_up()
        log_new_findings(self._reported, self._edition.reading.analysis)
        self._reported = self._edition.reading.analysis
        self._new_version()

    def _try_patches(self) -> None:
        self._edition.try_patches()
        self._new_version()

    def _queue(self, job: Callable[[], object]) -> None:
        if job not in self._jobs:
            self._jobs.append(job)

    def _resume_searches(self) -> None:
        waiting, self._searches = self._searches, []
        for future in waiting:
            self._answer(SEARCH_INDEX, future)

    def _answer(self, url: str, future: Future[Response]) -> None:
        if url == SEARCH_INDEX and self._edition.search_index is None and not self._failure:
            self._searches.append(future)
            self._queue(self._edition.index)
            return
        try:
            future.set_result(self._failed(self._failure) if self._failure else self._made(url))
        except Exception as error:
            future.set_result(self._failed(_failure(error)))

    def _made(self, url: str) -> Response:
        edition = self._edition
        if url == SEARCH_INDEX:
            return Response(HTTPStatus.OK, edition.search_index or "")
        if url == LISTING:
            return Response(HTTPStatus.OK, edition.listing())
        plan = edition.find(url)
        if plan is None and edition.find(f"{url}/"):
            return Response(HTTPStatus.FOUND, f"/{url}/")
        if plan and plan.block:
            runs = plan.block.text.runs if plan.block.text else ()
            self._shown = [one.path for one in (*plan.block.sources, *(at for _, at in runs))]
        if edition.lacks_patches(plan):
            self._queue(self._try_patches)
        status = HTTPStatus.OK if plan else HTTPStatus.NOT_FOUND
        return Response(status, edition.page(plan, self.version))

    def _failed(self, cause: str) -> Response:
        hint = f"{cause} {RELOADS}"
        live = Live(self.version, is_complete=True)
        page = self.layout.no_page(self._edition.outline, "This page could not be made", hint, live)
        return Response(HTTPStatus.INTERNAL_SERVER_ERROR, page)


def _failure(error: Exception) -> str:
    """Logs it, and returns its cause."""
    is_expected = isinstance(error, HarnessError)
    cause = terminal(str(error) if is_expected else f"{type(error).__name__}: {error}")
    log.error("harness: %s", cause, exc_info=None if is_expected else error)
    return cause
