"""Finds the steps of a procedure, in the ways that people write them.

Numbers also mark rules, criteria, questions and the parts of a report. So a run of numbered things
is a procedure only if its words say "Step", if it is announced as one, or if it gives orders.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.lexicon import language_of, words_of_class
from mkdocs_harness.language.references import PLACEHOLDER
from mkdocs_harness.language.shell import lines_in_backticks
from mkdocs_harness.language.tokens import EDGE, has_word, outside_code, title_tokens, words_in
from mkdocs_harness.markdown import Element, Markdown

StepForm = Literal["named", "numbered", "list"]  # "Step 1", "1. Title", or an item of a list

_HAN = "一二三四五六七八九十"
_TITLE = r"[\s:：.)、—–-]*+(?P<title>.*)"
_NUMBER = (
    r"-?\d++(?:\.\d++)*+(?:(?:\.\.|[-–])(?:\d++|N)|[a-zA-Z])?\b"  # 2, 2.1, 2b, 2-4
    rf"|\d++|[{_HAN}]++|(?<= )(?:[A-Z]|[IVX]+)\b"
)
_NAMED = re.compile(
    rf"\W{{0,9}}(?P<label>(?P<word>[^\W\d{_HAN}第]++) ?(?:{_NUMBER})"
    rf"|第 ?[\d{_HAN}]++ ?(?:步|阶段|階段)){_TITLE}"
)
_NUMBERED = re.compile(
    rf"\W{{0,9}}(?P<label>\d{{1,2}}(?:[a-z]|\.5)?)(?:[.):、](?!\d)| [—–-] |(?<=\.5) ){_TITLE}"
)
_FENCED_STEP = re.compile(r"^##+ [^\W\d]+ \d+:", re.MULTILINE)
_WHOLE_NUMBER = re.compile(r"(?<![\d.])\d{1,9}")
_STEP_TAG_NAME = re.compile(r'\b(?:name|title)="([^"]*)"')
_TITLE_END = re.compile(r"`[^`]*`|\([^()]*\)|(?P<end>[:：]\s|。|[.!?]\s+(?=[A-ZА-Я])| [—–-] )")
_SETS_OFF = (":", "：", ".", " —", " –", " -")
_SECTIONS = ("heading", "tag")
_LAID_OUT = ("list", "table", "code")
_NO_PROCEDURE = ("summary", "sample", "banned", "aside")  # classes of a title's words
_BEFORE_AN_ORDER = frozenset({"stop", "colon", "dash", "comma", "arrow", "opener", "then", "must"})
_MAIN_SHARE = 0.3  # of a text's lines, for a list that nothing announces to be its procedure
_LONGEST_LABEL = 4  # words
_TOP = 10  # lines


class Step(NamedTuple):
    title: str  # without "Step 1:"
    first: int
    last: int
    label: str  # as written: "Step 1", "Phase B" or "3"
    form: StepForm
    element: Element  # that opens it


class _Run(NamedTuple):
    steps: Sequence[Step]
    rank: int  # 2: each is called a step. 1: announced as a procedure. 0: neither


@by_content
def steps_in(
    markdown: Markdown, *, is_command: bool = False, scope: Element | None = None
) -> Sequence[Step]:
    """The main procedure of a text, or of one section. One step alone is no procedure.

    A command is one request, so any list of orders in it may be its steps.
    """
    scope = scope or markdown.root
    runs = [
        run for run in runs_in(scope) if run.rank or is_command or are_much_of(scope, run.steps)
    ]
    runs = [run for run in runs if not is_quoted(markdown, run.steps[0].element)]
    runs = [run for run in runs if run.rank or not _is_a_side_path(scope, run.steps)]
    best: Sequence[Step] = []
    for run in sorted(runs, key=lambda run: (-run.rank, -length_of(*run.steps))):
        # A few steps of setting up are not the procedure when a far longer one follows.
        is_around = bool(best) and run.steps[0].first <= best[0].first <= run.steps[-1].last
        if length_of(*run.steps) > 2 * length_of(*best) and (run.rank or is_around or not best):
            best = run.steps
    # What follows the section "Steps" under another title, such as "Recovery", is a side path.
    for run in (one for one in runs if best and one.rank == 2 and not is_titled(best)):
        if is_titled(run.steps) and run.steps[-1].last < best[0].first and run.steps[len(best) :]:
            best = run.steps
    # A command opens with its task. What is titled "Workflow" further down may be a part of that.
    for run in sorted(runs, key=lambda run: run.steps[0].first) if is_command else ():
        is_main = length_of(*run.steps) > 2 * length_of(*best) or _calls_for(
            markdown, run.steps, best
        )
        if is_main and run.steps[-1].last < best[0].first:
            return run.steps
    return best


def _is_a_side_path(scope: Element, steps: Sequence[Step]) -> bool:
    """A short list under "If ...:", within a numbered section, is one branch of that section."""
    holder = steps[0].element.parent if steps[0].form == "list" else None
    if not (holder and has_word(title_of(holder)[:20], "if", "else")) or are_much_of(scope, steps):
        return False
    return any(map(is_step, takewhile(lambda one: one is not scope, holder.ancestors())))


def is_titled(steps: Sequence[Step]) -> bool:
    """Whether the title over them calls them a procedure."""
    section = steps[0].element.inside("heading", "tag")
    return section is not None and says_steps(title_of(section))


def _calls_for(markdown: Markdown, steps: Sequence[Step], later: Sequence[Step]) -> bool:
    """Whether one of some steps takes in all the later ones: "3. Carry out Phase 1 and Phase 2"."""
    lines = markdown.content.split("\n")
    texts = ("\n".join(lines[step.first - 1 : step.last]) for step in steps)
    are_named = all(step.label[:1].isalpha() for step in later)
    return are_named and any(all(step.label in text for step in later) for text in texts)


def cases_in(markdown: Markdown, *, is_command: bool) -> list[tuple[Element, Sequence[Step]]]:
    """Where the main procedure is one of several, under "If ..." or "Mode A": each, by section."""
    main = steps_in(markdown, is_command=is_command)
    for section in filter(_is_a_case, main[0].element.ancestors() if main else ()):
        siblings = filter(_is_a_case, section.parent.children if section.parent else ())
        found = [(one, steps_in(markdown, is_command=True, scope=one)) for one in siblings]
        if sum(bool(steps) for _, steps in found) > 1:
            return found
    return []


def _is_a_case(section: Element) -> bool:
    if section.kind != "heading" or _named(section):
        return False
    first = next(iter(title_tokens(section.text)), EDGE)
    return bool(first.classes & {"if", "else"}) or has_word(section.text[:200], "case")


def is_step(element: Element) -> bool:
    """Whether it looks like one, be it of the text's main procedure or not."""
    if element.kind == "item":
        return element.number is not None
    if element.kind == "tag":
        return element.info in words_of_class("step")
    return element.kind == "heading" and bool(_named(element) or _NUMBERED.match(element.text))


