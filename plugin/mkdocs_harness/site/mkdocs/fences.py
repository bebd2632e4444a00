"""Fills the `harness` fences of a team's own page.

A fence becomes a plain word while the page is Markdown, and HTML only afterwards. So no extension
or macro of the site's sees the harness's text.
"""

from __future__ import annotations

import html
import logging
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mkdocs.structure.files import File

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.site.embeds import look_up
from mkdocs_harness.text.escape import terminal

log = logging.getLogger("mkdocs.plugins.harness")

Embedder = Callable[[str, File], str]  # a request and the page that it is on, to HTML

_FENCE = re.compile(r"(?P<margin>[ \t>]*)(?P<marks>`{3,}(?!.*`)|~{3,})(?P<info>.*)")
_STAND_IN = re.compile(r"<p>\s*harnessfence(\d+)x\s*</p>|harnessfence(\d+)x")


class Fence(NamedTuple):
    start: int  # the index of its first line
    lines: list[str]
    margin: str  # its indent in a list, a tab or a quote
    handbook: str  # the `path` of the harness that it names, if any

    def requests(self) -> Iterator[tuple[int, str]]:
        """Each line inside that is not blank, with its number in the page."""
        for number, line in enumerate(self.lines[1:-1], self.start + 2):
            if request := line.lstrip(" \t>").rstrip():
                yield number, request


def without_fences(markdown: str) -> tuple[str, list[Fence]]:
    """The Markdown with a stand-in for each fence, and the fences."""
    fences = list(_fences(markdown))
    lines = markdown.split("\n")
    for number, (start, inner, margin, _) in reversed(list(enumerate(fences))):
        blank = margin.rstrip()
        lines[start : start + len(inner)] = [blank, f"{margin}harnessfence{number}x", blank]
    return "\n".join(lines), fences


def filled(content: str, fences: list[Fence], file: File, embedders: Mapping[str, Embedder]) -> str:
    """`embedders` has one for each harness, by its path. The first is the default."""

    def replacement(found: re.Match[str]) -> str:
        if found[2]:  # it was inside a comment or indented code
            return html.escape("\n".join(fences[int(found[2])].lines).lstrip(), quote=False)
        fence = fences[int(found[1])]
        requests = list(fence.requests()) or [(fence.start + 1, "")]
        return "".join(embedded(fence, *request) for request in requests)

    def embedded(fence: Fence, line: int, request: str) -> str:
        try:
            path = fence.handbook or next(iter(embedders))
            return look_up("handbook at the path", path, embedders)(request, file)
        except HarnessError as error:
            line = _line_in_file(file, fence, line)
            log.warning("harness: %s:%d: %s", file.src_uri, line, terminal(str(error)))
            return f"<pre><code>{html.escape(request)}</code></pre>"

    return _STAND_IN.sub(replacement, content)


def _fences(markdown: str) -> Iterator[Fence]:
    """Those of ours that no other fence encloses."""
    if "harness" not in markdown:
        return
    lines = markdown.split("\n")
    opening, start = None, 0
    for index, line in enumerate(lines):
        found = _FENCE.match(line)
        if found and not opening:
            opening, start = found, index
        elif found and opening and _closes(found, opening):
            language, _, path = opening["info"].strip().partition(" ")
            if language == "harness":
                yield Fence(start, lines[start : index + 1], opening["margin"], path.strip(" /"))
            opening = None


def _closes(line: re.Match[str], opening: re.Match[str]) -> bool:
    is_bare = line["marks"].startswith(opening["marks"]) and not line["info"].strip()
    return is_bare and len(line["margin"]) < len(opening["margin"]) + 4


def _line_in_file(file: File, fence: Fence, line: int) -> int:
    """Frontmatter and macros move lines, so the fence is looked for again in the file."""
    starts = [one.start for one in _fences(file.content_string) if one.lines == fence.lines]
    start = next((one for one in starts if one >= fence.start), starts[-1] if starts else None)
    return line if start is None else line + start - fence.start
