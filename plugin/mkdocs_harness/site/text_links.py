"""Where the names and the links in a block's text lead."""

from __future__ import annotations

from urllib.parse import unquote

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.lookup import mentions_in, reading_of, resolve
from mkdocs_harness.analysis.names.written_paths import block_at, existing
from mkdocs_harness.language import Statement
from mkdocs_harness.markdown import Element, parse
from mkdocs_harness.markdown.render import Hyperlink, heading_names
from mkdocs_harness.model import Block, Source
from mkdocs_harness.site.handbook import Handbook

# Other pages link to the headings of a block's own text, so its ids must not depend on the page.
OWN_TEXT = "text-"


def hyperlinks(book: Handbook, block: Block, content: str) -> dict[Element, list[Hyperlink]]:
    found: dict[Element, list[Hyperlink]] = {}
    for statement, target in _targets(book.analysis, block, content):
        if target and target is not block and (href := book.href(target)):
            hyperlink = Hyperlink(statement.object.start, statement.object.end, href)
            found.setdefault(statement.element, []).append(hyperlink)
    return found


def _targets(
    analysis: Analysis, block: Block, content: str
) -> list[tuple[Statement, Block | None]]:
    if block.text and content == block.text.content:  # which the links have resolved already
        return [(one.statement, one.target) for one in mentions_in(analysis, block)]
    statements = reading_of(analysis, content).statements
    return [(one, resolve(analysis, block, one)) for one in statements]


def destination(book: Handbook, block: Block, address: str) -> str | None:
    """For a link's address: a block's page, at the section that it names, or a file on the host."""
    written, _, fragment = address.partition("#")
    written = unquote(written.partition("?")[0])
    if (target := block_at(book.analysis, block, written)) and book.href(target):
        name = unquote(fragment).lower()
        is_heading = name and target.text and name in heading_names(parse(target.text.content))
        return book.href(target, OWN_TEXT + name if is_heading else "")
    path = existing(book.analysis, block, written)
    if path and book.hosting and book.quotes(Source(path, 1)):
        return book.hosting.file_url(path, fragment)
    return None
