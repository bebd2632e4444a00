"""Agents grouped by what they can do: tiers by edit, shell and skills, and the whole matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import (
    ability,
    known_agents,
    lookalike,
    mcp_tools,
    tool_names,
)
from mkdocs_harness.analysis.security.acts import NETWORK
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.analysis.security.unbounded import runners, unjudged_tools
from mkdocs_harness.analysis.security.who_can import attempt
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent
from mkdocs_harness.permissions.abilities import Ability, Level
from mkdocs_harness.text.words import listed

EditLevel = Literal["none", "asks", "limited", "open"]
ShellLevel = Literal["none", "asks", "allow-list", "open"]
TierBadge = Literal["network", "delegation"]

# Weakest first.
_EDIT_LABELS: dict[EditLevel, str] = {
    "none": "No edit",
    "asks": "Asks to edit",
    "limited": "Limited edit",
    "open": "Open edit",
}
_SHELL_LABELS: dict[ShellLevel, str] = {
    "none": "no shell",
    "asks": "asks for shell",
    "allow-list": "allow-list shell",
    "open": "open shell",
}
_EDIT_MEANINGS: dict[EditLevel, str] = {
    "none": "Has no edit tool.",
    "asks": "Asks before each edit.",
    "limited": "Edits only some paths without asking.",
    "open": "Edits any file that no rule stops.",
}
_SHELL_MEANINGS: dict[ShellLevel, str] = {
    "none": "Runs no command.",
    "asks": "Asks before each command.",
    "allow-list": "Runs only listed commands without asking.",
    "open": "Runs any command that no rule stops.",
}


class Tier(NamedTuple):
    """No label says "read only": a shell or a hand-off may still write."""

    edit: EditLevel
    shell: ShellLevel
    skills: bool

    @property
    def label(self) -> str:
        skills = "with skills" if self.skills else "no skills"
        return f"{_EDIT_LABELS[self.edit]}, {_SHELL_LABELS[self.shell]}, {skills}"

    @property
    def rank(self) -> tuple[int, int, bool]:
        """Sorts the weakest tier first."""
        return (
            list(_EDIT_LABELS).index(self.edit),
            list(_SHELL_LABELS).index(self.shell),
            self.skills,
        )


class Access(NamedTuple):
    """What a reader is told that an agent may do: its tier, and what that does not bound."""

    tier: Tier  # whose shell is open if it has a runner
    runners: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()  # unjudged ones, unless its shell is open anyway

    @property
    def label(self) -> str:
        return self.tier.label + (f"; also {listed(self.tools, 2)}" if self.tools else "")

    @property
    def meaning(self) -> str:
        doubt = f" Whether {_any_of(self.tools)} writes or runs commands is unknown."
        return self.meaning_in_brief + doubt * bool(self.tools)

    @property
    def meaning_in_brief(self) -> str:
        """For where its unjudged tools are named beside it."""
        edit, shell = _EDIT_MEANINGS[self.tier.edit], _SHELL_MEANINGS[self.tier.shell]
        if self.runners:
            shell = f"Runs any command without asking, through {_any_of(self.runners)}."
        if self.tools and self.tier.shell == "none":
            shell = "Has no shell tool."
        return f"{edit} {shell}"


def _any_of(names: Iterable[str]) -> str:
    return listed([f"`{name}`" for name in names], 4, "or")


@derived
def access(analysis: Analysis, agent: Agent, as_child: bool | None = None) -> Access:
    found, running = tier(analysis, agent, as_child), runners(analysis, agent, as_child)
    found = found._replace(shell="open") if running else found
    is_open = found.shell == "open"
    return Access(found, running, () if is_open else unjudged_tools(analysis, agent, as_child))


def tier_access(analysis: Analysis, shared: Tier) -> Access:
    """With the unjudged tools that any agent of a tier has."""
    tools = (tool for one in tiers(analysis)[shared] for tool in access(analysis, one).tools)
    return Access(shared, tools=tuple(dict.fromkeys(tools)))


@derived
def tier(analysis: Analysis, agent: Agent, as_child: bool | None = None) -> Tier:
    """A deny-list is open, since all that it does not think of gets through."""
    edit = ability(analysis, agent, "edit", as_child)
    shell = ability(analysis, agent, analysis.harness.toolset.shell, as_child)
    edits: dict[str, EditLevel] = {"denied": "none", "asks": "asks", "limited": "limited"}
    shells: dict[str, ShellLevel] = {"denied": "none", "asks": "asks", "limited": "allow-list"}
    return Tier(
        "open" if edit.general == "allow" else edits[edit.level],
        "open" if shell.general == "allow" else shells[shell.level],
        ability(analysis, agent, "skill", as_child).level != "denied",
    )


@derived
def tiers(analysis: Analysis) -> dict[Tier, tuple[Agent, ...]]:
    """The agents of each tier in use, the most powerful tier first."""
    agents = sorted(known_agents(analysis), key=lambda agent: (agent.builtin, agent.name))
    found = group_by(agents, lambda agent: access(analysis, agent).tier)
    return {key: tuple(found[key]) for key in sorted(found, key=lambda t: t.rank, reverse=True)}


@derived
def badges(analysis: Analysis, agent: Agent) -> tuple[TierBadge, ...]:
    """What an agent can do beyond its tier, perhaps after asking."""
    found: dict[TierBadge, bool] = {
        "network": attempt(analysis, agent, NETWORK).action != "deny",
        "delegation": delegates(analysis, agent).can,
    }
    return tuple(badge for badge, earned in found.items() if earned)


@dataclass(frozen=True, eq=False)
class Cell:
    """One answer about one tool, and each agent that gets it from equal rules."""

    number: int  # among the cells of its tool, from 1
    ability: Ability  # with the sources of the first agent
    why_not: str  # why the rules do not let it delegate after all
    agents: list[Agent] = field(default_factory=list)

    @property
    def level(self) -> Level:
        return "denied" if self.why_not else self.ability.level


class Matrix(NamedTuple):
    rows: dict[tuple[Cell, ...], list[Agent]]  # in the order of the tiers
    columns: dict[str, list[Cell]]  # by tool


@derived
def matrix(analysis: Analysis) -> Matrix:
    # On a phone only the first columns are in sight, so those that can do harm lead.
    harness, every = analysis.harness, tool_names(analysis)
    leading = ("edit", harness.toolset.shell, *harness.tools, *mcp_tools(analysis))
    tools = sorted(every, key=lambda tool: tool not in leading)
    cells: dict[object, Cell] = {}
    numbers: Counter[str] = Counter()

    def cell(agent: Agent, tool: str) -> Cell:
        found = ability(analysis, agent, tool)
        idle = tool == analysis.harness.toolset.delegate and found.level != "denied"
        why_not = delegates(analysis, agent).why_not if idle else ""
        rules = tuple(rule.identity for rule in (found.rule, *found.exceptions) if rule)
        key = (tool, rules, why_not)
        if key not in cells:
            numbers[tool] += 1
            cells[key] = Cell(numbers[tool], found, why_not)
        return cells[key]

    known: dict[object, tuple[Cell, ...]] = {}
    rows: dict[tuple[Cell, ...], list[Agent]] = {}
    for agent in (agent for members in tiers(analysis).values() for agent in members):
        alike = (lookalike(analysis, agent), agent.mode.value)
        if alike not in known:
            known[alike] = tuple(cell(agent, tool) for tool in tools)
        rows.setdefault(known[alike], []).append(agent)
        for one in known[alike]:
            one.agents.append(agent)
    columns: dict[str, list[Cell]] = {tool: [] for tool in tools}
    columns |= group_by(cells.values(), lambda one: one.ability.tool)
    return Matrix(rows, columns)
