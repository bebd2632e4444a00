"""The trace of a command, of a plain message, and of a conversational route."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import Runner, default_agent, model_of, runner
from mkdocs_harness.analysis.routes import Route
from mkdocs_harness.analysis.security.delegation import usual_depth
from mkdocs_harness.analysis.traces.breaks import better_agent, missing_agent, task_of
from mkdocs_harness.analysis.traces.control_flow import steps_of
from mkdocs_harness.analysis.traces.firings import firings
from mkdocs_harness.analysis.traces.readings import Task, breaks_in, deed_for, readings
from mkdocs_harness.analysis.traces.records import (
    Break,
    Deed,
    Need,
    Performer,
    Policy,
    Stage,
    Trace,
)
from mkdocs_harness.analysis.traces.stages import stages
from mkdocs_harness.model import Agent, Block, Call, Command, Document, Skill
from mkdocs_harness.prose import parse

MOST_STAGES = 60
_MOST_DELEGATES = 12  # whose own prompts are checked too

# Task states, hand-offs, retries, budgets and escalation.
_TOPICS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:states?|status(?:es)?|lifecycle)\b|состояни|状态",
        r"\bhand-?offs?\b|\bfan-(?:in|out)\b",
        r"\bretr(?:y|ies)|\bdegrad|\brecovery\b|\b(?:error|failure) handling|重试",
        r"\bbudgets?\b|\bcosts?\b|бюджет|预算",
        r"\bescalat|эскалац|升级",
    )
)


@derived
def command_trace(analysis: Analysis, command: Command) -> Trace:
    trace = Trace(command, f"/{command.name}", runner(analysis, command))
    task = task_of(analysis, command)
    if task is None:
        missing = missing_agent(analysis, command)
        return trace._replace(breaks=(missing,) if missing else ())
    found = (*stages(analysis, task, command), *_background(analysis, task.performer))
    trace = trace._replace(better_agent=better_agent(analysis, command))
    return _completed(analysis, trace, task.performer, found)


@derived
def message_trace(analysis: Analysis, agent: Agent) -> Trace:
    """A plain message, in a session where this agent is selected."""
    run = _runner(analysis, agent, subtask=False, why="The message goes to the selected agent.")
    performer = Performer(agent)
    trace = Trace(agent, "A message", run)
    return _completed(analysis, trace, performer, _prompt_stages(analysis, performer))


@derived
def route_trace(analysis: Analysis, route: Route) -> Trace | None:
    """A plain message that a text sends on. None when no agent would read that text."""
    if route.command:
        return command_trace(analysis, route.command)
    router = route.origin if isinstance(route.origin, Agent) else default_agent(analysis)
    if router is None or route.source is None:
        return None
    task = Task(route.origin, Performer(router, usual_depth(router)), sure=False)
    run = _runner(analysis, router, subtask=False, why="The agent that reads the message keeps it.")
    found: list[Stage] = []
    for call, target in _route_calls(route, router):
        need = Need(call, 0, route.source, route.trigger, firm=True, target=target, follow=True)
        deed = deed_for(analysis, task, route.origin, need)
        if isinstance(target, Agent) and not deed.stops:
            task = task._replace(performer=Performer(target, task.performer.depth + 1))
            run = _runner(analysis, target, subtask=True, why="It is started with the `task` tool.")
            continue
        found.append(Stage(route.origin, route.source, deeds=(deed,)))
        if target is None or deed.stops:
            break
        found += stages(analysis, task, target)
    if run.subtask:
        found += _background(analysis, task.performer)
    request = next(iter(route.phrases), route.trigger) or "A message"
    trace = Trace(route.origin, request, run, router, route.source)
    return _completed(analysis, trace, task.performer, found)


def _route_calls(route: Route, router: Agent) -> Iterator[tuple[Call, Block | None]]:
    """The hand-off, then the skill, as far as the route has them."""
    wanted: tuple[tuple[str, str, Block | None], ...] = (
        ("agent", "task", route.agent if route.agent is not router else None),
        ("skill", "skill", route.skill),
    )
    for kind, tool, target in wanted:
        if target:
            yield Call(tool, target.name), target
        elif route.missing and route.missing_kind == kind:
            yield Call(tool, route.missing), None


def _runner(analysis: Analysis, agent: Agent, *, subtask: bool, why: str) -> Runner:
    return Runner(agent.name, agent, False, *model_of(analysis, agent), subtask, why)


@derived
def _prompt_stages(analysis: Analysis, performer: Performer) -> tuple[Stage, ...]:
    found = stages(analysis, Task(performer.agent, performer), performer.agent)
    return tuple(stage._replace(standing=True) for stage in found)


@derived
def _background(analysis: Analysis, performer: Performer) -> tuple[Stage, ...]:
    """Its prompt, less the doubtful breaks outside its steps, which are no part of this request."""

    def bears(deed: Deed) -> bool:
        return deed.broken is None or deed.broken.certain

    found = (
        stage if stage.title else stage._replace(deeds=tuple(filter(bears, stage.deeds)))
        for stage in _prompt_stages(analysis, performer)
    )
    return tuple(stage for stage in found if stage.title or stage.deeds)


def _completed(
    analysis: Analysis, trace: Trace, performer: Performer, found: Sequence[Stage]
) -> Trace:
    found = _each_text_once(found)
    trace = trace._replace(stages=tuple(found[:MOST_STAGES]))
    deeds = [deed for stage in found for deed in stage.all_deeds]
    started = [deed.need for deed in deeds if not deed.stops]
    delegates = dict.fromkeys(need.target for need in started if isinstance(need.target, Agent))
    broken = [deed.broken for deed in deeds if deed.broken]
    for agent in list(delegates)[:_MOST_DELEGATES]:
        broken += _delegate_breaks(analysis, Performer(agent, performer.depth + 1))
    texts = dict.fromkeys([performer.agent, *(stage.block for stage in found)])
    orchestrates = any(deed.need.call.tool == "task" for deed in deeds)
    is_command = trace.entry.kind == "command"
    return trace._replace(
        instructions=_instructions(analysis),
        left_out=sum(bool(stage.title) for stage in found[MOST_STAGES:]),
        templates=tuple(_templates(analysis, started)),
        firings=firings(analysis, performer.agent, is_command=is_command),
        policies=tuple(p for text in texts if orchestrates for p in _policies(analysis, text)),
        breaks=_worst_first(broken),
    )


def _each_text_once(found: Sequence[Stage]) -> list[Stage]:
    """A command and its agent's prompt may both lead to one skill."""
    distinct: dict[object, Stage] = {}
    for stage in found:
        distinct.setdefault((stage.block, stage.source, stage.label, stage.title), stage)
    return list(distinct.values())


