"""What goes where: each answer of `questions` for one harness, with its cost and examples."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.context.budget import always_loaded, listing_tokens, text_tokens
from mkdocs_harness.analysis.context.misplaced import misplaced
from mkdocs_harness.analysis.guide import questions, starters
from mkdocs_harness.analysis.guide.questions import START, Answer, answers_below
from mkdocs_harness.analysis.guide.starters import Starter
from mkdocs_harness.analysis.names.pointers import pointers_to
from mkdocs_harness.analysis.names.reach import kind_of, reach
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.security.dead_rules import flaw_of
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Block, Command, Document, Kind, Permission, Skill
from mkdocs_harness.model.paths import stem
from mkdocs_harness.opencode.layout import CONFIG_FILES

_STARTERS: dict[Answer, Callable[[Analysis], Starter]] = {
    questions.RULE: starters.rule,
    questions.INSTRUCTIONS: starters.instructions,
    questions.PROMPT: starters.prompt,
    questions.WORKFLOW: starters.workflow_skill,
    questions.KNOWLEDGE: starters.reference_skill,
    questions.REFERENCE: starters.reference,
    questions.COMMAND: starters.command,
    questions.AGENT: starters.read_only_agent,
    questions.MODEL: starters.agent_with_model,
    questions.PLUGIN: starters.plugin,
    questions.TOOL: starters.tool,
    questions.MCP: starters.server,
    questions.PERMISSION: starters.no_force_push,
}

_COSTS = {
    "rule": "All of it, in every conversation of every agent.",
    "instructions": "All of it, in every conversation of every agent.",
    "prompt": "All of it, in each conversation of that one agent.",
    "skill": "Its name and description in every conversation; the rest only when it is loaded.",
    "reference": "Only the line that points to it, until an agent reads it.",
    "command": "Nothing until someone types it.",
    "agent": "One line for each agent that can delegate to it. It works in a context of its own.",
    "plugin": "Nothing, unless it adds text or tools.",
    "tool": "Its description and arguments, for each agent that may use it.",
    "mcp": "The description of each of its tools, for each agent that may use them. That can be "
    "thousands of tokens, and cannot be read from the repository.",
    "permission": "The permission costs nothing. The rule is in every conversation.",
}


class Advice(NamedTuple):
    answer: Answer
    starter: Starter
    examples: list[Block]
    rules: list[Permission]  # the examples of a permission, which is no block
    cost: str
    place: str  # the path of any such block, where each has a file of its own


@derived
def advice(analysis: Analysis) -> dict[str, Advice]:
    """By the answer's id, in the order of the questions."""
    return {answer.id: _advice(analysis, answer) for answer in answers_below(START)}


def _advice(analysis: Analysis, answer: Answer) -> Advice:
    rules = _example_denies(analysis) if answer is questions.PERMISSION else []
    starter = _STARTERS[answer](analysis)
    place = starter.path
    if answer.kind != "instructions" and not place.endswith(CONFIG_FILES):
        before, name, after = place.rpartition(starter.name or stem(place))
        place = f"{before}<name>{after}" if name else place
    told = answer._replace(trap=analysis.dialect.guide.traps.get(answer.id, answer.trap))
    if analysis.harness.unread_for():  # the place holds, but no edit can be tried, nor cost told
        return Advice(told, Starter(starter.path, ()), [], [], _COSTS[_topic(answer)], place)
    return Advice(told, starter, _examples(analysis, answer), rules, _cost(analysis, answer), place)


def _topic(answer: Answer) -> str:
    return answer.id if answer.id in _COSTS else str(answer.kind)


def _cost(analysis: Analysis, answer: Answer) -> str:
    topic = _topic(answer)
    return f"{_COSTS[topic]} {_figure(analysis, topic)}".rstrip()


def _figure(analysis: Analysis, topic: str) -> str:
    harness = analysis.harness
    if topic in ("rule", "instructions") and (loaded := always_loaded(analysis).tokens):
        return f"Such files come to about {loaded:,} tokens now."
    agents = harness.agents.values()
    if topic == "prompt" and (usual := _usual(text_tokens(analysis, one) for one in agents)):
        return f"A typical prompt here has about {usual:,} tokens."
    skills = harness.skills.values()
    if topic == "skill" and (listing := _usual(listing_tokens(analysis, one) for one in skills)):
        body = _usual(text_tokens(analysis, one) for one in skills)
        return f"For a typical skill here, that is about {listing:,} tokens, and then {body:,}."
    return ""


def _usual(sizes: Iterable[int]) -> int:
    ordered = sorted(filter(None, sizes))
    return ordered[len(ordered) // 2] if ordered else 0


def _examples(analysis: Analysis, answer: Answer) -> list[Block]:
    """Those that work and are of a sound size, the most used first."""
    shows = _SHOWS.get(answer.id)
    sound = _sound(analysis).get(answer.kind, ())
    found = (one for one in sound if not shows or shows(analysis, one))
    return sorted(found, key=lambda one: (-len(pointers_to(analysis, one)), one.name))


def _example_denies(analysis: Analysis) -> list[Permission]:
    """The project's global denies, those with a pattern first."""
    rules = (*analysis.harness.tool_policies, *analysis.harness.permissions)
    denies = (rule for rule in rules if rule.action == "deny" and not flaw_of(analysis, rule))
    return sorted(denies, key=lambda rule: rule.pattern == "*")


@derived
def _sound(analysis: Analysis) -> dict[Kind | None, list[Block]]:
    """The project's own blocks that load as written and hold nothing misplaced, by kind."""
    faulty = {one.block for one in analysis.harness.problems if one.effect != "ignored"}
    faulty.update(one.block.key for one in misplaced(analysis))
    own = (one for one in blocks(analysis).values() if one.source and not one.builtin)
    return group_by((one for one in own if one.key not in faulty), partial(kind_of, analysis))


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
