"""What `traces/trace.md` is given, and a page for each conversational route."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.following import is_outside
from mkdocs_harness.analysis.orders import Order
from mkdocs_harness.analysis.plugins import PluginCall
from mkdocs_harness.analysis.procedures import Procedure, Stage
from mkdocs_harness.analysis.routes import Route, routes
from mkdocs_harness.analysis.security.tiers import Access
from mkdocs_harness.analysis.traces import (
    Trace,
    Unfollowed,
    Why,
    command_trace,
    message_trace,
    route_trace,
)
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Block, Command, Plugin, Source
from mkdocs_harness.outsiders.faults import wordless
from mkdocs_harness.site.addresses import unique_slug
from mkdocs_harness.site.diagrams.diagram import Diagram
from mkdocs_harness.site.diagrams.trace import TracePicture, trace_picture, verb_of
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import Badge
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.site.pages.budget import unloaded_count
from mkdocs_harness.text.words import count, listed

_MOST_CONDITIONS = 2  # of one step
_MOMENTS = {"start": "as the request starts", "call": "on tool calls", "end": "when the turn ends"}
_WHY: dict[Why, str] = {
    "unread": "To be followed, and not in this repository",
    "unclear": "To be followed, though it is not clear which steps, or when",
    "prose": "To be followed, and no sequence of steps was recognised in it",
    "consulted": "Loaded or read, with steps that are not set at any point of this trace",
    "delegate": "Handed work, with steps of its own",
    "named": "Named, with steps that are not asked for outright",
    "pointed": "Pointed to, and not followed here",
    "block": "Also named, and not drawn, though the text may ask for them",
    "file": "Other files and folders that are named",
}


class OrderLine(NamedTuple):
    order: Order
    verb: str
    badge: Badge | None


class StepRow(NamedTuple):
    """A step, what is ordered outside the steps, or the start of a text that is followed."""

    depth: int
    heading: str
    source: Source
    lines: Sequence[OrderLine] = ()
    shell_lines: Sequence[str] = ()
    remarks: Sequence[str] = ()  # its conditions
    text: Block | None = None  # whose steps start here
    end: Source | None = None


class ShownTrace(NamedTuple):
    facts: Trace
    picture: Diagram
    shortened: str  # what the picture leaves out
    tier: Access | None
    step_texts: list[Procedure]  # those that give the request's steps
    rows: list[StepRow]
    standing_rows: list[StepRow]
    passed: list[Procedure]  # those with parts that are not shown
    unfollowed: list[tuple[str, list[Unfollowed]]]  # by reason
    plugins: list[tuple[Plugin, str, Source | None]]  # each with when it runs
    lacks_rules: bool  # the harness has rules, and none is loaded

    @property
    def undrawn_agents(self) -> list[Agent]:
        """Those that its texts name, in their order, with no order to them that was understood."""
        named = (one.block for one in self.facts.unfollowed if one.why == "block")
        return [one for one in named if isinstance(one, Agent)]

    @property
    def omits_standing_orders(self) -> bool:
        trace, agent = self.facts, self.facts.runner.agent
        return bool(agent and agent.text and agent != trace.entry and not trace.standing)


def trace_of(book: Handbook, block: Block) -> ShownTrace | None:
    """Of a command, or of a plain message to an agent that a person can select."""
    if isinstance(block, Command):
        trace = command_trace(book.analysis, block)
        return _shown(book, trace) if trace.runner.name else None
    if isinstance(block, Agent) and block.mode.value != "subagent" and not block.hidden:
        return _shown(book, message_trace(book.analysis, block))
    return None


def _shown(book: Handbook, trace: Trace) -> ShownTrace:
    trace = _publishable(book, trace)
    picture = trace_picture(book, trace)
    procedures = [*trace.procedures, *(trace.standing.walk() if trace.standing else ())]
    by_reason = ((why, [one for one in trace.unfollowed if one.why == why]) for why in _WHY)
    return ShownTrace(
        trace,
        picture.diagram,
        _left_out(picture),
        book.tier(trace.runner.agent, trace.runner.subtask or None),
        [procedure for procedure in trace.procedures if procedure.steps],
        list(_rows(trace, trace.procedure, 0)),
        list(_rows(trace, trace.standing, 0)) if trace.standing else [],
        [
            procedure
            for procedure in procedures
            if procedure.passed or procedure.has_gaps or procedure.extent == "part"
        ],
        [(_WHY[why], found) for why, found in by_reason if found],
        _plugins(trace.plugins),
        all(one.kind != "rule" for one in trace.instructions) and unloaded_count(book) > 0,
    )


def _publishable(book: Handbook, trace: Trace) -> Trace:
    """With no word of a hidden block's text."""

    def may_quote(block: Block) -> bool:
        return (
            book.quotes_outside(block) if is_outside(book.analysis, block) else block in book.kinds
        )

    def quotable(orders: Sequence[Order]) -> tuple[Order, ...]:
        return tuple(order for order in orders if may_quote(order.origin))

    return trace._replace(
        procedure=wordless(trace.procedure, may_quote),
        standing=trace.standing and wordless(trace.standing, may_quote),
        breaks=quotable(trace.breaks),
        waits=quotable(trace.waits),
        unfollowed=tuple(
            one
            for one in trace.unfollowed
            if book.quotes(one.source) and (one.block is None or may_quote(one.block))
        ),
    )


