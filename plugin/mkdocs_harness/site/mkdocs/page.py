"""A MkDocs page whose HTML is already made."""

from __future__ import annotations

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from mkdocs_harness.site.handbook import PagePlan
from mkdocs_harness.site.to_html import Heading, anchors, headings
from mkdocs_harness.text import escape

_MOST_CONTENTS_ENTRIES = 30


class HandbookPage(Page):
    """Has no Markdown, so neither the site's extensions nor a macros plugin sees a prompt."""

    def __init__(self, plan: PagePlan, html: str, file: File, config: MkDocsConfig) -> None:
        # Themes print titles as they are.
        super().__init__(escape.html(plan.title), file, config)
        self.path = plan.path
        self.html = html
        self.present_anchor_ids = anchors(html)

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""
        self.meta = {"title": self.title}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.content = self.html
        self.toc = _table_of_contents(headings(self.html))


def _table_of_contents(found: list[Heading]) -> TableOfContents:
    while len(found) > _MOST_CONTENTS_ENTRIES and (deepest := max(h.level for h in found)) > 2:
        found = [heading for heading in found if heading.level < deepest]
    top: list[AnchorLink] = []
    parents: list[AnchorLink] = []
    for heading in found:
        entry = AnchorLink(heading.title, heading.id, heading.level)
        while parents and parents[-1].level >= entry.level:
            parents.pop()
        (parents[-1].children if parents else top).append(entry)
        parents.append(entry)
    return TableOfContents(top)
