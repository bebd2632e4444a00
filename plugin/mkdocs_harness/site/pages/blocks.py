"""What the pages of all kinds of block have in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.pointers import pointers_to
from mkdocs_harness.cache import by_content
from mkdocs_harness.checks.report import Group, findings_of
from mkdocs_harness.model import Block, Kind, Source
from mkdocs_harness.opencode.markdown_file import frontmatter_of
from mkdocs_harness.site.addresses import FOLDERS
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import label
from mkdocs_harness.syntax.writing import yaml_text
from mkdocs_harness.text.words import count, listed

Context = Mapping[str, Any]

_HAVE_DETAILS = ("agent", "command", "skill")  # which a long text must not push out of reach
_MOST_LINES, _MOST_CHARACTERS = 40, 3000


class Frontmatter(NamedTuple):
    names: list[str]
    yaml: str


def block_pages(
    book: Handbook,
    kind: Kind,
    title: str,
    context: Callable[[Handbook, Any], Context],
    row: Callable[[Handbook, Any], Context] | None = None,
    **index_context: Any,
) -> Iterator[PagePlan]:
    """An index with a `row` for each block of a kind, then a page for each."""
    blocks = book.blocks_of(kind)
    if not blocks and not any(index_context.values()):
        return
    folder = FOLDERS[kind]

    def index() -> Context:
        rows = [{"block": block, **(row or context)(book, block)} for block in blocks]
        gone = book.changes.pairing.removed if book.changes else []
        removed = [block for block in gone if block.kind == kind]
        return {"rows": rows, "removed": removed, **index_context}

    yield PagePlan(f"{folder}/index.md", title, f"indexes/{kind}.md", index)
    yield from pages_of_blocks(book, kind, context)


def pages_of_blocks(
    book: Handbook, kind: Kind, context: Callable[[Handbook, Any], Context]
) -> Iterator[PagePlan]:
    def page(block: Block) -> Context:
        has_findings = book.shows("report") and book.is_complete
        findings = findings_of(book.analysis, block.key) if has_findings else []
        findings = list(book.quotable(findings))
        return {
            "kind": kind,
            "users": _users(book, block) if book.is_complete else [],
            "findings": findings,
            "tally": _tally(findings),
            "frontmatter": frontmatter(book.analysis, block),
            "is_long": kind in _HAVE_DETAILS and _is_long(block),
            "unread": book.unread_for(block),
            **context(book, block),
        }

    internal = book.internal_agents if kind == "agent" else []
    for block in (*book.blocks_of(kind), *internal):
        template = "unknown/block.md" if book.unread_for(block) else f"blocks/{kind}.md"
        # A skill's files are reached from its page, and the internal agents from the index.
        is_listed = not getattr(block, "skill", None) and block not in internal
        path = book.paths[block.key]
        yield PagePlan(path, label(block), template, partial(page, block), block, is_listed)


def _users(book: Handbook, block: Block) -> list[tuple[Block, Source, str]]:
    """Each block that names this one, with the first place where it does."""
    first = {}
    for link in reversed(pointers_to(book.analysis, block)):
        if link.origin in book.kinds:
            first[link.origin] = (link.origin, link.source, link.sentence)
    return list(reversed(first.values()))


def _tally(findings: list[Group]) -> str:
    """`1 warning and 2 notes`."""
    nouns = Counter("waived finding" if one.waiver else one.severity for one in findings)
    return listed(count(number, noun) for noun, number in nouns.items())


def frontmatter(analysis: Analysis, block: Block) -> Frontmatter | None:
    tree, path = analysis.tree, block.path
    if not (tree and path and block.fields) or path in analysis.harness.config_files:
        return None
    return _frontmatter_in(path, tree.read(path) or "")


@by_content
def _frontmatter_in(path: str, text: str) -> Frontmatter | None:
    settings = frontmatter_of(path, text)
    return Frontmatter(list(settings), yaml_text(settings)) if settings else None


def _is_long(block: Block) -> bool:
    text = block.text
    return bool(text and (text.line_count > _MOST_LINES or len(text.content) > _MOST_CHARACTERS))
