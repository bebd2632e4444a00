"""The shell lines and files that commands put into their prompts with no permission check."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.security.abilities import (
    action_of,
)
from mkdocs_harness.model import Action, Agent, Call, Command, Source


class Unchecked(NamedTuple):
    """Something that a command puts into its prompt before any permission is looked at."""

    command: Command
    witness: Call
    source: Source
    agent: Agent | None  # runs the command
    action: Action | None  # what that agent would get, if it made the call itself
    takes_arguments: bool = False  # what the user types becomes part of the shell line


@derived
def unchecked_injections(analysis: Analysis) -> tuple[Unchecked, ...]:
    """Each injected shell line, and each attached file that the agent could not simply read."""
    found = []
    for command in analysis.harness.commands.values():
        agent = runner(analysis, command).agent
        for kind, text, source in command.injections:
            call = Call("bash" if kind == "shell" else "read", text)
            action = action_of(analysis, agent, call) if agent else None
            if kind == "shell":
                takes = any(placeholder in text for placeholder in command.placeholders)
                found.append(Unchecked(command, call, source, agent, action, takes))
            elif action in ("ask", "deny") and text not in analysis.harness.agents:
                found.append(Unchecked(command, call, source, agent, action))
    return tuple(found)
