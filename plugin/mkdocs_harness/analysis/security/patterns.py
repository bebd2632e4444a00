"""How wildcard patterns relate to each other, and which rules of a list still have effect."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from mkdocs_harness.model import Action
from mkdocs_harness.opencode.calls.wildcard import forms, is_literal, matches
from mkdocs_harness.opencode.comparing.globs import ends_agree, glob_covers
from mkdocs_harness.opencode.comparing.shadows import losers

# Rules without their sources, so that agents with equal rules can share a result.
Shape = tuple[tuple[str, Action], ...]


_WILDCARD = re.compile(r"[*?]")
_FILED_LENGTH = 60
_LAST = chr(0x10FFFF) * _FILED_LENGTH  # sorts after any other ending


def covers(wide: str, narrow: str) -> bool:
    """Whether `wide` surely matches all that `narrow` does."""
    return all(any(glob_covers(a, b) for a in forms(wide)) for b in forms(narrow))


@lru_cache(maxsize=16384)
def overlaps(one: str, other: str) -> bool:
    """Whether some text may match both patterns."""
    return any(_may_meet(a, b) for a in forms(one) for b in forms(other))


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """The names that a pattern matches. They come sorted, so that most are never looked at."""
    start = _WILDCARD.split(forms(pattern)[0], maxsplit=1)[0]
    later = map(names.__getitem__, range(bisect_left(names, start), len(names)))
    candidates = takewhile(lambda name: name.startswith(start), later)
    return [name for name in candidates if matches(pattern, name)]


class OverlapIndex:
    """Many patterns, filed by how they start and end, so that few pairs need comparing."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns
        ends = [_ends(pattern) for pattern in patterns]
        self._sides = [_Starts([pair[side] for pair in ends]) for side in (0, 1)]

    def overlapping(self, pattern: str) -> Iterator[int]:
        """The positions of those that overlap a pattern, in order."""
        head, tail = _ends(pattern)
        side, end = (0, head) if len(head) >= len(tail) else (1, tail)
        candidates = self._sides[side].agreeing(end) if end else range(len(self._patterns))
        return (at for at in candidates if overlaps(self._patterns[at], pattern))


class _Starts:
    def __init__(self, texts: Sequence[str]) -> None:
        self._positions: dict[str, list[int]] = {}
        for at, text in enumerate(texts):
            self._positions.setdefault(text, []).append(at)
        self._texts = sorted(self._positions)

    def agreeing(self, text: str) -> list[int]:
        """The positions of the texts that start with this one, or that it starts with."""
        longer = self._texts[
            bisect_left(self._texts, text) : bisect_left(self._texts, text + _LAST)
        ]
        shorter = (text[:length] for length in range(len(text)))
        return sorted(at for one in (*shorter, *longer) for at in self._positions.get(one, ()))


def _ends(pattern: str) -> tuple[str, str]:
    """What each match starts with, and what it ends with, backwards."""
    head = _WILDCARD.split(forms(pattern)[0])[0]
    tail = _WILDCARD.split(forms(pattern)[-1])[-1]
    return head[:_FILED_LENGTH], tail[::-1][:_FILED_LENGTH]


@lru_cache(maxsize=4096)
def in_effect(shape: Shape) -> tuple[int, tuple[int, ...]]:
    """The position of the last catch-all rule (or -1), and of the later ones that still matter."""
    positions = range(len(shape) - 1, -1, -1)
    general = next((at for at in positions if covers(shape[at][0], "*")), -1)
    usual = shape[general][1] if general >= 0 else "ask"
    later = shape[general + 1 :]
    never_win = {position for position, _ in losers(tuple(pattern for pattern, _ in later))}
    live = [at for at in range(general + 1, len(shape)) if at - general - 1 not in never_win]
    exceptions = [at for at in live if shape[at][1] != usual]
    index = OverlapIndex([shape[at][0] for at in exceptions])

    def undoes_an_exception(at: int) -> bool:
        first = next(index.overlapping(shape[at][0]), None)
        return first is not None and exceptions[first] < at

    return general, tuple(at for at in live if shape[at][1] != usual or undoes_an_exception(at))


def _may_meet(one: str, other: str) -> bool:
    if is_literal(one) or is_literal(other):
        return matches(one, other) or matches(other, one)
    return ends_agree(one, other)
