"""Every way in which a request reaches an agent or a skill, and how sure each is."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.links import blocks
from mkdocs_harness.analysis.routes.enforced import command_routes, named_skills, permission_routes
from mkdocs_harness.analysis.routes.records import Hardness, Route
from mkdocs_harness.analysis.routes.written import written_routes
from mkdocs_harness.model import Agent, Document

__all__ = ["HARDNESS", "Hardness", "Route", "named_skills", "routes", "written_routes"]

HARDNESS: tuple[Hardness, ...] = ("command", "permission", "soft", "softer", "absent")


@derived
def routes(analysis: Analysis) -> tuple[Route, ...]:
    """The hardest first, and otherwise as they are written."""
    found = [*command_routes(analysis), *permission_routes(analysis)]
    for block in blocks(analysis).values():
        if isinstance(block, Agent | Document):
            found += written_routes(analysis, block)
    return tuple(sorted(found, key=lambda route: HARDNESS.index(route.hardness)))
