"""Our pages in Material's search, by way of its events, `search.exclude` and the written index."""

from __future__ import annotations

import copy
import fnmatch
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from mkdocs_harness.site import bundle
from mkdocs_harness.site.mkdocs.page import HandbookPage
from mkdocs_harness.site.standalone import SEARCH_INDEX

Entries = dict[str, list[dict[str, Any]]]  # by the URL of their page

_MATERIALS = "material/search"


def add_to_search(page: HandbookPage, context: Any, config: MkDocsConfig, nav: Any) -> None:
    """As plain words, since parsing its HTML is slow. Any other search plugin reads the page."""
    if search := config.plugins.get(_MATERIALS):
        plain = copy.copy(page)
        plain.content = "".join(
            f'<h2 id="{anchor}">{title}</h2>{text}' if anchor else f'<h1 id="">{title}</h1>{text}'
            for anchor, title, text in page.rendered.sections
        )
        search.on_page_context(context, page=plain, config=config, nav=nav)
        page.meta["search"] = {"exclude": True}


def complete_search(earlier: Entries, gone: Collection[str], config: MkDocsConfig) -> Entries:
    """Under `--dirty`, Material expects one changed page. With more, it repeats some entries and
    loses others. This leaves each page's latest in the index, and returns them for next time."""
    file = Path(config.site_dir, SEARCH_INDEX)
    if _MATERIALS not in config.plugins or not file.exists():
        return {}
    index, pages = json.loads(file.read_bytes()), dict(earlier)
    for entry in index["docs"]:
        url, _, anchor = entry["location"].partition("#")
        kept = pages.get(url, []) if anchor else []  # a page's own entry comes first
        pages[url] = [*(one for one in kept if one["location"] != entry["location"]), entry]
    pages = {url: entries for url, entries in pages.items() if url not in gone}
    index["docs"] = [entry for entries in pages.values() for entry in entries]
    file.write_text(json.dumps(index, separators=(",", ":")), "utf-8")
    return pages


def use_scanning_search(files: Files) -> None:
    """Material's worker indexes every word on each visit, which takes seconds on a large harness.

    Ours scans the same text instead, so it answers at once, and in any script.
    """
    for file in list(files):
        if fnmatch.fnmatch(file.src_uri, bundle.MATERIALS_WORKER):
            file.content_bytes = bundle.SEARCH_WORKER.read_bytes()
        elif file.src_uri.startswith(bundle.MATERIALS_SEARCH):
            files.remove(file)
