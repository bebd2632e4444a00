"""The handbook's place in a site's navigation."""

from __future__ import annotations

import itertools
import posixpath
from collections.abc import Iterator, Mapping
from typing import Any

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.utils import dirname_to_title

from mkdocs_harness.site.mkdocs.page import HandbookPage
from mkdocs_harness.site.sections import Contents
from mkdocs_harness.text import escape

# Each page repeats the sidebar, so a longer section shows only its filterable index.
_MOST_SIDEBAR_ENTRIES = 50


def with_placeholder(nav: Any, folder: str) -> Any:
    """`nav` from `mkdocs.yml`, where an entry that names our folder now names our home page."""
    if isinstance(nav, list):
        return [with_placeholder(entry, folder) for entry in nav]
    if isinstance(nav, dict):
        return {title: with_placeholder(entry, folder) for title, entry in nav.items()}
    is_ours = isinstance(nav, str) and posixpath.normpath(nav) == (folder or ".")
    return posixpath.join(folder, "index.md") if is_ours else nav


def add_to_navigation(
    nav: Navigation, written: Any, contents: Contents, pages: Mapping[str, HandbookPage], title: str
) -> None:
    """Put the handbook where its home page stands, or last. `written` is `nav` of `mkdocs.yml`."""
    home = pages["index.md"]
    titles = dict(_titles(written))
    nav.items = _without_inner_pages(nav, pages, titles)
    nav.pages = list(_adopt(nav.items, None))
    parent = home.parent if any(page is home for page in nav.pages) else None
    siblings = parent.children if parent else nav.items
    folder = posixpath.dirname(home.file.src_uri)
    items = list(_items(contents, pages))
    if home.file.src_uri in titles:
        items = [Section(titles[home.file.src_uri], items)]
    elif parent and len(siblings) == 1:
        if parent.title == dirname_to_title(posixpath.basename(folder)):  # which nobody chose
            parent.title = escape.html(title)
    elif folder:
        items = [Section(escape.html(title), items)]
    at = next((i for i, item in enumerate(siblings) if item is home), len(siblings))
    siblings[at : at + 1] = items
    nav.pages = list(_adopt(nav.items, None))
    nav.homepage = nav.homepage or next((page for page in nav.pages if page.is_homepage), None)
    for earlier, later in itertools.pairwise(nav.pages):
        if isinstance(earlier, HandbookPage) or isinstance(later, HandbookPage):
            earlier.next_page, later.previous_page = later, earlier


def _titles(nav: Any) -> Iterator[tuple[str, str]]:
    """The path and title of each entry that has both."""
    if isinstance(nav, list):
        for entry in nav:
            yield from _titles(entry)
    elif isinstance(nav, dict):
        for title, entry in nav.items():
            yield from [(entry, title)] if title and isinstance(entry, str) else _titles(entry)


def _without_inner_pages(
    nav: Navigation, pages: Mapping[str, HandbookPage], titles: Mapping[str, str]
) -> list[StructureItem]:
    """A page has one place. One that the team lists becomes a link, unless a plugin listed all."""
    inner = {id(page) for path, page in pages.items() if path != "index.md"}
    all_are_listed = inner <= set(map(id, nav.pages))
    for page in pages.values():
        page.parent = page.previous_page = page.next_page = None

    def kept(items: list[StructureItem]) -> Iterator[StructureItem]:
        for item in items:
            if isinstance(item, Section) and item.children:
                item.children = list(kept(item.children))
                yield from [item] if item.children else []
            elif not (isinstance(item, Page) and id(item) in inner):
                yield item
            elif not all_are_listed:
                yield Link(titles.get(item.file.src_uri) or str(item.title), item.url)

    return list(kept(nav.items))


def _items(contents: Contents, pages: Mapping[str, HandbookPage]) -> Iterator[StructureItem]:
    for section, plans in contents:
        listed = [plan for plan in plans if plan.listed]
        if len(listed) > _MOST_SIDEBAR_ENTRIES:
            del listed[1:]
        if len(plans) == 1:
            yield pages[plans[0].path]
            continue
        item = Section(section.title, [pages[plan.path] for plan in listed])
        for plan in plans:  # so that a page that is not listed still marks its section
            pages[plan.path].parent = item
        yield item


def _adopt(items: list[StructureItem], parent: Section | None) -> Iterator[Page]:
    """Set each item's parent, and yield the pages in order."""
    for item in items:
        item.parent = parent
        if isinstance(item, Page):
            yield item
        elif isinstance(item, Section):
            yield from _adopt(item.children, item)
