"""A parsed text as the HTML of a page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mkdocs_harness.prose.highlight import highlight
from mkdocs_harness.prose.linking import LinkFor, with_links, with_safe_links
from mkdocs_harness.prose.outline import CODE_BLOCK, code_block
from mkdocs_harness.prose.text import Prose

_HEADING_TAG = re.compile(r"<(/?)h[1-6]\b[^>]*>")
_POSITION = re.compile(r' data-sourcepos="[^"]*"')
_NOT_IN_SLUG = re.compile(r"[^\w -]")
_ALERT = re.compile(r'<div class="markdown-alert markdown-alert-(\w+)">\n<p class="[\w-]+">')
_ADMONITIONS = {"important": "info", "caution": "danger"}  # Material has the others by name
_TASK = re.compile(r"<li>(?=(?:\n<p>)?<input )")
_LINE_BREAK_OR_CODE = re.compile(r"<code[ >].*?</code>|&lt;br ?/?&gt;|&gt;\n(?=&lt;)", re.DOTALL)
_BLANK_LINE = re.compile(r"\n(?=[^\S\n]*+\n)")
# Fences, template braces and tabs are acted on even inside raw HTML, by a host or its plugins.
_INERT = {ord(sign): f"&#{ord(sign)};" for sign in "`~{}\t"}


class RenderedHeading(NamedTuple):
    level: int
    title: str  # plain text, not escaped
    id: str


class Rendered(NamedTuple):
    html: str
    headings: Sequence[RenderedHeading]  # one for each of `Prose.headings`


def render(
    prose: Prose,
    link_for: LinkFor,
    draw: Callable[[str], str],
    id_prefix: str = "",
    top_level: int = 2,
) -> Rendered:
    """`draw` turns the source of a Mermaid fence into HTML."""

    def shown(match: re.Match[str]) -> str:
        language, code, _ = code_block(match)
        return draw(code) if language == "mermaid" else highlight(code, language)

    headings = _headings(prose, id_prefix, top_level)
    anchors = {heading.id.removeprefix(id_prefix): heading.id for heading in headings}
    html = _finished(with_links(prose, link_for, anchors), headings, shown, with_ids=True)
    return Rendered(html, headings)


def render_plain(prose: Prose, top_level: int = 2) -> Rendered:
    """One block of raw HTML that GitHub and Python-Markdown both pass through untouched."""

    def shown(match: re.Match[str]) -> str:
        return f"<pre><code>{match['code']}</code></pre>"

    headings = _headings(prose, "", top_level)
    html = _finished(with_safe_links(prose.html, {}, {}), headings, shown, with_ids=False)
    html = _BLANK_LINE.sub("&#10;", f"<div>\n{html}</div>".translate(_INERT))
    return Rendered(html, headings)


def _headings(prose: Prose, id_prefix: str, top_level: int) -> list[RenderedHeading]:
    """Ids follow GitHub's, so that the text's own `#anchor` links find them."""
    shift = top_level - min((heading.level for heading in prose.headings), default=1)
    repeats: Counter[str] = Counter()
    headings = []
    for level, written, _ in prose.headings:
        title = written.replace("`", "")
        name = slug = _NOT_IN_SLUG.sub("", title.lower()).replace(" ", "-") or "section"
        while repeats[name]:
            name = f"{slug}-{repeats[slug]}"
            repeats[slug] += 1
        repeats[name] += 1
        headings.append(RenderedHeading(min(level + shift, 6), title, id_prefix + name))
    return headings


def _finished(
    html: str,
    headings: Sequence[RenderedHeading],
    shown: Callable[[re.Match[str]], str],
    *,
    with_ids: bool,
) -> str:
    each_twice = (heading for heading in headings for _ in ("opens", "closes"))

    def heading_tag(tag: re.Match[str]) -> str:
        level, _, name = next(each_twice)
        return f'<h{level} id="{name}">' if with_ids and not tag[1] else f"<{tag[1]}h{level}>"

    html = _HEADING_TAG.sub(heading_tag, html)
    if "&lt;br" in html or "&gt;\n&lt;" in html:
        html = _LINE_BREAK_OR_CODE.sub(_line_break, html)
    # Code goes in last, so that nothing here touches what `shown` returns.
    pieces: list[str] = []
    done = 0
    for match in CODE_BLOCK.finditer(html):
        pieces += _in_material_markup(html[done : match.start()]), shown(match)
        done = match.end()
    return "".join(pieces) + _in_material_markup(html[done:])


def _line_break(match: re.Match[str]) -> str:
    """`<br>` breaks a line, as on GitHub. So does the end of a line between two tags."""
    if match[0].startswith("<code"):
        return match[0]
    return "&gt;<br />\n" if match[0].startswith("&gt;") else "<br />"


def _in_material_markup(html: str) -> str:
    html = _POSITION.sub("", html)
    if "<input " in html:
        html = _TASK.sub('<li class="task-list-item">', html)
    return _ALERT.sub(_admonition, html)


def _admonition(alert: re.Match[str]) -> str:
    kind = _ADMONITIONS.get(alert[1], alert[1])
    return f'<div class="admonition {kind}">\n<p class="admonition-title">'
