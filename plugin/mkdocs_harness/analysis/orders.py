"""All that a text orders its reader to do: its links, its shell lines, and the tools it names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.following import followed_texts
from mkdocs_harness.analysis.links import Link, LinkKind, is_asked_of, links_from
from mkdocs_harness.analysis.names.lookup import Mention, mentions_in
from mkdocs_harness.analysis.refusals import Refusal, Session, call_for, is_in_doubt, refusal
from mkdocs_harness.language import Statement
from mkdocs_harness.language.branches import condition_of, only_says_when, otherwise_in, says_either
from mkdocs_harness.language.shell import is_known
from mkdocs_harness.model import Block, Call, Command, Source, Tool


class Order(NamedTuple):
    origin: Block
    source: Source
    kind: LinkKind | Literal["follows", "runs", "uses"]
    name: str  # of a block, a file or a tool, or a shell line
    target: Block | None = None  # for a file that is followed, its text
    link: Link | None = None  # None: it is for a shell line or a tool, and is drawn as no arrow
    call: Call | None = None  # None: it takes no tool
    statement: Statement | None = None
    condition: str = ""  # as written: "If the tests fail", or the request of a route
    choice: Source | None = None  # the same for orders of which one may be enough
    is_either: bool = False  # the text says so: "or", "otherwise". A list or a slash does not.
    parallel: bool = False
    refusal: Refusal | None = None

    @property
    def is_denied(self) -> bool:
        return self.refusal is not None and self.refusal.is_denial

    @property
    def is_conditional(self) -> bool:
        return bool(self.condition) and not only_says_when(self.condition)

    @property
    def is_handoff(self) -> bool:
        is_of_its_file = self.kind in ("reads", "writes")
        return self.link is not None and self.link.to.kind == "agent" and not is_of_its_file


@derived
def orders_in(
    analysis: Analysis, block: Block, sessions: tuple[Session, ...] | None = None
) -> tuple[Order, ...]:
    """In the order of the text, each checked for the sessions, or for all that may get the text."""
    return tuple(
        one._replace(refusal=met)
        for statement, one in _orders(analysis, block)
        for met in [refusal(analysis, block, statement, one.call, sessions)]
        if not is_in_doubt(analysis, block, statement, one.call, met)
    )


def breaking(orders: Sequence[Order]) -> list[Order]:
    """Those that are denied. Of "A or B", one that works is enough."""
    working = {(one.choice, one.condition) for one in orders if one.choice and not one.is_denied}
    return [one for one in orders if one.is_denied and (one.choice, one.condition) not in working]


@derived
def _orders(analysis: Analysis, block: Block) -> list[tuple[Statement, Order]]:
    links, followed = links_from(analysis, block), followed_texts(analysis, block)
    asked = {link.statement: link for link in links}
    attached = {link.source: link for link in links if link.kind == "reads" and not link.statement}
    found: list[tuple[Statement, Order]] = []
    for mention in mentions_in(analysis, block):
        statement, source = mention.statement, mention.source
        link = asked.get(statement)
        order = _for_link(analysis, link) if link else _for_call(analysis, block, mention)
        if statement in followed:
            order = order or Order(block, source, "follows", statement.object.name)
            link = link or attached.get(source)
            order = order._replace(kind="follows", target=followed[statement], link=link)
        if order is None:
            continue
        order = order._replace(
            statement=statement,
            condition=condition_of(statement),
            choice=_choice(mention),
            is_either=says_either(statement),
            parallel=statement.parallel,
        )
        if found and otherwise_in(statement) and _is_its_if(found[-1][1], order):
            choice = found[-1][1].choice or found[-1][1].source
            found[-1] = found[-1][0], found[-1][1]._replace(choice=choice, is_either=True)
            order = order._replace(choice=choice, is_either=True)
        found.append((statement, order))
    return found


def _choice(mention: Mention) -> Source | None:
    """For "A or B", its line. For one of a list or a table of routes, the line where that opens."""
    statement = mention.statement
    if statement.verb == "route":
        holder = statement.element.inside("list", "table")
        return mention.text.source_at(holder.first) if holder else None
    return mention.source if statement.alternatives else None


def _is_its_if(earlier: Order, order: Order) -> bool:
    return bool(earlier.condition) and order.source.line - earlier.source.line <= 2


def _for_link(analysis: Analysis, link: Link) -> Order:
    """What is not in this repository is missing, whatever the rules say of it."""
    call = None if link.is_missing else call_for(analysis, link.kind, link.to, link.target)
    return Order(link.origin, link.source, link.kind, link.to.id, link.target, link, call)


def _for_call(analysis: Analysis, block: Block, mention: Mention) -> Order | None:
    statement, target, _ = mention
    if statement.verb not in ("run", "use", "call") or not is_asked_of(analysis, block, statement):
        return None
    reference, toolset = statement.object, analysis.harness.toolset
    if reference.form == "shell":
        if isinstance(block, Command) and statement.element.text.endswith("!`", 0, reference.start):
            return None  # OpenCode runs it, and not the agent
        program, *arguments = reference.name.split()
        if not is_known(program):
            if target := analysis.harness.tools.get(program):
                return Order(block, mention.source, "uses", program, target, call=Call(program))
            if arguments and "=" in arguments[0] and arguments[0][0].isalpha():
                return None  # `key=value` is how a plugin's or a server's tool is called too
        call = Call(toolset.shell, reference.name)
        return Order(block, mention.source, "runs", reference.name, call=call)
    if isinstance(target, Tool):
        return Order(block, mention.source, "uses", target.name, target, call=Call(target.name))
    name = reference.name.lower()
    is_tool = reference.kind == "tool" or (reference.quoted and name not in toolset.taking_input)
    if statement.element.text.startswith(" tools", reference.end):
        return None  # "LSP tools" are any of that kind
    if target is None and name in toolset.builtin and (is_tool or name.startswith("web")):
        return Order(block, mention.source, "uses", name, call=Call(toolset.permission_of(name)))
    return None
