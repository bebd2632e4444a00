"""Where a request goes: from a command, or from a plain message, to an agent and a skill."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis.commands import Runner, default_agent, runner
from mkdocs_harness.analysis.routes import Route, named_skills, routes
from mkdocs_harness.model import Agent, Block, Command, Key
from mkdocs_harness.site.diagrams.diagram import Mark
from mkdocs_harness.site.diagrams.folding import (
    add_block,
    add_missing,
    add_more,
    folded,
    numbered,
    shown,
    split,
)
from mkdocs_harness.site.diagrams.mermaid import Diagram, Flowchart
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.text.words import shorten

_MOST_COMMANDS = 14  # for one agent
_MOST_SKILLS = 10
_MOST_TARGETS = 16  # of a plain message
_MOST_LISTENERS = 5
_MEANINGS: Mapping[Mark, str] = {"unknown": "Depends on the agent that you selected", "muted": ""}


class _Lane(NamedTuple):
    """One agent, the commands that lead to it and the skills that they name."""

    run: Runner
    commands: Sequence[Command]
    more_commands: int
    skills: Mapping[Block, list[Command]]
    more_skills: int
    is_changed: bool


def routing_diagrams(book: Handbook, changed: Collection[Key] = ()) -> list[Diagram]:
    """Command to agent to skill. Blocks in `changed` are marked, and come first."""
    lanes = sorted(_lanes(book, changed), key=lambda lane: not lane.is_changed)
    groups = split(lanes, lambda lane: (lane.run.name, *lane.commands, *lane.skills))
    diagrams = []
    for at, group in enumerate(groups):
        title = numbered("Commands, their agents and skills", at, len(groups))
        chart = Flowchart(title, "LR", _MEANINGS)
        for lane in group:
            _draw_lane(chart, book, lane, changed)
        diagrams.append(chart.build())
    return diagrams


def shown_routes(book: Handbook) -> list[Route]:
    """Without those that start or end at a hidden block."""
    return [
        route
        for route in routes(book.analysis)
        if all(
            b in book.kinds for b in (route.origin, route.agent, route.skill, route.command) if b
        )
    ]


def message_diagram(book: Handbook) -> Diagram | None:
    """Where the texts that are always loaded ask for a plain message to be taken."""
    default = default_agent(book.analysis)
    by_listener: dict[Agent, dict[object, Route]] = {}
    for route in shown_routes(book):
        listener = route.origin if isinstance(route.origin, Agent) else default
        target = route.agent or route.skill or route.missing
        is_heard = listener and (listener is default or listener.mode.value == "primary")
        if listener and is_heard and route.conversational and route.hardness == "soft":
            by_listener.setdefault(listener, {}).setdefault(target, route)
    if not default or not by_listener:
        return None
    chart = Flowchart("Where a plain message goes", "LR", _MEANINGS)
    chart.node("message", "A plain message", shape="pill")
    chart.edge("message", add_block(chart, book, default), "by default")
    listeners = sorted(by_listener, key=lambda agent: agent is not default)[:_MOST_LISTENERS]
    for listener in listeners:
        if listener is not default:
            chart.edge("message", add_block(chart, book, listener), certainty="unknown")
        taken = [r for r in by_listener[listener].values() if r.agent is not listener]
        drawn, rest = folded(taken, max(_MOST_TARGETS // len(listeners), 4))
        for route in drawn:
            target = route.agent or route.skill
            end = (
                add_block(chart, book, target)
                if target
                else add_missing(chart, route.missing or "")
            )
            words = "" if book.public else route.trigger or f"“{route.phrases[0]}”"
            chart.edge(listener, end, shorten(words.replace("`", ""), 40), "asked")
            if route.agent and route.skill:
                chart.edge(end, add_block(chart, book, route.skill), certainty="asked")
        if rest:
            more = add_more(chart, listener, rest, "route", book.href("routing/index.md", "routes"))
            chart.edge(listener, more, certainty="asked")
    return chart.build()


def _lanes(book: Handbook, changed: Collection[Key]) -> list[_Lane]:
    by_agent: dict[tuple[bool, str], list[Command]] = {}
    for command in book.blocks_of("command"):
        if isinstance(command, Command) and command.source:
            run = runner(book.analysis, command)
            if run.is_current or run.agent is None or run.agent in book.kinds:
                by_agent.setdefault((run.is_current, run.name), []).append(command)
    return [_lane(book, by_agent[key], changed) for key in sorted(by_agent)]


def _lane(book: Handbook, commands: list[Command], changed: Collection[Key]) -> _Lane:
    run = runner(book.analysis, commands[0])
    drawn, more = folded(sorted(commands, key=lambda c: c.key not in changed), _MOST_COMMANDS)
    skills: dict[Block, list[Command]] = {}
    for command in drawn:
        for skill in shown(book, named_skills(book.analysis, command)):
            skills.setdefault(skill, []).append(command)
    kept, more_skills = folded(sorted(skills, key=lambda s: s.key not in changed), _MOST_SKILLS)
    is_changed = any(block.key in changed for block in (run.agent, *drawn, *kept) if block)
    return _Lane(
        run, drawn, more, {skill: skills[skill] for skill in kept}, more_skills, is_changed
    )


def _draw_lane(chart: Flowchart, book: Handbook, lane: _Lane, changed: Collection[Key]) -> None:
    starts = [add_block(chart, book, command, changed) for command in lane.commands]
    agent = _add_runner(chart, book, lane.run, changed)
    if lane.more_commands:
        href = book.href("commands/index.md")
        starts.append(add_more(chart, (agent, "commands"), lane.more_commands, "command", href))
    for start in starts:
        chart.edge(start, agent, certainty="unknown" if lane.run.is_current else "enforced")
    for skill, commands in lane.skills.items():
        names = f"/{commands[0].name}" + (f" +{len(commands) - 1}" if commands[1:] else "")
        end = add_block(chart, book, skill, changed)
        chart.edge(agent, end, f"for {names}" if len(starts) > 1 else "", "asked")
    if lane.more_skills:
        href = book.href("skills/index.md")
        more = add_more(chart, (agent, "skills"), lane.more_skills, "skill", href)
        chart.edge(agent, more, certainty="asked")


def _add_runner(
    chart: Flowchart, book: Handbook, run: Runner, changed: Collection[Key]
) -> Hashable:
    if run.is_current:
        text = [
            "Your current agent",
            *([f"{run.name} at first"] if run.agent in book.kinds else []),
        ]
        chart.node("current", text, role="agent", href=book.href(run.agent) if run.agent else None)
        return "current"
    return add_block(chart, book, run.agent, changed) if run.agent else add_missing(chart, run.name)
