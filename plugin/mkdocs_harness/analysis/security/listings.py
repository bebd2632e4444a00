"""Long lists that differ from a shared one in a few places, made with no copy of it.

Thousands of agents may each be denied one skill. A copy for each would take agents x skills.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, Generic, TypeVar

K = TypeVar("K", str, int)
T = TypeVar("T")


class Listing(Generic[K, T]):
    """The shared list, in the order of its keys."""

    def __init__(self, by_key: Mapping[K, T]) -> None:
        self._keys: list[K] = sorted(by_key)
        self.items = tuple(by_key[key] for key in self._keys)

    def amended(self, changes: Mapping[K, T | None]) -> Sequence[T]:
        """With the item at each of these keys added, replaced or, for None, left out."""
        if not changes:
            return self.items
        runs: list[tuple[Sequence[T], range]] = []
        done = 0
        for key, item in sorted(changes.items()):
            at = bisect_left(self._keys, key)
            runs.append((self.items, range(done, at)))
            if item is not None:
                runs.append(((item,), range(1)))
            done = at + (self._keys[at : at + 1] == [key])
        runs.append((self.items, range(done, len(self.items))))
        joined = _Joined(runs)
        # Where it is mostly changes, a plain tuple costs no more.
        return tuple(joined) if len(joined) <= 2 * len(changes) else joined


class _Joined(Sequence[T]):
    """Runs of other sequences, read as one. Its length and its start are quick to get."""

    def __init__(self, runs: Sequence[tuple[Sequence[T], range]]) -> None:
        self._runs = runs
        self._length = sum(len(positions) for _, positions in runs)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(map(items.__getitem__, at) for items, at in self._runs)

    def __getitem__(self, index: int | slice) -> Any:
        wanted = range(self._length)[index]
        if isinstance(wanted, int):
            return next(islice(self, wanted, None))
        start = tuple(islice(self, max(wanted, default=-1) + 1))
        return tuple(start[at] for at in wanted)
