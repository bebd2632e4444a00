"""Where a command, or an agent's own prompt, asks for what its performer cannot do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.abilities import visible_agents
from mkdocs_harness.analysis.broken import is_provided
from mkdocs_harness.analysis.commands import commands_of, runner
from mkdocs_harness.analysis.delegation import usual_depth
from mkdocs_harness.analysis.links import blocks
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.analysis.traces.needs import needs
from mkdocs_harness.analysis.traces.obstacles import obstacle
from mkdocs_harness.analysis.traces.records import Break, Deed, Need, Performer
from mkdocs_harness.model import Agent, Block, Call, Command, Skill

MOST_TEXTS = 8  # that one entry leads its performer through
_MOST_HOPS = 2  # a command, its skill, and the rule that the skill follows


class Reading(NamedTuple):
    """One text that an entry leads to, as its performer carries it out."""

    block: Block
    deeds: tuple[Deed, ...]
    opened_by: Need | None = None  # None: the entry's own text


@derived
def breaks(analysis: Analysis) -> tuple[Break, ...]:
    """Every break of the harness, once, under the first entry that surely leads to it."""
    shown = blocks(analysis)
    agents = [agent for agent in visible_agents(analysis) if agent.key in shown]
    commands = [command for command in analysis.harness.commands.values() if command.key in shown]
    found: dict[object, Break] = {}
    for one in (
        *(one for agent in agents for one in agent_breaks(analysis, agent)),
        *(one for command in commands for one in command_breaks(analysis, command)),
    ):
        key = (one.kind, one.performer, one.source, one.call)
        if one.block.key in shown and (key not in found or one.certain > found[key].certain):
            found[key] = one
    return tuple(found.values())


def agent_breaks(analysis: Analysis, agent: Agent) -> list[Break]:
    """In its own prompt, and in what that tells it to follow."""
    depth = usual_depth(agent)
    found = breaks_in(readings(analysis, agent, agent, Performer(agent, depth), True))
    if depth and any(not runner(analysis, c).subtask for c in commands_of(analysis, agent)):
        # `subtask: false` gives it the main session, so its prompt may be written for that.
        there = breaks_in(readings(analysis, agent, agent, Performer(agent), True))
        still = {(one.source, one.call) for one in there}
        found = [one for one in found if (one.source, one.call) in still]
    return found


def command_breaks(analysis: Analysis, command: Command) -> list[Break]:
    run = runner(analysis, command)
    if run.agent is None:
        if run.is_current or not command.agent or is_provided(analysis, "agent", run.name):
            return []
        source = command.agent.source or command.source
        cause = f"The agent `{run.name}` is not in this repository, so the command fails at once."
        call = Call("task", run.name)
        return (
            [Break("missing-agent", command, None, command, source, call, cause, None, True)]
            if source
            else []
        )
    return breaks_in(command_readings(analysis, command, run.agent))


def command_readings(analysis: Analysis, command: Command, agent: Agent) -> list[Reading]:
    """The command's text and the agent's prompt, each with what it leads to."""
    run = runner(analysis, command)
    performer = Performer(agent, int(run.subtask))
    # With no `agent`, a person may well have selected another. The prompt is no part of the order.
    return [
        *readings(analysis, command, command, performer, not run.is_current),
        *readings(analysis, agent, agent, performer, performer.depth == usual_depth(agent)),
    ]


@derived
def readings(
    analysis: Analysis, entry: Block, start: Block, performer: Performer, sure: bool
) -> tuple[Reading, ...]:
    """`start`, then each text whose steps it says to carry out. `sure`: it is surely performed."""
    found: dict[Block, Reading] = {}

    def visit(block: Block, opened_by: Need | None, sure: bool, hops: int) -> None:
        deeds = tuple(
            deed(analysis, entry, block, performer, n, sure) for n in needs(analysis, block)
        )
        found[block] = Reading(block, deeds, opened_by)
        for need, broken in deeds if hops < _MOST_HOPS else ():
            is_open = need.follow and not (broken and broken.stops) and len(found) < MOST_TEXTS
            if (
                is_open
                and need.target
                and need.target not in found
                and _is_procedure(analysis, need.target)
            ):
                visit(need.target, need, sure and _is_the_task(block, need), hops + 1)

    visit(start, None, sure, 0)
    return tuple(found.values())


def deed(
    analysis: Analysis, entry: Block, block: Block, performer: Performer, need: Need, sure: bool
) -> Deed:
    if need.by:
        performer = Performer(need.by, performer.depth + 1)
    met = obstacle(analysis, performer, need.call)
    if met is None or (need.call.tool == "read" and not need.firm):
        return Deed(need)
    # Whoever has the command, a missing agent or skill stays missing.
    sure = sure or (block is entry and met.kind in ("missing-agent", "missing-skill"))
    certain = sure and need.firm and met.sure and met.kind != "asks"
    agent, source, call = performer.agent, need.source, need.call
    found = Break(
        met.kind, entry, agent, block, source, call, met.cause, met.rule, certain, need.sentence
    )
    return Deed(need, found)


def breaks_in(texts: Iterator[Reading] | tuple[Reading, ...] | list[Reading]) -> list[Break]:
    return [deed.broken for reading in texts for deed in reading.deeds if deed.broken]


def _is_procedure(analysis: Analysis, block: Block) -> bool:
    """A reference skill holds facts, so its commands are no one's orders."""
    return not isinstance(block, Skill) or skill_kind(analysis, block).kind == "workflow"


def _is_the_task(block: Block, need: Need) -> bool:
    """A command's skill is carried out in full. An agent may take only a part of one."""
    return block.kind == "command" and not need.conditional
