"""What happens from a keystroke to the answer: for a command, a message, or a route."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.breaks import better_agent, orders_met, standing_steps
from mkdocs_harness.analysis.commands import Runner, model_of, runner
from mkdocs_harness.analysis.following import is_attached, text_meant
from mkdocs_harness.analysis.names.lookup import EVERYDAY, mentions_in, names_spelt_in
from mkdocs_harness.analysis.names.written_paths import file_meant
from mkdocs_harness.analysis.orders import Order, breaking, orders_in
from mkdocs_harness.analysis.plugins import PluginCall, plugin_calls
from mkdocs_harness.analysis.procedures import (
    Procedure,
    Stage,
    markdown_of,
    procedure_of,
    procedure_opened,
)
from mkdocs_harness.analysis.refusals import Session, sessions_of
from mkdocs_harness.analysis.routes import Route
from mkdocs_harness.analysis.scope import is_excluded
from mkdocs_harness.language import Statement
from mkdocs_harness.language.following import is_of_steps
from mkdocs_harness.language.steps import steps_in
from mkdocs_harness.model import Agent, Block, Command, Document, Skill, Source

Why = Literal[
    "unread",  # it is to be followed, and is no file that can be read here
    "unclear",  # it is to be followed, and the text does not say which steps, or when
    "prose",  # it is to be followed, and no steps were recognised in it
    "consulted",  # it is loaded or read, and nothing says to carry its steps out
    "delegate",  # an agent that is handed work
    "named",  # it is named, and not asked for
    "pointed",  # it may hold what is asked for, though no steps were recognised in it
    "block",  # any other agent, skill, command or document that is named and not drawn
    "file",  # the same, for a file that is no block
]


class Unfollowed(NamedTuple):
    """A text that a trace names and whose steps it does not show, or a thing that is not drawn."""

    why: Why
    name: str
    block: Block | None
    source: Source  # of its first step or, if it has none, of the words that name it
    steps: int = 0


class Trace(NamedTuple):
    entry: Block  # the command, the agent that gets the message, or the text that has the route
    request: str  # what the person types
    runner: Runner
    procedure: Procedure
    route: Route | None = None
    standing: Procedure | None = None  # the agent's own steps, where the request has none
    standing_steps: int = 0  # in the agent's own prompt, shown or not
    unfollowed: tuple[Unfollowed, ...] = ()
    instructions: tuple[Document, ...] = ()
    plugins: tuple[PluginCall, ...] = ()
    breaks: tuple[Order, ...] = ()
    waits: tuple[Order, ...] = ()  # for a person's consent: the first that each rule holds up
    better_agent: Agent | None = None  # for a command that names none, and breaks on the default

    @property
    def procedures(self) -> list[Procedure]:
        """Those of the request itself."""
        return list(self.procedure.walk())

    @property
    def delegates(self) -> list[Agent]:
        """The agents that the request itself brings in, not those of its agent's own prompt."""
        handed = (
            one for one in self.procedure.all_orders() if one.is_handoff and not one.is_denied
        )
        return list(dict.fromkeys(one.target for one in handed if isinstance(one.target, Agent)))

    @property
    def steps(self) -> int:
        return sum(len(one.steps) for one in self.procedures)


@derived
def command_trace(analysis: Analysis, command: Command) -> Trace:
    run, sessions = runner(analysis, command), sessions_of(analysis, command)
    if run.agent is None:
        return Trace(command, f"/{command.name}", run, Procedure(command, ()))
    trace = Trace(command, f"/{command.name}", run, procedure_of(analysis, command, sessions))
    better = better_agent(analysis, command)
    trace = trace._replace(
        standing=standing_steps(analysis, command, sessions), better_agent=better and better[0]
    )
    return _completed(analysis, trace, orders_met(analysis, command, sessions))


