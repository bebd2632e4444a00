"""Where a command, or an agent's own prompt, asks for what its performer cannot do."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import commands_of, runner
from mkdocs_harness.analysis.literate import is_literate
from mkdocs_harness.analysis.names.provided import is_provided
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.security.abilities import lookalike, visible_agents
from mkdocs_harness.analysis.security.delegation import usual_depth
from mkdocs_harness.analysis.traces.readings import Task, breaks_in, readings
from mkdocs_harness.analysis.traces.records import Break, Performer
from mkdocs_harness.model import Agent, Call, Command

_MOST_CANDIDATES = 12  # for a better agent


@derived
def breaks(analysis: Analysis) -> tuple[Break, ...]:
    """Every break of the harness, once, under the first entry that surely leads to it."""
    shown = blocks(analysis)
    found: list[Break] = []
    for agent in visible_agents(analysis):
        found += _agent_breaks(analysis, agent)
    prompts_read = set()
    for command in analysis.harness.commands.values():
        found += _command_breaks(analysis, command)
        task = task_of(analysis, command)
        # A subtask takes `task` and `todowrite` from an agent whose prompt may count on them.
        if task and task.sure and task.performer not in prompts_read:
            prompts_read.add(task.performer)
            found += breaks_in(readings(analysis, task, task.performer.agent))
    distinct: dict[object, Break] = {}
    for one in found:
        key = (one.kind, one.performer, one.source, one.call)
        is_shown = one.entry.key in shown and one.block.key in shown
        if is_shown and (key not in distinct or one.certain > distinct[key].certain):
            distinct[key] = one
    return tuple(distinct.values())


def task_of(analysis: Analysis, command: Command) -> Task | None:
    """None when its agent is missing."""
    run = runner(analysis, command)
    if run.agent is None:
        return None
    # A person may have selected another agent, and a plugin runs a literate command's scripts.
    sure = not run.is_current and not is_literate(command)
    return Task(command, Performer(run.agent, int(run.subtask)), sure)


def missing_agent(analysis: Analysis, command: Command) -> Break | None:
    run = runner(analysis, command)
    source = command.agent.source if command.agent else None
    if run.agent or run.is_current or not source or is_provided(analysis, "agent", run.name):
        return None
    cause = f"The agent `{run.name}` is not in this repository, so the command fails at once."
    call = Call("task", run.name)
    return Break("missing-agent", command, None, command, source, call, cause, certain=True)


def better_agent(analysis: Analysis, command: Command) -> Agent | None:
    """For a command that names no agent: one that can do the steps that the default cannot."""
    run, task = runner(analysis, command), task_of(analysis, command)
    if not run.is_current or task is None or not _is_stopped(analysis, task):
        return None
    for agent in _candidates(analysis):
        is_subtask = command.subtask.value if command.subtask else agent.mode.value == "subagent"
        if not _is_stopped(analysis, task._replace(performer=Performer(agent, int(is_subtask)))):
            return agent
    return None


def _is_stopped(analysis: Analysis, task: Task) -> bool:
    """By something that the choice of agent has a bearing on."""
    return any(
        one.stops and one.performer is task.performer.agent and not one.kind.startswith("missing")
        for one in breaks_in(readings(analysis, task, task.entry))
    )


@derived
def _candidates(analysis: Analysis) -> list[Agent]:
    """Primary agents first, the project's own before OpenCode's; one for each set of rules."""
    modes = ("primary", "all", "subagent")
    agents = [agent for agent in visible_agents(analysis) if not agent.hidden]
    distinct: dict[Agent, Agent] = {}
    for agent in sorted(agents, key=lambda one: (modes.index(one.mode.value), one.builtin)):
        distinct.setdefault(lookalike(analysis, agent), agent)
    return list(distinct.values())[:_MOST_CANDIDATES]


def _agent_breaks(analysis: Analysis, agent: Agent) -> list[Break]:
    depth = usual_depth(agent)
    found = breaks_in(readings(analysis, Task(agent, Performer(agent, depth)), agent))
    if depth and any(not runner(analysis, one).subtask for one in commands_of(analysis, agent)):
        # `subtask: false` gives it the main session, so its prompt may be written for that.
        there = breaks_in(readings(analysis, Task(agent, Performer(agent)), agent))
        remaining = {(one.source, one.call) for one in there}
        found = [one for one in found if (one.source, one.call) in remaining]
    return found


def _command_breaks(analysis: Analysis, command: Command) -> list[Break]:
    if task := task_of(analysis, command):
        return breaks_in(readings(analysis, task, command))
    return [missing] if (missing := missing_agent(analysis, command)) else []
