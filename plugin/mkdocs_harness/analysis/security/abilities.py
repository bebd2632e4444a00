"""What each agent can do with each tool, and which skills it can load."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import commands_of, runner
from mkdocs_harness.cache import by_content
from mkdocs_harness.model import Action, Agent, Block, Call, Permission, Skill, Verdict
from mkdocs_harness.permissions.abilities import Ability, ability_of
from mkdocs_harness.permissions.decide import Machine, decide, grounds_of, why_absent
from mkdocs_harness.permissions.globs import Patterns
from mkdocs_harness.permissions.wildcards import matching

B = TypeVar("B", bound=Block)


class LoadableSkills(NamedTuple):
    """Shared among agents whose `skill` rules are equal."""

    everything: bool  # no skill is denied, so there is no need to list them
    skills: Sequence[Skill]  # all that it can load, by name
    asking: Sequence[Skill]  # those of them for which OpenCode asks first
    denied: Sequence[Skill]  # the rest, for "all but ..."


class SkillLoaders(NamedTuple):
    """Shared among skills that the same agents can load."""

    everyone: bool
    agents: Sequence[Agent]
    asking: Sequence[Agent]
    denied: Sequence[Agent]


def is_internal(agent: Block) -> bool:
    """Whether OpenCode runs it by itself, to name or shorten a session."""
    return agent.builtin and agent.name in ("compaction", "title", "summary")


def is_opened_up(agent: Agent) -> bool:
    """Whether the project puts one of OpenCode's internal agents to wider use."""
    is_offered = not agent.hidden or agent.mode.value != "primary"
    return is_internal(agent) and (is_offered or bool(agent.own_rules))


@derived
def visible_agents(analysis: Analysis) -> tuple[Agent, ...]:
    """Each agent that a person or another agent would use."""
    agents = analysis.harness.agents.values()
    return tuple(agent for agent in agents if not is_internal(agent))


@derived
def known_agents(analysis: Analysis) -> tuple[Agent, ...]:
    """The visible ones whose permissions could be read."""
    return tuple(one for one in visible_agents(analysis) if not analysis.harness.unread_for(one))


@derived
def tool_names(analysis: Analysis) -> tuple[str, ...]:
    """Built-in tools, custom ones, then `server_*` for the tools of each enabled MCP server."""
    harness = analysis.harness
    usual = (tool for tool in harness.toolset.usual if not why_absent(harness, tool))
    return tuple(dict.fromkeys([*usual, *harness.tools, *mcp_tools(analysis)]))


@derived
def mcp_tools(analysis: Analysis) -> dict[str, str]:
    """From `server_*` to the name of that server."""
    servers = analysis.harness.mcp.values()
    return {f"{server.tool_prefix}*": server.name for server in servers if server.enabled}


@derived
def rules_of(
    analysis: Analysis, agent: Agent, as_child: bool | None = None
) -> tuple[Permission, ...]:
    """`as_child`: in a subtask, or in the main session. By default, wherever it can do most."""
    if as_child:
        return analysis.dialect.child_rules(analysis.harness, agent)
    if as_child is False or not is_always_a_child(analysis, agent):
        return agent.permissions
    # Whether it can delegate also depends on the depth, which `delegation.py` tells of.
    delegate = analysis.harness.toolset.delegate
    lost = (one for one in _lost(analysis, agent) if one.source or one.permission != delegate)
    return (*agent.permissions, *lost)


def is_always_a_child(analysis: Analysis, agent: Agent) -> bool:
    """A command can have a subagent take a turn in the main session."""
    runs = (runner(analysis, command) for command in commands_of(analysis, agent))
    return agent.mode.value == "subagent" and all(run.subtask for run in runs)


def _lost(analysis: Analysis, agent: Agent) -> tuple[Permission, ...]:
    return rules_of(analysis, agent, True)[len(agent.permissions) :]


def reserved_tools(analysis: Analysis, agent: Agent) -> list[Permission]:
    """For each tool that its rules give it and a setting takes from subagents, that deny."""
    written = (one for one in _lost(analysis, agent) if one.source)
    return [r for r in written if ability(analysis, agent, r.permission, False).level != "denied"]


@derived
def verdict(analysis: Analysis, agent: Agent, call: Call, as_child: bool | None = None) -> Verdict:
    """What its rules make of a call."""
    return decide(analysis.harness, rules_of(analysis, agent, as_child), call, analysis.machine)


def typed_verdict(
    analysis: Analysis, agent: Agent, call: Call, as_child: bool | None = None
) -> Verdict:
    """For a call that is meant to the letter, and so can also fail for a slip in its input."""
    harness, found = analysis.harness, verdict(analysis, agent, call, as_child)
    if found.hidden:
        return found
    if absent := call.tool not in harness.tools and harness.absent_tools.get(call.tool):
        return Verdict(call, "deny", None, hidden=True, refusal=absent.value)
    why = analysis.dialect.refusal(harness, call)
    return Verdict(call, "deny", None, refusal=why) if why else found


