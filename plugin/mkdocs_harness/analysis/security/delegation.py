"""Who can hand work to whom. A child runs on its own rules, never on its parent's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import ability, visible_agents
from mkdocs_harness.model import Action, Agent, Permission
from mkdocs_harness.permissions.abilities import Ability
from mkdocs_harness.permissions.decide import stricter
from mkdocs_harness.permissions.globs import Patterns
from mkdocs_harness.permissions.wildcards import is_literal, matching

# The ability to delegate, without its sources: agents for which it is equal reach the same agents.
DelegationRules = tuple[Action, Patterns]
NOBODY: DelegationRules = ("deny", ())


class Target(NamedTuple):
    agent: Agent
    action: Action  # allow or ask
    rule: Permission | None  # the exception that matches it; None: the delegation's general rule


class Delegation(NamedTuple):
    """The agents that one agent can start. It may be among them itself."""

    anyone: bool = False  # no agent is denied, so there is no need to list them
    targets: Sequence[Target] = ()  # those that the model is offered, by name
    primaries: Sequence[Target] = ()  # not offered, but they run when it asks for them by name
    denied: tuple[Agent, ...] = ()  # the exceptions of a deny-list, for "anyone but ..."
    missing: tuple[Permission, ...] = ()  # allow-list entries that name no agent of this project
    rule: Permission | None = None  # decides the general case
    why_not: str = ""  # a sentence, when it cannot delegate at all

    @property
    def can(self) -> bool:
        return not self.why_not


class Reached(NamedTuple):
    """An agent that work can get to, in one hand-off or several."""

    agent: Agent
    action: Action  # ask, when a hand-off on the way asks first
    through: tuple[Agent, ...]  # the agents in between


def usual_depth(agent: Agent) -> int:
    """How many hand-offs lie between the user and the agent, at the least."""
    return 1 if agent.mode.value == "subagent" else 0


def can_be_started(analysis: Analysis, agent: Agent) -> bool:
    """Whether another agent can run it as a subagent."""
    return analysis.dialect.starts_primaries or agent.mode.value != "primary"


def delegating(analysis: Analysis, agent: Agent, depth: int = 0) -> Ability:
    """What its rules say of the tool that starts subagents."""
    return ability(analysis, agent, analysis.harness.toolset.delegate, depth > 0)


@derived
def delegates(analysis: Analysis, agent: Agent, depth: int | None = None) -> Delegation:
    """`depth` is 0 in the main session and 1 in a subtask. By default its mode tells."""
    depth = usual_depth(agent) if depth is None else depth
    able = delegating(analysis, agent, depth)
    if why_not := _why_not(analysis, agent, depth):
        return Delegation(rule=able.rule, why_not=why_not)
    targets, primaries, denied = _targets(analysis, able.general, able.exceptions)
    missing = tuple(
        rule
        for rule in able.exceptions
        if rule.action != "deny"
        and is_literal(rule.pattern)
        and rule.pattern not in analysis.harness.agents
    )
    if not targets and not primaries:
        why_not = f"Its `{able.tool}` rules allow no agent of this repository."
    anyone = able.general != "deny" and not denied
    return Delegation(anyone, targets, primaries, denied, missing, able.rule, why_not)


def reachable(analysis: Analysis, agent: Agent) -> Mapping[str, Reached]:
    """All that it can start, directly or through others, by name."""
    return reachable_with(analysis, *starting_point(analysis, agent))


@derived
def starting_point(analysis: Analysis, agent: Agent) -> tuple[DelegationRules, int]:
    """All that `reachable` depends on, as a key by which to share further results."""
    depth = usual_depth(agent)
    return delegation_rules(analysis, agent, depth), depth


@derived
def reachable_with(analysis: Analysis, rules: DelegationRules, depth: int) -> Mapping[str, Reached]:
    found: dict[str, Reached] = {}
    # For each action, the agents not yet reached so easily. A deny-list looks at no others.
    names = _names(analysis)
    unreached: dict[Action, set[str]] = {"allow": set(names), "ask": set(names), "deny": set()}
    level: list[tuple[DelegationRules, Action, tuple[Agent, ...]]] = [(rules, "allow", ())]
    while level:
        depth += 1
        following = []
        for (general, shape), so_far, through in level:
            named = actions_by_agent(analysis, shape)
            for name in sorted({*named, *unreached[stricter(so_far, general)]}):
                action = stricter(so_far, named.get(name, general))
                if name in unreached[action]:
                    unreached[action].remove(name)
                    unreached["ask"].discard(name)
                    child = analysis.harness.agents[name]
                    found[name] = Reached(child, action, through)
                    following.append(
                        (delegation_rules(analysis, child, depth), action, (*through, child))
                    )
        level = following
    return found


@derived
def actions_by_agent(analysis: Analysis, shape: Patterns) -> dict[str, Action]:
    """The agents that some exceptions match, and what each gets."""
    return {name: action for pattern, action in shape for name in _named(analysis, pattern)}


def _why_not(analysis: Analysis, agent: Agent, depth: int) -> str:
    limit, tool = analysis.harness.subagent_depth, analysis.harness.toolset.delegate
    key = ".".join(analysis.dialect.depth_key)
    if delegating(analysis, agent).level == "denied":
        return f"Its `{tool}` tool is denied."
    if limit == 0:
        return f"`{key}` is 0, so no agent can delegate."
    if depth >= limit:
        return f"It runs as a subagent, and `{key}` is {limit}."
    if delegating(analysis, agent, depth).level == "denied":
        return f"As a subagent it loses the `{tool}` tool, unless a rule names `{tool}` for it."
    return ""


def delegation_rules(analysis: Analysis, agent: Agent, depth: int) -> DelegationRules:
    if depth >= analysis.harness.subagent_depth:
        return NOBODY
    able = delegating(analysis, agent, depth)
    return able.general, able.shape


@derived
def _names(analysis: Analysis) -> list[str]:
    return sorted(
        agent.name for agent in visible_agents(analysis) if can_be_started(analysis, agent)
    )


@derived
def _named(analysis: Analysis, pattern: str) -> list[str]:
    return matching(pattern, _names(analysis))


@derived
def _targets(
    analysis: Analysis, general: Action, exceptions: tuple[Permission, ...]
) -> tuple[Sequence[Target], Sequence[Target], tuple[Agent, ...]]:
    """The offered agents, the primaries and the denied."""
    agents = analysis.harness.agents
    winners = {name: rule for rule in exceptions for name in _named(analysis, rule.pattern)}
    named = {
        name: Target(agents[name], rule.action, rule) for name, rule in sorted(winners.items())
    }
    targets = (_general_targets(analysis, general) | named).values()
    able = [one for one in targets if one.action != "deny"]
    denied = (one.agent for one in named.values() if one.action == "deny" and general != "deny")
    return (
        [one for one in able if one.agent.mode.value != "primary"],
        [one for one in able if one.agent.mode.value == "primary"],
        tuple(denied),
    )


@derived
def _general_targets(analysis: Analysis, general: Action) -> dict[str, Target]:
    names = () if general == "deny" else _names(analysis)
    return {name: Target(analysis.harness.agents[name], general, None) for name in names}
