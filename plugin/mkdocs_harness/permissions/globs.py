"""Reasons about all the texts that globs match, and where two lists of them differ.

It rests on one fact. Fill a glob's wildcards with a character that no pattern holds: only a
wildcard can match that character, so a pattern that matches the result matches any other filling
of the same lengths. A few such *general texts* therefore stand for the whole glob.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from mkdocs_harness.model import Action
from mkdocs_harness.model.permissions import loosening
from mkdocs_harness.permissions.wildcards import (
    PatternIndex,
    ends_agree,
    first_word,
    forms,
    glob_covers,
    is_literal,
)

# Rules of one permission without their sources, so that agents with equal rules share a result.
Patterns = tuple[tuple[str, Action], ...]

_STARS = re.compile(r"\*+")

_MAX_REGIONS = 16
_STEPS_FOR_A_PAIR = 2000


class OutOfSteps(Exception):
    """The search stopped before it had an answer."""


class StepLimit:
    """Counts steps, not time, so that the same input always gives the same answer."""

    def __init__(self, steps: int) -> None:
        self._steps = steps

    def spend(self, text: str = "") -> None:
        self._steps -= 1 + len(text) // 64
        if self._steps < 0:
            raise OutOfSteps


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

    def general_texts(self, glob: str, limit: StepLimit) -> Iterator[str]:
        """If any text of the glob escapes some of the patterns, one of these does."""
        *pieces, last = _STARS.split(glob.replace("?", self._fresh))
        for lengths in product(self._lengths, repeat=len(pieces)):
            runs = (piece + self._fresh * n for piece, n in zip(pieces, lengths, strict=True))
            text = "".join(runs) + last
            limit.spend(text)
            yield text


def intersect(one: str, other: str, limit: StepLimit) -> Iterator[str]:
    """Globs that together match just the texts that both of these match."""
    one, other = squeezed(one), squeezed(other)
    limit.spend()
    if glob_covers(one, other):
        yield other
    elif glob_covers(other, one):
        yield one
    elif not (is_literal(one) or is_literal(other)) and ends_agree(one, other):
        yield from _interleavings(one, other, limit)


def common_globs(one: str, other: str) -> list[str]:
    """As `intersect`, for patterns. Past a number of steps, some are missing."""
    found: list[str] = []
    with suppress(OutOfSteps):
        found += intersect(forms(one)[-1], forms(other)[-1], StepLimit(_STEPS_FOR_A_PAIR))
    return found


def squeezed(glob: str) -> str:
    return _STARS.sub("*", glob)


def _interleavings(one: str, other: str, limit: StepLimit) -> Iterator[str]:
    """Walks both globs at once. A star either ends, or takes the other's next character."""
    pending = [(0, 0, "")]
    seen = set()
    while pending:
        i, j, made = state = pending.pop()
        if state in seen:
            continue
        seen.add(state)
        limit.spend(made)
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


class Region(NamedTuple):
    glob: str  # holds the texts in question, and perhaps others
    general_text: str  # one of them


class Disagreement(NamedTuple):
    """Two entries that win the same texts, one in each list, with different actions."""

    before: int
    after: int
    loosening: int  # above 0: towards allow
    regions: tuple[Region, ...]
    complete: bool  # False: there may be other regions


class RuleOrder:
    """One list. Its first entry must match every text."""

    def __init__(self, entries: Patterns) -> None:
        self.entries = entries
        self._index = PatternIndex(pattern for pattern, _ in entries)
        self.last = {pattern: position for position, (pattern, _) in enumerate(entries)}
        floor = self.last["*"]
        # Whatever stands before the last `*`, or is repeated later, never wins.
        self.live = sorted(position for position in self.last.values() if position >= floor)
        self._by_word: dict[str | None, list[int]] = {}
        for position in self.live:
            self._by_word.setdefault(self.word(position), []).append(position)

    def winner(self, text: str) -> int:
        return self._index.matching(text)[-1]

    def word(self, position: int) -> str | None:
        return first_word(forms(self.entries[position][0])[-1])

    def near(self, word: str | None) -> list[int]:
        """The entries that may match a text with this first word."""
        return self.live if word is None else self._by_word[None] + self._by_word.get(word, [])


class Differences(NamedTuple):
    before: RuleOrder
    after: RuleOrder
    found: tuple[Disagreement, ...]
    complete: bool  # False: the steps ran out, so there may be others

    def holds(self, difference: Disagreement, text: str) -> bool:
        winners = self.before.winner(text), self.after.winner(text)
        return winners == (difference.before, difference.after)


@lru_cache(maxsize=1024)
def differences(
    before: Patterns, after: Patterns, shapes: tuple[str, ...], steps: int
) -> Differences:
    """Looks only among the texts that match one of `shapes`. Agents with equal lists share it."""
    old, new = RuleOrder(before), RuleOrder(after)
    filler = Filler([*old.last, *new.last, *shapes])
    limit = StepLimit(steps)
    found = []
    try:
        for pair in _rivals(old, new, limit):
            search = _regions(old, new, pair, shapes, filler, limit)
            if first := next(search, None):
                change = loosening(before[pair[0]][1], after[pair[1]][1])
                # Kept at once, in case the steps run out while the rest are sought.
                found.append(Disagreement(*pair, change, (first,), complete=False))
                regions = (first, *islice(search, _MAX_REGIONS))
                found[-1] = Disagreement(*pair, change, regions, len(regions) <= _MAX_REGIONS)
    except OutOfSteps:
        return Differences(old, new, tuple(found), complete=False)
    return Differences(old, new, tuple(found), complete=True)


def _rivals(old: RuleOrder, new: RuleOrder, limit: StepLimit) -> Iterator[tuple[int, int]]:
    """The pairs worth a search. Of two entries that kept their order, one wins on both sides."""
    gone, come = _changed(old, new)
    pairs = (
        ((i, j) for j in come for i in old.near(new.word(j))),
        ((i, j) for i in gone for j in new.near(old.word(i)) if j not in come),
    )
    for i, j in (pair for some in pairs for pair in some):
        limit.spend()
        (was, action_before), (now, action_after) = old.entries[i], new.entries[j]
        beaten = old.last.get(now, -1) > i or new.last.get(was, -1) > j
        if action_before != action_after and not beaten:
            yield i, j


def _changed(old: RuleOrder, new: RuleOrder) -> tuple[dict[int, None], dict[int, None]]:
    """The live positions of each list that are not in a run that both share."""
    ours, theirs = ([side.entries[at] for at in side.live] for side in (old, new))
    gone, come = dict.fromkeys(old.live), dict.fromkeys(new.live)
    for i, j, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        for step in range(size):
            del gone[old.live[i + step]], come[new.live[j + step]]
    return gone, come


def _regions(
    old: RuleOrder,
    new: RuleOrder,
    pair: tuple[int, int],
    shapes: tuple[str, ...],
    filler: Filler,
    limit: StepLimit,
) -> Iterator[Region]:
    was, now = old.entries[pair[0]][0], new.entries[pair[1]][0]
    for one, other, shape in product(forms(was)[::-1], forms(now)[::-1], shapes):
        for both in intersect(one, other, limit):
            for glob in intersect(both, shape, limit):
                for text in filler.general_texts(glob, limit):
                    if (old.winner(text), new.winner(text)) == pair:
                        yield Region(glob, text)
                        break


def general_texts(pattern: str, filler: Filler, steps: int) -> Iterator[str]:
    """For each of a pattern's forms. Raises OutOfSteps."""
    limit = StepLimit(steps)
    for form in forms(pattern):
        yield from filler.general_texts(form, limit)
