"""Names and quotations, as findings write them."""

from __future__ import annotations

from collections.abc import Iterable

from mkdocs_harness.checks.finding import Evidence
from mkdocs_harness.model import Key, Source
from mkdocs_harness.text.words import listed, shorten

_LONGEST_QUOTATION = 140


def quoted(names: Iterable[str], limit: int = 4) -> str:
    """Such as "`a`, `b` and 7 more", with no repeats."""
    return listed((f"`{name}`" for name in dict.fromkeys(names)), limit)


def label_of(key: Key) -> str:
    """A command as it is typed, a document's path, or any other block's name."""
    return f"/{key.id}" if key.kind == "command" else key.id


def quotation(source: Source, sentence: str, preface: str = "") -> Evidence:
    return Evidence(source, preface + shorten(sentence, _LONGEST_QUOTATION))
