"""A page for each rule, instructions file, reference and other Markdown file."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis.context.budget import text_tokens
from mkdocs_harness.analysis.names.reach import pointed_files, reach
from mkdocs_harness.markdown import parse
from mkdocs_harness.model import Document
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context, block_pages


def instructions(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "instructions", "Instructions", _context)


def rules(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "rule", "Rules", _context)


def references(book: Handbook) -> Iterator[PagePlan]:
    outside = pointed_files(book.analysis)
    return block_pages(book, "reference", "References", _context, outside=outside)


def files(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "file", "Other files", _context)


def _context(book: Handbook, document: Document) -> Context:
    found = reach(book.analysis, document)
    headings = parse(document.text.content).of_kind("heading")
    return {
        "purpose": document.description or (headings[0].text if headings else ""),
        "tokens": text_tokens(book.analysis, document),
        "reach": found,
        "pointers": list(dict.fromkeys(link.origin for link in found.pointers)),
        "skill": book.harness.skills.get(document.skill or ""),
    }
