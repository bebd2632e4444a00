"""The site as of one reading of the harness. Nothing is made before it is asked for."""

from __future__ import annotations

from dataclasses import replace

from mkdocs_harness.analysis import interlude
from mkdocs_harness.checks.report import report
from mkdocs_harness.fixes.offers import offers
from mkdocs_harness.site.addresses import section_of
from mkdocs_harness.site.handbook import Handbook, PagePlan, Section
from mkdocs_harness.site.layout import Layout, Live
from mkdocs_harness.site.listing import listing_json
from mkdocs_harness.site.navigation import Outline, outline
from mkdocs_harness.site.reading import HandbookReading
from mkdocs_harness.site.sections import SECTIONS, contents, plans_of
from mkdocs_harness.site.standalone import render, search_index, searched
from mkdocs_harness.site.watch import GONE, RELOADS
from mkdocs_harness.site.writer import Writer

# Which pages these have is known only once every text has been read.
_SLOW_TO_PLAN = ("routing", "lifecycle", "references")


class Edition:
    """Until `catch_up` has run, its pages are not complete, and its menu is the `earlier` one's."""

    def __init__(
        self, reading: HandbookReading, layout: Layout, earlier: Edition | None = None
    ) -> None:
        self.reading = reading
        self.search_index: str | None = None
        self._layout = layout
        kinds = earlier.book.kinds if earlier else {}
        assumed = {block.key: kind for block, kind in kinds.items()}
        draft = replace(reading.book, is_complete=False, has_patches=False)
        self._show(replace(draft, assumed_kinds=assumed, is_ranked=earlier is not None))
        self.outline: Outline = earlier.outline if earlier else self._first_outline()

    def catch_up(self) -> None:
        """Runs the checks, and works out the menu."""
        report(self.reading.analysis)
        book = replace(self.reading.book, has_patches=False)
        self.outline = outline(contents(book))
        self._show(book)

    def try_patches(self) -> None:
        """After `catch_up`, for the report."""
        offers(self.reading.analysis)
        self._show(self.reading.book)

    def index(self) -> None:
        """After `catch_up`, makes `search_index`."""
        writer = Writer(self.book)
        entries: list[str] = []
        for plan in (one for _, plans in contents(self.book) for one in plans):
            interlude.get()()
            entries += searched(self._layout.url(plan.path), render(writer, self._layout, plan))
        self.search_index = search_index(entries)

    def lacks_patches(self, plan: PagePlan | None) -> bool:
        return bool(plan and section_of(plan.path) == "report" and not self.book.has_patches)

    def find(self, url: str) -> PagePlan | None:
        folder = section_of(url) or "index"
        plans = (plan for one in SECTIONS if one.folder == folder for plan in self._plans_of(one))
        return next((plan for plan in plans if self._layout.url(plan.path) == url), None)

    def page(self, plan: PagePlan | None, version: str) -> str:
        """With no plan, the page that says that there is none."""
        live = Live(version, self.book.is_complete and not self.lacks_patches(plan))
        if plan is None:
            hint = f"{GONE} The report names what fails. {RELOADS}"
            return self._layout.no_page(self.outline, "Not found", hint, live)
        return self._layout.page(
            plan, render(Writer(self.book), self._layout, plan), self.outline, live
        )

    def listing(self) -> str:
        return listing_json(self.reading.book, self._layout.urls_from("index.md"))

    def _first_outline(self) -> Outline:
        planned = (
            (one, self._plans_of(one)) for one in SECTIONS if one.folder not in _SLOW_TO_PLAN
        )
        return outline([(section, plans) for section, plans in planned if plans])

    def _show(self, book: Handbook) -> None:
        self.book = book
        self._planned: dict[Section, list[PagePlan]] = {}

    def _plans_of(self, section: Section) -> list[PagePlan]:
        if section not in self._planned:
            self._planned[section] = plans_of(self.book, section)
        return self._planned[section]
