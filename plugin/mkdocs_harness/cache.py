"""Results that are kept from one load of a harness to the next, so that an edit redoes little.

A result stays while loads go on asking for it, however large the harness is. One that they have
stopped asking for, such as the parse of a file's last version, goes after a few more edits.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_GENERATIONS = 4  # enough for loads that take turns, as the two sides of a comparison do
_UNKNOWN: Any = object()


class _Cache:
    def __init__(self) -> None:
        self.current: dict[Hashable, Any] = {}
        self.older: list[dict[Hashable, Any]] = []  # replaced whole, as threads go through it
        self.has_grown = False
        _CACHES.append(self)

    def fill(self, key: Hashable, work_out: Callable[[], R]) -> R:
        """For a key that the current generation lacks."""
        result: R = _UNKNOWN
        for generation in self.older:
            result = generation.pop(key, result)
        if result is _UNKNOWN:
            result, self.has_grown = work_out(), True
        self.current[key] = result
        return result


_CACHES: list[_Cache] = []
_FORGETTERS: list[Callable[[], None]] = []


def start_load(*, ages: bool = True) -> None:
    """Ages each cache that has grown since the last load."""
    for forget in _FORGETTERS:
        forget()
    for cache in _CACHES if ages else ():
        if cache.has_grown:
            cache.older = [cache.current, *cache.older][: _GENERATIONS - 1]
            cache.current, cache.has_grown = {}, False


@contextmanager
def forgetting() -> Iterator[None]:
    """Drops at its end what was cached within it, such as the parse of each file of a trial."""
    sizes = {cache: len(cache.current) for cache in _CACHES}
    yield
    for cache in _CACHES:
        while len(cache.current) > sizes.get(cache, 0):
            cache.current.popitem()


def at_each_load(forget: Callable[[], None]) -> None:
    """For a cache of results about one load's records, which it would keep alive."""
    _FORGETTERS.append(forget)


def by_content(function: Callable[P, R]) -> Callable[P, R]:
    """For a pure function of hashable arguments, such as a text. Never change its result."""
    cache = _Cache()

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> R:
        key = (*args, *kwargs.items()) if kwargs else args
        result: R = cache.current.get(key, _UNKNOWN)
        return cache.fill(key, lambda: function(*args, **kwargs)) if result is _UNKNOWN else result

    return remembered


def by_identity(function: Callable[..., R]) -> Callable[..., R]:
    """As `by_content`, for a function that also takes results of one, such as a parsed tree.

    Those cannot be hashed, and are the very same object for as long as their text is the same.
    """
    cache = _Cache()

    @wraps(function)
    def remembered(*args: Any) -> R:
        key = tuple([arg if _is_plain(arg) else id(arg) for arg in args])
        # The arguments are kept with the result, so that no other object can get their ids.
        kept = cache.current.get(key) or cache.fill(key, lambda: (function(*args), args))
        result: R = kept[0]
        return result

    return remembered


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, (str, int))
