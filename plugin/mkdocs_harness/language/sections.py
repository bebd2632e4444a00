"""What the sections of a text are made of: steps, facts to look up, or one tool's commands."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.shell import SHELL_LANGUAGES, lines_in_backticks, lines_in_fence
from mkdocs_harness.language.steps import length_of, line_numbers, steps_in
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element, parse

Makeup = Literal["steps", "commands", "tables", "samples", "lists"]

_ENTRY = re.compile(r"`[^`]++` ?[:：—–=→-]")  # "`name`: what it is"
_PROGRAM = re.compile(r"[a-z][\w+-]*+(?= )|[\w./-]+\.(?:sh|py)")
# Any script uses these, so they are no sign of a manual.
_EVERYDAY = frozenset({"cd", "echo", "printf", "export", "cat", "ls", "mkdir", "local", "log"})
_FEWEST_STEPS = 3
_SHORTEST_PROCEDURE = 15  # lines
_MOST_CONSTRAINTS = 0.15  # of a section's lines; with more, it is a rule in another shape
_MAIN_SHARE = 0.5


class Sections:
    """Finds the lines of each kind once, so that any section can then be weighed at no cost."""

    def __init__(self, content: str, kept: frozenset[int]) -> None:
        self.markdown = parse(content)
        self._kept = kept

    def text_of(self, section: Element) -> str:
        return self.markdown.lines(section.first, section.last)

    def outermost(self, is_wanted: Callable[[Element], object]) -> Iterator[Element]:
        """The widest sections that are wanted. The title of the whole text is no section."""
        sections, done = self.markdown.of_kind("heading"), 0
        has_title = len(sections) > 1 and sections[0].last >= sections[-1].last
        for section in sections[has_title:]:
            if section.first > done and is_wanted(section):
                done = section.last
                yield section

    def makeup_of(self, section: Element) -> Makeup | None:
        """What most of a section is, unless that is plain text or constraints."""
        counts = {
            kind: bisect_right(lines, section.last) - bisect_left(lines, section.first)
            for kind, lines in self._by_kind.items()
        }
        filled = counts["filled"]
        if counts["steps"] >= filled * _MAIN_SHARE:
            return "steps"
        is_numbered = counts["numbered"] >= max(filled * _MAIN_SHARE, _SHORTEST_PROCEDURE)
        is_sequence = is_numbered and counts["numbers"] >= _FEWEST_STEPS
        if is_sequence and self.programs_in(section).total() >= _FEWEST_STEPS:
            return "steps"
        shapes: tuple[Makeup, ...] = ("commands", "tables", "samples", "lists")
        if sum(counts[shape] for shape in shapes) < filled * _MAIN_SHARE:
            return None
        texts = (one.text for one in section.walk() if one.text and one.kind != "code")
        if sum(has_word(text, "constraint") for text in texts) > filled * _MOST_CONSTRAINTS:
            return None
        return max(shapes, key=counts.__getitem__)

    def programs_in(self, section: Element) -> Counter[str]:
        start = bisect_left(self._programs, (section.first,))
        end = bisect_left(self._programs, (section.last + 1,))
        return Counter(program for _, program in self._programs[start:end])

    @cached_property
    def _programs(self) -> list[tuple[int, str]]:
        """The line and the program of each shell command, fenced or in backticks."""
        return sorted(
            (line, program[0])
            for element in self.markdown.elements
            for line, command in _commands_in(element)
            if (program := _PROGRAM.match(command)) and program[0] not in _EVERYDAY
        )

    @cached_property
    def _by_kind(self) -> dict[str, list[int]]:
        written = enumerate(self.markdown.content.split("\n"), 1)
        filled = {number for number, line in written if line.strip()}
        marked = self._marked() | {"filled": filled}
        return {kind: sorted(filled & lines) for kind, lines in marked.items()}

    def _marked(self) -> dict[str, set[int]]:
        code, items = self.markdown.of_kind("code"), self.markdown.of_kind("item")
        steps = steps_in(self.markdown)
        is_procedure = len(steps) >= _FEWEST_STEPS and length_of(*steps) >= _SHORTEST_PROCEDURE
        numbered = [item for item in items if item.number is not None and not item.inside("item")]
        return {
            "commands": line_numbers(one for one in code if one.info in SHELL_LANGUAGES),
            "samples": line_numbers(one for one in code if one.info not in SHELL_LANGUAGES),
            # Numbered headings are as often topics as steps, and so is a list that runs nothing.
            "steps": line_numbers(one for one in steps if is_procedure and one.form != "numbered"),
            "numbered": line_numbers(numbered),
            "numbers": {item.first for item in numbered},
            "tables": line_numbers(self.markdown.of_kind("row")) - self._kept,
            "lists": {item.first for item in items if _ENTRY.match(item.text)} - self._kept,
        }


@by_content
def sections_of(content: str, kept: frozenset[int] = frozenset()) -> Sections:
    """`kept`: the lines of rows and items that are where they belong."""
    return Sections(content, kept)


def _commands_in(element: Element) -> list[tuple[int, str]]:
    if element.kind == "code":
        return [(element.first + offset, line) for offset, line in lines_in_fence(element)]
    return [(element.first, line) for line in lines_in_backticks(element.text)]
