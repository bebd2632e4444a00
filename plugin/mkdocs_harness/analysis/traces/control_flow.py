"""A block's steps, and the branches and loops that their words describe."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mkdocs_harness.model import Block
from mkdocs_harness.prose import Passage, Prose, Step, once_per_text, prose_of
from mkdocs_harness.prose.steps import loose_steps

_MOST_FORKS = 4  # of one step
_FORK = re.compile(
    r"(?:^|(?<=[.;:!] )|(?<=[。；]))"
    r"(?:(?P<condition>(?:(?:if|on (?=failure|success|error)|если|si)\b"
    r"|如果|若)(?>`[^`]{0,100}`|\([^()]{0,100}\)|[^,:→，：;`]){2,120}?)"
    r"(?: ?[,:→，：]| ?->| then\b| —)"
    r"|(?P<otherwise>otherwise|else|иначе|否则)\b[,:，]?)"
    r" ?(?P<outcome>(?:`[^`]{0,200}`|[^.;。；`]|\.(?=\S)){0,200})",
    re.IGNORECASE,
)
_FORK_CUES = ("if", "on ", "otherwise", "else", "если", "иначе", "si ", "如果", "若", "否则")
_CHANGES_COURSE = re.compile(
    r"\b(?:stop|abort|revert|roll ?back|go back|return to|retry|repeat|skip|refuse|escalate)\b",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(r"(?:you will|you'll|it|this|that|there|they)\b", re.IGNORECASE)
_REST = r"(?:[^.,:;()]|\.(?=\S)){1,80}"
_LOOP = re.compile(
    rf"(?:^|(?<=[.:] ))(?:for each|for every|для каждо\w+|para cada) {_REST}"
    rf"|\b(?:repeat|iterate|loop|retry|re-?run|повторя\w+)\b"
    rf"[^.;]{{0,60}}? (?:until|up to|пока) {_REST}"
    r"|\b(?:repeat|go back to|return to|loop back to) (?:from )?(?:steps?|phases?) \d[\d–-]*",
    re.IGNORECASE,
)
_LOOP_CUES = ("each", "every", "until", "up to", "step", "phase", "кажд", "пока", "cada")
_LOOP_TITLE = re.compile(r"\b(?:loop|iterate|цикл)\b|循环", re.IGNORECASE)


class Fork(NamedTuple):
    """One "if", and the lines that depend on it."""

    condition: str
    outcome: str
    line: int
    nested: range  # the lines of the items under it


class Control(NamedTuple):
    forks: tuple[Fork, ...]
    loop: str


def steps_of(block: Block) -> Sequence[Step]:
    return steps_in(prose_of(block), is_command=block.kind == "command")


@once_per_text
def steps_in(prose: Prose, *, is_command: bool) -> Sequence[Step]:
    """A command is one order, so any numbered list in it is its steps."""
    return prose.steps or loose_steps(prose, introduced=not is_command)


@once_per_text
def control_of(prose: Prose, step: Step) -> Control:
    start = bisect_left(prose.passages, step.first, key=lambda passage: passage.line)
    end = bisect_right(prose.passages, step.last, key=lambda passage: passage.line)
    passages = [passage for passage in prose.passages[start:end] if passage.kind != "row"]
    forks = tuple(islice(_forks(prose, passages), _MOST_FORKS))
    loop = _loop(step, passages)
    # "If it fails, go back to step 3" is said once, by its branch.
    return Control(forks, "" if any(loop in fork.outcome for fork in forks) else loop)


def changes_course(fork: Fork) -> bool:
    return bool(_CHANGES_COURSE.search(fork.outcome))


def _forks(prose: Prose, passages: Sequence[Passage]) -> Iterator[Fork]:
    inside = range(0)
    for passage in passages:
        lowered = passage.text.lower()
        if passage.line in inside or not any(cue in lowered for cue in _FORK_CUES):
            continue
        for match in _FORK.finditer(passage.text.replace("\n", " ")):
            inside = _nested_lines(prose, passage) if match.start() == 0 else range(0)
            condition = match["condition"] or match["otherwise"]
            if not _DESCRIBES.match(match["outcome"]):
                yield Fork(condition.strip(), match["outcome"].strip(" :"), passage.line, inside)


def _nested_lines(prose: Prose, passage: Passage) -> range:
    at = bisect_left(prose.items, passage.line, key=lambda item: item.first)
    item = prose.items[at] if at < len(prose.items) else None
    if item is None or item.first != passage.line:
        return range(0)
    return range(passage.line + passage.text.count("\n") + 1, item.last + 1)


def _loop(step: Step, passages: Sequence[Passage]) -> str:
    for passage in passages:
        lowered = passage.text.lower()
        if any(cue in lowered for cue in _LOOP_CUES) and (found := _LOOP.search(passage.text)):
            return " ".join(found[0].split())
    return "Repeats" if _LOOP_TITLE.search(step.title) else ""
