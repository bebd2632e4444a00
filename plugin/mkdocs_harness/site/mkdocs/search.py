"""Hands our pages to Material's search as plain words, since parsing their HTML is slow."""

from __future__ import annotations

import fnmatch
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from mkdocs_harness.site.mkdocs.page import HandbookPage

_WORKER = Path(__file__).parent.parent / "assets/workers/search.js"


def add_to_search(page: HandbookPage, config: MkDocsConfig) -> None:
    """Any other search plugin reads the page as it reads all others."""
    index: Any = getattr(config.plugins.get("material/search"), "search_index", None)
    if index is not None:
        page.meta["search"] = {"exclude": True}
        for anchor, title, text in page.rendered.sections:
            section = SimpleNamespace(id=anchor, title=[title], text=[text])
            index.create_entry_for_section(section, (), page.url, page)


def forget_in_search(urls: set[str], config: MkDocsConfig) -> None:
    """Under `--dirty`, Material keeps its last index and replaces just one page's entries."""
    last: Any = getattr(config.plugins.get("material/search"), "search_index_prev", None)
    if last is not None:
        last.entries = [one for one in last.entries if one["location"].split("#")[0] not in urls]


def use_scanning_search(files: Files) -> None:
    """Material's worker indexes every word on each visit, which takes seconds on a large harness.

    Ours scans the same text instead, so it answers at once, and in any script.
    """
    for file in list(files):
        if fnmatch.fnmatch(file.src_uri, "assets/javascripts/workers/search.*.min.js"):
            file.content_bytes = _WORKER.read_bytes()
        elif file.src_uri.startswith(("assets/javascripts/lunr/", "assets/javascripts/workers/")):
            files.remove(file)
