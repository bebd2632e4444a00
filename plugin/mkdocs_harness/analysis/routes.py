"""Every way in which a request reaches an agent or a skill, and how sure each is."""

from __future__ import annotations

from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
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

    @property
    def is_hard(self) -> bool:
        return self.hardness in ("command", "permission")


@derived
def routes(analysis: Analysis) -> tuple[Route, ...]:
    """The hardest first."""
    return tuple(
        Route(
            f"/{command.name}",
            "command",
            command,
            command.agent.source,
            agent=run.agent,
            command=command,
            missing=None if run.agent else run.name,
        )
        for command in analysis.harness.commands.values()
        if command.agent and not (run := runner(analysis, command)).is_current
    )
