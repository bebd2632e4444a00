"""Each changed prompt or script, line by line. All of it is masked already."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from mkdocs_harness.changes.sides import Pairing, body
from mkdocs_harness.model import Block, Source, Text, Tool

Sign = Literal[" ", "-", "+"]
Opcode = tuple[str, int, int, int, int]

_CONTEXT = 2  # lines on each side of a change
_MOST_PAIRS = 4_000_000  # matching is quadratic at worst, so past this all is shown as replaced
_MOST_LINES = 1_000  # shown of one text: a page costs memory by the row, and nobody reads more
_LONGEST_LINE = 5_000
_MOST_WORD_PAIRS = 250_000
_WORDS = re.compile(r"\w+|\s+|[^\w\s]")


class Line(NamedTuple):
    sign: Sign
    number: int  # in its file; for a removed line, in the earlier revision
    text: str
    other: str | None = None  # the line that it replaces, or that replaces it

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """Its text in parts, each with whether it differs. A mostly new line is one part."""
        own, other = _WORDS.findall(self.text), _WORDS.findall(self.other or "")
        steps = _opcodes(own, other, _MOST_WORD_PAIRS) if other else []
        parts = [("".join(own[a:b]), tag != "equal") for tag, a, b, _, _ in steps if a < b]
        shared = sum(len(text) for text, differs in parts if not differs)
        is_similar = 2 * shared > min(len(self.text), len(self.other or ""))
        return parts if is_similar else [(self.text, False)]


class TextDiff(NamedTuple):
    block: Block
    path: str
    hunks: list[list[Line]]  # only the first of a long diff's lines
    totals: Counter[Sign]

    def count(self, sign: Sign) -> int:
        return self.totals[sign]

    @property
    def not_shown(self) -> int:
        """How many added and removed lines the hunks have no room for."""
        shown = sum(line.sign != " " for hunk in self.hunks for line in hunk)
        return self.count("+") + self.count("-") - shown


def text_diffs(pairing: Pairing) -> Iterator[TextDiff]:
    """For the texts that were edited, then those that are new."""
    kept = (both for both in pairing.kept if both[1] not in pairing.swapped)
    for old, new in (*kept, *((None, block) for block in pairing.added)):
        was, now = body(old) if old else None, body(new)
        shown_by_its_plugin = isinstance(new, Tool) and new.plugin
        if (text := now or was) and _lines(was) != _lines(now) and not shown_by_its_plugin:
            yield _text_diff(new, text.source.path, was, now)


def settings_diff(block: Block, was: str, now: str) -> TextDiff:
    """Of frontmatter as it may be shown, whose lines are not those of the file."""
    old, new = (Text(one, ((1, Source("")),), inline=frozenset({1})) for one in (was, now))
    found = _text_diff(block, f"Frontmatter of {block.path}", old, new)
    return found._replace(hunks=[[one._replace(number=0) for one in hunk] for hunk in found.hunks])


def _text_diff(block: Block, path: str, was: Text | None, now: Text | None) -> TextDiff:
    old, new = _lines(was), _lines(now)
    steps = _opcodes(old, new, _MOST_PAIRS)
    totals: Counter[Sign] = Counter()
    for tag, a, b, c, d in steps:
        if tag != "equal":
            totals.update({"-": b - a, "+": d - c})
    hunks: list[list[Line]] = [[]]
    for line in islice(_rows(steps, was, now), _MOST_LINES):
        if line:
            hunks[-1].append(line)
        else:
            hunks.append([])
    return TextDiff(block, path, [hunk for hunk in hunks if hunk], totals)


def _lines(text: Text | None) -> list[str]:
    return text.content.rstrip("\n").split("\n") if text and text.content else []


def _rows(steps: Sequence[Opcode], was: Text | None, now: Text | None) -> Iterator[Line | None]:
    """None stands between two hunks."""
    old, new = _lines(was), _lines(now)
    for tag, a, b, c, d in steps:
        if tag != "equal":
            yield from _run("-", was, old, range(a, b), new[c:d])
            yield from _run("+", now, new, range(c, d), old[a:b])
            continue
        is_first, is_last = (a, c) == (0, 0), (b, d) == (len(old), len(new))
        closing = range(c, c if is_first else min(c + _CONTEXT, d))
        opening = range(d if is_last else max(d - _CONTEXT, closing.stop), d)
        yield from _run(" ", now, new, closing)
        if closing.stop < opening.start:
            yield None
        yield from _run(" ", now, new, opening)


def _run(
    sign: Sign, text: Text | None, lines: list[str], span: range, others: Sequence[str] = ()
) -> Iterator[Line]:
    for nth, at in enumerate(span):
        other = _cut(others[nth]) if nth < len(others) else None
        yield Line(sign, text.source_at(at + 1).line if text else 0, _cut(lines[at]), other)


def _cut(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"


def _opcodes(old: Sequence[str], new: Sequence[str], most_pairs: int) -> Sequence[Opcode]:
    if len(old) * len(new) <= most_pairs or _effort(old, new) <= most_pairs:
        return SequenceMatcher(None, old, new).get_opcodes()
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    a, b = len(old) - end, len(new) - end
    return [
        ("equal", 0, start, 0, start),
        ("replace", start, a, start, b),
        ("equal", a, len(old), b, len(new)),
    ]


def _effort(old: Sequence[str], new: Sequence[str]) -> int:
    """Matching goes through the equal lines once for each place that differs."""
    ours, theirs = Counter(old), Counter(new)
    often = len(new) // 100 + 1  # difflib passes over a line that is more common than this
    equal = sum(ours[line] * number for line, number in theirs.items() if number <= often)
    places = len(set(pairwise(old)) ^ set(pairwise(new)))
    return (len(old) + equal) * (places + 1)


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