def action_of(analysis: Analysis, agent: Agent, call: Call, as_child: bool | None = None) -> Action:
    """The verdict's action alone, worked out once for equal rules, in whichever load."""
    known = _actions(analysis, agent, call.tool, as_child)
    if call not in known:
        rules = rules_of(analysis, agent, as_child)
        known[call] = decide(analysis.harness, rules, call, analysis.machine).action
    return known[call]


@derived
def _actions(
    analysis: Analysis, agent: Agent, tool: str, as_child: bool | None
) -> dict[Call, Action]:
    rules = rules_of(analysis, agent, as_child)
    return _actions_on(grounds_of(analysis.harness, rules, tool), analysis.machine)


@by_content
def _actions_on(grounds: Hashable, machine: Machine) -> dict[Call, Action]:
    """Starts empty, and `action_of` fills it."""
    return {}


@derived
def lookalike(analysis: Analysis, agent: Agent) -> Agent:
    """One agent that stands for all those whose rules are equal, wherever they are written."""
    rules = tuple(rule.identity for rule in rules_of(analysis, agent))
    return _first_with_rules(analysis).setdefault((rules, len(agent.permissions)), agent)


def own_copy(analysis: Analysis, agent: Agent, rule: Permission) -> Permission:
    """The agent's own copy, with its file and line, of one of its lookalike's rules."""
    if rule.origin == "policy":
        return rule
    return rules_of(analysis, agent)[rules_of(analysis, lookalike(analysis, agent)).index(rule)]


@derived
def ability(analysis: Analysis, agent: Agent, tool: str, as_child: bool | None = None) -> Ability:
    """`tool` is one of `tool_names`, or any other name of a permission."""
    return ability_of(analysis.harness, rules_of(analysis, agent, as_child), tool)


@derived
def _first_with_rules(analysis: Analysis) -> dict[object, Agent]:
    """Starts empty, and `lookalike` fills it."""
    return {}


def loadable_skills(analysis: Analysis, agent: Agent) -> LoadableSkills:
    found = ability(analysis, agent, "skill")
    return _loadable(analysis, found.general, found.shape)


def skill_loaders(analysis: Analysis, skill: Skill) -> SkillLoaders:
    return _loaders(analysis, tuple(_exceptions_by_skill(analysis).get(skill.name, ())))


@derived
def _loadable(analysis: Analysis, general: Action, shape: Patterns) -> LoadableSkills:
    skills, named = analysis.harness.skills, _skills_named(analysis, shape)
    actions = {skills[name]: named.get(name, general) for name in _skill_names(analysis)}
    able, asking, denied = _by_action(actions)
    return LoadableSkills(not denied and (general != "deny" or bool(skills)), able, asking, denied)


@derived
def _loaders(analysis: Analysis, exceptions: tuple[tuple[Agent, Action], ...]) -> SkillLoaders:
    able, asking, denied = _by_action(_general_skill_actions(analysis) | dict(exceptions))
    return SkillLoaders(not denied, able, asking, denied)


def _by_action(actions: Mapping[B, Action]) -> tuple[list[B], list[B], list[B]]:
    """Those that are not denied, those of them that are asked about, and the rest."""
    return (
        [block for block, action in actions.items() if action != "deny"],
        [block for block, action in actions.items() if action == "ask"],
        [block for block, action in actions.items() if action == "deny"],
    )


@derived
def _skill_names(analysis: Analysis) -> list[str]:
    return sorted(analysis.harness.skills)


@derived
def _skills_named(analysis: Analysis, shape: Patterns) -> dict[str, Action]:
    names = _skill_names(analysis)
    return {name: action for pattern, action in shape for name in matching(pattern, names)}


@derived
def _general_skill_actions(analysis: Analysis) -> dict[Agent, Action]:
    return {one: ability(analysis, one, "skill").general for one in visible_agents(analysis)}


@derived
def _exceptions_by_skill(analysis: Analysis) -> dict[str, list[tuple[Agent, Action]]]:
    found: dict[str, list[tuple[Agent, Action]]] = {}
    for agent in visible_agents(analysis):
        for name, action in _skills_named(
            analysis, ability(analysis, agent, "skill").shape
        ).items():
            found.setdefault(name, []).append((agent, action))
    return found


def tool_users(analysis: Analysis, tool: str) -> list[Agent]:
    """The agents that are offered it."""
    return [a for a in known_agents(analysis) if ability(analysis, a, tool).level != "denied"]
