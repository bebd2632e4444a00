"""Our own site's theme: Material, extended by the templates in `theme/`."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import jinja2
import mkdocs
from jinja2.runtime import BlockReference
from mkdocs.theme import Theme

from mkdocs_harness.files.disk import spelled
from mkdocs_harness.site import bundle
from mkdocs_harness.site.addresses import relative_url, section_of
from mkdocs_harness.site.handbook import PagePlan
from mkdocs_harness.site.navigation import Branch, Entry, Outline, table_of_contents
from mkdocs_harness.site.rendered import Rendered
from mkdocs_harness.site.template_cache import template_cache
from mkdocs_harness.text import escape


def _palette(scheme: str, system: str, icon: str, other: str) -> dict[str, Any]:
    return {
        "media": f"(prefers-color-scheme: {system})",
        "scheme": scheme,
        "primary": "indigo",
        "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
    }


# `init` gives a new site the same look.
MATERIAL: dict[str, Any] = {
    "name": "material",
    "font": False,  # web fonts would call another host
    "icon": {"logo": "material/book-open-page-variant"},
    "features": [
        "navigation.indexes",
        "navigation.path",
        "navigation.prune",
        "navigation.sections",
        "navigation.top",
        "content.code.copy",
        "search.highlight",
    ],
    "palette": [
        _palette("default", "light", "weather-night", "dark"),
        _palette("slate", "dark", "weather-sunny", "light"),
    ],
}
_WORKER = "assets/harness/search.js"


class MenuLink(NamedTuple):
    title: str
    url: str
    current: str = ""  # its `aria-current`
    children: tuple[MenuLink, ...] = ()


class Live(NamedTuple):
    """What a page says of itself under `serve`."""

    version: str
    is_complete: bool


def site_name(root: Path) -> str:
    return f"{spelled(root.resolve().name)} handbook"


class Layout:
    """What is the same for every reading of a harness: addresses, templates and static files."""

    def __init__(self, name: str, *, site_url: str = "", flat: bool = False) -> None:
        self.site_url = site_url
        self.has_search = not flat  # a page that is opened from a folder cannot fetch the index
        self._flat = flat
        self._theme, self._environment = _theme()
        self._blocks: dict[tuple[str, str], str] = {}
        # Marking a match loads the index.
        features = [one for one in MATERIAL["features"] if not flat or "search" not in one]
        config = {
            "site_name": escape.html(name),
            "theme": SimpleNamespace(**{**self._theme, "features": features}),
            "extra": {},
            "plugins": {},
            "extra_css": [bundle.STYLESHEET, "assets/harness/theme.css"],
            "extra_javascript": [bundle.SCRIPT, "assets/harness/theme.js"],
        }
        self._shared: dict[str, Any] = {
            "config": SimpleNamespace(**config),
            "features": features,
            "once": self._once,
            "mkdocs_version": mkdocs.__version__,
            "has_search": self.has_search,
            "search_worker": _WORKER,
        }
        self._shared["header_controls"] = self._render("partials/controls.html")

    def url(self, path: str) -> str:
        """A page's, from the top of the site. The same as MkDocs would give it."""
        stem = path.removesuffix(".md")
        if self._flat:
            return f"{stem}.html"
        return f"/{stem}/".removesuffix("/index/").strip("/") + "/" if stem != "index" else ""

    def urls_from(self, path: str) -> Callable[[str], str]:
        folder = posixpath.dirname(self.url(path))
        return lambda target: relative_url(self.url(target), folder)

    def page(
        self, plan: PagePlan, made: Rendered, outline: Outline, live: Live | None = None
    ) -> str:
        url, url_of = self.url(plan.path), self.urls_from(plan.path)
        here = Entry(escape.html(plan.title), plan.path)
        contents = table_of_contents(made.headings)
        sections = contents.items[0].children if contents.items else []
        page = SimpleNamespace(
            title=here.title,
            url=url,
            canonical_url=self.site_url and self.site_url + url,
            content=made.html,
            toc=contents,
            # Without contents, an index can use their room.
            meta={"title": here.title, "hide": [] if sections else ["toc"]},
        )
        html = self._render(
            "main.html",
            page=page,
            base_url=relative_url("", posixpath.dirname(url)).rstrip("/"),
            home=url_of("index.md"),
            nav=list(_menu(outline, here, url_of)),
            trail=list(_trail(outline, here, url_of)),
            sections=sections,
            live=live,
        )
        vars(page).clear()  # the theme's macros hold it in a cycle, until garbage is collected
        return html

    def no_page(self, outline: Outline, title: str, hint: str, live: Live | None = None) -> str:
        """A host shows it at any depth, so its links start from the host's top."""
        top = urlsplit(self.site_url).path or "/"

        def url_of(path: str) -> str:
            return top + self.url(path)

        nav = list(_menu(outline, Entry("", ""), url_of))
        context = {"base_url": top, "home": url_of("index.md"), "nav": nav, "live": live}
        return self._render("404.html", page=None, title=title, hint=escape.html(hint), **context)

    def sitemap(self, paths: list[str]) -> str:
        urls = [self.site_url + self.url(path) for path in paths if self.site_url]
        return self._render("sitemap.xml", pages=[{"page": {"canonical_url": one}} for one in urls])

    @cached_property
    def static_files(self) -> dict[str, bytes | Path]:
        """By their path in the site. Our search takes the place of Material's."""
        found: dict[str, bytes | Path] = {}
        for top in map(Path, reversed(self._theme.dirs)):
            for file in sorted(top.glob("assets/**/*.*")):
                path = file.relative_to(top).as_posix()
                if not path.startswith(bundle.MATERIALS_SEARCH) and file.suffix != ".map":
                    found[path] = file
        return found | bundle.assets() | {_WORKER: bundle.SEARCH_WORKER}

    def _once(self, block: BlockReference, base_url: str) -> str:
        """For a block of Material's that is the same on all pages of one depth."""
        key = block.name, base_url
        if key not in self._blocks:
            self._blocks[key] = block()
        return self._blocks[key]

    def _render(self, template: str, **context: Any) -> str:
        return self._environment.get_template(template).render(self._shared | context)


