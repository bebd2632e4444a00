"""Every way in which a request reaches an agent or a skill, and how sure each is."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.routes.enforced import command_routes, permission_routes
from mkdocs_harness.analysis.routes.records import Hardness, Route
from mkdocs_harness.analysis.routes.written import written_routes
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.model import Agent, Document

__all__ = ["HARDNESS", "Hardness", "Route", "routes", "routes_to", "written_routes"]

HARDNESS: tuple[Hardness, ...] = ("command", "permission", "soft", "softer", "absent")


@derived
def routes(analysis: Analysis) -> tuple[Route, ...]:
    """The hardest first; then those for all agents before those of one agent's prompt."""
    found = [*command_routes(analysis), *permission_routes(analysis)]
    for block in blocks(analysis).values():
        if isinstance(block, Agent | Document):
            found += written_routes(analysis, block)
    distinct: dict[object, Route] = {}
    for route in sorted(found, key=_rank):
        distinct.setdefault(_wherever_written(route), route)
    return tuple(distinct.values())


def _rank(route: Route) -> tuple[int, bool, bool]:
    return HARDNESS.index(route.hardness), route.origin.kind == "agent", not route.conversational


def _wherever_written(route: Route) -> object:
    """Equal for a route that two documents repeat, as AGENTS.md and CLAUDE.md often do."""
    if not isinstance(route.origin, Document):
        return route
    return route.trigger, route.phrases, route.agent, route.skill, route.command, route.missing


def routes_to(analysis: Analysis, agent: Agent) -> list[Route]:
    return _by_agent(analysis).get(agent, [])


@derived
def _by_agent(analysis: Analysis) -> dict[Agent | None, list[Route]]:
    found: dict[Agent | None, list[Route]] = {}
    for route in routes(analysis):
        found.setdefault(route.agent, []).append(route)
    return found
