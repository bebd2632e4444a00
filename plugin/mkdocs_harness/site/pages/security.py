"""The security review: tiers, the matrix and models, and for the team, where limits fail."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.models import (
    SecondOpinion,
    model_uses,
    overrides,
    providers,
    second_opinion,
)
from mkdocs_harness.analysis.security.abilities import ability, known_agents, mcp_tools
from mkdocs_harness.analysis.security.defences import interceptors, opaque_plugins
from mkdocs_harness.analysis.security.policy import PolicyState, policy_states
from mkdocs_harness.analysis.security.tiers import Cell, access, badges, matrix, tier_access, tiers
from mkdocs_harness.analysis.security.unbounded import runners_of, unjudged_in_reach, unjudged_tools
from mkdocs_harness.analysis.security.ways_round import (
    WayRound,
    escaping_agents,
    unchecked_injections,
    ways_round,
)
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Block
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.permissions.abilities import Level
from mkdocs_harness.site.diagrams.tiers import tiers_diagram
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import LEVELS, Badge
from mkdocs_harness.site.pages import security_risks as risks
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.site.pages.home_lead import risk_of
from mkdocs_harness.site.pages.security_writers import Writers, kept_read_only, writers


class MatrixSign(NamedTuple):
    """A cell of the matrix, and the page and anchor of the rule that decides it."""

    level: Level
    target: Block | str
    anchor: str


class MatrixRow(NamedTuple):
    agents: list[Agent]
    marks: tuple[Badge, ...]
    signs: list[MatrixSign]


class PolicyRow(NamedTuple):
    state: PolicyState
    outcome: Badge
    is_broken: bool = False
    untried: tuple[str, ...] = ()  # programs and tools inside which it may be broken after all


def pages(book: Handbook) -> Iterator[PagePlan]:
    analysis = book.analysis
    ways = unless_withheld(ways_round, analysis)
    is_told = ways is not None  # how limits fail
    has_ways = is_told and bool(ways or unchecked_injections(analysis))
    table = (
        ("index", "Security", partial(overview, has_ways=has_ways), True),
        ("policies", "Policies", _policies, bool(analysis.settings.policy)),
        ("who-can", "Who can do this?", risks.who_can, is_told),
        ("ways-round", "Ways round a limit", risks.ways, has_ways),
        ("defences", "Layers of defence", risks.defences, is_told),
        ("models", "Models", _models, True),
        ("rules", "The rules behind the matrix", _rules, True),
    )
    for name, title, context, wanted in table:
        if wanted:
            path = f"security/{name}.md"
            yield PagePlan(path, title, path, partial(context, book))


def overview(book: Handbook, *, has_ways: bool) -> Context:
    analysis = book.analysis
    groups = tiers(analysis)
    agents = known_agents(analysis)
    had = Counter(tool for agent in agents for tool in unjudged_tools(analysis, agent))
    found, policies = writers(book), unless_withheld(policy_states, analysis)
    return {
        "agents": agents,
        "risk": risk_of(book),
        "editors": sum(len(groups[tier]) for tier in groups if tier.edit != "none"),
        "kept_read_only": kept_read_only(book),
        "open_shells": sum(len(groups[tier]) for tier in groups if tier.shell == "open"),
        "tiers": [(tier_access(analysis, one), _alike(book, found, groups[one])) for one in groups],
        "shared_tools": [tool for tool, number in had.items() if 2 * number > len(agents)],
        "unjudged": partial(unjudged_in_reach, analysis),
        "runners": runners_of(analysis, agents),
        "called_read_only": sorted(found.called_read_only.items(), key=lambda pair: pair[0].name),
        "told_to_refrain": sorted(found.told_to_refrain.items(), key=lambda pair: pair[0].name),
        "handing_on": group_by(found.handing_on.values(), _hand_off).values(),
        "handing_on_count": len(found.handing_on),
        "rows": _rows(book, found),
        "picture": tiers_diagram(book),
        "has_ways": has_ways,
        "with_ways": len(escaping_agents(analysis)) if has_ways else 0,
        "policies": policies,
        "broken_policies": sum(not one.holds for one in policies or ()),
        "tells_ways": unless_withheld(ways_round, analysis) is not None,
        "models": [use for use in model_uses(analysis) if use.model],
        "opaque": opaque_plugins(analysis),
        **_matrix(book),
    }


def _alike(book: Handbook, found: Writers, agents: Sequence[Agent]) -> dict[Any, list[Agent]]:
    """By what they can do beyond their tier, and by their marks."""
    analysis = book.analysis
    return group_by(
        agents,
        lambda one: (
            badges(analysis, one),
            access(analysis, one).runners,
            unjudged_tools(analysis, one),
            found.marks(one),
        ),
    )


def _hand_off(way: WayRound) -> object:
    return way.via, way.witness, way.action


def _rows(book: Handbook, found: Writers) -> list[MatrixRow]:
    """Agents share a row only where the very same lines decide for them."""
    return [
        MatrixRow(agents, marks, [_sign(book, agents, cell) for cell in cells])
        for cells, members in matrix(book.analysis).rows.items()
        for (_, marks), agents in group_by(
            members, lambda agent: (_own_lines(agent), found.marks(agent))
        ).items()
    ]


def _own_lines(agent: Agent) -> Agent | None:
    return agent if agent.own_rules else None


def _sign(book: Handbook, agents: list[Agent], cell: Cell) -> MatrixSign:
    tool = cell.ability.tool
    if len(agents) == 1 and agents[0] in book.kinds:
        return MatrixSign(cell.level, agents[0], f"tool-{tool}")
    return MatrixSign(cell.level, "security/rules.md", f"{tool}-{cell.number}")


def _matrix(book: Handbook) -> Context:
    analysis = book.analysis
    servers = book.harness.mcp
    blocks: dict[str, Block] = {tool: servers[name] for tool, name in mcp_tools(analysis).items()}
    return {
        "matrix": matrix(analysis),
        "tool_blocks": blocks | dict(book.harness.tools),
        "interceptors": partial(interceptors, analysis),
    }


def _rules(book: Handbook) -> Context:
    return {"ability": partial(ability, book.analysis), "levels": LEVELS, **_matrix(book)}


def _policies(book: Handbook) -> Context:
    analysis = book.analysis
    states = policy_states(analysis)
    return {
        "rows": [_policy_row(analysis, one) for one in states],
        "failing": sum(not one.holds for one in states),
        "interceptors": partial(interceptors, analysis),
    }


def _policy_row(analysis: Analysis, state: PolicyState) -> PolicyRow:
    if state.breaches or state.over_cap:
        return PolicyRow(state, Badge("broken", "danger"), is_broken=True)
    if not state.holds:
        return PolicyRow(state, Badge("unproven" if state.unproven else "no match", "danger"))
    agents = () if state.policy.max_tokens else state.agents
    untried = runners_of(analysis, agents) + unjudged_in_reach(analysis, agents)
    return PolicyRow(state, Badge("holds", "muted" if untried else "ok"), untried=untried)


def _answer(opinion: SecondOpinion) -> str:
    if opinion.independent:
        return "Yes." if opinion.independent == opinion.reviewers else "Some do."
    return "No." if opinion.same else "That depends on what each person selects."


def _models(book: Handbook) -> Context:
    analysis = book.analysis
    uses, opinion = model_uses(analysis), second_opinion(analysis)
    open_to_choice = {a for use in uses if not use.provider for a in (*use.agents, *use.inheriting)}
    return {
        "uses": uses,
        "named": [use for use in uses if use.model],
        "supplied": [use for use in uses if use.is_supplied],
        "providers": providers(analysis),
        "overrides": overrides(analysis),
        "has_inherited": any(use.inheriting for use in uses),
        "has_cheap": any(use.model and use.cheap for use in uses),
        "opinion": opinion,
        "answer": _answer(opinion),
        "are_writers_known": open_to_choice.isdisjoint(opinion.writers),
    }
