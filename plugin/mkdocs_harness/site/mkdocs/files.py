"""Adds a handbook's pages and assets to the files of a build."""

from __future__ import annotations

import logging
import posixpath
from collections.abc import Callable, Mapping
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.garbage import collecting_after_each
from mkdocs_harness.site.addresses import relative_url
from mkdocs_harness.site.bundle import SCRIPT, assets
from mkdocs_harness.site.handbook import PagePlan
from mkdocs_harness.site.listing import LISTING, listing_json
from mkdocs_harness.site.mkdocs.other_plugins import generated
from mkdocs_harness.site.mkdocs.page import HandbookPage
from mkdocs_harness.site.rendered import Rendered, dead_links, rendered
from mkdocs_harness.site.sections import Contents
from mkdocs_harness.site.writer import Writer
from mkdocs_harness.text.progress import with_progress

log = logging.getLogger("mkdocs.plugins.harness")

Kept = dict[str, tuple[object, Rendered]]  # by URL: what a page was made from, and the page

_REDIRECT = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>Handbook</title>'
    '<meta http-equiv="refresh" content="0; url={url}"><a href="{url}">Open the handbook</a></html>'
)


def add_pages(
    writer: Writer,
    contents: Contents,
    ours: Mapping[str, File],
    files: Files,
    config: MkDocsConfig,
    kept: Kept | None,
) -> dict[str, HandbookPage]:
    """Write each page into its file of `ours`. Returns them by their path in the handbook.

    `kept` is for a site that will be built again: it spares the work on a page that is unchanged.
    """
    plans = [plan for _, section in contents for plan in section]
    ours[LISTING].content_string = listing_json(writer.book, urls_from(ours[LISTING], ours))
    excluded = {file for file in ours.values() if file.inclusion is InclusionLevel.EXCLUDED}
    remedy = "Rename that file, or give the harness plugin another `path`."
    _add([file for file in ours.values() if file not in excluded], files, remedy)
    for file in excluded:
        if file.src_uri not in files.src_uris:
            files.append(file)
    earlier = dict(kept or {})
    if kept:
        kept.clear()

    def render(plan: PagePlan) -> Rendered:
        written, file = writer.page(plan), ours[plan.path]
        inputs, result = earlier.get(file.url, (None, None))
        if result is None or inputs != (written, config.use_directory_urls):
            result = rendered(written, urls_from(file, ours), is_block=plan.block is not None)
        if kept is not None:
            kept[file.url] = (written, config.use_directory_urls), result
        return result

    in_turn = with_progress(plans, "Writing pages")
    pages = {
        plan.path: HandbookPage(plan, render(plan), ours[plan.path], config)
        for plan in (collecting_after_each(in_turn) if kept is None else in_turn)
    }
    for line in dead_links({path: page.rendered for path, page in pages.items()}):
        log.warning("harness: %s", line)
    return pages


def urls_from(here: File, ours: Mapping[str, File]) -> Callable[[str], str]:
    """Gives the URL of each page of the handbook, as seen from a file of the site."""
    folder = posixpath.dirname(here.url)
    return lambda path: relative_url(ours.get(path, here).url, folder)


def add_assets(files: Files, config: MkDocsConfig) -> None:
    if (present := files.get_file_from_path(SCRIPT)) and present.generated_by:
        return  # another harness of this site brought them
    ours = [
        File.generated(config, path, abs_src_path=str(content))
        if isinstance(content, Path)
        else File.generated(config, path, content=content)
        for path, content in assets().items()
    ]
    _add(ours, files, "Rename that file.")


def add_front_door(home: File, files: Files, config: MkDocsConfig) -> None:
    """A site with no home page leads to the handbook's. Any page made later overwrites this."""
    door = generated(config, "index.html")
    if not any(file.dest_uri == door.dest_uri for file in files):
        door.content_string = _REDIRECT.format(url=home.url_relative_to(door))
        files.append(door)


def _add(ours: list[File], files: Files, remedy: str) -> None:
    """Refuses to replace a file, also one whose name differs only in case."""
    theirs = {file.dest_uri.casefold(): file for file in files}
    for file in ours:
        clash = theirs.get(file.dest_uri.casefold())
        if clash and isinstance(clash.page, HandbookPage):
            raise HarnessError(
                f"Two handbooks would write {file.dest_uri}. Give each harness its own `path`."
            )
        if clash and not _is_front_door(clash):
            raise HarnessError(
                f"{clash.src_uri} and the handbook would both write {file.dest_uri}. {remedy}"
            )
        files.append(file)


def _is_front_door(file: File) -> bool:
    return file.src_uri == "index.html" and file.generated_by is not None
