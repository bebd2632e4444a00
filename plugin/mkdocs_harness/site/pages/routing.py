"""Who handles a request: routes, delegation, and the harness in layers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from mkdocs_harness.analysis.commands import default_agent, runner
from mkdocs_harness.model import Command
from mkdocs_harness.site.diagrams.architecture import architecture_diagram, layers
from mkdocs_harness.site.diagrams.delegation import delegation_diagrams, delegators
from mkdocs_harness.site.diagrams.routing import message_diagram, routing_diagrams, shown_routes
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context


def pages(book: Handbook) -> Iterator[PagePlan]:
    yield PagePlan("routing/index.md", "Routing", "routing/index.md", partial(overview, book))


def overview(book: Handbook) -> Context:
    analysis = book.analysis
    routes = shown_routes(book)
    groups = delegators(book)
    commands = [c for c in book.blocks_of("command") if isinstance(c, Command) and c.source]
    default = default_agent(analysis)
    return {
        "default": default if default in book.kinds else None,
        "commands": commands,
        "unrouted": [command for command in commands if runner(analysis, command).is_current],
        "routes": routes,
        "totals": Counter(route.hardness for route in routes),
        "command_pictures": routing_diagrams(book),
        "message_picture": message_diagram(book),
        "delegators": groups,
        "delegation_pictures": delegation_diagrams(book, groups),
        "layers": layers(book),
        "architecture": architecture_diagram(book),
    }