@derived
def message_trace(analysis: Analysis, agent: Agent) -> Trace:
    """A plain message, in a session where this agent is selected."""
    run = _runner(analysis, agent, "The message goes to the selected agent.")
    sessions = (Session(agent, 0),)
    trace = Trace(agent, "A message", run, procedure_of(analysis, agent, sessions))
    return _completed(analysis, trace, orders_met(analysis, agent, sessions))


@derived
def route_trace(analysis: Analysis, route: Route) -> Trace | None:
    """A plain message that a text sends on. None when no agent would read that text."""
    if route.listener is None or not route.orders:
        return None
    session, orders, standing = Session(route.listener, 0), route.orders, None
    run = _runner(analysis, route.listener, "The agent that reads the message keeps it.")
    if route.agent and not route.is_refused:
        (session,) = sessions_of(analysis, route.agent)  # as for the links of its prompt
        is_started = route.agent.mode.value != "primary"
        why = "Another agent starts it." if is_started else "A person switches to it."
        run = _runner(analysis, route.agent, why, subtask=is_started)
        rest = {one.statement for one in orders[1:]}
        checked = orders_in(analysis, route.origin, (session,))
        orders = tuple(one for one in checked if one.statement in rest)
    elif route.is_refused or route.missing:
        orders = orders[:1]
    orders = tuple(one._replace(condition="", choice=None, is_either=False) for one in orders)
    followed = tuple(filter(None, (procedure_opened(analysis, one, session) for one in orders)))
    stages = [Stage(one.source, orders=(one,), followed=followed) for one in orders]
    lines = {one.statement.span.line for one in route.orders if one.statement}
    procedure = Procedure(route.origin, tuple(stages), lines=frozenset(lines))
    if route.agent and not route.is_refused and not followed:
        standing = procedure_of(analysis, route.agent, (session,)).steps_alone()
    request = next(iter(route.phrases), route.trigger)
    trace = Trace(route.origin, request, run, procedure, route, standing)
    met = [*procedure.all_orders(), *(standing.all_orders() if standing else ())]
    return _completed(analysis, trace, met)


def _runner(analysis: Analysis, agent: Agent, why: str, *, subtask: bool = False) -> Runner:
    return Runner(agent.name, agent, False, *model_of(analysis, agent, subtask), subtask, why)


def _completed(analysis: Analysis, trace: Trace, orders: list[Order]) -> Trace:
    agent = trace.runner.agent
    assert agent
    waits: dict[object, Order] = {}
    for order in orders:
        if order.refusal and not order.is_denied:
            waits.setdefault(order.refusal.rule or order.call, order)
    return trace._replace(
        standing_steps=0 if agent is trace.entry else len(steps_in(markdown_of(agent))),
        unfollowed=_unfollowed(analysis, trace),
        instructions=_instructions(analysis),
        plugins=plugin_calls(analysis, agent, is_command=trace.entry.kind == "command"),
        breaks=tuple(breaking(orders)),
        waits=tuple(waits.values()),
    )


@derived
def _instructions(analysis: Analysis) -> tuple[Document, ...]:
    loaded = (one for one in analysis.harness.documents.values() if one.loading == "always")
    return tuple(sorted(loaded, key=lambda one: one.kind != "instructions"))


def _unfollowed(analysis: Analysis, trace: Trace) -> tuple[Unfollowed, ...]:
    shown = [*trace.procedures, *(trace.standing.walk() if trace.standing else ())]
    found: dict[object, Unfollowed | None] = dict.fromkeys(one.block for one in shown)
    found[trace.runner.agent] = None
    for procedure in shown:
        is_whole = procedure.extent in ("whole", "retold") and not (
            trace.route and procedure is trace.procedure
        )
        for one in _named_in(analysis, procedure, is_whole=is_whole):
            found.setdefault(one.block or one.name, one)
    drawn = {one.target or one.name for procedure in shown for one in _orders_of(procedure)}
    for procedure in shown:
        for one in _all_named(analysis, procedure):
            if drawn.isdisjoint({one.block, one.name}):
                found.setdefault(one.block or one.name, one)
    for procedure in trace.procedures if isinstance(trace.entry, Command) else ():
        for one in _all_spelt(analysis, procedure):
            if one.block not in drawn:
                found.setdefault(one.block, one)
    return tuple(filter(None, found.values()))


