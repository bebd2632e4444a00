"""The handbook as Markdown files that need nothing of ours to be read or built."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mkdocs.utils import clean_directory, write_file

from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.output import files_in
from mkdocs_harness.site.sections import contents, page_list
from mkdocs_harness.site.to_markdown import to_markdown
from mkdocs_harness.site.writer import Writer


def exported_files(book: Handbook) -> dict[str, str]:
    # A link to a commit would make the export stale as soon as it was committed.
    book = replace(book, source_url=lambda source: None)
    writer = Writer(book, export=True)
    plans = [plan for _, section in contents(book) for plan in section]
    files = {plan.path: to_markdown(writer.page(plan), plan.path) for plan in plans}
    return {**files, "harness.json": page_list(book, str)}


def write_files(files: Mapping[str, str], out: Path) -> None:
    clean_directory(str(out))
    for path, text in files.items():
        write_file(text.encode(), str(out / path))


def stale_files(files: Mapping[str, str], out: Path) -> list[str]:
    """Those that are missing from `out`, differ there, or should no longer be there."""
    present = {path: (out / path).read_text("utf-8", "replace") for path in files_in(out)}
    return sorted(path for path in {*files, *present} if files.get(path) != present.get(path))
