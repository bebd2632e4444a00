"""Lays the texts of a flow out as one run of steps."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.traces.control_flow import (
    Control,
    Fork,
    changes_course,
    control_of,
    steps_of,
)
from mkdocs_harness.analysis.traces.readings import Reading, Task, readings
from mkdocs_harness.analysis.traces.records import Branch, Deed, Stage
from mkdocs_harness.model import Block, Text
from mkdocs_harness.prose import Step, prose_of


@derived
def stages(analysis: Analysis, task: Task, start: Block) -> tuple[Stage, ...]:
    """The steps of `start`, with those of each text that it opens where it opens them."""
    first, *others = readings(analysis, task, start)
    opened = {reading.opened_by: reading for reading in others}

    def expand(reading: Reading) -> Iterator[Stage]:
        for stage in _own_stages(reading):
            yield stage
            for deed in stage.all_deeds:
                if inner := opened.pop(deed.need, None):
                    yield from expand(inner)

    return tuple(expand(first))


def _own_stages(reading: Reading) -> Iterator[Stage]:
    block, text = reading.block, reading.block.text
    if text is None:
        return
    steps = steps_of(block)
    # Slot 2n + 1 is step n, and the even slots are the text before, between and after the steps.
    slots = {
        slot: _distinct(deeds, in_step=slot % 2 == 1)
        for slot, deeds in groupby(reading.deeds, lambda deed: _slot(steps, deed.need.line))
    }
    for slot in range(2 * len(steps) + 1):
        deeds = slots.get(slot, ())
        if slot % 2:
            step = steps[slot // 2]
            yield _stage(block, text, step, control_of(prose_of(block), step), deeds)
        elif deeds:
            yield Stage(block, deeds[0].need.source, deeds=deeds)


def _slot(steps: Sequence[Step], line: int) -> int:
    begun = bisect_right(steps, line, key=lambda step: step.first)
    return 2 * begun - (begun > 0 and line <= steps[begun - 1].last)


def _distinct(deeds: Iterable[Deed], *, in_step: bool) -> tuple[Deed, ...]:
    """A step often names a thing twice. The mention that opens a text, or breaks, is the one."""
    found: dict[object, Deed] = {}
    for deed in deeds:
        key = (deed.need.call, deed.need.by, in_step and deed.need.conditional)
        if key not in found or _weight(deed) > _weight(found[key]):
            found[key] = deed
    return tuple(found.values())


def _weight(deed: Deed) -> tuple[bool, bool]:
    return deed.need.follow, deed.broken is not None and deed.broken.certain


def _stage(block: Block, text: Text, step: Step, control: Control, deeds: Sequence[Deed]) -> Stage:
    rest = list(deeds)
    branches = []
    for fork in control.forks:
        own = tuple(deed for deed in rest if _depends_on(deed, fork))
        rest = [deed for deed in rest if not _depends_on(deed, fork)]
        # A lone "if" that leads to nothing in particular is a detail of the step.
        if own or len(control.forks) > 1 or changes_course(fork):
            branches.append(Branch(fork.condition, fork.outcome, own))
    source = text.source_at(step.first)
    return Stage(block, source, step.label, step.title, tuple(rest), tuple(branches), control.loop)


def _depends_on(deed: Deed, fork: Fork) -> bool:
    need = deed.need
    named = need.call.tool if need.call.input == "*" else need.call.input
    in_outcome = (
        need.line >= fork.line and fork.condition in need.sentence and named in fork.outcome
    )
    return in_outcome or need.line in fork.nested
