"""The texts that an entry leads its performer through, with each need checked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.analysis.traces.needs import needs
from mkdocs_harness.analysis.traces.obstacles import obstacle
from mkdocs_harness.analysis.traces.records import Break, Deed, Need, Performer
from mkdocs_harness.model import Block, Skill

_MOST_TEXTS = 8
_MOST_HOPS = 2  # a command, its skill, and the rule that the skill follows


class Task(NamedTuple):
    """Who carries texts out, and what sets them to it."""

    entry: Block
    performer: Performer
    sure: bool = True  # False: another agent may get it, or the text may be followed only in part


class Reading(NamedTuple):
    """One text, as a performer carries it out."""

    block: Block
    deeds: tuple[Deed, ...]
    opened_by: Need | None = None  # None: it is the first


@derived
def readings(analysis: Analysis, task: Task, start: Block) -> tuple[Reading, ...]:
    """`start`, then each text whose steps it says to carry out."""
    found: dict[Block, Reading] = {}

    def visit(task: Task, block: Block, opened_by: Need | None, hops: int) -> None:
        deeds = tuple(deed_for(analysis, task, block, need) for need in needs(analysis, block))
        found[block] = Reading(block, deeds, opened_by)
        for need, broken in deeds if hops < _MOST_HOPS else ():
            target = need.target
            if not (need.follow and target) or target in found or (broken and broken.stops):
                continue
            # A command's skill is its task. An agent loads skills to look things up, too.
            is_task = block.kind == "command"
            is_procedure = _is_procedure(analysis, target)
            if len(found) < _MOST_TEXTS and (is_task or is_procedure):
                sure = task.sure and is_task and is_procedure and need.firm and not need.conditional
                visit(task._replace(sure=sure), target, need, hops + 1)

    visit(task, start, None, 0)
    return tuple(found.values())


def deed_for(analysis: Analysis, task: Task, block: Block, need: Need) -> Deed:
    """A need of `block`, checked against whoever would meet it."""
    performer = Performer(need.by, task.performer.depth + 1) if need.by else task.performer
    met = obstacle(analysis, performer, need.call)
    if met is None or (need.call.tool == "read" and not need.firm):
        return Deed(need)
    # Whoever has the command, a missing agent or skill stays missing.
    sure = task.sure or (block is task.entry and met.kind in ("missing-agent", "missing-skill"))
    broken = Break(
        met.kind,
        task.entry,
        performer.agent,
        block,
        need.source,
        need.call,
        met.cause,
        met.rule,
        certain=sure and need.firm and met.sure and met.kind != "asks",
        sentence=need.sentence,
    )
    return Deed(need, broken)


def breaks_in(texts: Iterable[Reading]) -> list[Break]:
    return [deed.broken for reading in texts for deed in reading.deeds if deed.broken]


def _is_procedure(analysis: Analysis, block: Block) -> bool:
    """A reference skill holds facts, so its commands are no one's orders."""
    return not isinstance(block, Skill) or skill_kind(analysis, block).kind == "workflow"