def is_in_a_step(element: Element) -> bool:
    return any(map(is_step, (element, *element.ancestors())))


def length_of(*parts: Element | Step) -> int:
    """In lines."""
    return sum(part.last - part.first + 1 for part in parts)


def line_numbers(parts: Iterable[Element | Step]) -> set[int]:
    return {line for part in parts for line in range(part.first, part.last + 1)}


def are_much_of(scope: Element, steps: Sequence[Step]) -> bool:
    return length_of(*steps) >= length_of(scope) * _MAIN_SHARE


def says_steps(words: str) -> bool:
    """Whether they call something a procedure."""
    return has_word(words, "workflow", "sequence")


def title_of(section: Element) -> str:
    """Of a list or a block of code, the words that lead in to it."""
    if section.kind in _LAID_OUT:
        lead_in = _lead_in(section)
        return lead_in[:-1][:200] if lead_in.endswith((":", "：")) else ""
    return section.info if section.kind == "tag" else section.text[:200]


@by_content
def runs_in(scope: Element) -> Sequence[_Run]:
    """Each run of numbered things that may be a procedure."""
    parts = list(_parts(scope))
    # A prompt that is fenced as a whole is turned inside out by the fences of its samples.
    if any(
        one.kind == "code" and one.first < _TOP and _FENCED_STEP.search(one.text) for one in parts
    ):
        return []
    headings = [one for one in parts if one.kind == "heading"]
    named = (_named_headings(headings), _step_tags(parts), _paragraphs(parts, "named"))
    runs = [_Run(steps, 2) for found in named for steps in _restarts(found) if len(steps) > 1]
    sections = (scope, *(one for one in parts if one.kind in _SECTIONS))
    lists = (steps for section in sections for steps in _lists(section))
    in_bold = _restarts(_paragraphs(parts, "numbered"))
    bullets = (steps for one in parts if one.kind == "list" for steps in _named_items(one))
    for steps in (*_joined([*_numbered_headings(headings), *in_bold, *lists]), *bullets):
        if len(steps) > 1 and (rank := _rank(steps)) is not None:
            runs.append(_Run(steps, rank))
    return runs


