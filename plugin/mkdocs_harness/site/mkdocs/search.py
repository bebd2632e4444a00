"""Our pages in Material's search, by way of its events, its options and the written index."""

from __future__ import annotations

import copy
import fnmatch
import json
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from mkdocs_harness.cache import by_identity
from mkdocs_harness.grouping import group_by
from mkdocs_harness.site import bundle
from mkdocs_harness.site.mkdocs.other_plugins import is_translated
from mkdocs_harness.site.mkdocs.page import HandbookPage
from mkdocs_harness.site.standalone import SEARCH_INDEX

Entry = dict[str, Any]
Entries = dict[str, list[Entry]]  # by the URL of their page

_MATERIALS = "material/search"


class Search:
    """If the site `is_repeated`, a page that has not changed keeps its entries."""

    def __init__(self, *, is_repeated: bool = False, is_dirty: bool = False) -> None:
        self._is_repeated, self._is_dirty = is_repeated, is_dirty
        self._entries: Entries = {}  # as last written
        self.begin()

    def begin(self) -> None:
        self._urls: list[str] = []  # of every page of this build, in order
        self._spared: list[str] = []

    def note(self, page: Page) -> None:
        self._urls.append(page.url)

    def add(
        self, page: HandbookPage, context: Any, config: MkDocsConfig, *, is_unchanged: bool
    ) -> Callable[[], object]:
        """As plain words, since parsing its HTML is slow. Any other search plugin reads the page.

        Material's is then off, or it would scan the HTML too. Returns what turns it on again.
        """
        search = config.plugins.get(_MATERIALS)
        if not (search and search.config["enabled"]):
            return lambda: None
        if is_unchanged and page.url in self._entries:
            self._spared.append(page.url)
        else:
            self._entries.pop(page.url, None)  # now, since this build may fail
            search.on_page_context(context, page=_plain(page), config=config, nav=context["nav"])
        search.config["enabled"] = False
        return partial(search.config.update, enabled=True)

    def complete(self, gone: Collection[str], config: MkDocsConfig) -> None:
        """Puts what was kept into the index that Material has written."""
        file = Path(config.site_dir, SEARCH_INDEX)
        # mkdocs-static-i18n has the index written once more, from what Material was given.
        is_kept = self._is_dirty or (self._is_repeated and not is_translated(config))
        if not (is_kept and _MATERIALS in config.plugins and file.exists()):
            return
        index = json.loads(file.read_bytes())
        written = index.pop("docs")
        self._entries = self._latest(written, gone) if self._is_dirty else self._joined(written)
        docs = ",".join(map(_members, self._entries.values()))
        file.write_text(f'{{{_members(index)},"docs":[{docs}]}}', "utf-8")

    def _joined(self, written: list[Entry]) -> Entries:
        pages = group_by(written, _url) | {url: self._entries[url] for url in self._spared}
        return {url: pages[url] for url in (*self._urls, *pages) if url in pages}

    def _latest(self, written: list[Entry], gone: Collection[str]) -> Entries:
        """Under `--dirty`, Material expects one changed page. With more, it repeats some entries
        and loses others."""
        pages = dict(self._entries)
        for entry in written:
            url, _, anchor = entry["location"].partition("#")
            kept = pages.get(url, []) if anchor else []  # a page's own entry comes first
            pages[url] = [*(one for one in kept if one["location"] != entry["location"]), entry]
        return {url: entries for url, entries in pages.items() if url not in gone}


@by_identity
def _members(collection: object) -> str:
    """As JSON, less its brackets."""
    return json.dumps(collection, separators=(",", ":"))[1:-1]


def _plain(page: HandbookPage) -> HandbookPage:
    plain = copy.copy(page)
    plain.content = "".join(
        f'<h2 id="{anchor}">{title}</h2>{text}' if anchor else f'<h1 id="">{title}</h1>{text}'
        for anchor, title, text in page.rendered.sections
    )
    return plain


def _url(entry: Entry) -> str:
    return str(entry["location"]).partition("#")[0]


def use_scanning_search(files: Files) -> None:
    """Material's worker indexes every word on each visit, which takes seconds on a large harness.

    Ours scans the same text instead, so it answers at once, and in any script. A plugin cannot
    override a theme's block, so it overrides the file. If that moves, Material's search stays.
    """
    workers = [one for one in files if fnmatch.fnmatch(one.src_uri, bundle.MATERIALS_WORKER)]
    for file in list(files) if workers else ():
        if file in workers:
            file.content_bytes = bundle.SEARCH_WORKER.read_bytes()
        elif file.src_uri.startswith(bundle.MATERIALS_SEARCH):
            files.remove(file)
