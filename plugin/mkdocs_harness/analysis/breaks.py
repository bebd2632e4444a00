"""Where a command, or an agent's own prompt, orders what OpenCode is certain to deny."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.names.lookup import reading_of
from mkdocs_harness.analysis.orders import Order, breaking, orders_in
from mkdocs_harness.analysis.procedures import Procedure, markdown_of, procedure_of
from mkdocs_harness.analysis.refusals import Refusal, Session, sessions_of
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.language import Statement
from mkdocs_harness.language.evidence import is_beyond_doubt
from mkdocs_harness.language.following import only_forwards
from mkdocs_harness.model import Agent, Block, Call, Command, Source


class Break(NamedTuple):
    entry: Block  # the command that leads there, or the agent whose own prompt it is
    origin: Block  # whose text orders it
    source: Source
    sentence: str
    call: Call
    refusal: Refusal
    is_sure: bool  # False: the words may be meant otherwise
    statement: Statement


@derived
def breaks(analysis: Analysis) -> tuple[Break, ...]:
    """Each once. What an agent's prompt orders comes under that agent, where it breaks there."""
    distinct: dict[object, Break] = {}
    for entry in blocks(analysis).values():
        for one in _breaks_of(analysis, entry, sessions_of(analysis, entry)):
            distinct.setdefault((one.refusal.agent, one.source, one.call), one)
    return tuple(distinct.values())


@derived
def better_agent(analysis: Analysis, command: Command) -> tuple[Agent, Break] | None:
    """For a command that names no agent: one that can do what the default one cannot, and that."""
    run = runner(analysis, command)
    if not run.is_current or run.agent is None:
        return None
    default, *others = sessions_of(analysis, command)
    stop = next(_breaks_of(analysis, command, (default,)), None)
    if stop is None:
        return None
    for session in sorted(others, key=lambda one: one.agent.builtin):
        if not session.agent.hidden and not any(_breaks_of(analysis, command, (session,))):
            return session.agent, stop
    return None


def orders_met(analysis: Analysis, entry: Block, sessions: tuple[Session, ...]) -> list[Order]:
    """All that its own text orders, and the orders of the steps that it leads into."""
    followed = procedure_of(analysis, entry, sessions).all_orders()
    standing = standing_steps(analysis, entry, sessions)
    own = orders_in(analysis, entry, sessions)
    return list(dict.fromkeys([*own, *followed, *(standing.all_orders() if standing else ())]))


def standing_steps(
    analysis: Analysis, entry: Block, sessions: tuple[Session, ...]
) -> Procedure | None:
    """For a command that only passes a request on to its agent: the steps of that agent."""
    if not isinstance(entry, Command) or runner(analysis, entry).is_current or not sessions:
        return None
    has_steps = any(one.steps for one in procedure_of(analysis, entry, sessions).walk())
    if has_steps or not only_forwards(reading_of(analysis, markdown_of(entry).content)):
        return None
    return procedure_of(analysis, sessions[0].agent, sessions).steps_alone()


def _breaks_of(analysis: Analysis, entry: Block, sessions: tuple[Session, ...]) -> Iterator[Break]:
    for order in breaking(orders_met(analysis, entry, sessions)) if sessions else ():
        origin, call, said = order.origin, order.call, order.statement
        if call and order.refusal and said:
            is_sure = is_beyond_doubt(said, origin.kind, is_handoff=order.is_handoff)
            yield Break(
                entry, origin, order.source, said.sentence, call, order.refusal, is_sure, said
            )
