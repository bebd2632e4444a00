"""The files of other coding assistants, which are listed and never analysed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from mkdocs_harness.analysis.twins import OtherFile, other_files
from mkdocs_harness.grouping import group_by
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context


def pages(book: Handbook) -> Iterator[PagePlan]:
    if files := unless_withheld(other_files, book.analysis):
        context = partial(_context, files)
        yield PagePlan("assistants.md", "Other assistants", "assistants.md", context)


def _context(files: Sequence[OtherFile]) -> Context:
    missing: dict[tuple[str, str], dict[str, None]] = {}
    for file in files:
        if file.defines and file.defines[0] != "rule" and not (file.read_as or file.twin):
            missing.setdefault(file.defines, {})[file.assistant] = None
    return {
        "by_assistant": group_by(files, lambda file: file.assistant),
        "total": sum(1 + file.companions for file in files),
        "read": sum(1 + file.companions for file in files if file.is_read),
        "missing": [(kind, name, list(owners)) for (kind, name), owners in sorted(missing.items())],
    }
