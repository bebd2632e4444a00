"""Adds a handbook's pages and assets to the files of a build."""

from __future__ import annotations

import logging
import posixpath
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.site.addresses import links_in, resolve_links
from mkdocs_harness.site.mkdocs.page import HandbookPage
from mkdocs_harness.site.sections import Contents, page_list
from mkdocs_harness.site.to_html import to_html
from mkdocs_harness.site.writer import Writer

log = logging.getLogger("mkdocs.plugins.harness")

_ASSETS = Path(__file__).parent.parent / "assets"
STYLESHEET = "assets/harness/handbook.css"
SCRIPT = "assets/harness/handbook.js"


def add_pages(
    writer: Writer, contents: Contents, folder: str, files: Files, config: MkDocsConfig
) -> dict[str, HandbookPage]:
    """Write each page into `folder` of the site. Returns them by their path in the handbook."""
    plans = [plan for _, section in contents for plan in section]
    ours = {plan.path: _generated(config, posixpath.join(folder, plan.path)) for plan in plans}
    listing = _generated(config, posixpath.join(folder, "harness.json"))
    listing.content_string = page_list(writer.book, lambda path: _url(ours[path], listing))
    _refuse_clashes([*ours.values(), listing], files)
    pages: dict[str, HandbookPage] = {}
    links = {}
    for plan in plans:
        html = to_html(writer.page(plan))
        links[plan.path] = links_in(html)
        html = with_urls(html, ours, ours[plan.path])
        pages[plan.path] = HandbookPage(plan, html, ours[plan.path], config)
    _report_dead_links(links, pages)
    for file in (*ours.values(), listing):
        files.append(file)
    return pages


def with_urls(html: str, ours: Mapping[str, File], here: File) -> str:
    return resolve_links(html, lambda path: _url(ours.get(path, here), here))


def add_assets(files: Files, config: MkDocsConfig) -> None:
    if STYLESHEET in files.src_uris:  # another harness of this site brought them
        return
    files.append(File.generated(config, STYLESHEET, content=_bundle("*.css")))
    files.append(File.generated(config, SCRIPT, content=_bundle("*.js")))
    for path in sorted(_ASSETS.glob("vendor/*")):
        files.append(
            File.generated(config, f"assets/harness/vendor/{path.name}", abs_src_path=str(path))
        )


@cache
def _bundle(pattern: str) -> bytes:
    return b"\n".join(path.read_bytes() for path in sorted(_ASSETS.glob(pattern)))


def _generated(config: MkDocsConfig, path: str) -> File:
    # Kept out of the automatic navigation, whose cost grows with the square of the pages.
    return File.generated(config, path, content="", inclusion=InclusionLevel.NOT_IN_NAV)


def _url(target: File, here: File) -> str:
    return _relative(target.url, posixpath.dirname(here.url))


@cache
def _relative(url: str, folder: str) -> str:
    """As `File.url_relative_to`, which is too slow to call for each link of a large handbook."""
    up = [] if folder in ("", ".") else folder.split("/")
    down = [""] if url == "./" else url.split("/")
    while up and len(down) > 1 and up[0] == down[0]:
        del up[0], down[0]
    return "../" * len(up) + "/".join(down) or "./"


def _refuse_clashes(ours: list[File], files: Files) -> None:
    theirs = {file.dest_uri.casefold(): file for file in files}
    for file in ours:
        if clash := theirs.get(file.dest_uri.casefold()):
            raise HarnessError(
                f"{clash.src_uri} and the handbook would both write {file.dest_uri}. "
                "Rename that file, or give the harness plugin another `path`."
            )


def _report_dead_links(
    links: Mapping[str, set[tuple[str, str]]], pages: Mapping[str, HandbookPage]
) -> None:
    for origin, targets in links.items():
        for path, anchor in sorted(targets):
            page = pages.get(path)
            if page is None or (anchor and anchor not in (page.present_anchor_ids or ())):
                log.warning("harness: %s has a dead link to %s#%s", origin, path, anchor)
