"""The site that `build` writes and `serve` shows. The project's `mkdocs.yml` is never loaded."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from mkdocs_harness.garbage import collecting_after_each
from mkdocs_harness.site.colouring import colouring_meanwhile
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.layout import Layout
from mkdocs_harness.site.listing import LISTING, listing_json
from mkdocs_harness.site.navigation import outline
from mkdocs_harness.site.rendered import Rendered, dead_links, rendered
from mkdocs_harness.site.sections import contents, prepare_report
from mkdocs_harness.site.writer import Writer
from mkdocs_harness.text.progress import with_progress

SEARCH_INDEX = "search/search_index.json"

_NO_SUCH_PAGE = "No page has this address. What it described may have been renamed or removed."
_SEARCH_CONFIG = {"lang": ["en"], "separator": r"[\s\-]+", "pipeline": []}
_json = json.JSONEncoder(separators=(",", ":")).encode


def write_site(book: Handbook, layout: Layout, out: Path) -> list[str]:
    """Returns a line for each dead link."""
    with colouring_meanwhile(book):
        prepare_report(book)
        planned = contents(book)
    writer, sidebar = Writer(book), outline(planned)
    plans = [plan for _, section in planned for plan in section]
    pages: dict[str, Rendered] = {}
    entries: list[str] = []
    for plan in collecting_after_each(with_progress(plans, "Writing pages")):
        made = render(writer, layout, plan)
        url = layout.url(plan.path)
        name = url if url.endswith(".html") else f"{url}index.html"
        _write(out / name, layout.page(plan, made, sidebar))
        pages[plan.path] = made._replace(html="", headings=[], sections=[])
        entries += searched(url, made) if layout.has_search else ()
    others = {
        **layout.static_files,
        "404.html": layout.no_page(sidebar, "Not found", _NO_SUCH_PAGE),
        LISTING: listing_json(book, layout.urls_from("index.md")),
        "sitemap.xml": layout.sitemap(list(pages)),
    }
    if layout.has_search:
        others[SEARCH_INDEX] = search_index(entries)
    for name, content in others.items():
        _write(out / name, content)
    return list(dead_links(pages))


def render(writer: Writer, layout: Layout, plan: PagePlan) -> Rendered:
    return rendered(writer.page(plan), layout.urls_from(plan.path), is_block=plan.block is not None)


def searched(url: str, page: Rendered) -> Iterator[str]:
    """A page's entries in the search index. As JSON, one emoji does not widen a whole text."""
    for anchor, title, text in page.sections:
        yield _json(
            {"location": f"{url}#{anchor}" if anchor else url, "title": title, "text": text}
        )


def search_index(entries: list[str]) -> str:
    return f'{{"config":{_json(_SEARCH_CONFIG)},"docs":[{",".join(entries)}]}}'


def as_bytes(content: str | bytes | Path) -> bytes:
    if isinstance(content, str):
        return content.encode(errors="xmlcharrefreplace")
    return content.read_bytes() if isinstance(content, Path) else content


def _write(file: Path, content: str | bytes | Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(as_bytes(content))
