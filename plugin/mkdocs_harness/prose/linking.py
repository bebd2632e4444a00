"""Decides which links a rendered text has: its mentions become links, and unsafe ones text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from urllib.parse import unquote

from mkdocs_harness.prose.mentions import link_path
from mkdocs_harness.prose.records import Mention, Passage
from mkdocs_harness.prose.text import Prose

LinkFor = Callable[[Mention], str | None]  # gives an `href` that is ready for an attribute

_OURS = '<a class="harness-mention" href="{}">{}</a>'
_PIECE = re.compile(r"</t[dh]>\n|<[^>]*>|&\w+;|[^<&]+")
_WIDTHS = {"<code>": 1, "</code>": 1, "</td>\n": 3, "</th>\n": 3}  # in a passage's text
_LINK_TAG = re.compile(
    r'<(?:/a|a class=[^>]*|a href="(?P<href>[^"]*)"(?P<title>[^>]*)'
    r'|img src="(?P<src>[^"]*)" alt="(?P<alt>[^"]*)"[^>]*)>'
)
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)


def with_links(prose: Prose, link_for: LinkFor, anchors: Mapping[str, str]) -> str:
    """`anchors` gives the id for each `#anchor` that the text may use."""
    files: dict[str, str] = {}
    by_passage: dict[Passage, list[tuple[Mention, str]]] = {}
    for mention in prose.mentions:
        if mention.in_code or not (href := link_for(mention)):
            continue
        if mention.form == "link":
            files[mention.name] = href
        else:
            by_passage.setdefault(mention.passage, []).append((mention, href))
    pieces: list[str] = []
    done = 0
    for passage, linked in sorted(by_passage.items(), key=lambda entry: entry[0].span):
        for start, end, href in _places(prose.html, passage, linked):
            pieces += prose.html[done:start], _OURS.format(href, prose.html[start:end])
            done = end
    return with_safe_links("".join(pieces) + prose.html[done:], files, anchors)


def _places(
    html: str, passage: Passage, linked: list[tuple[Mention, str]]
) -> Iterator[tuple[int, int, str]]:
    """Where each mention stands in the HTML. One that markup cuts in two is passed over."""
    waiting = linked[::-1]
    offset = -1 if passage.kind == "row" else 0  # a row's HTML opens with a line break
    for piece in _PIECE.finditer(html, *passage.span):
        text = piece[0]
        if text[0] in "<&":
            offset += _WIDTHS.get(text, text[0] == "&")
            continue
        while waiting and waiting[-1][0].start < offset + len(text):
            mention, href = waiting.pop()
            if offset <= mention.start and mention.end <= offset + len(text):
                start, end = (piece.start() + at - offset for at in (mention.start, mention.end))
                if html.endswith("<code>", 0, start) and html.startswith("</code>", end):
                    start, end = start - len("<code>"), end + len("</code>")
                yield start, end, href
        offset += len(text)


def with_safe_links(html: str, files: Mapping[str, str], anchors: Mapping[str, str]) -> str:
    """No link that is dead, nested or not to the web, and no image for a browser to fetch."""
    is_kept: list[bool] = []  # for each link that is open

    def opening(tag: re.Match[str]) -> str:
        href = tag["href"]
        if href is None or _WEB.match(href):
            return tag[0]
        if href.startswith("#"):
            anchor = anchors.get(unquote(href[1:]).lower())
            return f'<a href="#{anchor}"{tag["title"]}>' if anchor else ""
        file = files.get(link_path(href))
        return f'<a href="{file}"{tag["title"]}>' if file else ""

    def replacement(tag: re.Match[str]) -> str:
        if tag[0] == "</a>":
            return "</a>" if is_kept.pop() else ""
        if (src := tag["src"]) is not None:
            text = tag["alt"] or "image"
            return f'<a href="{src}">{text}</a>' if _WEB.match(src) and not any(is_kept) else text
        kept = "" if any(is_kept) else opening(tag)
        is_kept.append(bool(kept))
        return kept

    return _LINK_TAG.sub(replacement, html)