def _left_out(picture: TracePicture) -> str:
    parts = ((picture.steps_left_out, "step"), (picture.arrows_left_out, "arrow"))
    return listed(count(number, noun) for number, noun in parts if number > 0)


def _rows(trace: Trace, procedure: Procedure, depth: int) -> Iterator[StepRow]:
    for stage in procedure.stages:
        # Which of its shell lines a step runs, and when, takes more reading than is done here.
        plain = [one for one in stage.orders if one.kind == "runs" and not one.refusal]
        lines = list(_lines(trace, [order for order in stage.orders if order not in plain]))
        shell_lines = [one.name for one in plain if stage.title or not procedure.steps]
        heading = stage.heading or ("Outside the steps" if procedure.steps else "Its text")
        if stage.title or lines or shell_lines:
            remarks = _remarks(stage)
            yield StepRow(depth, heading, stage.source, lines, shell_lines, remarks, end=stage.end)
        for inner in stage.followed:
            rows = list(_rows(trace, inner, depth + 1))
            if rows:
                heading = f"one case: {inner.section}" if inner.extent == "case" else inner.section
                yield StepRow(depth + 1, heading, rows[0].source, text=inner.block)
            yield from rows


def _lines(trace: Trace, orders: Sequence[Order]) -> Iterator[OrderLine]:
    above = None
    for order in orders:
        place = order.is_either and (order.source, order.condition)
        verb = f"or {verb_of(order)}" if place and place == above else verb_of(order)
        yield OrderLine(order, verb, _badge(trace, order))
        above = place


def _badge(trace: Trace, order: Order) -> Badge | None:
    if order in trace.breaks:
        return Badge("breaks", "danger")
    if order.refusal:
        return Badge("refused", "danger") if order.is_denied else Badge("asks", "warning")
    if order.link and order.link.is_missing:
        return Badge("not in this repository", "warning")
    return Badge("in parallel", "info") if order.parallel and order.is_handoff else None


def _remarks(stage: Stage) -> list[str]:
    """Those that its title or its orders do not show already."""
    said = [stage.title, *(order.condition for order in stage.orders if order.condition)]
    new = [one for one in stage.conditions if not any(words in one for words in said)]
    return new[:_MOST_CONDITIONS]


def _plugins(calls: Sequence[PluginCall]) -> list[tuple[Plugin, str, Source | None]]:
    by_plugin = group_by(calls, lambda call: call.plugin)
    return [(plugin, _when(own), own[0].source) for plugin, own in by_plugin.items()]


def _when(calls: Sequence[PluginCall]) -> str:
    if calls[0].moment == "unknown":
        return "A plugin whose hooks are not known. It may act at any point."
    moments = []
    for call in calls:
        hooks = listed((f"`{hook}`" for hook in call.hooks), 3)
        blocks = ", where it can block the call" if call.can_block else ""
        moments.append(f"{_MOMENTS[call.moment]} ({hooks}{blocks})")
    return f"A plugin. It runs {listed(moments)}."


def route_pages(book: Handbook) -> Iterator[PagePlan]:
    for path, alike in _routes_by_page(book.analysis).items():
        if route_page(book, alike[0]):
            title = f"A request for {_destination(alike[0])}"
            context = partial(_route_context, book, alike)
            yield PagePlan(path, title, "traces/route.md", context, listed=False)


def route_page(book: Handbook, route: Route) -> str | None:
    """The path of a conversational route's trace."""
    is_shown = all(one in book.kinds for one in (route.origin, route.agent, route.skill) if one)
    return _path(route) if is_shown and route.is_conversational else None


@derived
def _routes_by_page(analysis: Analysis) -> dict[str, list[Route]]:
    """Routes from one text to one destination differ only in wording, so they share a page."""
    return group_by((route for route in routes(analysis) if route.is_conversational), _path)


def _path(route: Route) -> str:
    origin = f"{route.origin.name} {route.origin.kind} {route.origin.path}"
    return f"routing/requests/{unique_slug(f'{_destination(route)} from {origin}')}.md"


def _destination(route: Route) -> str:
    names = [block.name for block in (route.agent, route.skill) if block]
    return " with ".join([*names, route.missing] if route.missing else names)


def _route_context(book: Handbook, alike: list[Route]) -> Context:
    trace = route_trace(book.analysis, alike[0])
    return {"routes": alike, "trace": _shown(book, trace) if trace else None}
