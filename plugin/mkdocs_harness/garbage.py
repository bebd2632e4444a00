"""When garbage is collected. An analysis is large and lives on, so looking through it is waste."""

from __future__ import annotations

import atexit
import gc
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000  # more than a large harness makes
_MANY_NEW_OBJECTS = 100_000
_USUAL = gc.get_threshold()

atexit.register(gc.freeze)  # or Python would collect it all as it exits


def put_off() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def resume() -> None:
    gc.set_threshold(*_USUAL)


def collecting_after_each(items: Iterable[T]) -> Iterator[T]:
    """Jinja's macros hold all that a page was made from in a cycle."""
    if gc.get_count()[0] > _MANY_NEW_OBJECTS:
        gc.freeze()
        gc.unfreeze()  # which leaves all in the oldest generation, without a look at any
    for item in items:
        yield item
        gc.collect(0)
