"""Which agents can load which skills."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import ability, visible_agents
from mkdocs_harness.analysis.security.listings import Listing
from mkdocs_harness.analysis.security.patterns import Shape, matching
from mkdocs_harness.model import Action, Agent, Skill

SkillRules = tuple[Action, Shape]
_Special = tuple[tuple[int, ...], Action]  # the positions of some agents, and what they get
_NO_SKILLS: Listing[str, Skill] = Listing({})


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
def _named(analysis: Analysis, pattern: str) -> list[str]:
    return matching(pattern, _names(analysis))


@derived
def _exceptions(analysis: Analysis, shape: Shape) -> dict[str, Action]:
    return {name: action for pattern, action in shape for name in _named(analysis, pattern)}


@derived
def _loadable(analysis: Analysis, rules: SkillRules) -> LoadableSkills:
    denied = _skills_that_get(analysis, rules, "deny")
    return LoadableSkills(
        everything=not denied and (rules[0] != "deny" or bool(analysis.harness.skills)),
        skills=_skills_that_get(analysis, rules, "allow", "ask"),
        asking=_skills_that_get(analysis, rules, "ask"),
        denied=denied,
    )


def _skills_that_get(analysis: Analysis, rules: SkillRules, *actions: Action) -> Sequence[Skill]:
    """By name. Only the exceptions are gone through."""
    general, shape = rules
    changes = {
        name: analysis.harness.skills[name] if action in actions else None
        for name, action in _exceptions(analysis, shape).items()
        if (action in actions) != (general in actions)
    }
    return (_all_skills(analysis) if general in actions else _NO_SKILLS).amended(changes)


@derived
def _all_skills(analysis: Analysis) -> Listing[str, Skill]:
    return Listing(analysis.harness.skills)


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
def _loaders(analysis: Analysis, exceptions: tuple[_Special, ...]) -> SkillLoaders:
    agents = visible_agents(analysis)
    special = {at: action for positions, action in exceptions for at in positions}

    def agents_with(*actions: Action) -> Sequence[Agent]:
        changes = {at: agents[at] if action in actions else None for at, action in special.items()}
        return _agents_that_usually_get(analysis, *actions).amended(changes)

    denied = agents_with("deny")
    return SkillLoaders(not denied, agents_with("allow", "ask"), agents_with("ask"), denied)


@derived
def _agents_that_usually_get(analysis: Analysis, *actions: Action) -> Listing[int, Agent]:
    """For a skill that none of their exceptions names, by position."""
    agents = enumerate(visible_agents(analysis))
    return Listing({at: one for at, one in agents if _rules_of(analysis, one)[0] in actions})
