"""What is in an agent's context before the first word, in estimated tokens.

Only what the harness adds is counted: OpenCode's own prompt and tool descriptions come on top.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.context.tokens import estimate
from mkdocs_harness.analysis.security.abilities import ability, loadable_skills, visible_agents
from mkdocs_harness.analysis.security.delegation import delegates, usual_depth
from mkdocs_harness.model import Agent, Block, Document, Skill

PartKind = Literal["prompt", "instructions", "skills", "subagents"]

# OpenCode's paths are absolute, so a usual checkout stands in.
_CHECKOUT = "/home/name/code/project/"


class ContextPart(NamedTuple):
    """One named piece of the context."""

    kind: PartKind
    name: str  # "prompt", a file's path, "list of skills" or "list of subagents"
    tokens: int
    block: Block | None = None  # None for a list
    entries: int = 0  # how many a list names


class Files(NamedTuple):
    """Instruction files, largest first, and their sum."""

    parts: tuple[ContextPart, ...]
    tokens: int


class Budget(NamedTuple):
    """A part that the agent does not get has no tokens."""

    prompt: ContextPart
    instructions: Files  # the same for every agent
    skills: ContextPart
    subagents: ContextPart

    @property
    def by_kind(self) -> dict[PartKind, int]:
        """In the order that the model reads them."""
        return {
            "prompt": self.prompt.tokens,
            "instructions": self.instructions.tokens,
            "skills": self.skills.tokens,
            "subagents": self.subagents.tokens,
        }

    @property
    def tokens(self) -> int:
        return sum(self.by_kind.values())

    def largest(self, limit: int) -> tuple[ContextPart, ...]:
        parts = (self.prompt, *self.instructions.parts[:limit], self.skills, self.subagents)
        return _largest_first(part for part in parts if part.tokens)[:limit]


@derived
def budget(analysis: Analysis, agent: Agent) -> Budget:
    return Budget(
        ContextPart("prompt", "prompt", text_tokens(analysis, agent), agent),
        always_loaded(analysis),
        _skill_list(analysis, _first_alike(analysis, agent, "skill")),
        _subagent_list(analysis, agent),
    )


@derived
def budgets(analysis: Analysis) -> tuple[tuple[Agent, Budget], ...]:
    """Each agent's, largest first."""
    pairs = ((agent, budget(analysis, agent)) for agent in visible_agents(analysis))
    return tuple(sorted(pairs, key=lambda pair: (-pair[1].tokens, pair[0].name)))


@derived
def always_loaded(analysis: Analysis) -> Files:
    """The files in the system prompt of every agent, subagents too."""
    documents = analysis.harness.documents.values()
    once = {one.target or one.path: one for one in documents if one.loading == "always"}
    return _files(analysis, once.values())


@derived
def unloaded_rules(analysis: Analysis) -> Files:
    """What every conversation would gain if `instructions` matched every rule."""
    rules = (one for one in analysis.harness.documents.values() if one.kind == "rule")
    return _files(analysis, (one for one in rules if one.loading == "never" and one.text.content))


@derived
def text_tokens(analysis: Analysis, block: Block) -> int:
    """Its prompt or body: for a skill, what loading it adds."""
    return estimate(block.text.content) if block.text else 0


def listing_tokens(analysis: Analysis, block: Agent | Skill) -> int:
    """What its entry adds to the list of subagents or of skills, used or not."""
    framing = analysis.dialect.framing
    if isinstance(block, Agent):
        entry = framing.subagent_entry.format(name=block.name, description=block.description)
        return estimate(entry) + (0 if block.description else framing.undescribed_tokens)
    if not block.is_listed:
        return 0
    path = f"{_CHECKOUT}{block.path}"
    return estimate(
        framing.skill_entry.format(
            name=block.name, label=block.label, description=block.description, path=path
        )
    )


