"""When garbage is collected. An analysis is large and lives on, so looking through it is waste."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000  # more than a large harness makes
_USUAL = gc.get_threshold()


def put_off() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def resume() -> None:
    _pass_over()
    gc.set_threshold(*_USUAL)


def collecting_after_each(items: Iterable[T]) -> Iterator[T]:
    """Jinja's macros hold all that a page was made from in a cycle."""
    _pass_over()
    for item in items:
        yield item
        gc.collect(0)


def _pass_over() -> None:
    """Moves every object into the oldest generation, without looking at any."""
    gc.freeze()
    gc.unfreeze()
