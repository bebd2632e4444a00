"""OpenCode's wildcards: `*` is any run of characters, `?` is one, and all else is literal."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

_Test = Callable[[str], bool]

_WILDCARD = re.compile(r"[*?]")
_LONGEST_HEAD = 60


@lru_cache(maxsize=16384)
def matches(pattern: str, text: str) -> bool:
    """Whether the pattern covers the whole text."""
    return _filed(pattern)[1](slashed(text))


def fits(glob: str, text: str) -> bool:
    """`matches` for one of a pattern's forms."""
    return _test(glob)(text)


def slashed(text: str) -> str:
    """A backslash counts as a slash, in patterns and in what they are matched against."""
    return text.replace("\\", "/")


@lru_cache(maxsize=16384)
def forms(pattern: str) -> tuple[str, ...]:
    """The plain globs that a pattern stands for: `ls *` is also `ls`."""
    pattern = slashed(pattern)
    return (pattern[:-2], pattern) if pattern.endswith(" *") else (pattern,)


def is_literal(pattern: str) -> bool:
    return "*" not in pattern and "?" not in pattern


def first_word(glob: str) -> str | None:
    """The word that each match starts with, if there is just one."""
    word = glob.partition(" ")[0]
    return word if is_literal(word) else None


class PatternIndex:
    """Many patterns, filed by their longest piece so that a text meets few that cannot match."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._by_piece: dict[str, list[int]] = {}
        self._tests: list[_Test] = []
        for position, (piece, test) in enumerate(map(_filed, patterns)):
            self._by_piece.setdefault(piece, []).append(position)
            self._tests.append(test)
        self._lengths = set(map(len, self._by_piece))

    def matching(self, text: str) -> list[int]:
        """The positions of the patterns that match, in order."""
        text = slashed(text)
        shelves = map(self._by_piece.__getitem__, self._pieces_in(text))
        return sorted([at for shelf in shelves for at in shelf if self._tests[at](text)])

    def _pieces_in(self, text: str) -> Iterable[str]:
        """Goes through the pieces or through the text, whichever is less work."""
        if len(self._by_piece) <= len(text) * len(self._lengths):
            return [piece for piece in self._by_piece if piece in text]
        starts = range(len(text) + 1)
        return self._by_piece.keys() & {text[at : at + n] for n in self._lengths for at in starts}


@lru_cache(maxsize=16384)
def _filed(pattern: str) -> tuple[str, _Test]:
    """The longest piece that each match holds, and the test of all its forms."""
    globs = forms(pattern)
    bare, whole = _test(globs[0]), _test(globs[-1])
    piece = max(_WILDCARD.split(globs[0]), key=len)
    return piece, (lambda text: whole(text) or bare(text)) if globs[1:] else whole


@lru_cache(maxsize=16384)
def _test(glob: str) -> _Test:
    if "*" not in glob:
        return lambda text: len(text) == len(glob) and _find(glob, text, 0, len(text)) == 0
    head, *middle, tail = glob.split("*")
    if not middle and not tail and "?" not in head:
        return lambda text: text.startswith(head)
    return lambda text: _holds_in_order(head, middle, tail, text)


def _holds_in_order(head: str, middle: list[str], tail: str, text: str) -> bool:
    """The first place where a piece fits is always a best one, so nothing is tried twice."""
    start, end = len(head), len(text) - len(tail)
    if start > end or _find(head, text, 0, start) < 0 or _find(tail, text, end, len(text)) < 0:
        return False
    for piece in middle:
        found = _find(piece, text, start, end)
        if found < 0:
            return False
        start = found + len(piece)
    return True


def _find(piece: str, text: str, start: int, end: int) -> int:
    if "?" not in piece:
        return text.find(piece, start, end)
    found = _with_blanks(piece).search(text, start, end)
    return found.start() if found else -1


@lru_cache(maxsize=1024)
def _with_blanks(piece: str) -> re.Pattern[str]:
    return re.compile(".".join(map(re.escape, piece.split("?"))), re.DOTALL)


@lru_cache(maxsize=16384)
def covers(wide: str, narrow: str) -> bool:
    """Whether `wide` surely matches all that `narrow` does."""
    return all(any(glob_covers(a, b) for a in forms(wide)) for b in forms(narrow))


@lru_cache(maxsize=16384)
def overlaps(one: str, other: str) -> bool:
    """Whether some text may match both patterns."""
    return any(_may_meet(a, b) for a in forms(one) for b in forms(other))


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """The names that a pattern matches. They come sorted, so that most are never looked at."""
    return [name for name in _starting_with(_head(pattern), names) if matches(pattern, name)]


class OverlapIndex:
    """Many patterns, filed by how they start, so that few pairs need comparing."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns
        self._by_head: dict[str, list[int]] = {}
        for position, pattern in enumerate(patterns):
            self._by_head.setdefault(_head(pattern), []).append(position)
        self._heads = sorted(self._by_head)

    def overlapping(self, pattern: str) -> Iterator[int]:
        """The positions of those that overlap a pattern, in order."""
        head = _head(pattern)
        shorter = (head[:length] for length in range(len(head)))
        heads = (*shorter, *_starting_with(head, self._heads))
        candidates = sorted(at for one in heads for at in self._by_head.get(one, ()))
        return (at for at in candidates if overlaps(self._patterns[at], pattern))


@lru_cache(maxsize=16384)
def _head(pattern: str) -> str:
    """What each match starts with."""
    return _WILDCARD.split(forms(pattern)[0], maxsplit=1)[0][:_LONGEST_HEAD]


def _starting_with(head: str, texts: Sequence[str]) -> Sequence[str]:
    return texts[bisect_left(texts, head) : bisect_right(texts, head, key=lambda t: t[: len(head)])]


def _may_meet(one: str, other: str) -> bool:
    if is_literal(one) or is_literal(other):
        return matches(one, other) or matches(other, one)
    return ends_agree(one, other)


def glob_covers(wide: str, narrow: str) -> bool:
    """Here the stars of `narrow` are the fresh character, since no glob holds a literal one."""
    return ("?" not in wide or "*" not in narrow) and fits(wide, narrow)


def ends_agree(one: str, other: str) -> bool:
    ours, theirs = _WILDCARD.split(one), _WILDCARD.split(other)
    heads_agree = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return heads_agree and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))
