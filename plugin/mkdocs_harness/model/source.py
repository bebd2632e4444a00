"""Values and texts that remember where they were written."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

T_co = TypeVar("T_co", covariant=True)


class Source(NamedTuple):
    """A place in the project. `path` is relative to the harness's root, with forward slashes."""

    path: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class TextSpan(NamedTuple):
    """A stretch of a `Text`. Lines count from 1, columns from 0, and the end is just past it."""

    line: int
    column: int
    end_line: int
    end_column: int


class Span(NamedTuple):
    """Characters of a file's own text: with its BOM and line ends, and nothing put in or masked."""

    path: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Fact(Generic[T_co]):
    """A value in effect, and how it got there."""

    value: T_co
    source: Source | None = None  # None: OpenCode's own
    comment: str = ""  # the comment beside the setting
    written: str | None = None  # as typed, when each person supplies a part of it
    overrode: tuple[Fact[Any], ...] = ()  # earlier values, oldest first
    unmasked: str | None = field(default=None, repr=False, compare=False)  # a name, for `dump`
    # Of what `value` withholds, so that `diff` can tell a change. It holds within one process.
    fingerprint: int = field(default=0, repr=False, compare=False)
    span: Span | None = field(default=None, repr=False, compare=False)  # of the value as typed
    # As `written`, for a map or a list.
    typed: object = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Text:
    """A prompt or document. `{file:}` can join one from several files."""

    content: str  # LF line ends, credentials masked, one line for each line as written
    runs: tuple[tuple[int, Source], ...]  # (first line of `content`, where that line stands)
    unmasked: str = field(default="", repr=False, compare=False)  # `dump` alone prints it
    inline: frozenset[int] = frozenset()  # runs that are one JSON string, so one line of the file

    @property
    def source(self) -> Source:
        return self.runs[0][1]

    @property
    def line_count(self) -> int:
        return self.content.rstrip("\n").count("\n") + 1 if self.content else 0

    def source_at(self, line: int) -> Source:
        """Where a line of `content`, counted from 1, stands in the project."""
        first, start = self.runs[max(bisect_right(self.runs, line, key=lambda run: run[0]) - 1, 0)]
        return start if first in self.inline else Source(start.path, start.line + line - first)

    def source_of(self, offset: int) -> Source:
        """Where a character of `content` stands in the project."""
        return self.source_at(self.content.count("\n", 0, offset) + 1)
