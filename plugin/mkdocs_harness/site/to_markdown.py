"""A written page as a Markdown file that GitHub, MkDocs and Zensical all read alike."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from mkdocs_harness.site.addresses import resolve_links
from mkdocs_harness.site.to_html import WRAPPER
from mkdocs_harness.site.writer import Written

# No stylesheet of ours is there, so each class becomes an element that looks the part by itself.
_ELEMENTS = {"badge": "kbd", "source": "sub", "comment": "em", "kind": "em", "phrase": "q"}
_INNERMOST_SPAN = re.compile(
    r'<span class="harness-([\w-]+)[^<>]*>((?:[^<]|<(?!/?span\b))*+)</span>'
)
_PLAIN_CODE = re.compile(r"(?<!</code>)<code>([^\s&<][^&<\n]*+)(?<!\s)</code>(?!<code>)")
_LOOKALIKES = {"&#60;": "‹", "&#62;": "›", "&#34;": "”"}
_ITEM = re.compile(r" *(?:-|\d+\.) ")


def to_markdown(written: Written, path: str) -> str:
    # Python-Markdown does not look inside HTML containers, so they go and their content stays.
    text = WRAPPER.sub(_unwrapped, written.markdown)
    text = "\n".join(_laid_out(_without_classes(text).split("\n")))
    text = re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
    folder = "/" + posixpath.dirname(path)
    return resolve_links(written.filled(text), lambda page: posixpath.relpath("/" + page, folder))


def _unwrapped(line: re.Match[str]) -> str:
    summary = re.fullmatch(r"<summary>(.*)</summary>", line[0])
    return f"\n<strong>{summary[1]}</strong>\n" if summary else "\n"


def _without_classes(text: str) -> str:
    replaced = 1
    while replaced:
        text, replaced = _INNERMOST_SPAN.subn(_element, text)
    return _PLAIN_CODE.sub(r"`\1`", text)


def _element(span: re.Match[str]) -> str:
    tag = _ELEMENTS.get(span[1])
    return f"<{tag}>{span[2]}</{tag}>" if tag else span[2]


def _laid_out(lines: list[str]) -> Iterator[str]:
    """Python-Markdown needs a blank line between blocks, and four spaces for each level of list."""
    last = ""
    indents: list[int] = []  # of the items that are open
    for line in lines:
        text = line.strip(" ")
        indent = len(line) - len(line.lstrip(" "))
        block = _block_of(line, last, in_list=bool(indents))
        if block and last and (block != last or block == "heading"):
            yield ""
        if block == "list" and (indent or not last or _ITEM.match(line)):
            indents = [outer for outer in indents if outer < indent]
            text = "    " * len(indents) + text
            indents += [indent] if _ITEM.match(line) else []
        elif block and block != "list":
            indents = []
        last = block
        yield _fit_for_a_title(text) if block == "heading" else text


def _fit_for_a_title(heading: str) -> str:
    """Themes turn a heading's entities back into signs, and print those as HTML in `<title>`."""
    for entity, lookalike in _LOOKALIKES.items():
        heading = heading.replace(entity, lookalike)
    return heading


def _block_of(line: str, last: str, *, in_list: bool) -> str:
    """The kind of block that a line belongs to; empty for a blank line."""
    if not line.strip():
        return ""
    if line.startswith(("|", "#")):
        return "table" if line[0] == "|" else "heading"
    continues = last == "list" or (in_list and line.startswith(" "))
    return "list" if continues or _ITEM.match(line) else "paragraph"