def _orders_of(procedure: Procedure) -> list[Order]:
    return [order for stage in procedure.stages for order in stage.orders]


def _all_named(analysis: Analysis, procedure: Procedure) -> Iterator[Unfollowed]:
    """Whatever is said of each, so that an order that was not understood is not lost."""
    block = procedure.block
    for mention in mentions_in(analysis, block):
        statement, target, _ = mention
        if procedure.lines is not None and statement.span.line not in procedure.lines:
            continue
        if isinstance(target, Agent | Skill | Command | Document):
            yield Unfollowed("block", target.name, target, mention.source)
        elif statement.object.kind in ("agent", "skill") and statement.object.form == "code":
            yield Unfollowed("block", statement.object.name, None, mention.source)
        elif statement.object.is_file and target is None:
            path = file_meant(analysis, block, statement.object.name)
            if not is_excluded(analysis, path):
                yield Unfollowed("file", path, text_meant(analysis, block, mention), mention.source)


def _all_spelt(analysis: Analysis, procedure: Procedure) -> Iterator[Unfollowed]:
    """Even where no sentence was understood. Outside a command, an everyday word is only that."""
    block, lines = procedure.block, procedure.lines
    for line, one in names_spelt_in(analysis, block):
        is_a_name = isinstance(block, Command) or one.name not in EVERYDAY
        if block.text and is_a_name and (lines is None or line in lines):
            yield Unfollowed("block", one.name, one, block.text.source_at(line))


def _named_in(analysis: Analysis, procedure: Procedure, *, is_whole: bool) -> Iterator[Unfollowed]:
    """What it orders comes first, since that says most about why a text is not followed."""
    block = procedure.block
    mentions = {one.statement: one for one in mentions_in(analysis, block)}
    for order in sorted(_orders_of(procedure), key=lambda one: one.kind != "follows"):
        if order.statement and order.kind != "writes" and not order.is_denied:
            text = text_meant(analysis, block, mentions[order.statement])
            why: Why = "delegate" if order.is_handoff else "consulted"
            if found := _with_steps("unclear" if order.kind == "follows" else why, text):
                yield found
            elif order.kind == "follows":
                yield Unfollowed("prose" if text else "unread", order.name, text, order.source)
    # What a command with no steps asks for may all stand in a text that it names.
    is_bare = isinstance(block, Command) and not any(one.steps for one in procedure.walk())
    for statement, mention in mentions.items() if is_whole else ():
        is_offered = statement.stance in ("ordered", "optional", "described")
        is_a_text = statement.object.is_file or not isinstance(mention.target, Agent | Command)
        if is_offered and is_a_text and statement.verb != "write":
            text = text_meant(analysis, block, mention)
            if found := _with_steps("named", text):
                yield found
            elif text and (is_bare or _is_a_pointer(block, statement)):
                yield Unfollowed("pointed", text.name, text, mention.source)
            elif statement.object.name.endswith(".md") and is_attached(block, statement):
                path = file_meant(analysis, block, statement.object.name)
                yield Unfollowed("pointed", path, None, mention.source)


def _is_a_pointer(block: Block, statement: Statement) -> bool:
    """ "See `x.md`" is no order, and so stands in no step of the trace."""
    is_offered = statement.stance == "optional" and statement.verb in ("read", "follow", "load")
    return is_offered or is_of_steps(statement) or is_attached(block, statement)


def _with_steps(why: Why, block: Block | None) -> Unfollowed | None:
    if block is None or block.text is None:
        return None
    steps = steps_in(markdown_of(block), is_command=isinstance(block, Command) or why == "unclear")
    if not steps:
        return None
    return Unfollowed(why, block.name, block, block.text.source_at(steps[0].first), len(steps))