def is_title(element: Element) -> bool:
    siblings = element.parent.children if element.parent else ()
    is_only = not any(one.level == 1 and one is not element for one in siblings)
    return element.level == 1 and (is_only or element.previous is None)


def is_quoted(markdown: Markdown, element: Element) -> bool:
    """Between triple quotes stands a prompt for someone else."""
    return any(first < element.first <= last for first, last in _quotations(markdown))


@by_content
def _quotations(markdown: Markdown) -> list[tuple[int, int]]:
    texts = markdown.elements if '"""' in markdown.content else ()
    marks = [one.first for one in texts if one.kind != "code" and one.text.count('"""') % 2]
    return list(zip(marks[::2], marks[1::2], strict=False))


def _parts(scope: Element) -> Iterator[Element]:
    """What it holds outside lists, less the sections that only sum up or give a sample."""
    for element in scope.children:
        if element.kind not in _SECTIONS:
            yield element
        elif is_title(element) or is_step(element) or not _is_beside_the_point(element):
            yield element
            yield from _parts(element)


def _is_beside_the_point(section: Element) -> bool:
    """An "Overview" whose steps have sections of their own, and fill the text, sums nothing up."""
    *_, root = section.ancestors()
    is_in_full = _lines_in_steps(section) > root.last * _MAIN_SHARE
    return has_word(title_of(section), *_NO_PROCEDURE[is_in_full:])


def _lines_in_steps(section: Element) -> int:
    """Of those that are sections right under it, be they wrapped in tags."""
    return sum(
        one.last - one.first if is_step(one) else _lines_in_steps(one) if one.kind == "tag" else 0
        for one in section.children
        if one.kind in _SECTIONS
    )


def _named(element: Element) -> re.Match[str] | None:
    match = _NAMED.match(element.text)
    is_step_word = match and (match["word"] or "step").lower() in words_of_class("step")
    return match if is_step_word else None


def _from_heading(heading: Element, match: re.Match[str], form: StepForm) -> Step:
    title = match["title"] or match["label"]
    return Step(title, heading.first, heading.last, match["label"], form, heading)


def _named_headings(headings: Sequence[Element]) -> list[Step]:
    """Steps within a phase are part of it, unless there is only the one phase."""
    steps = [_from_heading(one, match, "named") for one in headings if (match := _named(one))]
    blanks = [step for step in steps if PLACEHOLDER.fullmatch(step.title.partition(" (")[0])]
    templates = {one.element.parent for one in blanks[1:]}
    steps = [one for one in steps if not (one in blanks or one.element.parent in templates)]
    outer = _outermost(steps)
    return outer if len(outer) > 1 else _outermost(steps[1:])


def _numbered_headings(headings: Sequence[Element]) -> list[list[Step]]:
    """They go on under another title, such as that of a report's template, if their numbers do."""
    runs: list[list[Step]] = []
    latest: dict[int, list[Step]] = {}  # by level
    for heading in headings:
        if match := _NUMBERED.match(heading.text):
            step, run = _from_heading(heading, match, "numbered"), latest.get(heading.level, [])
            is_beside = run and run[-1].element.parent is heading.parent
            if not (is_beside or (run and _number(step) == _number(run[-1]) + 1)):
                runs.append(run := [])
                latest[heading.level] = run
            run.append(step)
    return [steps for run in runs for steps in _restarts(run)]


