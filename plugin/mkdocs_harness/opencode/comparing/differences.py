"""Where two lists of patterns, in which the last match wins, give a text different actions."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from mkdocs_harness.model import STRICTNESS, Action
from mkdocs_harness.opencode.calls.wildcard import PatternIndex, first_word, forms
from mkdocs_harness.opencode.comparing.globs import Budget, Filler, OutOfBudget, intersect

Entry = tuple[str, Action]
_MAX_REGIONS = 16


class Region(NamedTuple):
    glob: str  # holds the texts in question, and perhaps others
    general_text: str  # one of them


class Difference(NamedTuple):
    """Two entries that win the same texts, one in each list, with different actions."""

    before: int
    after: int
    loosening: int  # above 0: towards allow
    regions: tuple[Region, ...]
    complete: bool  # False: there may be other regions


class Ladder:
    """One list. Its first entry must match every text."""

    def __init__(self, entries: tuple[Entry, ...]) -> None:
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
    before: Ladder
    after: Ladder
    found: tuple[Difference, ...]
    complete: bool  # False: the budget ran out, so there may be others

    def holds(self, difference: Difference, text: str) -> bool:
        winners = self.before.winner(text), self.after.winner(text)
        return winners == (difference.before, difference.after)


@lru_cache(maxsize=1024)
def differences(
    before: tuple[Entry, ...], after: tuple[Entry, ...], shapes: tuple[str, ...], steps: int
) -> Differences:
    """Looks only among the texts that match one of `shapes`. Agents with equal lists share it."""
    old, new = Ladder(before), Ladder(after)
    filler = Filler([*old.last, *new.last, *shapes])
    budget = Budget(steps)
    found = []
    try:
        for pair in _rivals(old, new, budget):
            search = _regions(old, new, pair, shapes, filler, budget)
            if first := next(search, None):
                loosening = STRICTNESS[before[pair[0]][1]] - STRICTNESS[after[pair[1]][1]]
                # Kept at once, in case the budget runs out while the rest are sought.
                found.append(Difference(*pair, loosening, (first,), complete=False))
                regions = (first, *islice(search, _MAX_REGIONS))
                found[-1] = Difference(*pair, loosening, regions, len(regions) <= _MAX_REGIONS)
    except OutOfBudget:
        return Differences(old, new, tuple(found), complete=False)
    return Differences(old, new, tuple(found), complete=True)


def _rivals(old: Ladder, new: Ladder, budget: Budget) -> Iterator[tuple[int, int]]:
    """The pairs worth a search. Of two entries that kept their order, one wins on both sides."""
    gone, come = _changed(old, new)
    pairs = (
        ((i, j) for j in come for i in old.near(new.word(j))),
        ((i, j) for i in gone for j in new.near(old.word(i)) if j not in come),
    )
    for i, j in (pair for some in pairs for pair in some):
        budget.spend()
        (was, action_before), (now, action_after) = old.entries[i], new.entries[j]
        beaten = old.last.get(now, -1) > i or new.last.get(was, -1) > j
        if action_before != action_after and not beaten:
            yield i, j


def _changed(old: Ladder, new: Ladder) -> tuple[dict[int, None], dict[int, None]]:
    """The live positions of each list that are not in a run that both share."""
    ours, theirs = ([side.entries[at] for at in side.live] for side in (old, new))
    gone, come = dict.fromkeys(old.live), dict.fromkeys(new.live)
    for i, j, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        for step in range(size):
            del gone[old.live[i + step]], come[new.live[j + step]]
    return gone, come


def _regions(
    old: Ladder,
    new: Ladder,
    pair: tuple[int, int],
    shapes: tuple[str, ...],
    filler: Filler,
    budget: Budget,
) -> Iterator[Region]:
    was, now = old.entries[pair[0]][0], new.entries[pair[1]][0]
    for one, other, shape in product(forms(was)[::-1], forms(now)[::-1], shapes):
        for both in intersect(one, other, budget):
            for glob in intersect(both, shape, budget):
                for text in filler.general_texts(glob, budget):
                    if (old.winner(text), new.winner(text)) == pair:
                        yield Region(glob, text)
                        break
