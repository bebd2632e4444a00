"""What an agent is refused or must ask about, and whether that is easy to get round."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import ability, action_of, tool_names
from mkdocs_harness.analysis.security.acts import LEAVE_PROJECT, NETWORK
from mkdocs_harness.analysis.security.delegation import Reached
from mkdocs_harness.analysis.security.unbounded import through_runners
from mkdocs_harness.analysis.security.ways_round import ways_of
from mkdocs_harness.analysis.security.who_can import easiest_detour, fullest_attempt
from mkdocs_harness.model import Action, Agent, Call, Harness, Permission
from mkdocs_harness.permissions.decide import OUTSIDE, looser
from mkdocs_harness.permissions.examples import calls_with, real_input
from mkdocs_harness.permissions.wildcards import matches, matching

_MOST_PATTERNS_TRIED = 8
_LEADING_PATTERNS = 4  # that stand for a limit where it is told in short
_ORDINARY_LINES = ("git commit -m update", "mkdir example")  # that stand for any command


class Limit(NamedTuple):
    """The calls of one tool that get one action."""

    tool: str
    action: Action
    patterns: tuple[str, ...]  # these calls or, if `general`, all but these
    general: bool
    rule: Permission | None  # the first that says so


class Bypass(NamedTuple):
    """A call that was evaluated, does what a limit is meant to stop, and asks nobody."""

    witness: Call
    via: Reached | None = None  # the agent that makes it, when that is another


def limits(analysis: Analysis, agent: Agent) -> list[Limit]:
    """Tool by tool, less what OpenCode keeps for itself, such as its to-do list."""
    toolset = analysis.harness.toolset
    tools = dict.fromkeys((toolset.shell, "edit", "read", OUTSIDE, *tool_names(analysis)))
    return [
        one
        for tool in tools
        for one in _limits_on(analysis, agent, tool)
        if (one.rule and one.rule.source) or tool not in toolset.talk
    ]


def _limits_on(analysis: Analysis, agent: Agent, tool: str) -> Iterator[Limit]:
    able = ability(analysis, agent, tool)
    for action in ("deny", "ask"):
        if able.general == action:
            freed = tuple(text for text, given in able.shape if looser(given, action))
            yield Limit(tool, action, freed, True, able.rule)
            continue
        pairs = zip(able.exceptions, able.shape, strict=True)
        own = (pair for pair in pairs if pair[0].source or tool != "skill")
        rules = {text: rule for rule, (text, given) in own if given == action}
        if rules:
            first = min(rules.values(), key=lambda rule: rule.source is None)
            yield Limit(tool, action, tuple(rules), False, first)


@derived
def bypass(analysis: Analysis, agent: Agent, limit: Limit) -> Bypass | None:
    """None says only that none was found."""
    stopped = [
        call for call in _calls(analysis, limit) if action_of(analysis, agent, call) == limit.action
    ]
    known = (
        way.witness
        for way in ways_of(analysis, agent)
        if way.kind in ("respelling", "shell-write") and way.stopped.tool == limit.tool
        if way.limits[0].action == limit.action and _is_leading(analysis, limit, way.stopped)
    )
    others = (other for call in stopped for other in _same_effect(analysis, agent, limit, call))
    for call in (*known, *others):
        if action_of(analysis, agent, call) == "allow":
            return Bypass(call)
    wanted = [LEAVE_PROJECT] if stopped and limit.tool == OUTSIDE else stopped
    detours = (easiest_detour(analysis, agent, one, wrapped=True) for one in wanted)
    found = next((one for one in detours if one and one.action == "allow"), None)
    return Bypass(found.attempt.witness, found.to) if found else None


def _is_leading(analysis: Analysis, limit: Limit, stopped: Call) -> bool:
    """A way round one command says nothing of the others that are refused with it."""
    if limit.general or limit.tool != analysis.harness.toolset.shell:
        return True
    return any(matches(one, stopped.input) for one in limit.patterns[:_LEADING_PATTERNS])


def _calls(analysis: Analysis, limit: Limit) -> Iterator[Call]:
    harness = analysis.harness
    if limit.general and limit.tool == OUTSIDE:
        yield Call("read", "~/notes.txt")
    elif limit.general and limit.tool == harness.toolset.shell:
        yield from (Call(limit.tool, line) for line in _ORDINARY_LINES)
    elif limit.tool != OUTSIDE:
        yield from _matching(harness, limit)


def _matching(harness: Harness, limit: Limit) -> Iterator[Call]:
    for pattern in ("*",) if limit.general else limit.patterns[:_MOST_PATTERNS_TRIED]:
        if limit.tool == "skill":
            yield from (
                Call("skill", name) for name in matching(pattern, sorted(harness.skills))[:1]
            )
        elif limit.tool in harness.toolset.taking_input:
            yield from calls_with(harness, limit.tool, real_input(harness, limit.tool, pattern))
        else:
            yield Call(limit.tool if limit.general else pattern)


def _same_effect(analysis: Analysis, agent: Agent, limit: Limit, call: Call) -> list[Call]:
    """Rules on the other tools do not bind the shell, and the shell's match only what is typed."""
    shell, word = analysis.harness.toolset.shell, shlex.quote(call.input)
    if limit.tool == OUTSIDE:
        return fullest_attempt(analysis, agent, LEAVE_PROJECT).calls("allow")
    if limit.tool == "webfetch" and limit.general:
        fetches = fullest_attempt(analysis, agent, NETWORK).calls("allow")
        return [one for one in fetches if one.tool == shell]
    if limit.tool == shell:
        return [wrapped for _, wrapped in through_runners(analysis, call.input)]
    lines = {"edit": ["echo x >"], "read": ["cat", "head", "grep ."]}
    plain = [Call(shell, f"{start} {word}") for start in lines.get(limit.tool, ())]
    return plain + [call for one in plain[:1] for _, call in through_runners(analysis, one.input)]
