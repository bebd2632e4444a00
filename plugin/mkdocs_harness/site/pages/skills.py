"""A page for each skill, and their index."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from mkdocs_harness.analysis.context.budget import listing_tokens, text_tokens
from mkdocs_harness.analysis.security.abilities import skill_loaders
from mkdocs_harness.analysis.skills import skill_kind, triggers
from mkdocs_harness.language.sections import sections_of
from mkdocs_harness.language.steps import Step, steps_in
from mkdocs_harness.markdown import Element, parse
from mkdocs_harness.model import Document, Skill
from mkdocs_harness.site.diagrams.neighbours import neighbours
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context, block_pages


def pages(book: Handbook) -> Iterator[PagePlan]:
    unread = [
        document
        for document in book.blocks_of("file")
        if posixpath.basename(document.key.id).lower() == "skill.md"
        if isinstance(document, Document) and document.why_not
    ]
    return block_pages(book, "skill", "Skills", _page, _row, unread=unread)


def _row(book: Handbook, skill: Skill) -> Context:
    analysis = book.analysis
    return {"nature": skill_kind(analysis, skill), "loaders": skill_loaders(analysis, skill)}


def _page(book: Handbook, skill: Skill) -> Context:
    harness, text = book.harness, skill.text
    folder = posixpath.dirname(skill.path or "") + "/"
    markdown = parse(text.content if text else "")
    steps = steps_in(markdown)
    # Steps that were not recognised are still somewhere in its sections.
    parts: list[Step | Element] = [*(steps or sections_of(markdown.content).outermost(bool))]
    return {
        **_row(book, skill),
        "triggers": triggers(skill),
        "has_steps": bool(steps),
        "parts": [
            (one.title if isinstance(one, Step) else one.text, text.source_at(one.first))
            for one in parts
            if text
        ],
        "tokens": text_tokens(book.analysis, skill),
        "listing_tokens": listing_tokens(book.analysis, skill),
        "neighbours": neighbours(book, skill) if book.is_complete else None,
        "shadowed_by": harness.commands.get(skill.name),
        "files": [(path.removeprefix(folder), harness.documents.get(path)) for path in skill.files],
    }
