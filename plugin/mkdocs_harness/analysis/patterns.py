"""How wildcard patterns relate to each other, and which rules of a list still have effect."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, takewhile

from mkdocs_harness.model import Action
from mkdocs_harness.opencode.globs import ends_agree, glob_covers
from mkdocs_harness.opencode.shadows import losers
from mkdocs_harness.opencode.wildcard import forms, is_literal, matches

# Rules without their sources, so that agents with equal rules can share a result.
Shape = tuple[tuple[str, Action], ...]

_WILDCARD = re.compile(r"[*?]")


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
    later = islice(names, bisect_left(names, start), None)
    candidates = takewhile(lambda name: name.startswith(start), later)
    return [name for name in candidates if matches(pattern, name)]


@lru_cache(maxsize=4096)
def in_effect(shape: Shape) -> tuple[int, tuple[int, ...]]:
    """The position of the last catch-all rule (or -1), and of the later ones that still matter."""
    positions = range(len(shape) - 1, -1, -1)
    general = next((at for at in positions if covers(shape[at][0], "*")), -1)
    usual = shape[general][1] if general >= 0 else "ask"
    later = shape[general + 1 :]
    never_win = {position for position, _ in losers(tuple(pattern for pattern, _ in later))}
    kept: list[int] = []
    for at, (pattern, action) in enumerate(later, general + 1):
        if at - general - 1 in never_win:
            continue
        earlier = (shape[before] for before in kept)
        if action != usual or any(a != action and overlaps(p, pattern) for p, a in earlier):
            kept.append(at)
    return general, tuple(kept)


def _may_meet(one: str, other: str) -> bool:
    if is_literal(one) or is_literal(other):
        return matches(one, other) or matches(other, one)
    return ends_agree(one, other)
