"""A parsed text as the HTML of a page: as GitHub shows it, but with nothing hidden."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from mkdocs_harness.markdown.elements import Element, Inline, Markdown
from mkdocs_harness.markdown.highlight import highlight
from mkdocs_harness.markdown.tags import Tag, comments, fold_tags, line_pairs

_NOT_IN_SLUG = re.compile(r"[^\w -]")
_BLANK_LINE = re.compile(r"\n(?=[^\S\n]*+\n)")
_WEB = ("http://", "https://", "mailto:")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//|$", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^([\w-]{1,40})\]")
_DEFINITION = re.compile(r"^\[\^([\w-]{1,40})\]:", re.MULTILINE)
_FOLD = re.compile(r"(</?(?:details|summary)>)")
_COMMENT = 'class="harness-aside" title="A comment: the model reads it, and GitHub hides it"'
_TAGS = {"code": "code", "emphasis": "em", "strong": "strong", "struck": "del"}
_ADMONITIONS = {"important": "info", "caution": "danger"}  # Material has the others by name
_BOXES = {
    "[ ]": '<input type="checkbox" disabled="" /> ',
    "[x]": '<input type="checkbox" checked="" disabled="" /> ',
}
# Fences, template braces and tabs are acted on even inside raw HTML, by a host or its plugins.
_INERT = {ord(sign): f"&#{ord(sign)};" for sign in "`~{}\t"}


class Hyperlink(NamedTuple):
    """A part of an element's text to make a link of. If it is one already, where that leads."""

    start: int
    end: int
    href: str  # ready for an attribute


class RenderedHeading(NamedTuple):
    level: int
    title: str  # plain text, not escaped
    id: str


class RenderedText(NamedTuple):
    html: str
    headings: Sequence[RenderedHeading]  # one for each heading of the text


def render(
    markdown: Markdown,
    hyperlinks: Mapping[Element, Sequence[Hyperlink]],
    draw: Callable[[str], str],
    id_prefix: str = "",
    top_level: int = 2,
    locate: Callable[[str], str | None] = lambda _: None,
) -> RenderedText:
    """`draw` turns a Mermaid fence into HTML, and `locate` a link to a file into an href."""

    def shown(code: Element) -> str:
        return draw(code.text) if code.info == "mermaid" else highlight(code.text, code.info)

    headings = _headings(markdown, id_prefix, top_level)
    anchors = {heading.id.removeprefix(id_prefix): heading.id for heading in headings.values()}
    notes = {label: f"{id_prefix}note.{label}" for label in _footnotes(markdown)}
    html = _Renderer(headings, anchors, notes, hyperlinks, locate, shown).blocks(markdown.root)
    return RenderedText(html, list(headings.values()))


def render_plain(markdown: Markdown, top_level: int = 2) -> RenderedText:
    """One block of raw HTML that GitHub and Python-Markdown both pass through untouched."""

    def shown(code: Element) -> str:
        return f"<pre><code>{_escaped(code.text)}</code></pre>"

    headings = _headings(markdown, "", top_level)
    notes = dict.fromkeys(_footnotes(markdown), "")
    html = _Renderer(headings, {}, notes, {}, lambda _: None, shown).blocks(markdown.root)
    html = _BLANK_LINE.sub("&#10;", f"<div>\n{html}</div>".translate(_INERT))
    return RenderedText(html, list(headings.values()))


def _headings(markdown: Markdown, id_prefix: str, top_level: int) -> dict[Element, RenderedHeading]:
    """Ids follow GitHub's, so that the text's own `#anchor` links find them."""
    written = markdown.of_kind("heading")
    shift = top_level - min((heading.level for heading in written), default=1)
    repeats: Counter[str] = Counter()
    headings = {}
    for heading in written:
        title = " ".join(heading.text.split()).replace("`", "")
        name = slug = anchor_of(title) or "section"
        while repeats[name]:
            name = f"{slug}-{repeats[slug]}"
            repeats[slug] += 1
        repeats[name] += 1
        headings[heading] = RenderedHeading(min(heading.level + shift, 6), title, id_prefix + name)
    return headings


def file_addresses(markdown: Markdown) -> Iterator[str]:
    """Each that `render` asks to `locate`."""
    addresses = (link.address for one in markdown.elements for link in one.inlines if link.address)
    return (one for one in addresses if one[0] != "#" and not _ELSEWHERE.match(one))


def heading_names(markdown: Markdown) -> set[str]:
    """What a link to one of its sections has after the `#`."""
    return {heading.id for heading in _headings(markdown, "", 1).values()}


def _footnotes(markdown: Markdown) -> list[str]:
    paragraphs = markdown.of_kind("paragraph") if "[^" in markdown.content else []
    return [label for one in paragraphs for label in _DEFINITION.findall(one.text)]


