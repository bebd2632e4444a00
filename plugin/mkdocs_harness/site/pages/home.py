"""The handbook's home page."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.site.addresses import FOLDERS
from mkdocs_harness.site.handbook import Handbook, PagePlan


def pages(book: Handbook) -> Iterator[PagePlan]:
    kinds = [(kind, folder, len(book.blocks_of(kind))) for kind, folder in FOLDERS.items()]
    yield PagePlan("index.md", "Start here", "home.md", lambda: {"kinds": kinds})