def _files(analysis: Analysis, documents: Iterable[Document]) -> Files:
    parts = _largest_first(file_part(analysis, document) for document in documents)
    return Files(parts, sum(part.tokens for part in parts))


def file_part(analysis: Analysis, document: Document) -> ContextPart:
    """What a file adds when `instructions` loads it."""
    path = document.source.path
    heading = estimate(analysis.dialect.framing.file_heading.format(path=_CHECKOUT + path))
    return ContextPart("instructions", path, heading + text_tokens(analysis, document), document)


def _largest_first(parts: Iterable[ContextPart]) -> tuple[ContextPart, ...]:
    return tuple(sorted(parts, key=lambda part: (-part.tokens, part.name)))


@derived
def _skill_list(analysis: Analysis, agent: Agent) -> ContextPart:
    loadable = loadable_skills(analysis, agent)
    if len(loadable.denied) < len(loadable.skills):
        return _list_without(analysis, "skills", loadable.denied)
    return _list(analysis, "skills", loadable.skills)


def _subagent_list(analysis: Analysis, agent: Agent) -> ContextPart:
    """The list is in the description of the tool that delegates, and goes when that does."""
    tool = analysis.harness.toolset.delegate
    if ability(analysis, agent, tool, usual_depth(agent) > 0).level == "denied":
        return _list(analysis, "subagents", ())
    return _offered_subagents(analysis, _first_alike(analysis, agent, tool))


@derived
def _offered_subagents(analysis: Analysis, agent: Agent) -> ContextPart:
    delegation = delegates(analysis, agent, 0)
    if delegation.anyone or delegation.denied:
        return _list_without(analysis, "subagents", delegation.denied)
    return _list(analysis, "subagents", (target.agent for target in delegation.targets))


def _list(analysis: Analysis, kind: PartKind, blocks: Iterable[Agent | Skill]) -> ContextPart:
    costs = _costs(analysis, kind, blocks)
    return _list_part(analysis, kind, sum(costs), len(costs))


def _list_without(
    analysis: Analysis, kind: PartKind, denied: Iterable[Agent | Skill]
) -> ContextPart:
    """The whole list less a few entries, so that no deny-list adds all the others up again."""
    whole, tokens = _whole_list(analysis, kind)
    costs = _costs(analysis, kind, denied)
    return _list_part(analysis, kind, tokens - sum(costs), len(whole) - len(costs))


def _list_part(analysis: Analysis, kind: PartKind, tokens: int, entries: int) -> ContextPart:
    total = analysis.dialect.framing.opening_tokens[kind] + tokens if entries else 0
    return ContextPart(kind, f"list of {kind}", total, entries=entries)


def _costs(analysis: Analysis, kind: PartKind, blocks: Iterable[Agent | Skill]) -> list[int]:
    whole, _ = _whole_list(analysis, kind)
    return [whole[block] for block in blocks if block in whole]


@derived
def _whole_list(analysis: Analysis, kind: PartKind) -> tuple[dict[Agent | Skill, int], int]:
    """The tokens of each entry when nothing is denied, and their sum."""
    blocks: Iterable[Agent | Skill]
    if kind == "skills":
        blocks = (skill for skill in analysis.harness.skills.values() if skill.is_listed)
    else:
        offered = (agent for agent in visible_agents(analysis) if agent.mode.value != "primary")
        blocks = (one for one in offered if analysis.dialect.framing.lists_hidden or not one.hidden)
    costs = {block: listing_tokens(analysis, block) for block in blocks}
    return costs, sum(costs.values())


def _first_alike(analysis: Analysis, agent: Agent, tool: str) -> Agent:
    """One agent for all whose rules on a tool are equal, so that each list is added up once."""
    found = ability(analysis, agent, tool)
    return _agents_by_rules(analysis, tool).setdefault((found.general, found.shape), agent)


@derived
def _agents_by_rules(analysis: Analysis, tool: str) -> dict[object, Agent]:
    """Starts empty, and `_first_alike` fills it."""
    return {}
