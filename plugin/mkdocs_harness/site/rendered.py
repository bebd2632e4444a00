"""A finished page, with all that a site needs to know of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape, unescape
from typing import NamedTuple

from mkdocs_harness.site.addresses import links_in, resolve_links
from mkdocs_harness.site.to_html import anchors, to_html, without_tags
from mkdocs_harness.site.writer import Written

_HEADING = re.compile(r'<h([1-6]) id="([^"]+)"[^>]*>(.*?)</h\1>', re.DOTALL)
# Without its patches, the report can be searched before they have been tried. A block's words lead
# to its own page, and not to each table that repeats them.
_UNSEARCHED = re.compile(
    r'(?s)<div class="harness-diagram"[^\n]*|<div class="harness-patch">.*?</details>'
    r'|<span class="harness-brief".*?</span>'
)
_FINDINGS = '<details class="harness-findings'
_INLINE = re.compile(r"</?(?:a|span|code|strong|em)\b[^<>]*>")
_FACTS_HEADER = re.compile(r"<thead>\s*<tr>\s*<th>Fact</th>\s*<th>Value</th>\s*</tr>\s*</thead>")
_NEXT_CELL = re.compile(r"(?:</t[dh]>\s*<t[dh]\b[^<>]*>)++(?!</t)")
_NEXT_ROW = re.compile(r"</tr>(?=\s*<tr>|\s*</thead>\s*<tbody>)")


class Rendered(NamedTuple):
    html: str
    links: set[tuple[str, str]]  # page and anchor
    anchors: set[str]
    headings: list[tuple[int, str, str]]  # level, anchor and escaped title
    sections: list[tuple[str, str, str]]  # to search: anchor, escaped title and escaped words


def rendered(written: Written, url_of: Callable[[str], str], *, is_block: bool) -> Rendered:
    html = to_html(written)
    _, *parts = _HEADING.split(html)
    headings, sections = [], []
    for level, anchor, title, body in zip(*[iter(parts)] * 4, strict=True):
        title = without_tags(title).strip()
        headings.append((int(level), anchor, title))
        # What we derive of a block reads alike on every page, and would drown what is its own.
        if level == "1" or not is_block or anchor.startswith("text"):
            own = body.partition(_FINDINGS)[0]
            sections.append(("" if level == "1" else anchor, _words(title), _words(own)))
    return Rendered(resolve_links(html, url_of), links_in(html), anchors(html), headings, sections)


def dead_links(pages: Mapping[str, Rendered]) -> Iterator[str]:
    """A line for each, given every page by its path."""
    for origin, page in pages.items():
        for path, anchor in sorted(page.links):
            if path not in pages or (anchor and anchor not in pages[path].anchors):
                yield f"{origin} has a dead link to {path}#{anchor}"


def _words(html: str) -> str:
    html = _INLINE.sub("", _UNSEARCHED.sub("", html))
    if "<table" in html:  # a snippet is one line, in which cells would run together
        html = _NEXT_ROW.sub("|", _NEXT_CELL.sub(" · ", _FACTS_HEADER.sub("", html)))
    words = " ".join(without_tags(html, " ").split())
    return escape(unescape(words), quote=False)  # as Material's own index has them