@cache
def _theme() -> tuple[Theme, jinja2.Environment]:
    theme = Theme(**MATERIAL, custom_dir=str(Path(__file__).with_name("theme")))
    return theme, theme.get_env().overlay(
        trim_blocks=True, lstrip_blocks=True, bytecode_cache=template_cache("theme")
    )


def _menu(
    outline: Outline, here: Entry, url_of: Callable[[str], str]
) -> Iterator[tuple[str, list[MenuLink]]]:
    """Each heading with its sections, of which only the open one shows its pages."""
    link = partial(_link, here, url_of)
    for heading, branches in outline.items():
        links = []
        for branch in branches:
            first = link(Entry(branch.title, branch.first.path))
            if _holds(branch, here):
                children = tuple(map(link, branch.shown_on(here)))
                links.append(first._replace(current=first.current or "true", children=children))
            elif branch.listed:
                links.append(first)
        if links:
            yield heading, links


def _trail(outline: Outline, here: Entry, url_of: Callable[[str], str]) -> Iterator[MenuLink]:
    if here.path != "index.md":
        yield MenuLink("Handbook", url_of("index.md"))
    for branch in (one for branches in outline.values() for one in branches):
        if _holds(branch, here) and branch.first.path != here.path:
            yield MenuLink(branch.title, url_of(branch.first.path))


def _link(here: Entry, url_of: Callable[[str], str], entry: Entry) -> MenuLink:
    return MenuLink(entry.title, url_of(entry.path), "page" if entry.path == here.path else "")


def _holds(branch: Branch, page: Entry) -> bool:
    return branch.folder == section_of(page.path)
