"""The lines of a text that are a sample of some other text, and so ask for nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.prose import Prose
from mkdocs_harness.prose.lines import line_numbers

_SAMPLE_TAG = re.compile(
    r"<(?P<closing>/?)(?P<name>examples?|(?:output|report|response)[_-](?:format|template))[ >]"
)
_OPENING_FENCE = re.compile(r"^ {0,3}```\w", re.MULTILINE)


def sample_lines(prose: Prose) -> set[int]:
    """All that stands in a tag such as `<example>`, or in a fenced document."""
    return {line for span in (*_tagged(prose), *_cut_short(prose)) for line in span}


def under_example_headings(prose: Prose) -> set[int]:
    """All that stands under a heading such as "Example output", deeper headings included."""
    sections = (each for each in prose.sections if each.title.lower().startswith("example"))
    return line_numbers(sections)


def _tagged(prose: Prose) -> Iterator[range]:
    """From a tag such as `<output_format>` to the one that closes it."""
    name, first = "", 0
    for passage in prose.passages:
        if passage.kind == "tag" and (tag := _SAMPLE_TAG.match(passage.text)):
            if not name and not tag["closing"]:
                name, first = tag["name"], passage.line
            elif name == tag["name"] and tag["closing"]:
                yield range(first, passage.line + 1)
                name = ""


def _cut_short(prose: Prose) -> Iterator[range]:
    """A fenced document that holds a fence ends there for a parser, but not for its reader.

    The fence that was meant to close it then opens a block with no language.
    """
    first = 0
    for language, code, line in prose.code_blocks:
        if first and not language:
            yield range(first, line)
            first = 0
        elif not first and language in ("markdown", "md"):
            is_open = _OPENING_FENCE.search(code) and code.count("```") % 2 == 1
            first = line if is_open else 0
