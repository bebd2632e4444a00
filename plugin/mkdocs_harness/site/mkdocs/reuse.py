"""Spares a rebuild the theme's work on each of our pages that would come out as it did before."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

_NOTHING = jinja2.Template("")


def is_stock(config: MkDocsConfig) -> bool:
    """A team's own templates and filters may depend on what no key of a cache would show."""
    return not (config.theme.custom_dir or config.hooks)


class Reuse:
    def __init__(self) -> None:
        self._site: object = None
        self._inputs: dict[str, object] = {}  # by URL
        self._outputs: dict[str, str] = {}

    def plan(
        self, pages: Collection[Page], nav: Navigation, files: Files, config: MkDocsConfig
    ) -> None:
        """Gives each page that is unchanged a template that costs nothing."""
        sources = [config.config_file_path, *(file.abs_src_path for file in files)]
        site = repr([config.theme, config.extra, *map(_stamp, sources), *_titles(nav.items)])
        inputs: dict[str, object] = {page.url: (page.content, repr(page.meta)) for page in pages}
        self._outputs = {
            url: output
            for url, output in self._outputs.items()
            if site == self._site and inputs.get(url) == self._inputs[url]
        }
        self._site, self._inputs = site, inputs
        for page in pages:
            if page.url in self._outputs:
                page.meta["template"] = _NOTHING

    def spares(self, page: Page) -> bool:
        return page.meta.get("template") is _NOTHING

    def output(self, page: Page, rendered: str) -> str:
        """What the theme gives for the page, now or last time."""
        if self.spares(page):
            del page.meta["template"]
        elif page.url in self._inputs:
            self._outputs[page.url] = rendered
        return self._outputs.get(page.url, rendered)


def _stamp(path: str | None) -> object:
    return path and Path(path).exists() and (path, Path(path).stat().st_mtime_ns)


def _titles(items: Iterable[StructureItem]) -> Iterator[object]:
    for item in items:
        yield (
            item.title,
            getattr(item, "url", None),
            [*_titles(getattr(item, "children", None) or ())],
        )
