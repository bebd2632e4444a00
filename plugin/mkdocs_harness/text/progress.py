"""A line that says how far long work has come. It shows only on a terminal, and leaves no trace."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_WIDTH = 30


@contextmanager
def status(doing: str) -> Iterator[None]:
    _show(f"{doing}...")
    try:
        yield
    finally:
        _show("")


def with_progress(items: Sequence[T], doing: str) -> Iterator[T]:
    one_percent = len(items) // 100 + 1
    with status(doing):
        for done, item in enumerate(items):
            if done % one_percent == 0:
                _show(f"{doing}: {done / len(items):.0%}")
            yield item


def _show(line: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(line.ljust(_WIDTH), end="\r", file=sys.stderr, flush=True)
