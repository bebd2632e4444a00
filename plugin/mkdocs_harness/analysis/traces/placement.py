"""What stands over a line of a text: the headings, and the words that introduce it."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from mkdocs_harness.prose import Item, Passage, Prose

_LABEL_LENGTH = 30  # a paragraph this short, such as "Never", introduces a list with no colon
_MOST_LEADS = 4


class Place(NamedTuple):
    passage: Passage  # for a line of a code block, the passage before the block
    leads: tuple[str, ...]  # the sentence before its list, its parent items or its table's header
    headings: tuple[str, ...]  # outermost first, without the text's title


def place_of(prose: Prose, line: int) -> Place:
    places = _places(prose)
    at = bisect_right(places, line, key=lambda place: place.passage.line)
    return places[at - 1] if at else Place(Passage(0, ""), (), ())


def is_in_step(prose: Prose, line: int) -> bool:
    at = bisect_right(prose.steps, line, key=lambda step: step.first)
    return at > 0 and line <= prose.steps[at - 1].last


@lru_cache(maxsize=4096)
def _places(prose: Prose) -> tuple[Place, ...]:
    items = {item.first: item for item in prose.items}
    levels = {heading.line: heading.level for heading in prose.headings}
    headers = {table.line for table in prose.tables}
    headings: list[tuple[int, str]] = []
    parents: list[Item] = []
    titles: tuple[str, ...] = ()
    introduction = header = ""
    places = []
    for passage in prose.passages:
        while parents and parents[-1].last < passage.line:
            parents.pop()
        if level := levels.get(passage.line):
            headings = [*(each for each in headings if each[0] < level), (level, passage.text)]
            titles = tuple(title for depth, title in headings if depth > 1 or len(headings) == 1)
        if passage.line in headers:
            header = passage.text
        stands_alone = passage.kind not in ("item", "row") and not parents
        leads = [] if stands_alone else [introduction, *(p.text for p in parents[-_MOST_LEADS:])]
        if passage.kind == "row":
            leads.append(header)
        places.append(Place(passage, tuple(filter(None, map(_last_sentence, leads))), titles))
        if stands_alone:
            introduction = passage.text if _introduces(passage) else ""
        if item := items.get(passage.line):
            parents.append(item)
    return tuple(places)


def _introduces(passage: Passage) -> bool:
    text = passage.text
    return passage.kind == "paragraph" and (text.endswith((":", "：")) or len(text) < _LABEL_LENGTH)


def _last_sentence(text: str) -> str:
    return Passage(0, text).sentence_around(max(len(text) - 1, 0), len(text))
