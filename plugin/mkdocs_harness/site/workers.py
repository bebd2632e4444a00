"""Puts other cores to work, where a process can safely be forked. Results never depend on it."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar, cast

from mkdocs_harness.text.progress import with_progress

T = TypeVar("T")
R = TypeVar("R")

_ITEMS_WORTH_A_WORKER = 30
_MOST_WORKERS = 4


def cores() -> int:
    """How many processes may share the work. A fork would leave another thread's locks held."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


def in_background(work: Callable[[], R]) -> Callable[[], R]:
    """Start `work` in a copy of this process, and return a function that waits for its result."""
    reader, writer = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = -1
    if child == 0:
        try:
            os.close(reader)
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(work(), pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writer)
    results = os.fdopen(reader, "rb")

    def wait() -> R:
        with results, suppress(EOFError, pickle.UnpicklingError):  # the exit status tells
            answer = pickle.load(results)
        stop.detach()
        if child < 0 or os.waitpid(child, 0)[1]:
            return work()  # here, so that whatever went wrong is raised where it can be seen
        return cast("R", answer)

    stop = weakref.finalize(wait, _stop, child)  # for when nobody waits, as after Ctrl-C
    return wait


def _stop(child: int) -> None:
    if child > 0:
        with suppress(OSError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def shared_map(function: Callable[[T], R], items: Sequence[T], *, alone: bool = False) -> list[R]:
    """`map`, with the items dealt out among the cores."""
    hands = 1 if alone else max(1, min(cores(), len(items) // _ITEMS_WORTH_A_WORKER))

    def share(own: Iterable[T]) -> list[R]:
        return [function(item) for item in own]

    waits = [in_background(partial(share, items[first::hands])) for first in range(1, hands)]
    shares = [share(with_progress(items[::hands], "Writing pages")), *(wait() for wait in waits)]
    return [shares[number % hands][number // hands] for number in range(len(items))]
