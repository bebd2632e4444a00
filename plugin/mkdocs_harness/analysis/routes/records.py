"""A route, and what a text says before it is known how hard that is."""

from __future__ import annotations

from typing import Literal, NamedTuple

from mkdocs_harness.model import Agent, Block, Command, Skill, Source

# command, permission: OpenCode enforces it. soft: a text that the model is given asks for it.
# softer: that text is only pointed to. absent: nothing brings that text before the model.
Hardness = Literal["command", "permission", "soft", "softer", "absent"]


class Route(NamedTuple):
    trigger: str  # "/name", or the kind of request as the text words it; may be empty
    hardness: Hardness
    origin: Block  # the command, the agent with the permission, or the text that says it
    source: Source | None
    agent: Agent | None = None
    skill: Skill | None = None
    command: Command | None = None  # the command that is typed, or that a text sends one to
    missing: str | None = None  # a target that is not in this repository
    missing_kind: Literal["agent", "skill"] = "agent"
    phrases: tuple[str, ...] = ()  # example requests
    conversational: bool = False  # a plain message takes it, if the model so decides
    pattern: str | None = None  # a permission's wildcard, in place of one target

    @property
    def is_hard(self) -> bool:
        return self.hardness in ("command", "permission")


class Targets(NamedTuple):
    """Whom a piece of text names."""

    agents: tuple[Agent, ...] = ()
    skills: tuple[Skill, ...] = ()
    commands: tuple[Command, ...] = ()
    missing_agents: tuple[str, ...] = ()
    missing_skills: tuple[str, ...] = ()

    @property
    def known(self) -> int:
        return len(self.agents) + len(self.skills) + len(self.commands)


class Entry(NamedTuple):
    """A row, item or sentence that sends a kind of request somewhere."""

    line: int
    trigger: str
    targets: Targets
    phrases: tuple[str, ...] = ()
