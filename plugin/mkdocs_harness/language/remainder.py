"""All of a text that is not one of its steps. Steps and remainder together leave out no line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.steps import Step, is_title, title_of
from mkdocs_harness.markdown import Element, Markdown

_STEP = rf"\b(?i:{'|'.join(sorted(words_of_class('step')))}|part)"
_NUMBERED_LINE = re.compile(
    rf"\n\W{{0,9}}(?:\d{{1,2}}[.)、](?!\d)|{_STEP} ?(?:\d|[IVXA-D]+\b)|第 ?\w{{1,2}} ?[步阶階])"
)
_STEPS_IN_A_LINE = re.compile(rf"{_STEP} 1\b.{{0,300}}{_STEP} 2\b")


class Rest(NamedTuple):
    title: str  # or its first words
    first: int
    last: int
    is_numbered: bool  # it holds what looks like steps, in any layout


@by_content
def remainder(markdown: Markdown, scope: Element, steps: tuple[Step, ...]) -> Sequence[Rest]:
    """In the order of the text. A list, a table or code goes with the words that lead in to it."""
    lines = markdown.content.split("\n")
    found: list[Rest] = []
    for element in _outside(scope, steps):
        text = "\n".join(lines[element.first - 1 : element.last]).rstrip()
        last = element.first + text.count("\n")
        rest = Rest(_first_words(element), element.first, last, _is_numbered(text))
        before = element.previous
        is_led_in = element.kind in ("list", "table", "code") and title_of(element)
        if is_led_in and before and found and found[-1].first == before.first:
            lead_in = found.pop()
            rest = lead_in._replace(last=last, is_numbered=lead_in.is_numbered or rest.is_numbered)
        found.append(rest)
    return found


def _is_numbered(text: str) -> bool:
    lines = (line for line in text.split("\n") if " 1" in line and " 2" in line)
    return bool(_NUMBERED_LINE.search(f"\n{text}")) or any(map(_STEPS_IN_A_LINE.search, lines))


def _outside(scope: Element, steps: Sequence[Step]) -> Iterator[Element]:
    """The widest elements that touch no step."""
    for element, following in zip(scope.children, (*scope.children[1:], None), strict=False):
        touched = [one for one in steps if one.first <= element.last and element.first <= one.last]
        if touched and touched[0].first <= element.first and element.last <= touched[0].last:
            continue
        is_over_steps = steps and following and following.first == steps[0].first
        is_label = element.kind == "paragraph" and element.text.rstrip(":").isalpha()  # "Steps:"
        if touched or (is_title(element) and element.children):
            yield from _outside(element, touched)
        elif element.kind != "rule" and not (is_over_steps and is_label):
            yield element


def _first_words(element: Element) -> str:
    texts = (one.info if one.kind == "tag" else one.text for one in (element, *element.walk()))
    return " ".join(next(filter(None, texts), "")[:200].split()).rstrip(":：")
