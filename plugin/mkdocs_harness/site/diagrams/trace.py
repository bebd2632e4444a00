"""A trace as a sequence diagram. Each dashed arrow is a link, and each delegate has a lane."""

from __future__ import annotations

import posixpath
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from itertools import groupby
from typing import NamedTuple

from mkdocs_harness.analysis.commands import typed
from mkdocs_harness.analysis.orders import Order
from mkdocs_harness.analysis.plugins import Moment
from mkdocs_harness.analysis.procedures import Procedure, Stage
from mkdocs_harness.analysis.traces import Trace
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.model import Agent, Block, Command
from mkdocs_harness.site.diagrams.diagram import Diagram, Role
from mkdocs_harness.site.diagrams.mermaid import SequenceChart
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import label
from mkdocs_harness.text.words import count, listed

_MOST_ROWS = 32
_MOST_LANES = 8  # for delegates: with more, the text would be too small to read
_MOST_ARROWS = 10  # of one stage
_MOST_FILES = 2  # of those
_YOU, _OPENCODE, _OTHERS = "you", "opencode", "others"
_WHEN: dict[Moment, str] = {
    "start": "as it starts",
    "call": "on tool calls",
    "end": "at the end",
    "unknown": "may act at any point",
}
_VERBS = {
    "routes": "go on to",
    "delegates": "delegate to",
    "loads": "load the skill",
    "follows": "follow",
    "reads": "read",
    "writes": "write",
    "runs": "run",
    "uses": "use the tool",
}


class TracePicture(NamedTuple):
    diagram: Diagram
    steps_left_out: int
    arrows_left_out: int


def trace_picture(book: Handbook, trace: Trace) -> TracePicture:
    """Files go first, then plain steps. Breaks and hand-offs are the last to go."""
    procedures = [*trace.procedures, *(trace.standing.walk() if trace.standing else ())]
    stages = [stage for procedure in procedures for stage in procedure.stages]
    arrows = {stage: _arrows(trace, stage, _MOST_FILES) for stage in stages}
    if sum(map(_rows, arrows.items())) > _MOST_ROWS:
        arrows = {stage: _arrows(trace, stage, 0) for stage in stages}
    kept, room = {}, _MOST_ROWS
    for stage in sorted(stages, key=lambda one: _rank(trace, one)):
        if room > 0:
            kept[stage] = arrows[stage]
            room -= _rows((stage, arrows[stage]))
    drawing = _Drawing(book, trace, kept)
    diagram = drawing.build()
    links = sum(order.link is not None for stage in stages for order in stage.orders)
    steps = sum(bool(stage.title) for stage in stages)
    return TracePicture(diagram, steps - drawing.steps, links - drawing.arrows)


def verb_of(order: Order) -> str:
    if order.kind in ("reads", "writes"):  # the file of a skill or an agent, as any other
        return _VERBS[order.kind]
    if order.is_handoff:
        return _VERBS["delegates"]
    is_skill = order.link is not None and order.link.to.kind == "skill"
    return _VERBS["loads" if is_skill else order.kind]


def _short_name(block: Block) -> str:
    """A file's path is long, and ends in what matters."""
    return posixpath.basename(label(block)) if block.kind == "file" else label(block)


def _is_key(trace: Trace, order: Order) -> bool:
    is_to_a_block = order.link is not None and order.kind not in ("reads", "writes")
    return is_to_a_block or order.kind == "follows" or order in trace.breaks


def _arrows(trace: Trace, stage: Stage, most_files: int) -> list[Order]:
    key = [order for order in stage.orders if _is_key(trace, order)]
    key.sort(key=lambda order: (order not in trace.breaks, order not in stage.openers))
    files = [one for one in stage.orders if one.link and one not in key and stage.is_placed]
    chosen = [*key[:_MOST_ARROWS], *files[:most_files]]
    return [order for order in stage.orders if order in chosen]


def _rows(drawn: tuple[Stage, Sequence[Order]]) -> int:
    stage, orders = drawn
    return bool(stage.title) + sum(1 + bool(one.condition) for one in orders)


