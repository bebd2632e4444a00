"""A page for each agent, and their index."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis.commands import commands_of, default_agent, model_of
from mkdocs_harness.analysis.context.budget import budget
from mkdocs_harness.analysis.first_day import Writing, writing
from mkdocs_harness.analysis.generations.limits import weaker_limits_of
from mkdocs_harness.analysis.security.abilities import (
    ability,
    loadable_skills,
    mcp_tools,
    reserved_tools,
    tool_names,
    verdict,
)
from mkdocs_harness.analysis.security.acts import EDIT_SOURCE
from mkdocs_harness.analysis.security.delegation import Delegation, delegates
from mkdocs_harness.analysis.security.tiers import badges
from mkdocs_harness.analysis.security.unbounded import unjudged_in_reach
from mkdocs_harness.analysis.security.who_can import attempt
from mkdocs_harness.model import Agent, Key, Permission, Verdict
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.permissions.abilities import Ability
from mkdocs_harness.site.diagrams.neighbours import neighbours
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import LEVELS, Badge
from mkdocs_harness.site.pages.blocks import Context, block_pages
from mkdocs_harness.site.pages.traces import trace_of

_TUNING = ("variant", "temperature", "top_p", "steps")
_MOST_EXCEPTIONS = 4  # in a row. More get a table of their own
_WRITING: dict[Writing, tuple[Badge, str]] = {
    "edit": (Badge("yes"), "Yes, without asking."),
    "shell": (Badge("yes, by shell", "warning"), "Yes, through its shell, without asking"),
    "asks": (Badge("after asking", "info"), "Only after asking you."),
    "delegating": (
        Badge("by delegating", "warning"),
        "Not itself, but it can have another agent do so.",
    ),
    "no": (Badge("no", "ok"), "No."),
}
_BUT_FOR_UNKNOWN_TOOLS: dict[Writing, tuple[Badge, str]] = {
    "asks": (Badge("built-in tools ask", "info"), "With built-in tools, only after asking you."),
    "no": (Badge("not by built-in tools", "muted"), "Not with built-in tools."),
}


class Writes(NamedTuple):
    """Whether an agent can change a source file."""

    label: Badge
    answer: str
    loosest: Verdict  # of its own tries
    is_by_shell: bool
    unknown_tools: tuple[str, ...]


class ToolRow(NamedTuple):
    tool: str
    level: Badge
    why: str  # a sentence, where the rules alone would mislead or are too many
    rules: tuple[Permission | None, ...]  # in order
    is_long: bool


def pages(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "agent", "Agents", _page, summary)


def summary(book: Handbook, agent: Agent) -> Context:
    analysis = book.analysis
    model, model_from = model_of(analysis, agent)
    return {
        "purpose": agent.description,
        "is_default": agent is default_agent(analysis),
        "model": model,
        "model_from": model_from,
        "tier": book.tier(agent),
        "badges": badges(analysis, agent),
        "ways_in": _ways_in(book, agent),
        "commands": commands_of(analysis, agent),
    }


def _ways_in(book: Handbook, agent: Agent) -> list[str]:
    """Which of `default`, `tab`, `mention`, `internal` and `hidden` say how it is started."""
    mode, is_internal = agent.mode.value, agent in book.internal_agents
    ways = {
        "default": agent is default_agent(book.analysis),
        "tab": mode != "subagent" and not agent.hidden,
        "mention": mode != "primary" and not agent.hidden,
        "internal": is_internal,
        "hidden": agent.hidden and not is_internal,
    }
    return [way for way, applies in ways.items() if applies]


def writing_of(book: Handbook, agent: Agent, as_child: bool | None = None) -> Writes | None:
    """None: unknown, or withheld."""
    analysis = book.analysis
    way = None if book.unread_for(agent) else unless_withheld(writing, analysis, agent, as_child)
    if not way:
        return None
    own = attempt(analysis, agent, EDIT_SOURCE, as_child)
    loosest = verdict(analysis, agent, own.witness, as_child)
    label, answer = _WRITING[way]
    if way == "delegating" and own.action == "ask":
        answer = "Only after asking you, but it can have another agent do so unasked."
    unknown = unjudged_in_reach(analysis, [agent]) if way in ("asks", "no") else ()
    if unknown:
        label, answer = _BUT_FOR_UNKNOWN_TOOLS[way]
    return Writes(label, answer, loosest, way == "shell", unknown)


def _page(book: Handbook, agent: Agent) -> Context:
    analysis = book.analysis
    delegation = delegates(analysis, agent)
    is_allow_list = not (delegation.anyone or delegation.denied)
    providers = {tool: Key("mcp", name) for tool, name in mcp_tools(analysis).items()}
    providers.update((name, Key("tool", name)) for name in book.harness.tools)
    abilities = [ability(analysis, agent, tool) for tool in tool_names(analysis)]
    return {
        **summary(book, agent),
        "abilities": abilities,
        "reserved": reserved_tools(analysis, agent) if agent.mode.value != "primary" else [],
        "tools": [_tool_row(book, one, delegation) for one in abilities],
        "providers": providers,
        "tuning": [(key, agent.fields[key]) for key in _TUNING if key in agent.fields],
        "weaker": unless_withheld(weaker_limits_of, analysis, agent) if book.is_complete else None,
        "writing": writing_of(book, agent),
        "budget": budget(analysis, agent),
        "trace": trace_of(book, agent),
        "delegation": delegation,
        "delegates": [one.agent for one in delegation.targets] if is_allow_list else [],
        "primaries": [one.agent for one in delegation.primaries] if is_allow_list else [],
        "skills": loadable_skills(analysis, agent),
        "neighbours": neighbours(book, agent) if book.is_complete else None,
    }


def _tool_row(book: Handbook, able: Ability, delegation: Delegation) -> ToolRow:
    is_long = len(able.exceptions) > _MOST_EXCEPTIONS
    rules = (able.rule, *able.exceptions)
    if able.tool == book.harness.toolset.delegate and able.level != "denied" and not delegation.can:
        written = tuple(rule for rule in rules if rule and rule.source)
        why = delegation.why_not + " That holds whatever these rules allow." * bool(written)
        return ToolRow(able.tool, Badge("unusable", "danger"), why, written, is_long)
    return ToolRow(able.tool, LEVELS[able.level], able.summary if is_long else "", rules, is_long)
