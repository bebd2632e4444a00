"""Who handles a request: routes, delegation, and the harness in layers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis.commands import default_agent, runner
from mkdocs_harness.analysis.routes import Hardness, Route, routes, skills_loaded_by
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Block, Command, Source
from mkdocs_harness.site.diagrams.architecture import architecture_diagram, layers
from mkdocs_harness.site.diagrams.delegation import delegation_diagrams, delegators
from mkdocs_harness.site.diagrams.folding import MOST_DIAGRAMS
from mkdocs_harness.site.diagrams.routing import message_diagrams, routing_diagrams
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import Badge
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.site.pages.traces import route_page, route_pages

_KINDS: dict[Hardness, tuple[Badge, str]] = {
    "command": (Badge("enforced", "ok"), "The command names the agent, and no model decides."),
    "permission": (
        Badge("allowed", "ok"),
        "An allow-list names these. OpenCode denies or asks about any other.",
    ),
    "soft": (
        Badge("asked for", "info"),
        "A prompt or a loaded file asks for it. The model may or may not comply.",
    ),
    "softer": (
        Badge("asked for, if read", "warning"),
        "The file that asks for it is not loaded by itself. The model must go and read it.",
    ),
    "absent": (
        Badge("never read", "danger"),
        "Nothing loads or points to the file that asks for it, so the model never sees it.",
    ),
}


class RouteRow(NamedTuple):
    """One request. It may have several targets, as an allow-list has."""

    route: Route  # the first, whose request and source stand for all
    targets: Sequence[tuple[Route, str | None]]  # each with the page of its trace
    badge: Badge
    skills: Sequence[tuple[Block, Source]] = ()  # that a command asks its agent to load


def pages(book: Handbook) -> Iterator[PagePlan]:
    path = "routing/index.md"
    has_own = any(block.source for block in (*book.agents, *book.blocks_of("command")))
    listed = has_own or bool(routes(book.analysis))
    yield PagePlan(path, "Routing", path, partial(overview, book), listed=listed)
    yield from route_pages(book)


def overview(book: Handbook) -> Context:
    analysis = book.analysis
    commands = book.own_commands
    unrouted = [command for command in commands if runner(analysis, command).is_current]
    shown = [route for route in routes(analysis) if _is_shown(book, route)]
    rows = _rows(book, shown, unrouted)
    totals = Counter(row.route.hardness for row in rows)
    groups = delegators(book)
    default = default_agent(analysis)
    return {
        "default": default if default in book.kinds else None,
        "commands": commands,
        "unrouted": unrouted,
        "fixed": len(commands) - len(unrouted),
        "asked": totals["soft"] + totals["softer"],
        "subagents": sum(1 for one in book.agents if one.source and one.mode.value != "primary"),
        "routes": rows,
        "kinds": [(*_KINDS[kind], totals[kind]) for kind in _KINDS if totals[kind]],
        "most_diagrams": MOST_DIAGRAMS,
        "command_pictures": routing_diagrams(book),
        "message_pictures": message_diagrams(book, shown),
        "delegators": groups,
        "any_asked": any(group.asked for group in groups),
        "delegation_pictures": delegation_diagrams(book, groups),
        "layers": layers(book),
        "architecture": architecture_diagram(book),
    }


def _rows(book: Handbook, shown: Sequence[Route], unrouted: Sequence[Command]) -> list[RouteRow]:
    def request(route: Route) -> object:
        return route.origin, route.trigger, route.phrases, None if route.is_hard else route.source

    rows = []
    for first, *others in group_by(shown, request).values():
        targets = [(route, route_page(book, route)) for route in (first, *others)]
        skills = _skills(book, first.origin) if first.hardness == "command" else []
        rows.append(RouteRow(first, targets, _KINDS[first.hardness][0], skills))
    # A command that names no agent may still ask for skills.
    for command in unrouted:
        if skills := _skills(book, command):
            route = Route(f"/{command.name}", "soft", command, None)
            rows.append(RouteRow(route, [], _KINDS["soft"][0], skills))
    return rows


def _skills(book: Handbook, command: Block) -> list[tuple[Block, Source]]:
    loaded = skills_loaded_by(book.analysis, command).items()
    return [(skill, source) for skill, source in loaded if skill in book.kinds]


def _is_shown(book: Handbook, route: Route) -> bool:
    ends = (route.origin, route.agent, route.skill, route.command)
    return all(block in book.kinds for block in ends if block)