def _joined(runs: Iterable[list[Step]]) -> list[list[Step]]:
    """One that starts where another left off goes on with it, in whatever form it is written."""
    joined: list[list[Step]] = []
    for run in sorted(runs, key=lambda run: run[0].first):
        first = run[0]
        ended = (one for one in reversed(joined) if one[-1].last < first.first)
        earlier = next(ended, None) if _number(first) > 1 else None
        if earlier and _number(earlier[-1]) + 1 == _number(first):
            earlier += run
        else:
            joined.append(run)
    return joined


def has_gaps(steps: Sequence[Step]) -> bool:
    """Whether their numbers show that some are written in a way that was not recognised."""
    numbers = {int(one) for step in steps for one in _WHOLE_NUMBER.findall(step.label)}
    is_a_range = any(len(_WHOLE_NUMBER.findall(step.label)) > 1 for step in steps)
    return not is_a_range and max(numbers, default=0) > len(numbers - {0})


def _number(step: Step) -> int:
    return int(_WHOLE_NUMBER.findall(step.label)[0])


def _step_tags(parts: Sequence[Element]) -> list[Step]:
    """`<step name="Plan">` and what it encloses."""
    named = [
        Step(name[1], tag.first, tag.last, "", "named", tag)
        for tag in parts
        if tag.kind == "tag" and is_step(tag) and (name := _STEP_TAG_NAME.search(tag.text))
    ]
    steps: list[Step] = []
    for step in _outermost(named):
        goes_on = steps and steps[-1].element.parent is step.element.parent
        steps.append(step._replace(label=str(int(steps[-1].label) + 1 if goes_on else 1)))
    return steps


def _opening(paragraph: Element, form: StepForm) -> re.Match[str] | None:
    """ "Step 1:", or in bold "Step 1" and "1. Title"."""
    if paragraph.kind != "paragraph":
        return None
    match = _named(paragraph) if form == "named" else _NUMBERED.match(paragraph.text)
    is_set_off = match and form == "named" and paragraph.text.startswith(_SETS_OFF, match.end(1))
    return match if is_set_off or paragraph.opens_in_bold else None


def _paragraphs(parts: Sequence[Element], form: StepForm) -> list[Step]:
    """Those that open a step. Each runs to the next one, or the next heading."""
    steps: list[Step] = []
    for element in parts:
        match = _opening(element, form)
        if steps and (match or element.kind == "heading"):
            steps[-1] = steps[-1]._replace(last=min(steps[-1].last, element.first - 1))
        if match and element.parent:
            title, last = _lead(match["title"]) or match["label"], element.parent.last
            steps.append(Step(title, element.first, last, match["label"], form, element))
    return steps


def _lists(section: Element) -> list[list[Step]]:
    """A list that a code block interrupts goes on, as long as its numbers do."""
    runs: list[list[Step]] = []
    for item in (
        item for one in section.children if one.number is not None for item in one.children
    ):
        if runs and (item.number or 0) > int(runs[-1][-1].label):
            runs[-1][-1] = runs[-1][-1]._replace(last=item.first - 1)
        else:
            runs.append([])
        runs[-1].append(
            Step(_lead(item.text), item.first, item.last, str(item.number), "list", item)
        )
    return runs


def _named_items(bullets: Element) -> list[list[Step]]:
    """ "- Phase 1: Read". Such lists also sum a plan up, so the word alone makes none steps."""
    items = bullets.children if bullets.number is None else ()
    return _restarts(
        [
            Step(_lead(match["title"]), item.first, item.last, match["label"], "list", item)
            for item in items
            if (match := _named(item))
        ]
    )


def _outermost(steps: Sequence[Step]) -> list[Step]:
    outer: list[Step] = []
    for step in steps:
        if not outer or step.first > outer[-1].last:
            outer.append(step)
    return outer


def _restarts(steps: Sequence[Step]) -> list[list[Step]]:
    """Where a number comes again, another procedure begins. Steps and phases are counted apart."""
    runs: list[list[Step]] = []
    latest: dict[str, list[Step]] = {}  # by the initial of their word
    for step in steps:
        word = step.label[:1].lower().strip("0123456789") if step.label.isascii() else ""
        run = latest.get(word, [])
        is_variant = run and run[-1].label == step.label  # two ways to do one step
        if not run or (not is_variant and any(step.label == one.label for one in run)):
            runs.append(run := [])
            latest[word] = run
        run.append(step)
    return runs


