"""What an agent has that its other limits do not bind. Ask here before saying that it cannot."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import ability, action_of, lookalike, mcp_tools
from mkdocs_harness.analysis.security.delegation import (
    DelegationRules,
    reachable_with,
    starting_point,
)
from mkdocs_harness.language.runners import lines_that_run
from mkdocs_harness.model import Agent, Call

_ANY_LINE = "./any-program"


def through_runners(analysis: Analysis, line: str) -> Iterator[tuple[str, Call]]:
    """Each runner, with the call in which it runs a line."""
    shell = analysis.harness.toolset.shell
    return ((name, Call(shell, outer)) for name, outer in lines_that_run(line))


def runners(analysis: Analysis, agent: Agent, as_child: bool | None = None) -> tuple[str, ...]:
    """The entries of its allow-list that run any command, and so make the list an open shell."""
    return _runners(analysis, lookalike(analysis, agent), as_child)


def runners_of(analysis: Analysis, agents: Iterable[Agent]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for agent in agents for name in runners(analysis, agent)))


@derived
def _runners(analysis: Analysis, agent: Agent, as_child: bool | None) -> tuple[str, ...]:
    able = ability(analysis, agent, analysis.harness.toolset.shell, as_child)
    if able.general == "allow" or able.level != "limited":
        return ()
    tried = through_runners(analysis, _ANY_LINE)
    return tuple(n for n, call in tried if action_of(analysis, agent, call, as_child) == "allow")


def unjudged_tools(
    analysis: Analysis, agent: Agent, as_child: bool | None = None
) -> tuple[str, ...]:
    """The custom and MCP tools that it is offered. Any may run a command or write a file."""
    return _unjudged(analysis, lookalike(analysis, agent), as_child)


@derived
def _unjudged(analysis: Analysis, agent: Agent, as_child: bool | None) -> tuple[str, ...]:
    tools = (*analysis.harness.tools, *mcp_tools(analysis))
    return tuple(one for one in tools if ability(analysis, agent, one, as_child).level != "denied")


def unjudged_in_reach(analysis: Analysis, agents: Iterable[Agent]) -> tuple[str, ...]:
    """Those of some agents, and of each that they can hand work to."""
    found: dict[str, None] = {}
    for agent in agents:
        handed = _handed(analysis, *starting_point(analysis, agent))
        found |= dict.fromkeys((*unjudged_tools(analysis, agent), *handed))
    return tuple(found)


@derived
def _handed(analysis: Analysis, rules: DelegationRules, depth: int) -> tuple[str, ...]:
    if not (analysis.harness.tools or mcp_tools(analysis)):
        return ()
    children = (one.agent for one in reachable_with(analysis, rules, depth).values())
    return tuple(dict.fromkeys(t for one in children for t in unjudged_tools(analysis, one, True)))
