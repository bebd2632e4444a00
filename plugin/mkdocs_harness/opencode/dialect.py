"""All that differs between the generations of OpenCode, behind one interface."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from mkdocs_harness.model import Agent, Call, Effect, Harness, Permission, Toolset
from mkdocs_harness.permissions.wildcards import matches

if TYPE_CHECKING:
    from mkdocs_harness.opencode.code.plugins import PluginCode
    from mkdocs_harness.opencode.code.script import Script
    from mkdocs_harness.opencode.loader import Loader
    from mkdocs_harness.opencode.personal import Account, OwnLayers
    from mkdocs_harness.syntax.nodes import Node

# intercepts: it sees a call first, and can change its verdict. configures: it can add agents and
# rules. listens: it is told of events. adds: it adds tools. changes: any other.
HookPower = Literal["intercepts", "configures", "listens", "adds", "changes"]
# When each request sets a hook or an event off. "": it belongs to no request in particular.
Timing = Literal["command", "start", "call", "end", ""]


class HookPoint(NamedTuple):
    """A hook that OpenCode calls, or an event that it sends."""

    timing: Timing = ""
    about: str = ""  # what a hook lets a plugin do
    power: HookPower = "changes"
    tool: str = ""  # the one tool that sets it off, if there is one


class Framing(NamedTuple):
    """What OpenCode writes round each piece of the context."""

    file_heading: str  # with {path}
    skill_entry: str  # with any of {name}, {label}, {description} and {path}
    subagent_entry: str  # with {name} and {description}
    opening_tokens: Mapping[str, int]  # of the sentences before the lists "skills" and "subagents"
    undescribed_tokens: int  # of the sentence that stands in for a subagent's description
    lists_hidden: bool = True  # whether a hidden subagent is in the list


class Guide(NamedTuple):
    """The guide's starters that are code, and its warnings that hold for one generation alone."""

    plugin: str
    tool: str
    tool_folders: Sequence[str]
    traps: Mapping[str, str]  # by the id of an answer, in place of its own


class WrittenRules(NamedTuple):
    """Rules as they would stand in a file."""

    keys: tuple[str, ...]  # from the top of the file, or of its frontmatter
    value: Mapping[str, object] | Sequence[object]


class Dialect(ABC):
    version: str  # the release that is modelled
    package: str  # what `npm install` takes, for a release of this generation
    toolset: Toolset
    default_rules: tuple[Permission, ...]  # those that each agent's list starts with
    own_names: Mapping[str, tuple[str, ...]]  # of the skills and commands that need no file
    instruction_files: tuple[str, ...]  # the first of these that exists loads by itself
    resolves_instructions: bool  # a linked one goes by its target, and an empty one counts
    skills_are_commands: bool
    skills_need_names: bool  # False: a skill goes by its folder's name
    reads_mentions: bool  # whether `@name` in a command adds an order to start that agent
    starts_primaries: bool  # whether a primary agent can be run as a subagent
    subtask_keys: tuple[str, ...]  # of a command. The first that is set says if it is delegated
    fate_of_other_keys: str  # of an agent. It completes "OpenCode does not know it, ..."
    never_sent: tuple[str, ...]  # the keys of an agent that it accepts, and passes to no model
    depth_key: tuple[str, ...]  # the setting that limits how deep subagents nest
    newer_keys: Mapping[str, str]  # what it calls the keys that OpenCode 1 has another name for
    has_policies: bool  # then `write_rules` writes rules of that origin as policies
    commands_stay: bool  # a command's agent and model stay selected after it has run
    lost_events: Mapping[str, str]  # the other generation's, each with the nearest one here
    hooks: Mapping[str, HookPoint]  # in the order of a session. A name may end in a star
    events: Mapping[str, HookPoint]
    framing: Framing
    guide: Guide
    traps: Mapping[str, Effect]  # the problems that are this generation's own, by their codes

    @abstractmethod
    def load(self, loader: Loader) -> tuple[Harness, Node]:
        """The harness less its documents and the loader's notes, and the merged config."""

    @abstractmethod
    def own_layers(self, account: Account) -> OwnLayers:
        """What it reads of one person's, besides the project."""

    @abstractmethod
    def merge_unmasked(self, loader: Loader, paths: Sequence[str]) -> Node:
        """The config files merged, with the secrets and unknown keys that a harness leaves out."""

    @abstractmethod
    def read_plugin(self, script: Script) -> PluginCode:
        """What OpenCode would start in a plugin's script."""

    @abstractmethod
    def child_rules(self, harness: Harness, agent: Agent) -> tuple[Permission, ...]:
        """An agent's rules, then those that it gets when another agent starts it."""

    @abstractmethod
    def refusal(self, harness: Harness, call: Call) -> str:
        """A sentence, if this very call would fail whoever made it."""

    @abstractmethod
    def write_rules(
        self, harness: Harness, agent: Agent | None, path: str, rules: Sequence[Permission]
    ) -> WrittenRules:
        """For one agent, or for all, in the form that has effect in this file."""

    def why_never_called(self, hook: str) -> tuple[str, str]:
        """For a name that is not among `hooks`: a sentence, and a remedy if there is a sure one."""
        return f"OpenCode has no hook named `{hook}`.", ""

    @property
    def anyone(self) -> str:
        """Whom an agent can start when no rule limits that."""
        return "Any agent" if self.starts_primaries else "Any subagent"

    def key(self, older: str) -> str:
        return self.newer_keys.get(older, older)

    def hook(self, name: str) -> HookPoint | None:
        return next((point for known, point in self.hooks.items() if matches(known, name)), None)

    def is_event(self, name: str) -> bool:
        """Whether a name, or a pattern such as `session.*`, covers a known event."""
        return any(matches(event, name) or matches(name, event) for event in self.events)


@cache
def dialect_of(generation: int) -> Dialect:
    if generation == 1:
        from mkdocs_harness.opencode.v1 import OpenCode1

        return OpenCode1()
    from mkdocs_harness.opencode.v2 import OpenCode2

    return OpenCode2()


def is_experimental(hook: str) -> bool:
    """Such a hook is tied to a version: any release may rename or drop it."""
    return "experimental" in hook.split(".")
