"""The handbook's place in a site's navigation."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from mkdocs_harness.site.mkdocs.page import HandbookPage
from mkdocs_harness.site.sections import Contents
from mkdocs_harness.text import escape

# Each page repeats the sidebar, so a longer section shows only its filterable index.
_MOST_SIDEBAR_ENTRIES = 50


def with_placeholder(nav: Any, folder: str) -> Any:
    """`nav` from `mkdocs.yml`, where an entry that names our folder now holds our home page."""
    home = f"{folder}/index.md"
    if isinstance(nav, list):
        return [with_placeholder(entry, folder) for entry in nav]
    if isinstance(nav, dict):
        placed = {title: with_placeholder(entry, folder) for title, entry in nav.items()}
        return {title: [home] if entry == home else entry for title, entry in placed.items()}
    return home if nav in (folder, f"{folder}/") else nav


def add_to_navigation(
    nav: Navigation, contents: Contents, pages: Mapping[str, HandbookPage], title: str | None
) -> None:
    """Put the handbook where its home page stands, or last. With no title, it is no section."""
    home = pages["index.md"]
    items = list(_items(contents, pages))
    parent = home.parent
    siblings = parent.children if parent else nav.items
    if title is not None and not (parent and len(siblings) == 1):
        items = [Section(escape.html(title), items)]
    at = next((i for i, item in enumerate(siblings) if item is home), len(siblings))
    siblings[at : at + 1] = items
    nav.pages = list(_adopt(nav.items, None))
    nav.homepage = nav.homepage or next((page for page in nav.pages if page.is_homepage), None)
    for earlier, later in itertools.pairwise(nav.pages):
        earlier.next_page, later.previous_page = later, earlier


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
