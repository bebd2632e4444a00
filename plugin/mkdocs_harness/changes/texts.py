"""Each changed prompt or script, line by line. All of it is masked already."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from mkdocs_harness.changes.pairing import Pairing, body
from mkdocs_harness.model import Block, Text, Tool

Sign = Literal[" ", "-", "+"]
Opcode = tuple[str, int, int, int, int]

_CONTEXT = 2  # lines on each side of a change
_MOST_PAIRS = 4_000_000  # matching is quadratic at worst, so past this all is shown as replaced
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
    hunks: list[list[Line]]

    def count(self, sign: Sign) -> int:
        return sum(line.sign == sign for hunk in self.hunks for line in hunk)


def text_diffs(pairing: Pairing) -> Iterator[TextDiff]:
    """For the texts that were edited, then those that are new."""
    for old, new in (*pairing.kept, *((None, block) for block in pairing.added)):
        was, now = body(old) if old else None, body(new)
        shown_by_its_plugin = isinstance(new, Tool) and new.plugin
        if (text := now or was) and _lines(was) != _lines(now) and not shown_by_its_plugin:
            yield TextDiff(new, text.source.path, _hunks(was, now))


def _lines(text: Text | None) -> list[str]:
    return text.content.rstrip("\n").split("\n") if text and text.content else []


def _hunks(was: Text | None, now: Text | None) -> list[list[Line]]:
    old, new = _lines(was), _lines(now)
    hunks: list[list[Line]] = [[]]
    for tag, a, b, c, d in _opcodes(old, new, _MOST_PAIRS):
        if tag != "equal":
            hunks[-1] += _run("-", was, old, range(a, b), new[c:d])
            hunks[-1] += _run("+", now, new, range(c, d), old[a:b])
            continue
        closing = range(c, min(c + _CONTEXT, d) if hunks[-1] else c)
        is_last = (b, d) == (len(old), len(new))
        opening = range(d if is_last else max(d - _CONTEXT, closing.stop), d)
        hunks[-1] += _run(" ", now, new, closing)
        if closing.stop < opening.start:
            hunks.append([])
        hunks[-1] += _run(" ", now, new, opening)
    return [hunk for hunk in hunks if hunk]


def _run(
    sign: Sign, text: Text | None, lines: list[str], span: range, others: Sequence[str] = ()
) -> Iterator[Line]:
    for nth, at in enumerate(span):
        other = others[nth] if nth < len(others) else None
        yield Line(sign, text.source_at(at + 1).line if text else 0, lines[at], other)


def _opcodes(old: Sequence[str], new: Sequence[str], most_pairs: int) -> Sequence[Opcode]:
    if len(old) * len(new) <= most_pairs:
        return SequenceMatcher(None, old, new).get_opcodes()
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    a, b = len(old) - end, len(new) - end
    return [
        ("equal", 0, start, 0, start),
        ("replace", start, a, start, b),
        ("equal", a, len(old), b, len(new)),
    ]


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