def _delegate_breaks(analysis: Analysis, delegate: Performer) -> list[Break]:
    texts = readings(analysis, Task(delegate.agent, delegate), delegate.agent)
    return [one for one in breaks_in(texts) if one.certain]


def _worst_first(found: Iterable[Break]) -> tuple[Break, ...]:
    distinct: dict[str, Break] = {}
    for one in sorted(found, key=lambda one: (not one.stops, not one.certain)):
        distinct.setdefault(one.cause, one)
    return tuple(distinct.values())


@derived
def _instructions(analysis: Analysis) -> tuple[Document, ...]:
    loaded = (one for one in analysis.harness.documents.values() if one.loading == "always")
    return tuple(sorted(loaded, key=lambda one: one.kind != "instructions"))


def _templates(analysis: Analysis, started: Sequence[Need]) -> Iterator[Document]:
    """OpenCode lists a skill's files as it loads it, so a template is found with no pointer."""
    named = {need.target for need in started}
    loaded = dict.fromkeys(need.target for need in started if need.follow)
    for skill in (one for one in loaded if isinstance(one, Skill)):
        folder = posixpath.dirname(skill.path or "")
        for path in skill.files:
            document = analysis.harness.documents.get(path)
            if document and document not in named and "template" in path[len(folder) :].lower():
                yield document


@derived
def _policies(analysis: Analysis, block: Block) -> list[Policy]:
    """For each topic, the first of the highest headings that name it."""
    if block.text is None:
        return []
    prose = parse(block.text.content)
    steps = {step.first for step in steps_of(block)}
    headings = sorted((h for h in prose.headings if h.line not in steps), key=lambda h: h.level)
    found = []
    for pattern in _TOPICS:
        if heading := next((one for one in headings if pattern.search(one.title)), None):
            position, source = prose.headings.index(heading), block.text.source_at(heading.line)
            found.append(Policy(heading.title, position, block, source))
    return list(dict.fromkeys(found))