def _rank(steps: Sequence[Step]) -> int | None:
    """For a run whose members are not called steps. None: it is no procedure."""
    opening = steps[0].element
    section = opening.inside("heading", "tag")
    section = None if section and is_title(section) else section
    lead_in = _lead_in(opening.parent) if opening.kind == "item" and opening.parent else ""
    titles = [one for one in (lead_in, title_of(section) if section else "") if one]
    for title in titles:
        is_a_sentence = title is lead_in and len(title.split()) > _LONGEST_LABEL
        if (
            title is lead_in
            and has_word(title, *_NO_PROCEDURE)
            and not all(map(_gives_an_order, steps))
        ):
            return None
        if has_word(title, "catalogue"):
            if not is_a_sentence or not all(map(_gives_an_order, steps)):
                return None
        elif says_steps(title) and not has_word(title, "several"):
            is_sure = has_word(title, "workflow") or steps[0].form == "numbered"
            return 1 if is_sure or any(map(_gives_an_order, steps)) or _is_foreign(steps) else None
    # Topics are numbered too, with orders under each: "1. Security", or the items of "Focus on:".
    if steps[0].form == "numbered" and _are_chapters(steps):
        return None
    if (steps[0].form == "numbered" and section) or _lacks_its_object(lead_in):
        orders = sum(_opens_with_an_order(step.title) for step in steps)
    else:
        orders = sum(map(_gives_an_order, steps))
    return 0 if orders * 2 >= len(steps) or _is_foreign(steps) else None


def _lacks_its_object(lead_in: str) -> bool:
    """Whether an order runs on into the list under it."""
    return lead_in.endswith((":", "：")) and _opens_with_an_order(lead_in)


def _lead_in(element: Element) -> str:
    """The last sentence before a list."""
    before = element.previous
    if not (before and before.kind == "paragraph" and before.text):
        return ""
    return before.text[list(before.sentences())[-1][0] :]


def _are_chapters(steps: Sequence[Step]) -> bool:
    """A text may number its sections: "1. Purpose", "2. Rules". Each holds orders all the same."""
    nouns = [one.title for one in steps if not _opens_with_an_order(one.title)]
    chapters = [one for one in nouns if has_word(one, "catalogue", "sample", "banned")]
    opens_as_one = steps[0].title in chapters or (
        steps[0].title in nouns and has_word(steps[0].title, "persona")
    )
    is_usual = opens_as_one or len(chapters) * 2 >= len(steps)
    return len(nouns) * 2 > len(steps) and is_usual


def _gives_an_order(step: Step) -> bool:
    """By its opening words, or by a line to run."""
    element = step.element
    below = next((one for one in element.walk() if one.text), element)
    text = element.text if element.kind == "item" else step.title
    tokens = title_tokens(text)
    if tokens and ("not" in tokens[0].classes or "question" in tokens[-1].classes):
        return False
    is_a_title = element.kind != "item" or len(text) < 60
    return (
        _opens_with_an_order(text)
        or (is_a_title and _opens_with_an_order(below.text))
        or below.kind == "code"
        or bool(lines_in_backticks(text))
    )


def _opens_with_an_order(text: str) -> bool:
    """Whether any of its clauses does."""
    return any(
        token.form == "order" and (before.classes & _BEFORE_AN_ORDER or not token.text.isascii())
        for before, token in pairwise((EDGE, *title_tokens(text)))
    )


def _is_foreign(steps: Sequence[Step]) -> bool:
    """In a language that has no lexicon, orders cannot be told from other things."""
    texts = (one.text for step in steps for one in (step.element, *step.element.children))
    prose = " ".join(outside_code(text[:200]) for text in texts)
    return (
        not prose.isascii()
        and language_of([one for one in words_in(prose) if one.isalpha()]) is None
    )


def _lead(text: str) -> str:
    """Of an item: "Test: run the suite" gives "Test". A condition alone would say nothing."""
    text = " ".join(text.split())
    ends = [match.start() for match in _TITLE_END.finditer(text, 0, 200) if match["end"]]
    is_label = ends and text[ends[0]] in ":："
    is_condition = is_label and "if" in next(iter(title_tokens(text)), EDGE).classes
    return text[: next(iter(ends[bool(is_condition) :]), None)].rstrip(".:：。")
