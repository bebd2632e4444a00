"""Which agent and model really run a command, and whether as a subtask."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Command, Fact

# session: nothing in the project sets one, so it is whatever each person has selected.
# caller: that of whoever starts the subagent, which is known only if all of them have the same.
ModelOrigin = Literal["command", "agent", "config", "session", "caller"]


class Runner(NamedTuple):
    """Who takes a request."""

    name: str  # the agent's, even when there is no such agent
    agent: Agent | None  # None: it is missing, so the request fails
    is_current: bool  # no agent is named: the selected one runs it, and `agent` is the default
    model: Fact[str] | None
    model_from: ModelOrigin
    subtask: bool
    why: str  # a sentence on why it is, or is not, a subtask


def default_agent(analysis: Analysis) -> Agent | None:
    """The agent that a new session starts with."""
    chosen = analysis.harness.default_agent
    return analysis.harness.agents.get(chosen.value) if chosen else None


def model_of(
    analysis: Analysis, agent: Agent | None, as_child: bool | None = None
) -> tuple[Fact[str] | None, ModelOrigin]:
    """The model that an agent answers with when no command overrides it."""
    if agent and typed(agent.model):
        return agent.model, "agent"
    if agent and (agent.mode.value == "subagent" if as_child is None else as_child):
        return _model_of_every_caller(analysis), "caller"
    configured = analysis.harness.setting("model")
    return (configured, "config") if typed(configured) else (None, "session")


@derived
def _model_of_every_caller(analysis: Analysis) -> Fact[str] | None:
    harness = analysis.harness
    agents = (one for one in harness.agents.values() if not (one.builtin and one.hidden))
    models = [
        model_of(analysis, one, False)[0]
        for one in agents
        if one.mode.value != "subagent" or (harness.subagent_depth > 1 and typed(one.model))
    ]
    models += (one.model for one in harness.commands.values() if typed(one.model))
    return models[0] if len(set(map(typed, models))) == 1 else None


def typed(model: Fact[str] | None) -> str:
    """As it is written. An empty one is not set."""
    return str(model.written or model.value or "") if model else ""


@derived
def runner(analysis: Analysis, command: Command) -> Runner:
    harness = analysis.harness
    # OpenCode takes an empty `agent` or `model` as not set.
    named = command.agent if command.agent and command.agent.value else None
    chosen = named or harness.default_agent
    name = chosen.value if chosen else ""
    agent = harness.agents.get(name)
    subtask, why = _subtask(analysis, command, agent)
    model, model_from = model_of(analysis, agent, subtask)
    if typed(command.model):
        model, model_from = command.model, "command"
    if named and not subtask and analysis.dialect.commands_stay:
        why += " Its agent stays selected afterwards."
    return Runner(name, agent, named is None, model, model_from, subtask, why)


def _subtask(analysis: Analysis, command: Command, agent: Agent | None) -> tuple[bool, str]:
    keys = analysis.dialect.subtask_keys
    key = next((one for one in keys if one in command.fields), keys[0])
    if command.subtask is not None:
        if command.subtask.value:
            return True, f"The command sets `{key}: true`."
        return False, f"The command sets `{key}: false`."
    if agent and agent.mode.value == "subagent":
        return True, f"`{agent.name}` is a subagent, and the command does not set `{key}`."
    return False, f"The command does not set `{key}`, and names no subagent."


def commands_of(analysis: Analysis, agent: Agent) -> tuple[Command, ...]:
    """The commands that name an agent. Those that name none belong to no agent."""
    return _commands_by_agent(analysis).get(agent.name, ())


@derived
def _commands_by_agent(analysis: Analysis) -> Mapping[str, tuple[Command, ...]]:
    runs = {one: runner(analysis, one) for one in analysis.harness.commands.values()}
    index = group_by((one for one in runs if not runs[one].is_current), lambda one: runs[one].name)
    return {name: tuple(commands) for name, commands in index.items()}
