"""The blocks of this harness that best show each answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.context.misplaced import misplaced
from mkdocs_harness.analysis.guide.questions import Answer
from mkdocs_harness.analysis.names.links import links_to
from mkdocs_harness.analysis.names.reach import kind_of, reach
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.model import Agent, Block, Command, Document, Kind, Permission, Skill


def examples(analysis: Analysis, answer: Answer) -> list[Block]:
    """Those that work and are of a sound size, the most used first."""
    shows = _SHOWS.get(answer.id)
    sound = _sound(analysis).get(answer.kind, ())
    found = (one for one in sound if not shows or shows(analysis, one))
    return sorted(found, key=lambda one: (-len(links_to(analysis, one)), one.name))


def example_denies(analysis: Analysis) -> list[Permission]:
    """The project's global denies, those with a pattern first."""
    denies = (rule for rule in analysis.harness.permissions if rule.action == "deny")
    return sorted(denies, key=lambda rule: rule.pattern == "*")


@derived
def _sound(analysis: Analysis) -> dict[Kind | None, list[Block]]:
    """The project's own blocks that load as written and hold nothing misplaced, by kind."""
    faulty = {one.block for one in analysis.harness.problems if one.effect != "ignored"}
    faulty.update(one.block.key for one in misplaced(analysis))
    found: dict[Kind | None, list[Block]] = {}
    for block in blocks(analysis).values():
        if block.source and not block.builtin and block.key not in faulty:
            found.setdefault(kind_of(analysis, block), []).append(block)
    return found


def _is_loaded(analysis: Analysis, document: Document) -> bool:
    return document.loading == "always"


def _is_pointed_to(analysis: Analysis, document: Document) -> bool:
    return reach(analysis, document).state == "on demand"


def _is_workflow(analysis: Analysis, skill: Skill) -> bool:
    return bool(skill.description) and skill_kind(analysis, skill).kind == "workflow"


def _is_knowledge(analysis: Analysis, skill: Skill) -> bool:
    return bool(skill.description) and skill_kind(analysis, skill).kind == "reference"


def _names_its_agent(analysis: Analysis, command: Command) -> bool:
    run = runner(analysis, command)
    return run.agent is not None and not run.is_current


def _is_limited(analysis: Analysis, agent: Agent) -> bool:
    found = tier(analysis, agent)
    return found.edit == "none" and found.shell != "open"


_SHOWS: dict[str, Callable[[Analysis, Any], object]] = {
    "rule": _is_loaded,
    "instructions": _is_loaded,
    "prompt": lambda _, agent: agent.text and agent.text.content,
    "workflow-skill": _is_workflow,
    "reference-skill": _is_knowledge,
    "reference": _is_pointed_to,
    "command": _names_its_agent,
    "agent": _is_limited,
    "model": lambda _, agent: agent.model,
    "plugin": lambda _, plugin: plugin.readable,
    "mcp": lambda _, server: server.enabled,
}
