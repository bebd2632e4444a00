"""Results that are kept from one load of a harness to the next, so that an edit redoes little.

A result stays while loads go on asking for it, however large the harness is. One that they have
stopped asking for, such as the parse of a file's last version, goes after a few more edits.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_GENERATIONS = 4  # enough for loads that take turns, as the two sides of a comparison do
_ATOMS = frozenset({str, int, bool, type(None)})

# Off after a load whose work was cut short: it had no time to ask for all that is still needed.
is_ageing: ContextVar[bool] = ContextVar("is_ageing", default=True)


class _Entry:
    __slots__ = ("asked_in", "result")

    def __init__(self, result: Any, asked_in: int) -> None:
        self.result, self.asked_in = result, asked_in


class _Cache:
    def __init__(self) -> None:
        self.entries: dict[Hashable, _Entry] = {}
        self.generation = 0
        self._has_grown = False
        _CACHES.append(self)

    def add(self, key: Hashable, result: Any) -> _Entry:
        entry = self.entries[key] = _Entry(result, self.generation)
        self._has_grown = True
        return entry

    def age(self) -> None:
        if self._has_grown:
            self.generation, self._has_grown = self.generation + 1, False
            last = self.generation - _GENERATIONS
            # A copy, since another thread may be adding to it.
            for key in [key for key, one in self.entries.copy().items() if one.asked_in <= last]:
                self.entries.pop(key, None)


_CACHES: list[_Cache] = []
_FORGETTERS: list[Callable[[], None]] = []


def start_load(*, ages: bool = True) -> None:
    """Ages each cache that has grown since the last load."""
    for forget in _FORGETTERS:
        forget()
    for cache in _CACHES if ages and is_ageing.get() else ():
        cache.age()


@contextmanager
def forgetting() -> Iterator[None]:
    """Drops at its end what was cached within it, such as the parse of each file of a trial."""
    sizes = {cache: len(cache.entries) for cache in _CACHES}
    yield
    for cache in _CACHES:
        while len(cache.entries) > sizes.get(cache, 0):
            cache.entries.popitem()


def at_each_load(forget: Callable[[], None]) -> None:
    """For a cache of results about one load's records, which it would keep alive."""
    _FORGETTERS.append(forget)


def by_content(function: Callable[P, R]) -> Callable[P, R]:
    """For a pure function of hashable arguments, such as a text. Never change its result."""
    cache = _Cache()

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> R:
        key = (*args, *kwargs.items()) if kwargs else args
        entry = cache.entries.get(key) or cache.add(key, function(*args, **kwargs))
        entry.asked_in = cache.generation
        result: R = entry.result
        return result

    return remembered


def by_identity(function: Callable[..., R]) -> Callable[..., R]:
    """As `by_content`, for a function that also takes results of one, such as a parsed tree.

    Those cannot be hashed, and are the very same object for as long as their text is the same.
    """
    cache = _Cache()

    @wraps(function)
    def remembered(*args: Any) -> R:
        key = tuple([arg if type(arg) in _ATOMS or _is_plain(arg) else id(arg) for arg in args])
        # The arguments are kept with the result, so that no other object can get their ids.
        entry = cache.entries.get(key) or cache.add(key, (function(*args), args))
        entry.asked_in = cache.generation
        result: R = entry.result[0]
        return result

    return remembered


def _is_plain(value: object) -> bool:
    if not isinstance(value, tuple):
        return value is None or isinstance(value, (str, int))
    for part in value:  # noqa: SIM110 (`all` takes twice as long)
        if type(part) not in _ATOMS and not _is_plain(part):
            return False
    return True
