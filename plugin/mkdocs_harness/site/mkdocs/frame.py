"""Renders Material's unchanging parts once for each section, not once for each page."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Mapping
from html import unescape
from types import SimpleNamespace
from typing import Any

from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import normalize_url
from mkdocs.utils.templates import TemplateContext

from mkdocs_harness.site.mkdocs.page import HandbookPage

Context = Mapping[str, Any]
Render = Callable[[Context], str]

_MKDOCS_CONTEXT = set(TemplateContext.__annotations__)
_GAP = re.compile("\0([a-z]+)\0")
_CONTENTS = re.compile(r'<nav class="md-nav md-nav--secondary".*?</nav>', re.DOTALL)
_ACTIVE_ENTRY = (
    '<li class="md-nav__item md-nav__item--active">'
    '<input class="md-nav__toggle md-toggle" type="checkbox" id="__toc">'
    '<label class="md-nav__link md-nav__link--active" for="__toc">'
    '<span class="md-ellipsis">{title}</span><span class="md-nav__icon md-icon"></span></label>'
    '<a href="{url}" class="md-nav__link md-nav__link--active">'
    '<span class="md-ellipsis">{title}</span></a>{contents}</li>'
)


class Frames:
    """A frame is used only if it gives what the theme itself gives for the first page."""

    def __init__(self) -> None:
        self._frames: dict[object, _Frame | None] = {}

    def render(self, by_theme: Render, context: Context) -> str:
        page = context.get("page")
        if not (isinstance(page, HandbookPage) and page.block and _entries(page)):
            return by_theme(context)
        others_data = repr([_but(page.meta, {"title"}), _but(context, _MKDOCS_CONTEXT)])
        key = (id(page.parent), bool(page.previous_page), bool(page.next_page), others_data)
        if key not in self._frames:
            frame = _Frame(by_theme, context, page)
            is_faithful = _squeezed(frame.around(page)) == _squeezed(by_theme(context))
            self._frames[key] = frame if is_faithful else None
        found = self._frames[key]
        return found.around(page) if found else by_theme(context)


class _Frame:
    """A page of the theme, with gaps for all that differs within a section."""

    def __init__(self, by_theme: Render, context: Context, page: HandbookPage) -> None:
        stand_in = _stand_in(page)
        page.active, stand_in.active = False, True
        html = by_theme({**context, "page": stand_in})
        page.active = True
        html = re.sub(r"\n\s+", "\n", html).replace('"/\0', '"\0')
        html = re.sub(
            r'<li class="md-nav__item">\s*<a href=.*?</li>', _tight, html, flags=re.DOTALL
        )
        self._html = html.replace(_entry("#\0toc\0", "\0toc\0"), "\0toc\0").replace("<h1\0", "\0")
        contents = _CONTENTS.search(self._html)
        self._contents = contents[0] if contents else ""

    def around(self, page: HandbookPage) -> str:
        title = str(page.title)
        own_url = normalize_url(page.url, page)
        name = page.url.rstrip("/").rpartition("/")[2]
        listed_url = f"../{name}/" if own_url == "./" else own_url
        active = _ACTIVE_ENTRY.format(title=title, url=own_url, contents=self._contents)
        values = {
            "title": title,
            "content": page.content or "",
            "top": page.toc.items[0].id,
            "toc": _contents(_entries(page)),
            "canonical": page.canonical_url or "",
            "previous": normalize_url(page.previous_page.url, page) if page.previous_page else "",
            "next": normalize_url(page.next_page.url, page) if page.next_page else "",
        }
        html = self._html.replace(_entry(listed_url, title), active, 1)
        return _GAP.sub(lambda gap: values[gap[1]], html)


def _but(values: Context, known: set[str]) -> Context:
    return {key: value for key, value in values.items() if key not in known}


def _stand_in(page: HandbookPage) -> Any:
    stand_in: Any = copy.copy(page)
    stand_in.file = copy.copy(page.file)
    stand_in.file.url = re.sub(r"[^/.]+(?=/$|\.html$)", "-", page.url)  # no block's page
    stand_in.title = "\0title\0"
    stand_in.meta = {**page.meta, "title": stand_in.title}
    stand_in.content = "<h1\0content\0"  # Material adds a heading to a page that has none
    heading = AnchorLink("", "\0top\0", 1)
    heading.children = [AnchorLink("\0toc\0", "\0toc\0", 2)]
    stand_in.toc = TableOfContents([heading])
    stand_in.canonical_url = page.canonical_url and "\0canonical\0"
    # With a slash before them, these are not made relative.
    stand_in.previous_page = page.previous_page and SimpleNamespace(url="/\0previous\0", title="")
    stand_in.next_page = page.next_page and SimpleNamespace(url="/\0next\0", title="")
    return stand_in


def _entries(page: HandbookPage) -> list[AnchorLink]:
    return next((title.children for title in page.toc), [])


def _contents(entries: Iterable[AnchorLink]) -> str:
    return "".join(_entry(entry.url, entry.title, entry.children) for entry in entries)


def _entry(url: str, title: str, children: list[AnchorLink] | None = None) -> str:
    link = f'<a href="{url}" class="md-nav__link"><span class="md-ellipsis">{title}</span></a>'
    if children:
        link += (
            f'<nav class="md-nav" aria-label="{title}">'
            f'<ul class="md-nav__list">{_contents(children)}</ul></nav>'
        )
    return f'<li class="md-nav__item">{link}</li>'


def _tight(entry: re.Match[str]) -> str:
    return re.sub(r"\s*\n", "", entry[0])


def _squeezed(html: str) -> str:
    return "".join(unescape(html).split())
