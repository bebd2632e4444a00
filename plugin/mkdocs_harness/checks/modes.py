"""Agents whose mode rules out what their config has them do."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.breaks import breaks
from mkdocs_harness.analysis.commands import commands_of, runner
from mkdocs_harness.analysis.generations import name_of, other_generation
from mkdocs_harness.analysis.generations.shifts import same_agents
from mkdocs_harness.analysis.links import links_from
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.security.abilities import (
    ability,
    reserved_tools,
    visible_agents,
)
from mkdocs_harness.analysis.security.delegation import can_be_started, delegating
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check
from mkdocs_harness.checks.handoffs import leads_others
from mkdocs_harness.checks.layers import layers, place_of
from mkdocs_harness.checks.wording import label_of, likewise, quotation, quoted
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Agent, Block, Call, Permission
from mkdocs_harness.permissions.wildcards import is_literal, matches


@check(
    id="subagent-loses-tools",
    title="A setting takes from subagents what they need",
    topic="permissions",
    severity="warning",
    about="`experimental.primary_tools` takes tools from every agent that runs as a subagent or in "
    "a command's subtask, whatever its rules say. This finds one that then cannot read a file, or "
    "that loses a tool which its own rules allow.",
)
def subagent_loses_tools(analysis: Analysis) -> Iterator[Finding]:
    needs = {agent: _lost_needs(analysis, agent) for agent in visible_agents(analysis)}
    losing = sorted((agent for agent in needs if needs[agent]), key=lambda agent: agent.builtin)
    lost = list(dict.fromkeys(rule for agent in losing for rule in needs[agent]))
    if lost:
        yield Finding(
            subject="experimental.primary_tools",
            message=f"`experimental.primary_tools` takes {quoted([r.permission for r in lost])} "
            f"from subagents, so {quoted([one.name for one in losing])} cannot work as written.",
            fix="List there only the tools that no subagent is to have. It grants nothing.",
            evidence=place_of(lost[0]),
            blocks=tuple(agent.key for agent in losing),
        )


def _lost_needs(analysis: Analysis, agent: Agent) -> list[Permission]:
    lost, toolset = reserved_tools(analysis, agent), analysis.harness.toolset
    subtasks = (runner(analysis, one).subtask for one in commands_of(analysis, agent))
    if not lost or not (agent.mode.value == "subagent" or any(subtasks)):
        return []
    reading = ("read", toolset.shell)
    is_blind = all(ability(analysis, agent, one, True).level == "denied" for one in reading)
    given = {rule.permission for rule in agent.own_rules if rule.action != "deny"}
    return [r for r in lost if r.permission in given or (is_blind and r.permission in reading)]


def primary_target(analysis: Analysis, call: Call) -> Agent | None:
    """The agent that a call would start, if its mode rules that out."""
    harness = analysis.harness
    target = harness.agents.get(call.input) if call.tool == harness.toolset.delegate else None
    return target if target and not can_be_started(analysis, target) else None


def to_subagent(agent: Agent) -> str:
    fix = f"Decide whether `{agent.name}` is for other agents too: its `mode` must say so."
    if _is_by_default(agent):
        fix += " With no `mode`, an agent is primary."
    return fix


@check(
    id="primary-as-subagent",
    title="A primary agent is meant as a subagent",
    topic="names",
    severity="warning",
    about="On OpenCode 2, a primary agent cannot be started by another, and an agent with no "
    "`mode` is primary. This finds one that an allow-list of subagents names, and one that is "
    "`hidden` with no `mode`, so that nothing can use it. An order to start one is `denied-need`. "
    "On OpenCode 1 with no `opencode_version`, a prompt that hands work to one, or a "
    "rule that names one, is a note. So is an orchestrator whose team are all primary.",
    summarise=likewise,
)
def primary_as_subagent(analysis: Analysis) -> Iterator[Finding]:
    yield from list(_started_only_here(analysis)) or _leader_of_primaries(analysis)
    tool = analysis.harness.toolset.delegate
    allows = [
        rule
        for layer in layers(analysis)
        for rule in layer.rules
        if rule.permission == tool and rule.action != "deny" and rule.pattern != "*"
    ]
    for agent in visible_agents(analysis):
        if can_be_started(analysis, agent):
            continue
        naming = [rule for rule in allows if _names(rule, agent)]
        is_unusable = agent.hidden and _is_by_default(agent) and not commands_of(analysis, agent)
        if not (naming or is_unusable):
            continue
        why = "an allow-list of subagents names it" if naming else "it is hidden from people"
        own = agent.mode.source or agent.source
        yield Finding(
            subject=f"agent/{agent.name}",
            message=f"`{agent.name}` is a primary agent, so no agent can start it, though {why}.",
            fix=to_subagent(agent),
            evidence=(
                *([Evidence(own)] if own else []),
                *(place for rule in naming for place in place_of(rule, "has no effect")),
            ),
            blocks=(agent.key,),
            cause=why,
            muted=any(primary_target(analysis, one.call) is agent for one in breaks(analysis)),
            facts=Facts(agent=agent, rules=tuple(naming)),
        )


def _leader_of_primaries(analysis: Analysis) -> Iterator[Finding]:
    own = [one for one in visible_agents(analysis) if not one.builtin]
    leader = next(filter(leads_others, own), None)
    others = [one for one in own if not leads_others(one)]
    if not (leader and leader.source) or delegating(analysis, leader).level == "denied":
        return
    if any(primary_target(analysis, one.call) for one in breaks(analysis)):
        return
    if len(others) > 1 and all(one.mode.value == "primary" for one in own):
        yield Finding(
            subject=f"agent/{leader.name}: leads",
            message=f"`{leader.name}` seems meant to lead {quoted(one.name for one in others)}. "
            "All are primary agents, so none is on its list of subagents.",
            fix="Decide whether people switch between them. If not, their `mode` must say so.",
            evidence=(Evidence(leader.source),),
            blocks=(leader.key,),
            severity="note",
        )


def _started_only_here(analysis: Analysis) -> Iterator[Finding]:
    """Hand-offs that work only while the team runs this generation."""
    other = other_generation(analysis) if analysis.dialect.starts_primaries else None
    if other is None:
        return
    stopped = {was for was, now in same_agents(analysis, other) if not can_be_started(other, now)}
    for target, origin, place, is_read in _wanted_as_subagents(analysis):
        if target not in stopped:
            continue
        certain = f"On {name_of(other)}, no agent can start the primary agent `{target.name}`."
        cause, fix = "other generation", to_subagent(target)
        if target.mode.value == "primary":
            certain += f" {name_of(analysis)} leaves it off the model's list of subagents."
        else:
            cause = "no mode"
            certain = f"On {name_of(other)} it is primary for want of a `mode`, and cannot be one."
        does = "seems to hand work to" if is_read else "is allowed to start"
        yield Finding(
            subject=f"agent/{target.name}",
            message=f"`{label_of(origin.key)}` {does} `{target.name}` as a subagent. {certain}",
            fix=fix,
            evidence=(place,),
            blocks=(target.key,),
            severity="note",
            cause=cause,
            facts=Facts(quotation=place, certain=certain) if is_read else Facts(),
        )


def _wanted_as_subagents(analysis: Analysis) -> Iterator[tuple[Agent, Block, Evidence, bool]]:
    """Each with who wants it, where, and whether that rests on how a sentence is read."""
    agents = analysis.harness.agents
    for block in filter(is_prompt, blocks(analysis).values()):
        if isinstance(block, Agent):
            able = delegating(analysis, block)
            if able.level == "denied" or block.mode.value == "subagent":
                continue
            for rule in able.exceptions:
                if rule.action != "deny" and (target := agents.get(rule.pattern)):
                    yield from ((target, block, place, False) for place in place_of(rule))
        # Of a text that people read too, a route only says whom to choose.
        kinds = ("delegates", "routes") if isinstance(block, Agent) else ("delegates",)
        for link in links_from(analysis, block):
            said = link.statement
            if not (said and link.kind in kinds and isinstance(link.target, Agent)):
                continue
            # The person switches, and an agent escalates by reporting back.
            if not has_word(said.sentence, "switching", "limit"):
                yield link.target, block, quotation(link.source, said.sentence), True


def _names(rule: Permission, agent: Agent) -> bool:
    """A pattern may cover by chance an agent that is primary on purpose."""
    is_aimed = is_literal(rule.pattern) or _is_by_default(agent)
    return is_aimed and matches(rule.pattern, agent.name)


def _is_by_default(agent: Agent) -> bool:
    """Whether it is primary only for want of a `mode`."""
    return not (agent.mode.source or agent.builtin)