def anchor_of(title: str) -> str:
    return _NOT_IN_SLUG.sub("", title.lower()).replace(" ", "-")


def _escaped(text: str) -> str:
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def _with_breaks(html: str) -> str:
    """The end of a line between two tags breaks it."""
    return html.replace("&gt;\n&lt;", "&gt;<br />\n&lt;")


class _Mark(NamedTuple):
    start: int
    end: int
    opening: str
    closing: str
    lead: int = 0  # how many characters at its start are markup, and not shown
    trail: int = 0


class _Renderer(NamedTuple):
    headings: Mapping[Element, RenderedHeading]
    anchors: Mapping[str, str]  # the id for each `#anchor` that the text may use; none for no ids
    notes: Mapping[str, str]  # the id for each footnote's label, or "" for no ids
    hyperlinks: Mapping[Element, Sequence[Hyperlink]]
    locate: Callable[[str], str | None]
    shown: Callable[[Element], str]

    def blocks(self, parent: Element, tight: bool = False) -> str:
        flow = list(_flow(parent))
        folds: dict[Element, list[Tag]] = {}
        for tag in fold_tags([one for one in flow if one.tags]):
            folds.setdefault(tag.element, []).append(tag)
        return "".join(
            [
                self._fold(one, folds[one]) if one in folds else self._block(one, tight)
                for one in flow
            ]
        )

    def _fold(self, element: Element, tags: Sequence[Tag]) -> str:
        """A paragraph in which a `<details>` or its summary starts or ends."""
        marks = [_Mark(tag.start, tag.end, tag.text, "", tag.end - tag.start) for tag in tags]
        parts = _FOLD.split(self._inline(element, marks))
        for at in range(0, len(parts), 2):
            is_bare = not parts[at].strip() or parts[at + 1 : at + 2] == ["</summary>"]
            parts[at] = parts[at] if is_bare else f"<p>{parts[at].strip()}</p>"
        return "".join(parts) + "\n"

    def _block(self, element: Element, tight: bool) -> str:
        if element.kind == "list":
            items = "".join([self._item(item, element.tight) for item in element.children])
            tag = "ul" if element.number is None else "ol"
            start = "" if element.number in (None, 1) else f' start="{element.number}"'
            return f"<{tag}{start}>\n{items}</{tag}>\n"
        if element.kind == "table":
            return self._table(element)
        if element.kind == "quote":
            return self._quote(element)
        if element.kind == "comment":
            return (
                f"<div {_COMMENT}>{self._own_part(element, False)}\n{self.blocks(element)}</div>\n"
            )
        return f"{self._own_part(element, tight)}\n"

    def _own_part(self, element: Element, tight: bool) -> str:
        if element.kind == "code":
            return self.shown(element)
        if element.kind == "rule":
            return "<hr />"
        text = self._inline(element)
        if element.kind == "heading":
            level, _, name = self.headings[element]
            attribute = f' id="{name}"' if self.anchors else ""
            return f"<h{level}{attribute}>{text}</h{level}>"
        if element.kind == "tag":
            return f'<p class="harness-tag">{text}</p>'
        if self.notes and _DEFINITION.match(element.text):
            return f'<p class="harness-footnote">{text}</p>'
        return text if tight else f"<p>{text}</p>"

    def _item(self, item: Element, tight: bool) -> str:
        text = _BOXES.get(item.info, "") + self._inline(item)
        if text and not tight:
            text = f"\n<p>{text}</p>"
        if item.children or (text and not tight):
            text += "\n" + self.blocks(item, tight)
        return f'<li class="task-list-item">{text}</li>\n' if item.info else f"<li>{text}</li>\n"

    def _quote(self, quote: Element) -> str:
        if not quote.info:
            return f"<blockquote>\n{self.blocks(quote)}</blockquote>\n"
        kind = _ADMONITIONS.get(quote.info, quote.info)
        title = f'<p class="admonition-title">{quote.info.title()}</p>'
        return f'<div class="admonition {kind}">\n{title}\n{self.blocks(quote)}</div>\n'

    def _table(self, table: Element) -> str:
        header, *rows = table.children
        body = "".join([self._row(row, "td") for row in rows])
        body = body and f"<tbody>\n{body}</tbody>\n"
        return f"<table>\n<thead>\n{self._row(header, 'th')}</thead>\n{body}</table>\n"

    def _row(self, row: Element, tag: str) -> str:
        cells = ""
        for cell in row.children:
            alignment = cell.info and f' align="{cell.info}"'
            cells += f"<{tag}{alignment}>{self._inline(cell)}</{tag}>\n"
        return f"<tr>\n{cells}</tr>\n"

    def _inline(self, element: Element, folds: Sequence[_Mark] = ()) -> str:
        text = element.text
        if not (element.inlines or element.tags or self.notes or element in self.hyperlinks):
            return _with_breaks(_escaped(text))
        pieces: list[str] = []
        opened = [_Mark(0, len(text), "", "")]
        done = 0
        marks = sorted(self._marks(element, folds), key=lambda mark: (mark.start, -mark.end))
        for mark in (*marks, None):
            while opened and (mark is None or (opened[1:] and opened[-1].end <= mark.start)):
                ended = opened.pop()
                pieces += _escaped(text[done : ended.end - ended.trail]), ended.closing
                done = ended.end
            if mark:
                pieces += _escaped(text[done : mark.start]), mark.opening
                done = mark.start + mark.lead
                opened.append(mark)
        return _with_breaks("".join(pieces))

    def _marks(self, element: Element, folds: Sequence[_Mark]) -> Iterator[_Mark]:
        """No link that is dead or nested, and no image for a browser to fetch."""
        ours = {(start, end): href for start, end, href in self.hyperlinks.get(element, ())}
        edges: set[int] = set()  # of the marks, and all places within a link
        linked_until = 0
        for inline in element.inlines:
            kind, start, end, *_ = inline
            edges.update((start, end))
            if kind == "break":
                yield _Mark(start, start, "<br />", "")
            elif kind in _TAGS:
                if kind == "code" and start >= linked_until:
                    href = ours.pop((start + 1, end - 1), None)
                    yield from [_mention(start, end, href)] if href else []
                ticks = int(kind == "code")
                yield _Mark(start, end, f"<{_TAGS[kind]}>", f"</{_TAGS[kind]}>", ticks, ticks)
            else:
                opening = self._opening(inline, ours.pop((start, end), None))
                opening = opening if start >= linked_until else ""
                if opening:
                    linked_until = end
                    edges.update(range(start, end))
                unnamed = "image" * (kind == "image" and start == end)
                yield _Mark(start, end, opening + unnamed, opening and "</a>")
        if element.tags or self.notes:
            for mark in (*folds, *_tag_marks(element), *self._note_marks(element, edges)):
                edges.update(range(mark.start, mark.start + mark.lead + 1))
                edges.update(range(mark.end - mark.trail, mark.end + 1))
                yield mark
        for (start, end), href in ours.items():
            if edges.isdisjoint(range(start + 1, end)) and not {start, start + 1} <= edges:
                yield _mention(start, end, href)

    def _note_marks(self, element: Element, edges: set[int]) -> list[_Mark]:
        """Footnotes keep their labels and their places, as the model reads them."""
        code = [one[1:3] for one in element.inlines if one.kind == "code"]
        taken = edges.union(*(range(*span) for span in (*code, *element.tags)))
        marks = []
        for found in _FOOTNOTE.finditer(element.text):
            (start, end), name = found.span(), self.notes.get(found[1])
            if name is None or not taken.isdisjoint(range(start + 1, end)):
                continue
            opening, closing = (
                (f'<sup><a href="#{name}">', "</a></sup>") if name else ("<sup>", "</sup>")
            )
            if element.kind == "paragraph" and _DEFINITION.match(element.text, start):
                opening = "<br />" * bool(start) + (f'<sup id="{name}">' if name else "<sup>")
                marks.append(_Mark(start, end + 1, opening, "</sup>", 2, 2))
            else:
                marks.append(_Mark(start, end, opening, closing, 2, 1))
        return marks

    def _opening(self, link: Inline, href: str | None) -> str:
        if link.address.lower().startswith(_WEB):
            href = _escaped(quote(link.address, safe="%/:=&?~#+!$,;@()*"))
        elif link.address.startswith("#"):
            anchor = self.anchors.get(unquote(link.address[1:]).lower())
            href = anchor and f"#{anchor}"
        elif not _ELSEWHERE.match(link.address):
            href = self.locate(link.address) or href
        title = link.title and f' title="{_escaped(link.title)}"'
        return f'<a href="{href}"{title}>' if href else ""


def _flow(parent: Element) -> Iterator[Element]:
    """The blocks that stand side by side in HTML, where a heading or a tag holds nothing."""
    for element in parent.children:
        yield element
        if element.kind in ("heading", "tag", "code"):
            yield from _flow(element)


def _tag_marks(element: Element) -> Iterator[_Mark]:
    for first, last in line_pairs(element):
        yield _Mark(first.start, last.end, first.text, last.text, len(first.text), len(last.text))
    for _, start, end in comments(element) if element.kind != "comment" else ():
        yield _Mark(start, end, f"<span {_COMMENT}>", "</span>")


def _mention(start: int, end: int, href: str) -> _Mark:
    return _Mark(start, end, f'<a class="harness-mention" href="{href}">', "</a>")
