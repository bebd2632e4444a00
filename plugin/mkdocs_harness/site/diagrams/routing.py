"""From a command to its agent and its skills, and from a plain message to where it is sent."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from mkdocs_harness.analysis.commands import Runner, default_agent, runner
from mkdocs_harness.analysis.routes import Route, skills_loaded_by
from mkdocs_harness.model import Agent, Block, Command, Key
from mkdocs_harness.site.diagrams.diagram import Diagram, Mark
from mkdocs_harness.site.diagrams.folding import (
    MOST_LOOSE,
    add_block,
    add_missing,
    add_more,
    folded,
    main_first,
    numbered,
    split,
)
from mkdocs_harness.site.diagrams.mermaid import Flowchart
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.text.words import count, listed, shorten

_MOST_COMMANDS = 18  # for one agent
_MOST_SKILLS = 10
_MEANINGS: Mapping[Mark, str] = {"unknown": "Depends on the agent that you selected", "muted": ""}
_MOST_TARGETS = 14  # of one agent's messages
_MOST_LISTENERS = 3
_MESSAGE_MEANINGS: Mapping[Mark, str] = {
    "enforced": "The default agent",
    "unknown": "If you select this agent",
    "muted": "",
}


class _Lane(NamedTuple):
    """One agent, the commands that lead to it and the skills that they load."""

    run: Runner
    commands: Sequence[Command]
    more_commands: int
    skills: Mapping[Block, list[Command]]
    more_skills: int
    is_changed: bool


def routing_diagrams(book: Handbook, changed: Collection[Key] = ()) -> list[Diagram]:
    """Command to agent to skill. Blocks in `changed` are marked, and come first."""
    lanes = sorted(
        _lanes(book, changed),
        key=lambda lane: (not lane.is_changed, lane.run.is_current, -len(lane.commands)),
    )
    groups = split(lanes, lambda lane: (lane.run.name, *lane.commands, *lane.skills))
    diagrams = []
    for at, group in enumerate(groups):
        title = numbered("Commands, their agents and skills", at, len(groups))
        chart = Flowchart(title, "LR", _MEANINGS)
        for lane in group:
            _draw_lane(chart, book, lane, changed)
        diagrams.append(chart.build())
    return diagrams


def _lanes(book: Handbook, changed: Collection[Key]) -> list[_Lane]:
    by_agent: dict[tuple[bool, str], list[Command]] = {}
    for command in book.own_commands:
        run = runner(book.analysis, command)
        if run.is_current or (run.agent in book.kinds if run.agent else run.name):
            by_agent.setdefault((run.is_current, run.name), []).append(command)
    return [_lane(book, by_agent[key], changed) for key in sorted(by_agent)]


def _lane(book: Handbook, commands: list[Command], changed: Collection[Key]) -> _Lane:
    run = runner(book.analysis, commands[0])
    ranked = sorted(
        main_first(book, commands) if len(commands) > _MOST_COMMANDS else commands,
        key=lambda c: (c.key not in changed, not skills_loaded_by(book.analysis, c)),
    )
    drawn, more = folded(ranked, _MOST_COMMANDS)
    skills: dict[Block, list[Command]] = {}
    for command in drawn:
        for skill in filter(book.kinds.__contains__, skills_loaded_by(book.analysis, command)):
            skills.setdefault(skill, []).append(command)
    kept, more_skills = folded(
        sorted(skills, key=lambda s: (s.key not in changed, -len(skills[s]))), _MOST_SKILLS
    )
    is_changed = any(block.key in changed for block in (run.agent, *drawn, *kept) if block)
    return _Lane(
        run, drawn, more, {skill: skills[skill] for skill in kept}, more_skills, is_changed
    )


def _draw_lane(chart: Flowchart, book: Handbook, lane: _Lane, changed: Collection[Key]) -> None:
    total = len(lane.commands) + lane.more_commands
    frame = lane.commands[0], "frame"
    framed = chart.group(frame, count(total, "command"), columns=3, share=0.65)
    with framed if total > MOST_LOOSE else nullcontext():
        starts = [add_block(chart, book, command, changed) for command in lane.commands]
        if lane.more_commands:
            href = book.href("commands/index.md")
            starts.append(add_more(chart, frame, lane.more_commands, "command", href))
    agent = _add_runner(chart, book, lane.run, changed)
    for start in [frame] if frame in chart else starts:
        chart.edge(start, agent, certainty="unknown" if lane.run.is_current else "enforced")
    for skill, commands in lane.skills.items():
        names = [f"/{command.name}" for command in commands] if len(starts) > 1 else []
        end = add_block(chart, book, skill, changed)
        chart.edge(agent, end, f"for {listed(names, 1)}" if names else "", "asked")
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
            *([f"({run.name} at first)"] if run.agent in book.kinds else []),
        ]
        chart.node("current", text, role="agent", href=book.href(run.agent) if run.agent else None)
        return "current"
    return add_block(chart, book, run.agent, changed) if run.agent else add_missing(chart, run.name)


def message_diagrams(book: Handbook, routes: Sequence[Route]) -> list[Diagram]:
    """One for the default agent, then one for each other primary agent with routes of its own."""
    default = default_agent(book.analysis)
    by_listener: dict[Agent, dict[object, Route]] = {}
    # Of several routes to one target, one that comes with examples says the most.
    for route in sorted(routes, key=lambda route: not route.phrases):
        listener = route.listener
        if listener and listener in book.kinds and route.is_conversational:
            is_selectable = listener is default or listener.mode.value == "primary"
            if is_selectable and route.hardness == "soft":
                target = route.agent or route.missing or route.skill
                by_listener.setdefault(listener, {}).setdefault(target, route)
    listeners = sorted(by_listener, key=lambda a: (a is not default, -len(by_listener[a])))
    return [
        _messages_of(book, agent, list(by_listener[agent].values()), is_default=agent is default)
        for agent in listeners[:_MOST_LISTENERS]
    ]


def _messages_of(book: Handbook, agent: Agent, routes: list[Route], *, is_default: bool) -> Diagram:
    chart = Flowchart(f"Where {agent.name} takes a plain message", "LR", _MESSAGE_MEANINGS)
    chart.node("message", "Message", shape="pill")
    add_block(chart, book, agent)
    chart.edge("message", agent, certainty="enforced" if is_default else "unknown")
    drawn, rest = folded(routes, _MOST_TARGETS)
    for route in drawn:
        target = route.agent or (None if route.missing else route.skill)
        end = add_block(chart, book, target) if target else add_missing(chart, route.missing or "")
        chart.edge(agent, end, _caption(route), "asked")
    if rest:
        more = add_more(chart, agent, rest, "route", book.href("routing/index.md", "routes"))
        chart.edge(agent, more, certainty="asked")
    return chart.build()


def _caption(route: Route) -> list[str]:
    request = shorten(route.trigger.replace("`", "").replace("/", " / "), 40)
    return [line for line in (request, "✕ refused" if route.is_refused else "") if line]
