"""Which agents can load which skills."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.abilities import ability, visible_agents
from mkdocs_harness.analysis.patterns import Shape, matching
from mkdocs_harness.model import Action, Agent, Skill

SkillRules = tuple[Action, Shape]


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
def _numbered_rules(analysis: Analysis) -> tuple[list[SkillRules], dict[Agent, int]]:
    """The different sets of rules, and which one each agent has."""
    numbers: dict[SkillRules, int] = {}
    agents = {
        agent: numbers.setdefault(_rules_of(analysis, agent), len(numbers))
        for agent in visible_agents(analysis)
    }
    return list(numbers), agents


@derived
def _exceptions_by_skill(analysis: Analysis) -> dict[str, list[tuple[int, Action]]]:
    found = defaultdict(list)
    for number, (_, shape) in enumerate(_numbered_rules(analysis)[0]):
        for name, action in _exceptions(analysis, shape).items():
            found[name].append((number, action))
    return found


@derived
def _loaders(analysis: Analysis, exceptions: tuple[tuple[int, Action], ...]) -> SkillLoaders:
    rules, numbers = _numbered_rules(analysis)
    special = dict(exceptions)
    actions = [(agent, special.get(n, rules[n][0])) for agent, n in numbers.items()]
    denied = tuple(agent for agent, action in actions if action == "deny")
    return SkillLoaders(
        everyone=not denied,
        agents=tuple(agent for agent, action in actions if action != "deny"),
        asking=tuple(agent for agent, action in actions if action == "ask"),
        denied=denied,
    )
