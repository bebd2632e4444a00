"""Commands that a rule stops for one agent, and that another runs without asking."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import action_of, known_agents, verdict
from mkdocs_harness.analysis.security.acts import EVERYDAY
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Call, Permission
from mkdocs_harness.permissions.wildcards import is_literal


class UnevenLimit(NamedTuple):
    call: Call
    rule: Permission  # that denies it
    denied: tuple[Agent, ...]
    allowed: tuple[Agent, ...]
    allows: tuple[Permission, ...]  # those that the project wrote


@derived
def uneven_limits(analysis: Analysis) -> tuple[UnevenLimit, ...]:
    """Those that a written allow opens come first: the rest are only OpenCode's default."""
    agents, found = known_agents(analysis), []
    for call, rules in group_by(_limits(analysis), lambda one: one[0]).items():
        own = {agent: rule for _, agent, rule in rules if rule.action == "deny"}
        denied = [agent for agent in own if action_of(analysis, agent, call) == "deny"]
        allowed = [one for one in agents if denied and action_of(analysis, one, call) == "allow"]
        if allowed:
            opening = filter(None, (verdict(analysis, one, call).rule for one in allowed))
            allows = {one.identity: one for one in opening if one.source}.values()
            found.append(UnevenLimit(call, own[denied[0]], (*denied,), (*allowed,), (*allows,)))
    return tuple(sorted(found, key=lambda one: all(rule.pattern == "*" for rule in one.allows)))


@derived
def guarded_lines(analysis: Analysis) -> tuple[str, ...]:
    """What teams commonly hold back, and what this one denies or asks about."""
    usual = (str(act.ways[0][0]) for act in EVERYDAY)
    return tuple(dict.fromkeys((*usual, *(call.input for call, _, _ in _limits(analysis)))))


@derived
def _limits(analysis: Analysis) -> list[tuple[Call, Agent, Permission]]:
    return [one for agent in known_agents(analysis) for one in _limits_of(analysis, agent)]


def _limits_of(analysis: Analysis, agent: Agent) -> Iterator[tuple[Call, Agent, Permission]]:
    """Only those whose pattern is a command as one would type it."""
    shell = analysis.harness.toolset.shell
    for rule in agent.permissions:
        if rule.source and rule.permission == shell and rule.action != "allow":
            line = rule.pattern.rstrip("* ")
            if line and is_literal(line):
                yield Call(shell, line), agent, rule
