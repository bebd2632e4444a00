"""The security tiers: one frame for each, with its agents inside."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from mkdocs_harness.analysis.security.tiers import Access, badges, tier_access, tiers
from mkdocs_harness.site.addresses import unique_slug
from mkdocs_harness.site.diagrams.diagram import Diagram, Mark, Role
from mkdocs_harness.site.diagrams.folding import MOST_NODES, folded, main_first
from mkdocs_harness.site.diagrams.mermaid import Flowchart
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.text.words import count

_MOST_WHEN_FOLDED = 12  # for one tier: a longer sample of its names would say no more

_MEANINGS: Mapping[Mark, str] = {
    "danger": "Open edit or open shell",
    "warning": "Limited, asks first, or has other tools",
    "ok": "No edit and no shell",
    "muted": "More agents",
}


def tiers_diagram(book: Handbook, changed: Collection[str] = ()) -> Diagram:
    """The most powerful tier comes first. `changed` names the agents to mark, and show first."""
    analysis = book.analysis
    groups = tiers(analysis)
    room = _room([len(agents) for agents in groups.values()])
    chart = Flowchart("Agents, by what they may do", "TB", _MEANINGS)
    for tier, members in groups.items():
        agents = sorted(
            main_first(book, members) if len(members) > room else members,
            key=lambda agent: agent.name not in changed,
        )
        shown, rest = folded(agents, room)
        href = book.href("security/index.md", unique_slug(tier.label))
        able = tier_access(analysis, tier)
        with chart.group(tier, tier.label, role=_risk(able), href=href, columns=4):
            for agent in shown:
                text = [agent.name, *(f"with {one}" for one in badges(analysis, agent))]
                role: Role = "changed" if agent.name in changed else "agent"
                chart.node(agent, text, role=role, href=book.href(agent))
            if rest:
                more = count(rest, "more agent" if shown else "agent")
                chart.node((tier, "rest"), more, role="muted", shape="stack", href=href)
    chart.order(*groups)
    return chart.build()


def _risk(able: Access) -> Role:
    tier = able.tier
    if "open" in (tier.edit, tier.shell):
        return "danger"
    return "ok" if tier.edit == tier.shell == "none" and not able.tools else "warning"


def _room(sizes: list[int]) -> int:
    """The most nodes that each tier can have, if all of them are to stay within the limit."""
    fitting = (n for n in range(MOST_NODES, 1, -1) if sum(min(s, n) for s in sizes) <= MOST_NODES)
    room = next(fitting, 1)
    return room if sum(sizes) <= MOST_NODES else min(room, _MOST_WHEN_FOLDED)
