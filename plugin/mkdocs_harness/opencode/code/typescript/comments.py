"""What a script's author says that it is for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from mkdocs_harness.opencode.code.typescript.script import Script
from mkdocs_harness.opencode.code.typescript.syntax import line, text
from mkdocs_harness.text.secrets import mask

if TYPE_CHECKING:
    from tree_sitter import Node

_FOR_TOOLS = re.compile(
    r"@|<reference|eslint|biome-|prettier-|oxlint|deno-|SPDX|copyright|licen[sc]e", re.IGNORECASE
)
_DESCRIPTION_TAG = re.compile(r"^@(?:description|fileoverview|file|summary)\b")
_TITLE_WORDS = 6


def description(script: Script, entries: Iterable[Node]) -> str:
    """From the comment that opens the script or, failing that, the one above an entry point."""
    starts = {entry.start_byte for entry in entries}
    comments: list[Node] = []
    opening = True
    for node in script.root.named_children:
        if node.type == "comment":
            comments.append(node)
        elif node.type != "hash_bang_line":
            if (opening or node.start_byte in starts) and (summary := _summary(comments)):
                return mask(summary)
            comments, opening = [], False
    return ""


def _summary(comments: list[Node]) -> str:
    """The first paragraph; the second too, when the first is only a title."""
    first, second = [*_paragraphs(_lines(comments)), "", ""][:2]
    is_title = len(first.split()) <= _TITLE_WORDS and not first.endswith((".", "。"))
    return f"{first.rstrip(':')}: {second}" if is_title and second else first


def _lines(comments: list[Node]) -> Iterator[str]:
    last = 0
    for comment in comments:
        if line(comment) > last + 1:
            yield ""
        last = comment.end_point[0] + 1
        for written in text(comment).removesuffix("*/").split("\n"):
            words = _DESCRIPTION_TAG.sub("", written.strip().lstrip("/*!").strip()).strip()
            yield words if any(map(str.isalnum, words)) else ""


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    for paragraph in re.split(r"\n{2,}", "\n".join(lines).strip()):
        prose = takewhile(lambda words: not _FOR_TOOLS.match(words), paragraph.split("\n"))
        if joined := " ".join(prose):
            yield joined
