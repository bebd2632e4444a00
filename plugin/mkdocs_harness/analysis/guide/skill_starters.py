"""Starters for skills, with the permission and the command that they need."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.guide import conventions
from mkdocs_harness.analysis.guide.agent_starters import command_edits
from mkdocs_harness.analysis.guide.edits import Starter, config_edits, markdown_file
from mkdocs_harness.analysis.guide.global_rules import despite_global, global_rules
from mkdocs_harness.analysis.hiding import is_unpublished
from mkdocs_harness.analysis.security.abilities import action_of, visible_agents
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.model import Agent, Call, Harness
from mkdocs_harness.text.words import count

_WORKFLOW = """\
# Release checklist

## Step 1: Confirm the version

State the version, and what has changed since the last one.

## Step 2: Go through the checks

Take each check in turn, and stop at the first that fails.

## Step 3: Report

Say which checks passed, and what is left for a person to do.
"""
_KNOWLEDGE = """\
# The query tool

## Options

| Option | Meaning |
|---|---|
| `--limit N` | At most N rows |

## Pitfalls

- Times are in UTC.
"""


def workflow_skill(analysis: Analysis) -> Starter:
    about = "Go through the checklist for a release. Use when asked to prepare a release."
    starter, loaders = _skill(analysis, "release-checklist", about, _WORKFLOW)
    if not loaders:
        return starter
    first = default_agent(analysis)

    def fitness(agent: Agent) -> tuple[object, ...]:
        is_primary = agent.mode.value != "subagent"
        shown = not is_unpublished(analysis, agent)
        return shown, tier(analysis, agent).rank, agent is first, is_primary

    agent = max(loaders, key=fitness)
    template = f"Load the `{starter.name}` skill and follow it for: $ARGUMENTS\n"
    _, edits = command_edits(analysis, "run-checklist", "Check a release", agent, template)
    return starter._replace(edits=(*starter.edits, *edits))


def reference_skill(analysis: Analysis) -> Starter:
    about = "Reference for the query tool's options. Use when a task needs data from it."
    return _skill(analysis, "query-tool", about, _KNOWLEDGE)[0]


def _skill(analysis: Analysis, wanted: str, about: str, body: str) -> tuple[Starter, list[Agent]]:
    """The starter, and the agents that may then load the skill."""
    harness, agents = analysis.harness, visible_agents(analysis)
    name, path = _name_and_path(harness, wanted)
    edits = [markdown_file(path, {"name": name, "description": about}, body)]
    call = Call("skill", name)
    loaders = [one for one in agents if action_of(analysis, one, call) != "deny"]
    if not loaders:
        loaders = [one for one in agents if despite_global(analysis, one, call, "allow") != "deny"]
        if loaders:
            edits += config_edits(harness, global_rules(harness, "skill", {name: "allow"}))
    here = "Every agent could load this skill."
    if len(loaders) < len(agents):
        here = (
            f"{len(loaders) or 'None'} of the {count(len(agents), 'agent')} could load this skill. "
            "For another to load it, allow the skill's name under its `permission.skill`."
        )
    return Starter(tuple(edits), f"{here} Anyone could type `/{name}`.", name), loaders


def _name_and_path(harness: Harness, wanted: str) -> tuple[str, str]:
    folder = conventions.skill_folder(harness)
    taken = {path.removeprefix(f"{folder}/").split("/")[0] for path in harness.paths.below(folder)}
    name = conventions.free_name(wanted, harness.skills, harness.commands, taken)
    return name, f"{folder}/{name}/SKILL.md"
