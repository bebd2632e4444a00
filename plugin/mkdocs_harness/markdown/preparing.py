"""Readies a prompt for comrak, so that its tags stay text and what they enclose stays Markdown.

Only the starts of lines change, and each line stays where it was.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import comrak

from mkdocs_harness.text.escape import printable

# Stands before what would start an HTML block or a footnote, so that it is a paragraph like any.
# It also ends the nesting of quotes, whose cost grows with the square of their depth.
GUARD = "\x01"
# A heading is the one block that fits on a line and ends whatever came before it.
AS_HEADING = f"###### {GUARD}{GUARD}"
_UNGUARDED = re.compile(r"\n[ \t>*+\-\d.)]*+(?=<|\[\^)|\n(?:[ \t*+\-\d.)]*+>){50}")
TAG_LINE = re.compile(r"^[ \t]*+<(/?)([A-Za-z_][\w.:-]*+)(?:[ \t/][^<>\n]*+)?>[ \t]*+$", re.M)
_FENCE = re.compile(r"[ \t]*+(?:[-*+] |\d{1,9}[.)] )?(`{3,}+(?=[^`]*+$)|~{3,}+)")
_BACKTICKS = re.compile(r"^[ \t]*+(?:[-*+] |\d{1,9}[.)] )?(`{3,}+)[ \t]*+([^`\s]*+)[^`\n]*+$", re.M)
DOCUMENT_LANGUAGES = ("markdown", "md", "")
_MOST_ADDRESSES = 2_000  # comrak links e-mail addresses in quadratic time
_MOST_MISSING_CELLS = 100_000  # short rows are filled out, so a small text could make millions
_TABLE = re.compile(r"\n(?=[^\n|]*+\|)([ \t>|:]*+-[ \t|:-]*+$(?:\n.++)*+)", re.M)
_SPELLINGS = ("&#", "&lowbar;", "&UnderBar;", "&period;", "\\_", "\\.", "\\-")


def prepared(content: str) -> str:
    source = _with_longer_fences(printable(content))
    if ">" in source and TAG_LINE.search(source):
        source = "\n".join(_set_tags_apart(source.split("\n")))
    guarded, count = _UNGUARDED.subn(rf"\g<0>{GUARD}", "\n" + source)
    return guarded[1:] if count else source  # mostly the content itself, and no copy to keep


def extensions_for(source: str) -> comrak.ExtensionOptions:
    """GitHub's, less those that this text would make slow."""
    return _extensions(
        autolink=source.count("@") <= _MOST_ADDRESSES,
        tables=_missing_cells(source) <= _MOST_MISSING_CELLS,
    )


def has_escapes(source: str) -> bool:
    """Entities and escapes can spell a control character or a credential."""
    return any(spelling in source for spelling in _SPELLINGS)


@cache
def _extensions(*, autolink: bool, tables: bool) -> comrak.ExtensionOptions:
    return comrak.ExtensionOptions(
        tasklist=True,
        alerts=True,
        strikethrough=True,
        cjk_friendly_emphasis=True,
        autolink=autolink,
        table=tables,
    )


def _missing_cells(source: str) -> int:
    """At most how many cells the rows of the tables lack."""
    if (most := source.count("|") * source.count("\n")) <= _MOST_MISSING_CELLS:
        return most
    runs = (table.split("\n") for table in _TABLE.findall("\n" + source))
    widths = ([row.count("|") for row in rows] for rows in runs)
    return sum(max(pipes) * len(pipes) - sum(pipes) for pipes in widths)


def _with_longer_fences(source: str) -> str:
    """A fenced template often holds a fence as long as its own, and a reader pairs them by depth.

    Left so, it would end early, and the fence meant to close it would swallow what follows.
    """
    opened: list[re.Match[str]] = []
    places: list[int] = []
    holds_one = False
    for fence in _BACKTICKS.finditer(source) if source.count("```") > 3 else ():
        if opened and len(fence[1]) < len(opened[0][1]):
            continue
        if not opened or (fence[2] and not opened[1:] and opened[0][2] in DOCUMENT_LANGUAGES):
            holds_one = bool(opened)
            opened.append(fence)
        elif fence[2] or len(fence[1]) > len(opened[0][1]):
            return source
        elif (outer := opened.pop()) and holds_one and not opened:
            places += [outer.start(1), fence.start(1)]
    cuts = [0, *([] if opened else places), len(source)]
    return "`".join(source[start:end] for start, end in pairwise(cuts))


def _set_tags_apart(lines: list[str]) -> Iterator[str]:
    """Make each line that holds only a tag a block, and dedent what a pair of tags encloses."""
    last_closed = {
        tag[2]: at for at, tag in enumerate(map(TAG_LINE.match, lines)) if tag and tag[1]
    }
    opened: list[tuple[str, int, int]] = []  # name, indent kept for the tag, and the outer margin
    margin: int | None = 0  # None: the next line that is not blank sets it
    fence, fence_margin = "", 0
    for at, line in enumerate(lines):
        text = line.lstrip(" \t")
        indent = len(line) - len(text)
        if fence:
            if text.startswith(fence) and not text.rstrip().strip(fence[0]):
                fence = ""
            yield line[min(indent, fence_margin) :]
            continue
        if not text:
            yield ""
            continue
        if margin is None:
            margin = max(indent - opened[-1][1], 0)
        if tag := TAG_LINE.match(line):
            kept = opened[-1][1] if opened else indent
            yield line[:indent][:kept] + AS_HEADING + text
            if tag[1] and opened and opened[-1][0] == tag[2]:
                margin = opened.pop()[2]
            elif not tag[1] and last_closed.get(tag[2], -1) > at and not tag[0].endswith("/>"):
                opened.append((tag[2], kept, margin))
                margin = None
            continue
        if start := _FENCE.match(line):
            fence, fence_margin = start[1], min(indent, margin)
        yield line[min(indent, margin) :]
