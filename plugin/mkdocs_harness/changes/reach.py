"""The agents that a change reaches, though their own files may be as they were."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import model_of, runner, typed
from mkdocs_harness.analysis.names.pointers import pointers_to
from mkdocs_harness.analysis.security.abilities import known_agents, skill_loaders, tool_users
from mkdocs_harness.analysis.security.delegation import reachable
from mkdocs_harness.changes.context import is_always_loaded
from mkdocs_harness.changes.diff import Diff
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Block, Command, Document, McpServer, Plugin, Skill, Tool

_Ways = dict[str, Iterable[Agent]]  # by the words for how they are reached


class Reach(NamedTuple):
    how: str
    agents: tuple[Agent, ...]  # as they are after the change
    blocks: list[Block]  # the changed ones that reach just those agents in that way


def reaches(before: Analysis, after: Analysis, diff: Diff) -> list[Reach]:
    """By either side, since to lose a tool or a text is to be reached too."""
    names: dict[tuple[Block, str], set[str]] = {}
    sides = [(side, {one.key: one for one in side.harness.blocks()}) for side in (after, before)]
    for key in diff.effects:
        versions = [(side, blocks[key]) for side, blocks in sides if key in blocks]
        for side, block in versions:
            for how, agents in _ways(side, block).items():
                names.setdefault((versions[0][1], how), set()).update(one.name for one in agents)
    for old, new in diff.pairing.kept_of(Agent):
        if typed(model_of(before, old)[0]) != typed(model_of(after, new)[0]):
            started = reachable(after, new).items()
            if heirs := {name for name, one in started if not typed(one.agent.model)}:
                names[new, "By inheriting the model"] = heirs
    everyone = known_agents(after)
    # Agents that change together share their rows.
    for same in group_by((at for at in names if at[0].kind == "agent"), lambda at: at[1]).values():
        joint = {name for at in same for name in names[at]}
        names.update((at, joint) for at in same)
    alike = group_by(names, lambda at: (at[1], tuple(a for a in everyone if a.name in names[at])))
    return [
        Reach(how, agents, [block for block, _ in found])
        for (how, agents), found in alike.items()
        if agents
    ]


def _ways(side: Analysis, block: Block) -> _Ways:
    everyone = known_agents(side)
    if isinstance(block, Agent):
        callers = (
            one for one in everyone if one is not block and block.name in reachable(side, one)
        )
        return {"Directly": [block], "By delegating": callers}
    if isinstance(block, McpServer):
        users = tool_users(side, f"{block.tool_prefix}*") if block.enabled else ()
        return {"As tools on offer": users}
    if isinstance(block, Tool):
        return {"As tools on offer": tool_users(side, block.name)}
    if isinstance(block, Plugin):
        return {"As a plugin, in every session": everyone}
    if isinstance(block, Command):
        run = runner(side, block)
        selectable = (one for one in everyone if one.mode.value != "subagent")
        return {"As a command to run": selectable if run.is_current else filter(None, [run.agent])}
    if is_always_loaded(block):
        return {"Always in context": everyone}
    skill = side.harness.skills.get(block.skill or "") if isinstance(block, Document) else block
    if isinstance(skill, Skill):
        loaders = skill_loaders(side, skill)
        return {"As a skill that may be loaded": (*loaders.agents, *loaders.asking)}
    return {"Through a text that points there": _pointed_to(side, block)}


def _pointed_to(side: Analysis, document: Block) -> Iterable[Agent]:
    """By its own prompt, or by a text that it gets, over any number of documents."""
    origins = [document]
    for one in origins:  # which grows
        if isinstance(one, Agent):
            yield one
        elif isinstance(one, Document) and not (one.skill or is_always_loaded(one)):
            origins += {pointer.origin for pointer in pointers_to(side, one)}.difference(origins)
        else:
            yield from (agent for agents in _ways(side, one).values() for agent in agents)
