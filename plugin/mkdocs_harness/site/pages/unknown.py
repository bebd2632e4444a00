"""A section's pages while the config cannot be read. They state nothing that it could change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.site.addresses import FOLDERS
from mkdocs_harness.site.handbook import Handbook, PagePlan, Section
from mkdocs_harness.site.pages.blocks import pages_of_blocks
from mkdocs_harness.site.pages.home_set_up import guide_links

_KINDS = {folder: kind for kind, folder in FOLDERS.items()}


def pages(book: Handbook, section: Section, sections: Sequence[Section]) -> Iterator[PagePlan]:
    """The first keeps its address, so that links to the section still lead somewhere."""
    lists = [
        (_first_page(one), one.title, own)
        for one in (sections if section.folder == "index" else [section])
        if one.folder in _KINDS and (own := book.blocks_of(_KINDS[one.folder]))
    ]
    if lists or section.folder not in _KINDS:
        context = {"unread": book.harness.unread_for(), "lists": lists}
        is_home = section.folder == "index"
        yield PagePlan(
            _first_page(section),
            section.title,
            "unknown/home.md" if is_home else "unknown/section.md",
            lambda: {**context, **(guide_links(book) if is_home else {})},
            listed=is_home or bool(lists),
        )
    if kind := _KINDS.get(section.folder):
        yield from pages_of_blocks(book, kind, lambda book, block: {})


def _first_page(section: Section) -> str:
    is_one_page = section.folder in ("index", "config", "assistants")
    return f"{section.folder}.md" if is_one_page else f"{section.folder}/index.md"
