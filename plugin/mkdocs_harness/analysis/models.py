"""Which models the agents run on, and whether review gets a second opinion."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import model_of, runner, typed
from mkdocs_harness.analysis.security.abilities import visible_agents
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.model import Agent, Command, Fact

# Prices are not in the repository. These are the words that vendors give their small models.
_CHEAP = re.compile(r"(?<![a-z])(mini|nano|haiku|flash|lite|small|tiny|air|free)(?![a-z])")
_SUPPLIED = re.compile(r"\{(?:env|file):")
_REVIEWS = re.compile(r"(?<!p)review|audit|critic(?!al)|revisor|verif")


class ModelUse(NamedTuple):
    model: (
        str | None
    )  # as typed. None: each person's choice applies or, for a subagent, its caller's
    agents: tuple[Agent, ...]  # those that name it
    inheriting: tuple[Agent, ...]  # those that name no model
    commands: tuple[Command, ...]  # those that name it
    is_small_model: bool  # OpenCode uses it for its own chores, such as titles

    @property
    def provider(self) -> str:
        """OpenCode does not fill in a shell's variable, so that names none."""
        return provider_of(self.model) if self.model and "${" not in self.model else ""

    @property
    def is_supplied(self) -> bool:
        """Whether each person gives some of its name, in a variable or a file."""
        return _SUPPLIED.search(self.model or "") is not None

    @property
    def cheap(self) -> bool:
        """Inferred from its name, or from being the `small_model`."""
        return self.is_small_model or (not self.is_supplied and is_cheap(self.model or ""))


class Override(NamedTuple):
    """A model that was written down and is not the one used."""

    agent: Agent
    model: Fact[str]
    instead_of: Fact[str]
    command: Command | None = None  # only while this command runs


class SecondOpinion(NamedTuple):
    """Reviewers are inferred from their names; writers are the other agents with `edit`."""

    reviewers: tuple[Agent, ...]
    writers: tuple[Agent, ...]
    writers_providers: tuple[str, ...]
    independent: tuple[Agent, ...]  # reviewers on a provider that no writer is known to use
    same: tuple[Agent, ...]  # reviewers on a writer's provider
    unknown: tuple[Agent, ...]  # it depends on the model that each person selects


def provider_of(model: str) -> str:
    """Empty if it names none, or each person does."""
    provider, slash, _ = model.partition("/")
    return provider if slash and not _SUPPLIED.search(provider) else ""


def is_cheap(model: str) -> bool:
    return _CHEAP.search(model.rpartition("/")[2].lower()) is not None


@derived
def model_uses(analysis: Analysis) -> tuple[ModelUse, ...]:
    """By provider and model, with the unset one last."""
    named: dict[str, list[Agent]] = defaultdict(list)
    inheriting: dict[str, list[Agent]] = defaultdict(list)
    commands: dict[str, list[Command]] = defaultdict(list)
    for agent in visible_agents(analysis):
        (named if typed(agent.model) else inheriting)[_model(analysis, agent)].append(agent)
    for command in analysis.harness.commands.values():
        if model := typed(command.model):
            commands[model].append(command)
    small = [*filter(None, [typed(analysis.harness.setting("small_model"))])]
    models = sorted({*named, *inheriting, *commands, *small}, key=lambda name: (not name, name))
    return tuple(
        ModelUse(m or None, (*named[m],), (*inheriting[m],), (*commands[m],), m in small)
        for m in models
    )


def providers(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys(use.provider for use in model_uses(analysis) if use.provider))


@derived
def overrides(analysis: Analysis) -> tuple[Override, ...]:
    found = [
        Override(agent, agent.model, earlier)
        for agent in visible_agents(analysis)
        if agent.model
        for earlier in agent.model.overrode
        if typed(earlier) != typed(agent.model)
    ]
    for command in analysis.harness.commands.values():
        run = runner(analysis, command)
        usual = model_of(analysis, run.agent)[0]
        if run.agent and run.model and usual and typed(run.model) != typed(usual):
            found.append(Override(run.agent, run.model, usual, command))
    return tuple(found)


@derived
def second_opinion(analysis: Analysis) -> SecondOpinion:
    agents = visible_agents(analysis)
    reviewers = tuple(agent for agent in agents if _is_reviewer(agent))
    writers = tuple(
        agent
        for agent in agents
        if tier(analysis, agent).edit != "none"
        and not _is_reviewer(agent)
        and not (agent.builtin and agent.name == "plan")
    )
    providers = sorted({provider_of(_model(analysis, agent)) for agent in writers} - {""})
    independent, same, unknown = [], [], []
    for reviewer in reviewers:
        provider = provider_of(_model(analysis, reviewer))
        if not provider or not providers:
            unknown.append(reviewer)
        elif provider in providers:
            same.append(reviewer)
        else:
            independent.append(reviewer)
    return SecondOpinion(reviewers, writers, (*providers,), (*independent,), (*same,), (*unknown,))


def _is_reviewer(agent: Agent) -> bool:
    return _REVIEWS.search(agent.name.lower()) is not None


def _model(analysis: Analysis, agent: Agent) -> str:
    return typed(model_of(analysis, agent)[0])
