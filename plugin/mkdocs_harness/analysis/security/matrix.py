"""Agents by tools, with agents that get equal answers in one row."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import (
    Ability,
    Level,
    ability,
    lookalike,
    tool_names,
)
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.analysis.security.tiers import tiers
from mkdocs_harness.model import Agent


@dataclass(frozen=True, eq=False)
class Cell:
    """One answer about one tool, and each agent that gets it from equal rules."""

    number: int  # among the cells of its tool, from 1
    ability: Ability  # with the sources of the first agent
    why_not: str  # for `task`: why the rules do not let it delegate after all
    agents: list[Agent] = field(default_factory=list)

    @property
    def level(self) -> Level:
        return "denied" if self.why_not else self.ability.level


class Matrix(NamedTuple):
    rows: dict[tuple[Cell, ...], list[Agent]]  # in the order of the tiers
    columns: dict[str, list[Cell]]  # by tool


@derived
def matrix(analysis: Analysis) -> Matrix:
    tools = tool_names(analysis)
    cells: dict[object, Cell] = {}
    numbers: Counter[str] = Counter()

    def cell(agent: Agent, tool: str) -> Cell:
        found = ability(analysis, agent, tool)
        idle = tool == "task" and found.level != "denied"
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
    for one in cells.values():
        columns[one.ability.tool].append(one)
    return Matrix(rows, columns)
