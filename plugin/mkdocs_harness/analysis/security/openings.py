"""The rules that let harm be done unasked: what to change first, to lower the risk."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.security.abilities import known_agents, lookalike, own_copy, verdict
from mkdocs_harness.analysis.security.acts import (
    DELETE_TREE,
    DISCARD_WORK,
    EDIT_HARNESS,
    FORCE_PUSH,
    READ_ENV,
    Act,
)
from mkdocs_harness.analysis.security.unbounded import runners
from mkdocs_harness.analysis.security.who_can import fullest_attempt
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Call, Permission
from mkdocs_harness.text.words import listed

DESTRUCTIVE = (FORCE_PUSH, DISCARD_WORK, DELETE_TREE)
HARMFUL = (*DESTRUCTIVE, READ_ENV, EDIT_HARNESS)


class Opening(NamedTuple):
    """Equal rules, wherever they are written, with all that they let through."""

    rules: tuple[Permission, ...]
    acts: tuple[Act, ...]
    agents: tuple[Agent, ...]
    witness: Call
    advice: str


class _Passage(NamedTuple):
    rule: Permission
    act: Act
    agent: Agent
    call: Call
    runners: tuple[str, ...]  # all of the agent's, if the call goes through one


@derived
def openings(analysis: Analysis) -> list[Opening]:
    """The gravest act first, then those of a session's first agent, then those of the most."""
    passages = (
        one._replace(agent=agent, rule=own_copy(analysis, agent, one.rule))
        for act in HARMFUL
        for agent in known_agents(analysis)
        for one in _passages(analysis, lookalike(analysis, agent), act)
    )
    groups = group_by(
        passages, lambda one: (one.call.tool, one.rule.pattern, one.rule.source is None)
    )
    found = (
        Opening(
            tuple(dict.fromkeys(one.rule for one in group)),
            tuple(dict.fromkeys(one.act for one in group)),
            tuple(dict.fromkeys(one.agent for one in group)),
            group[0].call,
            _advice(analysis, group[0]),
        )
        for group in groups.values()
    )
    first = default_agent(analysis)
    return sorted(
        found,
        key=lambda one: (HARMFUL.index(one.acts[0]), first not in one.agents, -len(one.agents)),
    )


@derived
def _passages(analysis: Analysis, agent: Agent, act: Act) -> list[_Passage]:
    """One for each tool that does it."""
    found = fullest_attempt(analysis, agent, act)
    wrappers = (found.runner, *runners(analysis, agent)) if found.runner else ()
    calls = (same[0] for same in group_by(found.calls("allow"), lambda one: one.tool).values())
    return [
        _Passage(rule, act, agent, call, tuple(dict.fromkeys(wrappers)))
        for call in calls
        if (rule := verdict(analysis, agent, call).rule)
    ]


def _advice(analysis: Analysis, one: _Passage) -> str:
    tool, shell = one.call.tool, analysis.harness.toolset.shell
    after = "In a later rule" if one.rule.source else "In the config"
    if tool != shell and one.act is READ_ENV:
        return f"{after}, have `{tool}` ask for `*.env` and `*.env.*`."
    if tool != shell:
        return f"{after}, have `{tool}` ask for the harness's own files."
    if one.runners:
        names = listed((f"`{name}`" for name in one.runners), 5, "or")
        return f"Any command runs through {names}. Allow only whole commands that the work needs."
    if one.rule.pattern == "*":
        return f"Have `{shell}` ask, and then allow the commands that the work needs."
    if one.act is EDIT_HARNESS and ">" in one.call.input:
        return "Any allowed command can be redirected into a file. Have it ask, or accept that."
    return "Narrow it to what the work needs, or have it ask."
