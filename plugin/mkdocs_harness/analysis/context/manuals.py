"""A tool's manual inside agent prompts: a long one in one agent, or the same one in several."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.language.sections import Sections, sections_of
from mkdocs_harness.language.steps import length_of
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element
from mkdocs_harness.model import Agent, Text

_FEWEST_COMMANDS = 4  # of one program, in one section
_LINES_PER_COMMAND = 6  # at most; sparser commands only illustrate something else
_SHORTEST_COPY = 10  # lines
_SHARED = 0.6  # of a copy's lines are in another agent's too


class Manual(NamedTuple):
    agent: Agent
    text: Text
    contents: Sections
    tool: str
    sections: tuple[Element, ...]
    repeated: bool = False

    @property
    def length(self) -> int:
        return length_of(*self.sections)


def manuals(analysis: Analysis) -> Iterator[Manual]:
    """Copies count together towards the threshold, since each must be kept up to date."""
    by_tool: dict[str, list[Manual]] = {}
    for block in blocks(analysis).values():
        if isinstance(block, Agent) and block.text:
            for manual in _in_prompt(block, block.text):
                by_tool.setdefault(manual.tool, []).append(manual)
    limit = analysis.settings.thresholds.manual_lines
    for same_tool in by_tool.values():
        marked = _with_copies_marked(same_tool)
        copied = sum(manual.length for manual in marked if manual.repeated)
        yield from (each for each in marked if (copied if each.repeated else each.length) > limit)


def _in_prompt(agent: Agent, text: Text) -> Iterator[Manual]:
    contents = sections_of(text.content)
    by_tool: dict[str, list[Element]] = {}
    for section in contents.outermost(lambda section: _tool_of(contents, section)):
        by_tool.setdefault(_tool_of(contents, section), []).append(section)
    for tool, sections in by_tool.items():
        yield Manual(agent, text, contents, tool, tuple(sections))


def _tool_of(contents: Sections, section: Element) -> str:
    """What a section is the manual of. An agent's own steps are none, whatever they run."""
    programs = contents.programs_in(section)
    program, uses = programs.most_common(1)[0] if programs else ("", 0)
    is_dense = uses * _LINES_PER_COMMAND > section.last - section.first
    if uses >= _FEWEST_COMMANDS and is_dense and uses * 2 > programs.total():
        return "" if contents.makeup_of(section) == "steps" else program
    is_titled = has_word(section.text, "manual")
    is_look_up = is_titled and contents.makeup_of(section) not in ("steps", None)
    return section.text.replace("`", "") if is_look_up else ""


def _with_copies_marked(same_tool: list[Manual]) -> list[Manual]:
    line_sets = [
        {line.strip() for s in each.sections for line in each.contents.text_of(s).split("\n")}
        for each in same_tool
    ]
    holders = Counter(line for lines in line_sets for line in lines)
    return [
        manual._replace(
            repeated=manual.length >= _SHORTEST_COPY
            and sum(holders[line] > 1 for line in lines) >= len(lines) * _SHARED
        )
        for manual, lines in zip(same_tool, line_sets, strict=True)
    ]