def _rank(trace: Trace, stage: Stage) -> tuple[bool, ...]:
    is_broken = any(order in trace.breaks for order in stage.orders)
    has_handoff = any(order.is_handoff for order in stage.orders)
    return not stage.followed, not is_broken, not stage.is_placed, not has_handoff


class _Drawing:
    def __init__(self, book: Handbook, trace: Trace, kept: dict[Stage, list[Order]]) -> None:
        self.steps = self.arrows = 0  # drawn so far
        self._book = book
        self._trace = trace
        self._kept = kept
        self._chart = SequenceChart(f"{_plain(trace.request)}: what happens")
        self._agent: Hashable = trace.runner.agent or (trace.runner.name,)
        self._text = trace.entry  # of the last step drawn

    def build(self) -> Diagram:
        trace = self._trace
        self._lanes()
        self._request()
        if trace.runner.agent:
            self._setting(trace.runner.agent)
            self._procedure(trace.procedure)
            if trace.standing:
                self._chart.note(self._agent, ["Standing orders:", "the steps of its own prompt"])
                self._text = trace.standing.block
                self._procedure(trace.standing)
            self._answer()
        return self._chart.build()

    def _lanes(self) -> None:
        trace, chart, run = self._trace, self._chart, self._trace.runner
        chart.participant(_YOU, "You")
        chart.participant(_OPENCODE, "OpenCode")
        if trace.route and trace.route.listener and run.subtask:
            self._lane(trace.route.listener.name, trace.route.listener)
        self._lane(run.name, run.agent)
        orders = (one for drawn in self._kept.values() for one in drawn if one.is_handoff)
        in_order = sorted(orders, key=lambda one: (one.origin is not trace.entry, one.source))
        names = list(dict.fromkeys(order.name for order in in_order))
        shared = len(names) - _MOST_LANES + 1 if len(names) > _MOST_LANES else 0
        for name in names[: len(names) - shared]:
            self._lane(name, self._book.harness.agents.get(name))
        if shared:
            chart.participant(_OTHERS, count(shared, "other agent"), role="agent")

    def _lane(self, name: str, agent: Agent | None) -> None:
        href = self._book.href(agent) if agent else None
        role: Role = "agent" if agent else "missing"
        self._chart.participant(agent or (name,), name, role=role, href=href)

    def _request(self) -> None:
        trace, chart, run = self._trace, self._chart, self._trace.runner
        chart.message(_YOU, _OPENCODE, _plain(trace.request))
        if isinstance(trace.entry, Command) and trace.entry.injections:
            texts = [one.text for one in trace.entry.injections]
            chart.note(_OPENCODE, ["Injects, unchecked:", listed(texts, 1)])
        self._plugins("start", "unknown")
        if trace.route and run.subtask:
            chart.message(_OPENCODE, trace.route.listener, "your message")
            chart.message(trace.route.listener, self._agent, "hands it on, as a subtask", "asked")
        elif trace.entry.kind != "command":
            chart.message(_OPENCODE, self._agent, "your message")
        else:
            how = "starts a subtask" if run.subtask else "runs it in your session"
            chart.message(
                _OPENCODE, self._agent, [how, "(current agent)"] if run.is_current else how
            )

    def _setting(self, agent: Agent) -> None:
        trace, run = self._trace, self._trace.runner
        tier = self._book.tier(agent, run.subtask or None)
        model = typed(run.model) or ("Its caller's model" if run.subtask else "The session's model")
        lines = [model, tier.label if tier else "Permissions unknown"]
        if trace.instructions:
            lines.append(f"Is given {listed(map(_short_name, trace.instructions), 1)}")
        self._chart.note(self._agent, lines)
        self._plugins("call")

    def _answer(self) -> None:
        trace, chart = self._trace, self._chart
        if trace.runner.subtask:
            caller = trace.route.listener if trace.route else _OPENCODE
            chart.message(self._agent, caller, "reports back")
            chart.message(caller, _YOU, "the answer")
        else:
            chart.message(self._agent, _YOU, "the answer")
        self._plugins("end")

    def _plugins(self, *moments: Moment) -> None:
        for moment in moments:
            if names := [one.plugin.name for one in self._trace.plugins if one.moment == moment]:
                noun = "Plugin" if len(names) == 1 else "Plugins"
                text = [f"{noun} {listed(names, 2)}", _WHEN[moment]]
                self._chart.message(_OPENCODE, _OPENCODE, text, "unknown")

    def _procedure(self, procedure: Procedure) -> None:
        for is_kept, stages in groupby(procedure.stages, self._kept.__contains__):
            if is_kept:
                for stage in stages:
                    self._stage(procedure, stage)
            elif steps := sum(bool(stage.title) for stage in stages):
                self._chart.note(self._agent, f"… {count(steps, 'more step')}")

    def _stage(self, procedure: Procedure, stage: Stage) -> None:
        chart, text = self._chart, procedure.block
        with ExitStack() as frames:
            if stage.loop:
                frames.enter_context(chart.frame("loop", _plain(stage.loop)))
            if stage.title:
                # Each text numbers its own steps, so say when they start to come from another.
                lines = [] if text is self._text else [f"In {_short_name(text)}:"]
                is_first = procedure.extent != "case" and stage is procedure.steps[0]
                if is_first and procedure.section.lower() not in ("", *words_of_class("workflow")):
                    lines.append(f"Under “{_plain(procedure.section)}”:")
                chart.note(self._agent, [*lines, _plain(stage.heading)])
                self.steps, self._text = self.steps + 1, text
            elif not (stage.is_placed or stage.followed):
                frames.enter_context(chart.frame("opt", "outside the steps"))
            if not stage.openers and stage.followed:
                self._cases(stage.followed)
            for _, choices in groupby(self._kept[stage], lambda one: one.is_either and one.choice):
                self._choices(stage, list(_branches(list(choices))))

    def _cases(self, cases: Sequence[Procedure]) -> None:
        with self._chart.frame("alt", _plain(cases[0].section) or "either"):
            for at, case in enumerate(cases):
                if at:
                    self._chart.branch(_plain(case.section) or "or")
                self._procedure(case)

    def _choices(self, stage: Stage, branches: Sequence[Sequence[Order]]) -> None:
        """Where the text says so, only one branch is taken. Others are each on their own."""
        if len(branches) > 1 and branches[0][0].is_either:
            with self._chart.frame("alt", _plain(branches[0][0].condition) or "either"):
                for at, orders in enumerate(branches):
                    if at:
                        is_same = orders[0].condition == branches[at - 1][0].condition
                        self._chart.branch("or" if is_same else _plain(orders[0].condition))
                    self._orders(stage, orders)
            return
        for orders in branches:
            condition = _plain(orders[0].condition) if orders[0].is_conditional else ""
            with self._chart.frame("opt", condition) if condition else nullcontext():
                self._orders(stage, orders)

    def _orders(self, stage: Stage, orders: Sequence[Order]) -> None:
        for is_parallel, some in groupby(orders, lambda one: one.parallel and one.is_handoff):
            group = list(some)
            is_framed = is_parallel and len(group) > 1
            with self._chart.frame("par", "in parallel") if is_framed else nullcontext():
                for at, order in enumerate(group):
                    if at and is_framed:
                        self._chart.branch()
                    self._order(stage, order)

    def _order(self, stage: Stage, order: Order) -> None:
        chart, is_break = self._chart, order in self._trace.breaks
        if order.link:
            lines = [
                f"{verb_of(order)} {_short_name(order.target) if order.target else order.name}"
            ]
            if order.refusal and not is_break:
                lines.append("✕ refused" if order.is_denied else "(asks you first)")
            lane = (order.target or (order.name,)) if order.is_handoff else _OPENCODE
            chart.message(
                self._agent, lane if lane in chart else _OTHERS, lines, order.link.certainty
            )
            self.arrows += 1
        if is_break and order.refusal:
            chart.breaks(self._agent, _plain(order.refusal.cause))
        for inner in stage.followed:
            if inner.opened_by == order:
                self._procedure(inner)


def _branches(orders: Sequence[Order]) -> Iterator[list[Order]]:
    """Those with one condition go together, unless they are "A or B"."""
    for _, some in groupby(orders, lambda order: order.condition):
        group = list(some)
        is_either = all(one.is_either and one.source == group[0].source for one in group)
        yield from ([one] for one in group) if is_either else [group]


def _plain(sentence: str) -> str:
    return sentence.replace("`", "")
