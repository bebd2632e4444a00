"""Files that say a generator wrote them, so that an addition belongs in its source."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_harness.model import Block, Source

_OPENING = 8  # lines
_GENERATED = r"\b(?:auto-?)?(?:generated|synced)\b"
_NOTICE = re.compile(
    rf"^\W*(?:this file (?:is|was) )?(?:automatically )?{_GENERATED}"
    r"(?: by\b| from\b|(?: file)?\s*[.:;,!(\u2013\u2014-]).*\b(?:do not|don't) edit"
    rf"|^\W*(?:do not|don't) edit(?: this file| by hand| manually| directly)?"
    rf"\s*[.:;,!(\u2013\u2014-].*{_GENERATED}"
    rf"|^\W*this file is (?:automatically )?{_GENERATED}"
    rf"|^\s*<!--.*{_GENERATED}.*\b(?:from|edit|source)\b",
    re.IGNORECASE,
)


class Notice(NamedTuple):
    words: str
    source: Source


def notices(blocks: Iterable[Block]) -> Iterator[Notice]:
    """The first of each text that opens with one."""
    for text in (block.text for block in blocks if block.text):
        for number, line in enumerate(text.content.split("\n", _OPENING)[:_OPENING], 1):
            if _NOTICE.search(line[:300]):
                words = line.strip().removeprefix("<!--").removesuffix("-->").strip("># ")
                yield Notice(words, text.source_at(number))
                break
