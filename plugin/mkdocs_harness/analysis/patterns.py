"""How wildcard patterns relate to each other, and which rules of a list still have effect."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, takewhile

from mkdocs_harness.model import Action
from mkdocs_harness.opencode.wildcard import forms, is_literal, matches

# Rules without their sources, so that agents with equal rules can share a result.
Shape = tuple[tuple[str, Action], ...]

WILDCARD = re.compile(r"[*?]")


def covers(wide: str, narrow: str) -> bool:
    """Whether `wide` surely matches all that `narrow` does."""
    if wide == narrow:
        return True
    if "?" in wide and "*" in narrow:
        return False
    # Read as plain text, a star of `narrow` can only be matched by a star of `wide`.
    return all(matches(wide, form) for form in forms(narrow))


def overlaps(one: str, other: str) -> bool:
    """Whether some text may match both patterns."""
    return any(_may_meet(a, b) for a in forms(one) for b in forms(other))


def example(pattern: str) -> str:
    """A short text that a pattern matches."""
    if pattern.endswith("*") and not pattern.rstrip("*").endswith(("/", ".", "-", "_", ":", "=")):
        pattern = pattern.rstrip("*").removesuffix(" ")
    return re.sub(r"\*+|\?", "x", pattern) or "x"


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """The names that a pattern matches. They come sorted, so that most are never looked at."""
    start = WILDCARD.split(forms(pattern)[0], maxsplit=1)[0]
    later = islice(names, bisect_left(names, start), None)
    candidates = takewhile(lambda name: name.startswith(start), later)
    return [name for name in candidates if matches(pattern, name)]


@lru_cache(maxsize=4096)
def in_effect(shape: Shape) -> tuple[int, tuple[int, ...]]:
    """The position of the last catch-all rule (or -1), and of the later ones that still matter."""
    positions = range(len(shape) - 1, -1, -1)
    general = next((at for at in positions if covers(shape[at][0], "*")), -1)
    usual = shape[general][1] if general >= 0 else "ask"
    kept: list[int] = []
    for at in range(general + 1, len(shape)):
        pattern, action = shape[at]
        if any(covers(later, pattern) for later, _ in shape[at + 1 :]):
            continue
        earlier = (shape[before] for before in kept)
        if action != usual or any(a != action and overlaps(p, pattern) for p, a in earlier):
            kept.append(at)
    return general, tuple(kept)


def _may_meet(one: str, other: str) -> bool:
    if is_literal(one) or is_literal(other):
        return matches(one, other) or matches(other, one)
    a, b = WILDCARD.split(one), WILDCARD.split(other)
    starts_agree = a[0].startswith(b[0]) or b[0].startswith(a[0])
    return starts_agree and (a[-1].endswith(b[-1]) or b[-1].endswith(a[-1]))
