"""Reasons about all the texts that a glob matches, with no automaton.

It rests on one fact. Fill a glob's wildcards with a character that no pattern holds: only a
wildcard can match that character, so a pattern that matches the result matches any other filling
of the same lengths. A few such *general texts* therefore stand for the whole glob.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, product

from mkdocs_harness.opencode.calls.wildcard import fits, is_literal

_WILDCARD = re.compile(r"[*?]")
_STARS = re.compile(r"\*+")


class OutOfBudget(Exception):
    """The search stopped before it had an answer."""


class Budget:
    """Counts steps, not time, so that the same input always gives the same answer."""

    def __init__(self, steps: int) -> None:
        self._steps = steps

    def spend(self, text: str = "") -> None:
        self._steps -= 1 + len(text) // 64
        if self._steps < 0:
            raise OutOfBudget


class Filler:
    """Makes general texts with respect to some patterns."""

    def __init__(self, patterns: Iterable[str]) -> None:
        patterns = list(patterns)
        used = set("".join(patterns))
        letters = chain("xyzqjXYZQJ", map(chr, range(0x4E00, 0x110000)))
        self._fresh = next(letter for letter in letters if letter not in used)
        # Only `?` can tell one length from another, and only up to the number of them.
        blanks = max((pattern.count("?") for pattern in patterns), default=0)
        self._lengths = (1, 0, *range(2, blanks + 2)) if blanks else (1,)

    def general_texts(self, glob: str, budget: Budget) -> Iterator[str]:
        """If any text of the glob escapes some of the patterns, one of these does."""
        *pieces, last = _STARS.split(glob.replace("?", self._fresh))
        for lengths in product(self._lengths, repeat=len(pieces)):
            runs = (piece + self._fresh * n for piece, n in zip(pieces, lengths, strict=True))
            text = "".join(runs) + last
            budget.spend(text)
            yield text


def intersect(one: str, other: str, budget: Budget) -> Iterator[str]:
    """Globs that together match just the texts that both of these match."""
    one, other = squeezed(one), squeezed(other)
    budget.spend()
    if glob_covers(one, other):
        yield other
    elif glob_covers(other, one):
        yield one
    elif not (is_literal(one) or is_literal(other)) and ends_agree(one, other):
        yield from _interleavings(one, other, budget)


def squeezed(glob: str) -> str:
    return _STARS.sub("*", glob)


def glob_covers(wide: str, narrow: str) -> bool:
    """Here the stars of `narrow` are the fresh character, since no glob holds a literal one."""
    return ("?" not in wide or "*" not in narrow) and fits(wide, narrow)


def ends_agree(one: str, other: str) -> bool:
    ours, theirs = _WILDCARD.split(one), _WILDCARD.split(other)
    heads_agree = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return heads_agree and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))


def _interleavings(one: str, other: str, budget: Budget) -> Iterator[str]:
    """Walks both globs at once. A star either ends, or takes the other's next character."""
    pending = [(0, 0, "")]
    seen = set()
    while pending:
        i, j, made = state = pending.pop()
        if state in seen:
            continue
        seen.add(state)
        budget.spend(made)
        ours, theirs = one[i : i + 1], other[j : j + 1]
        if not ours and not theirs:
            yield made
        elif ours == theirs == "*":
            made = made if made.endswith("*") else made + "*"
            pending += [(i + 1, j, made), (i, j + 1, made)]
        elif ours == "*":
            pending += [(i, j + 1, made + theirs)] if theirs else []
            pending.append((i + 1, j, made))
        elif theirs == "*":
            pending += [(i + 1, j, made + ours)] if ours else []
            pending.append((i, j + 1, made))
        elif ours and theirs and (ours == theirs or "?" in (ours, theirs)):
            pending.append((i + 1, j + 1, made + (theirs if ours == "?" else ours)))
