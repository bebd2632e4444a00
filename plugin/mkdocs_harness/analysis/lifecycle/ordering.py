"""Commands in phases: as the team names them, else by the flow of files, else by agent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.lifecycle.flows import lifecycle
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.model import Agent, Command

_Node = Command | str  # a command, or the path of a place


class Phase(NamedTuple):
    name: str
    commands: tuple[Command, ...]
    # named: by the team. flow: by the files. agent: no phase at all, only who runs them.
    basis: Literal["named", "flow", "agent"]
    agent: Agent | None = None  # for a group by agent


@derived
def phases(analysis: Analysis) -> tuple[Phase, ...]:
    """Each of the project's commands, once. The phases in order, then the groups by agent."""
    commands = [b for b in blocks(analysis).values() if isinstance(b, Command) and b.source]
    levels = _levels(analysis)
    named = _named(analysis, commands, levels)
    placed = {command for phase in named for command in phase.commands}
    others = [command for command in commands if command not in placed]
    by_level: dict[int, list[Command]] = {}
    for command in others:
        if command in levels:
            by_level.setdefault(levels[command], []).append(command)
    ranked = [(level, Phase("", tuple(found), "flow")) for level, found in by_level.items()]
    level = 0
    for phase in named:  # never before the named phase that comes before it
        level = max(level, min((levels[c] for c in phase.commands if c in levels), default=0))
        ranked.append((level, phase))
    ranked.sort(key=lambda pair: (pair[0], pair[1].basis == "flow"))
    ordered = [p._replace(name=p.name or f"Phase {n}") for n, (_, p) in enumerate(ranked, 1)]
    return (*ordered, *_by_agent(analysis, [c for c in others if c not in levels]))


def _named(
    analysis: Analysis, commands: list[Command], levels: Mapping[Command, int]
) -> list[Phase]:
    """The settings win over frontmatter, and give the order."""
    settings = analysis.settings.phases
    chosen = {name.removeprefix("/"): phase for phase, names in settings.items() for name in names}
    members: dict[str, list[Command]] = {phase: [] for phase in settings}
    spellings = {phase.casefold(): phase for phase in settings}
    for command in commands:
        if name := chosen.get(command.name) or _own_phase(command):
            members.setdefault(spellings.setdefault(name.casefold(), name), []).append(command)

    def rank(name: str) -> tuple[float, float]:
        number = "".join(c for c in name if c.isdecimal())[:9]
        level = min((levels[c] for c in members[name] if c in levels), default=float("inf"))
        return int(number) if number else float("inf"), level

    order = [*settings, *sorted((name for name in members if name not in settings), key=rank)]
    return [Phase(name, tuple(members[name]), "named") for name in order if members[name]]


def _own_phase(command: Command) -> str:
    fact = command.fields.get("phase")
    if fact is None or type(fact.value) not in (str, int, float):
        return ""
    name = str(fact.value).strip()
    return f"Phase {name}" if name[:1].isdigit() and not any(map(str.isalpha, name)) else name


def _by_agent(analysis: Analysis, commands: list[Command]) -> Iterator[Phase]:
    groups: dict[str, list[Command]] = {}
    for command in commands:
        run = runner(analysis, command)
        groups.setdefault("" if run.is_current else run.name, []).append(command)
    for name in sorted(groups, key=lambda name: (not name, name.casefold(), name)):
        agent = analysis.harness.agents.get(name)
        yield Phase(name or "Your current agent", tuple(groups[name]), "agent", agent)


def _levels(analysis: Analysis) -> dict[Command, int]:
    """How many hand-overs come before each command that takes part in one."""
    following = _graph(analysis)
    order = _in_order(following)
    position = {node: at for at, node in enumerate(order)}
    levels = dict.fromkeys(order, 0)
    for node in order:
        for later in following[node]:
            if position[later] > position[node]:  # any other edge closes a cycle
                levels[later] = max(levels[later], levels[node] + isinstance(later, Command))
    return {node: level for node, level in levels.items() if isinstance(node, Command)}


def _graph(analysis: Analysis) -> dict[_Node, list[_Node]]:
    """From writers to a place to its readers. One that does both updates what another began."""
    following: dict[_Node, list[_Node]] = {}
    for flow in lifecycle(analysis):
        writers = [p.actor for p in flow.writers if isinstance(p.actor, Command)]
        readers = [p.actor for p in flow.readers if isinstance(p.actor, Command)]
        reading = set(readers)
        if starters := [command for command in writers if command not in reading]:
            writers = starters
        else:
            writing = set(writers)
            readers = [command for command in readers if command not in writing]
        if writers and readers:
            following[flow.path] = [*readers]
            for command in readers:
                following.setdefault(command, [])
            for command in writers:
                following.setdefault(command, []).append(flow.path)
    return following


def _in_order(following: Mapping[_Node, list[_Node]]) -> list[_Node]:
    """Each node before those that it leads to. A cycle opens where it is first entered."""
    awaited = {node for nodes in following.values() for node in nodes}
    commands = [node for node in following if isinstance(node, Command)]
    seen: set[_Node] = set()
    finished: list[_Node] = []
    for start in sorted(commands, key=lambda command: (command in awaited, command.name)):
        if start in seen:
            continue
        seen.add(start)
        stack: list[tuple[_Node, Iterator[_Node]]] = [(start, iter(following[start]))]
        while stack:
            node = next((each for each in stack[-1][1] if each not in seen), None)
            if node is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(node)
                stack.append((node, iter(following[node])))
    return finished[::-1]
