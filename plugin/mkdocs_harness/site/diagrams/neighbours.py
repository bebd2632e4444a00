"""What leads to one agent or skill, and what it leads to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_harness.analysis.asked_delegation import askers
from mkdocs_harness.analysis.commands import commands_of
from mkdocs_harness.analysis.handoffs import handoffs
from mkdocs_harness.analysis.links import links_from, links_to
from mkdocs_harness.analysis.routes import named_skills, routes_to
from mkdocs_harness.model import Agent, Block
from mkdocs_harness.site.diagrams.delegation import arrows, delegator, draw_delegation
from mkdocs_harness.site.diagrams.folding import add_block, add_more, folded, shown
from mkdocs_harness.site.diagrams.mermaid import Certainty, Diagram, Flowchart
from mkdocs_harness.site.handbook import Handbook

_ROOM = 5  # for each relation


class Relation(NamedTuple):
    words: str  # "Started by"
    blocks: Sequence[Block]
    certainty: Certainty
    incoming: bool


class Neighbours(NamedTuple):
    picture: Diagram
    relations: list[Relation]


def neighbours(book: Handbook, block: Block) -> Neighbours | None:
    """None when it has none."""
    found = _of_agent(book, block) if isinstance(block, Agent) else _of_skill(book, block)
    relations = [relation for relation in found if relation.blocks]
    if not relations:
        return None
    chart = Flowchart(f"Neighbours of {block.name}", "LR", {"muted": "", "warning": ""})
    chart.node(block, block.name, role=block.kind, shape="box")
    if isinstance(block, Agent):
        group = delegator(book, block)
        draw_delegation(chart, book, block, group, *arrows(book, group, _ROOM, with_blocked=False))
    for words, blocks, certainty, incoming in relations:
        if isinstance(block, Agent) and words == _HANDS_TO:
            continue
        drawn, rest = folded(blocks, _ROOM)
        ends = [add_block(chart, book, each) for each in drawn]
        if rest:
            kinds = {book.kinds[each] for each in blocks[-rest:]}
            noun = (
                kinds.pop()
                if kinds <= {"agent", "command", "skill"} and len(kinds) == 1
                else "block"
            )
            ends.append(add_more(chart, words, rest, noun))
        for end in ends:
            chart.edge(*((end, block) if incoming else (block, end)), certainty=certainty)
    return Neighbours(chart.build(), relations)


_HANDS_TO = "Hands work to"


def _of_agent(book: Handbook, agent: Agent) -> list[Relation]:
    analysis = book.analysis
    routes = routes_to(analysis, agent)
    told = [
        r.origin for r in routes if r.hardness in ("soft", "softer") and r.origin.kind != "agent"
    ]
    senders = shown(book, [*askers(analysis, agent), *told])
    allowed = shown(book, (r.origin for r in routes if r.hardness == "permission"))
    asking = set(senders)
    targets = (
        each.agent for each in delegator(book, agent).asked if each.agent and not each.blocked
    )
    return [
        Relation("Run by", shown(book, commands_of(analysis, agent)), "enforced", True),
        Relation("On the allow-list of", [a for a in allowed if a not in asking], "enforced", True),
        Relation("Sent work by", senders, "asked", True),
        Relation(_HANDS_TO, list(targets), "asked", False),
        Relation("Names the skills", shown(book, named_skills(analysis, agent)), "asked", False),
    ]


def _of_skill(book: Handbook, skill: Block) -> list[Relation]:
    analysis = book.analysis
    users = (link.origin for link in links_to(analysis, skill))
    targets = [link.target for link in links_from(analysis, skill)]
    agents = (handoff.agent for handoff in handoffs(analysis, skill) if handoff.agent)
    reading = (each for each in targets if book.kinds.get(each) in ("rule", "reference"))
    return [
        Relation("Named by", shown(book, (u for u in users if u.kind != "file")), "asked", True),
        Relation(_HANDS_TO, shown(book, agents), "asked", False),
        Relation("Names the skills", shown(book, named_skills(analysis, skill)), "asked", False),
        Relation("Points to", shown(book, reading), "asked", False),
    ]
