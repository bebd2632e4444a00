"""Finds the steps of a procedure, in the ways that people write them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mkdocs_harness.prose.lines import total_length
from mkdocs_harness.prose.records import Item, Section, Step, StepForm

if TYPE_CHECKING:
    from mkdocs_harness.prose.text import Prose

_STEP_WORDS = (
    "step|phase|stage|paso|fase|etapa|passo|étape|schritt|шаг|этап|фаза|步骤|阶段|ステップ|단계"
)
_HAN_NUMBER = "[一二三四五六七八九十]++"
_TITLE = r"[\s:：.)、—–-]*+(?P<title>.*)"
_NAMED = re.compile(
    rf"\W{{0,9}}(?P<label>(?:{_STEP_WORDS}) ?(?:-?\d++(?:\.\d++)*+[a-z]?\b|\d++|{_HAN_NUMBER}"
    rf"|(?<= )(?-i:[A-Z]|[IVX]+)\b)|第 ?(?:\d++|{_HAN_NUMBER}) ?(?:步|阶段)){_TITLE}",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"\W{{0,9}}(?P<label>\d{{1,2}}[a-z]?)(?:[.):、](?!\d)| [—–-] ){_TITLE}")
_WORKFLOW = re.compile(
    r"(?<![a-z])(?:workflows?|process|procedure|loop|steps|instructions|protocol|flow|how it works"
    r"|when invoked|your task|execution|flujo|proceso|pasos|procedimiento|instrucciones)(?![a-z])"
    r"|процесс|порядок|шаги|алгоритм|流程|步骤|工作流",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[\w.:-]+)")
_STEP_TAG = re.compile(r"step|stage|phase", re.IGNORECASE)
_STEP_TAG_NAME = re.compile(r'\b(?:name|title)="([^"]*)"')
_TITLE_END = re.compile(r"[:：。]\s|[.!?]\s+(?=[A-Z])| [—–-] ")


def find_steps(prose: Prose) -> list[Step]:
    """The steps in the clearest form that the text has. One step alone is no procedure."""
    best: list[Step] = []
    for find in (_named_headings, _step_tags, _named_paragraphs, _in_workflow):
        # A few steps of setting up are not the procedure when a far longer one follows.
        if len(steps := find(prose)) > 1 and total_length(steps) > 2 * total_length(best):
            best = steps
    return best or (steps if len(steps := _numbered_headings(prose)) > 1 else [])


def loose_steps(prose: Prose, *, introduced: bool) -> list[Step]:
    """The first numbered list: any, or one `introduced` by a line such as "Workflow:"."""
    leads = (
        passage.line
        for passage in prose.passages
        if passage.text.endswith((":", "：")) and _WORKFLOW.search(passage.text[-80:])
    )
    first = next(leads, None) or (None if introduced else 1)
    if first is None:
        return []
    stops = (heading.line - 1 for heading in prose.headings if introduced and heading.line > first)
    steps = _first_list(prose.items, Section(0, "", first, next(stops, prose.line_count)))
    return steps if len(steps) > 1 else []


def _named_headings(prose: Prose) -> list[Step]:
    return _from_headings(prose.sections, _NAMED)


def _numbered_headings(prose: Prose) -> list[Step]:
    return _from_headings(prose.sections, _NUMBERED)


def _from_headings(sections: Sequence[Section], pattern: re.Pattern[str]) -> list[Step]:
    """Steps within a phase are part of it, unless there is only the one phase."""
    form: StepForm = "named" if pattern is _NAMED else "numbered"
    steps = [
        Step(m["title"] or m["label"], first, last, m["label"], form)
        for _, title, first, last in sections
        if (m := pattern.match(title))
    ]
    outer = _outermost(steps)
    return outer if len(outer) > 1 else _outermost(steps[1:])


def _outermost(steps: Sequence[Step]) -> list[Step]:
    outer: list[Step] = []
    for step in steps:
        if not outer or step.first > outer[-1].last:
            outer.append(step)
    return outer


def _step_tags(prose: Prose) -> list[Step]:
    """`<step name="Plan">` and what it encloses."""
    named = [
        Step(name[1], tag.first, tag.last, "", "named")
        for tag in _tagged(prose)
        if _STEP_TAG.match(tag.title, 1) and (name := _STEP_TAG_NAME.search(tag.title))
    ]
    return [step._replace(label=str(n)) for n, step in enumerate(_outermost(named), 1)]


def _named_paragraphs(prose: Prose) -> list[Step]:
    """Paragraphs that open with "Step 1". Each runs to the next one, or to the next heading."""
    starts = [
        (passage.line, match)
        for passage in prose.passages
        if passage.kind == "paragraph" and (match := _NAMED.match(passage.text))
        if prose.html.startswith("<strong>", passage.span[0])
    ]
    stops = sorted([line for line, _ in starts] + [heading.line for heading in prose.headings])
    stops.append(prose.line_count + 1)
    return [
        Step(title, line, stops[bisect_right(stops, line)] - 1, match["label"], "named")
        for line, match in starts
        for title in [_short(match["title"]) or match["label"]]
    ]


def _in_workflow(prose: Prose) -> list[Step]:
    """The numbered headings or the numbered list in the first workflow section that has one."""
    sections = prose.sections
    done = 0
    for scope in sorted((*sections, *_tagged(prose)), key=lambda scope: scope.first):
        if scope.last <= done or not _WORKFLOW.search(scope.title.partition("=")[0]):
            continue
        done = scope.last
        start = bisect_right(sections, scope.first, key=lambda section: section.first)
        end = bisect_right(sections, scope.last, key=lambda section: section.first)
        steps = _from_headings(sections[start:end], _NUMBERED)
        if len(steps) < 2:
            steps = _first_list(prose.items, scope)
        if len(steps) > 1:
            return steps
    return []


def _first_list(items: Sequence[Item], scope: Section) -> list[Step]:
    """A list that a code block interrupts goes on, as long as its numbers do."""
    steps: list[Step] = []
    start = bisect_left(items, scope.first, key=lambda item: item.first)
    end = bisect_right(items, scope.last, key=lambda item: item.first)
    for item in items[start:end]:
        if item.depth or item.number is None:
            continue
        if steps and item.number <= int(steps[-1].label):
            break
        if steps:
            steps[-1] = steps[-1]._replace(last=item.first - 1)
        steps.append(Step(_short(item.text), item.first, item.last, str(item.number), "list"))
    return steps


def _tagged(prose: Prose) -> list[Section]:
    """What each pair of tags encloses, in order, with the opening tag as its title."""
    opened: dict[str, list[tuple[str, int]]] = {}
    found = []
    for passage in prose.passages:
        if passage.kind == "tag" and (tag := _TAG.match(passage.text)):
            waiting = opened.setdefault(tag["name"], [])
            if not tag["closes"]:
                waiting.append((passage.text, passage.line))
            elif waiting:
                found.append(Section(0, *waiting.pop(), passage.line))
    return sorted(found, key=lambda section: section.first)


def _short(text: str) -> str:
    """The lead of an item: "Test: run the suite" gives "Test"."""
    text = " ".join(text.split())
    for end in _TITLE_END.finditer(text, 0, 200):
        if text.count("`", 0, end.start()) % 2 == 0:
            return text[: end.start()]
    return text.rstrip(".:：。")
