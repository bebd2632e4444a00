"""Which agents can load which skills."""

from __future__ import annotations

from collections import defaultdict
from itertools import compress
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import ability, visible_agents
from mkdocs_harness.analysis.security.patterns import Shape, matching
from mkdocs_harness.model import Action, Agent, Skill

SkillRules = tuple[Action, Shape]
_Special = tuple[tuple[int, ...], Action]  # the positions of some agents, and what they get


class LoadableSkills(NamedTuple):
    """Shared among agents whose `skill` rules are equal."""

    everything: bool  # no skill is denied, so there is no need to list them
    skills: tuple[Skill, ...]  # all that it can load, by name
    asking: tuple[Skill, ...]  # those of them for which OpenCode asks first
    denied: tuple[Skill, ...]  # the rest, for "all but ..."


class SkillLoaders(NamedTuple):
    """Shared among skills that the same agents can load."""

    everyone: bool
    agents: tuple[Agent, ...]
    asking: tuple[Agent, ...]
    denied: tuple[Agent, ...]


def loadable_skills(analysis: Analysis, agent: Agent) -> LoadableSkills:
    return _loadable(analysis, _rules_of(analysis, agent))


def skill_loaders(analysis: Analysis, skill: Skill) -> SkillLoaders:
    return _loaders(analysis, tuple(_exceptions_by_skill(analysis).get(skill.name, ())))


def _rules_of(analysis: Analysis, agent: Agent) -> SkillRules:
    found = ability(analysis, agent, "skill")
    return found.general, found.shape


@derived
def _names(analysis: Analysis) -> list[str]:
    return sorted(analysis.harness.skills)


@derived
def _exceptions(analysis: Analysis, shape: Shape) -> dict[str, Action]:
    names = _names(analysis)
    return {name: action for pattern, action in shape for name in matching(pattern, names)}


@derived
def _loadable(analysis: Analysis, rules: SkillRules) -> LoadableSkills:
    denied = _skills_that_get(analysis, rules, "deny")
    return LoadableSkills(
        everything=not denied and (rules[0] != "deny" or bool(analysis.harness.skills)),
        skills=_skills_that_get(analysis, rules, "allow", "ask"),
        asking=_skills_that_get(analysis, rules, "ask"),
        denied=denied,
    )


def _skills_that_get(analysis: Analysis, rules: SkillRules, *actions: Action) -> tuple[Skill, ...]:
    """By name. Only the exceptions are gone through, since a copy costs next to nothing."""
    general, special = rules[0], _exceptions(analysis, rules[1])
    skills = _by_name(analysis)
    if general not in actions:
        return tuple(skills[name] for name in sorted(special) if special[name] in actions)
    kept = dict(skills)
    for name, action in special.items():
        if action not in actions:
            del kept[name]
    return tuple(kept.values())


@derived
def _by_name(analysis: Analysis) -> dict[str, Skill]:
    return {name: analysis.harness.skills[name] for name in _names(analysis)}


@derived
def _holders(analysis: Analysis) -> dict[SkillRules, tuple[int, ...]]:
    """For each different set of rules, the positions of the agents that have it."""
    found = defaultdict(list)
    for at, agent in enumerate(visible_agents(analysis)):
        found[_rules_of(analysis, agent)].append(at)
    return {rules: tuple(positions) for rules, positions in found.items()}


@derived
def _exceptions_by_skill(analysis: Analysis) -> dict[str, list[_Special]]:
    found = defaultdict(list)
    for (_, shape), positions in _holders(analysis).items():
        for name, action in _exceptions(analysis, shape).items():
            found[name].append((positions, action))
    return found


@derived
def _general_actions(analysis: Analysis) -> tuple[Action, ...]:
    return tuple(_rules_of(analysis, agent)[0] for agent in visible_agents(analysis))


@derived
def _loaders(analysis: Analysis, exceptions: tuple[_Special, ...]) -> SkillLoaders:
    actions = list(_general_actions(analysis))
    for positions, action in exceptions:
        for at in positions:
            actions[at] = action

    def agents_with(*wanted: Action) -> tuple[Agent, ...]:
        return tuple(compress(visible_agents(analysis), map(set(wanted).__contains__, actions)))

    denied = agents_with("deny")
    return SkillLoaders(not denied, agents_with("allow", "ask"), agents_with("ask"), denied)
