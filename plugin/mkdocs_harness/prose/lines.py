"""The lines that sections, steps and list items take up."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from mkdocs_harness.prose.records import Item, Section, Step


def line_numbers(parts: Iterable[Section | Step | Item]) -> set[int]:
    return {line for part in parts for line in range(part.first, part.last + 1)}


def length_of(part: Section | Step) -> int:
    return part.last - part.first + 1


def total_length(parts: Iterable[Section | Step]) -> int:
    return sum(map(length_of, parts))


def is_in_step(steps: Sequence[Step], line: int) -> bool:
    begun = bisect_right(steps, line, key=lambda step: step.first)
    return begun > 0 and line <= steps[begun - 1].last
