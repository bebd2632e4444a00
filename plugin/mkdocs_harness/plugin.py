"""The MkDocs plugin, `harness`."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeGuard

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from mkdocs_harness import garbage
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.site.addresses import resolve_links
from mkdocs_harness.site.bundle import SCRIPT, STYLESHEET
from mkdocs_harness.site.colouring import colouring_meanwhile
from mkdocs_harness.site.embeds import embed
from mkdocs_harness.site.mkdocs.config import HarnessConfig
from mkdocs_harness.site.mkdocs.exclusions import plan_files
from mkdocs_harness.site.mkdocs.fences import Fence, filled, without_fences
from mkdocs_harness.site.mkdocs.files import (
    Kept,
    add_assets,
    add_front_door,
    add_pages,
    urls_from,
)
from mkdocs_harness.site.mkdocs.navigation import (
    add_to_navigation,
    mark_in_navigation,
    with_placeholder,
)
from mkdocs_harness.site.mkdocs.other_plugins import (
    copies_pages,
    is_translated,
    keep_out_of_credits,
)
from mkdocs_harness.site.mkdocs.page import HandbookPage
from mkdocs_harness.site.mkdocs.rebuilds import Rebuilds
from mkdocs_harness.site.mkdocs.recovery import Recovery
from mkdocs_harness.site.mkdocs.reuse import Reuse, is_stock
from mkdocs_harness.site.mkdocs.search import Search, use_scanning_search
from mkdocs_harness.site.reading import HandbookReading, log_new_findings, read_handbook
from mkdocs_harness.site.sections import prepare_report
from mkdocs_harness.site.template_cache import template_cache
from mkdocs_harness.site.to_html import to_html
from mkdocs_harness.site.writer import Writer
from mkdocs_harness.text.escape import terminal


class HarnessPlugin(BasePlugin[HarnessConfig]):  # type: ignore[no-untyped-call]
    supports_multiple_instances = True

    def __init__(self) -> None:
        self._serving = False
        self._rebuilds = Rebuilds()
        self._recovery = Recovery()
        self._reading: HandbookReading | None = None
        self._markdown = ""  # of the page in hand, with its fences
        self._kept: Kept = {}
        self._reuse = Reuse()
        self._fences: list[Fence] = []
        self._live_urls: set[str] = set()  # of each page that has shown some of the harness
        self._gone_urls: set[str] = set()  # of those, the ones that the site no longer has
        self._search = Search()

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        """Defining this keeps the plugin, and so its last reading, alive across rebuilds."""
        self._serving = command == "serve"
        self._search = Search(is_repeated=self._serving, is_dirty=dirty)

    def on_config(self, config: MkDocsConfig) -> None:
        garbage.put_off()
        self._has_patches = self._rebuilds.begin()
        config.nav = with_placeholder(config.nav, self.config.path)
        if STYLESHEET not in config.extra_css:
            config.extra_css.insert(0, STYLESHEET)  # first, so that a team's own styles win
            config.extra_javascript.append(SCRIPT)
        previous = self._reading if self._serving else None
        with _our_work():
            self._reading = read_handbook(
                self.config.root_folder(),
                opencode=int(str(self.config.opencode or 0)) or None,
                include_ignored=self.config.include_ignored,
                public=self.config.audience == "public",
                repo_url=config.repo_url,
                base=str(self.config.base or ""),
                previous=previous,
            )
            if previous:
                log_new_findings(previous.analysis, self._reading.analysis)

    def _add_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if not is_translated(config):
            self._add_handbook(files, config)

    @event_priority(-150)  # after mkdocs-static-i18n
    def _add_translated_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if is_translated(config):
            config.nav = with_placeholder(config.nav, self.config.path)  # each language has its own
            self._add_handbook(files, config)

    on_files = CombinedEvent(_add_files, _add_translated_files)

    def _add_handbook(self, files: Files, config: MkDocsConfig) -> None:
        assert self._reading
        if not self.config.path and not files.documentation_pages():  # the site is ours alone
            use_scanning_search(files)
        with _our_work():
            book = replace(self._reading.book, has_patches=self._has_patches)
            with nullcontext() if self._kept else colouring_meanwhile(book):
                book, self._contents, self._files = plan_files(
                    book, self.config.path, config, with_drafts=self._serving
                )
                prepare_report(book)
            overrides = Path(self.config.templates) if self.config.templates else None
            self._writer = Writer(book, overrides=overrides, is_repeated=self._serving)
            kept = self._kept if self._serving else None
            self._pages = add_pages(self._writer, self._contents, self._files, files, config, kept)
            add_assets(files, config)
        if first := next(iter(self._pages.values()), None):
            add_front_door(first.file, files, config)
        keep_out_of_credits(self._pages.values(), config)
        self._renew_live_pages(files, config)

    def _renew_live_pages(self, files: Files, config: MkDocsConfig) -> None:
        """Under `--dirty`, a page with an embed is out of date even when its own file is not."""
        pages = {file.url.removeprefix("./"): file for file in files.documentation_pages()}
        self._gone_urls = self._live_urls - pages.keys()
        for url in self._live_urls & pages.keys():
            Path(pages[url].abs_dest_path).unlink(missing_ok=True)
        self._live_urls |= {page.url for page in self._pages.values()}

    @event_priority(150)  # after MkDocs has made a navigation, before awesome-nav makes another
    def _offer_home(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        if (home := self._files["index.md"]).inclusion is InclusionLevel.NOT_IN_NAV:
            home.inclusion = InclusionLevel.INCLUDED
        if not self.config.path:  # mkdocs-static-i18n looks for it before we have placed it
            nav.homepage = nav.homepage or self._pages.get("index.md")

    @event_priority(-150)  # after the plugins that replace the navigation
    def _place(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        add_to_navigation(nav, config.nav, self._contents, self._files, self.config.title)
        self._nav = nav

    on_nav = CombinedEvent(_offer_home, _place)

    @event_priority(-75)  # after macros, which may write a fence
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: Any, files: Files) -> str:
        self._markdown = markdown
        markdown, self._fences = without_fences(markdown)
        return markdown

    @event_priority(100)  # before the plugins that keep a copy of a page's HTML, as for printing
    def on_page_content(self, html: str, /, *, page: Page, config: Any, files: Files) -> str:
        if not self._fences:
            return html
        page.markdown = self._markdown  # for whoever reads it later, as a blog's excerpts do
        self._live_urls.add(page.url)
        harnesses = (one for one in config.plugins.values() if isinstance(one, HarnessPlugin))
        return filled(html, self._fences, page.file, {h.config.path: h.embed for h in harnesses})

    def embed(self, request: str, file: File) -> str:
        return resolve_links(to_html(embed(self._writer, request)), urls_from(file, self._files))

    @event_priority(-150)  # last, when no plugin has more to add to a page
    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self._search.begin()
        if not is_stock(config):
            self._reuse = Reuse()
            return
        # A plugin can change how templates are compiled, so each set of plugins has its own cache.
        env.bytecode_cache = template_cache(f"{zlib.crc32(repr(list(config.plugins)).encode()):x}")
        if self._serving:
            self._reuse.plan(self._pages.values(), self._nav, files, config)

    @event_priority(25)  # before the search plugin
    def on_page_context(self, context: Any, /, *, page: Page, config: Any, nav: Any) -> None:
        self._search.note(page)
        if self._owns(page):
            is_unchanged = self._reuse.spares(page)
            self._resume_search = self._search.add(page, context, config, is_unchanged=is_unchanged)
            self._unmark = mark_in_navigation(page)

    @event_priority(150)  # first, since the others must get what the theme would have given them
    def on_post_page(self, output: str, /, *, page: Page, config: Any) -> str:
        if not self._owns(page):
            return output
        self._unmark()
        self._resume_search()
        return self._reuse.output(page, output)

    def _owns(self, page: Page) -> TypeGuard[HandbookPage]:
        return isinstance(page, HandbookPage) and self._pages.get(page.path) is page

    @event_priority(-25)  # after the search plugin
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._search.complete(self._gone_urls, config)
        report_page = self._pages.get("report/index.md")
        self._recovery.report_url = report_page.abs_url if report_page else None
        self._end_build()

    def on_build_error(self, *, error: Exception) -> None:
        self._recovery.cause = str(error)
        self._end_build()

    @event_priority(-100)  # last, since `server.watch` takes only the builder that it was given
    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        self._rebuilds.start(server, may_defer=not copies_pages(config))
        self._recovery.start(server)
        if self.config.templates:
            server.watch(self.config.templates)

    def on_shutdown(self) -> None:
        self._rebuilds.stop()
        garbage.resume()
        self._serving, self._reading = False, None

    def _end_build(self) -> None:
        if self._serving:
            self._rebuilds.end()
        else:
            garbage.resume()
        if self._reading:
            self._rebuilds.watcher.follow(self._reading.tree)


@contextmanager
def _our_work() -> Iterator[None]:
    """Its errors become MkDocs's."""
    try:
        yield
    except HarnessError as error:
        raise PluginError(terminal(str(error))) from None
