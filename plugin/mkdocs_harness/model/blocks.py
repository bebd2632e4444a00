"""The parts that a harness is made of."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from mkdocs_harness.model.permissions import Permission
from mkdocs_harness.model.source import Fact, Source, Text

# A "file" is Markdown that is no block by itself: a skill's own file, or one OpenCode never reads.
Kind = Literal[
    "agent",
    "command",
    "skill",
    "rule",
    "instructions",
    "reference",
    "plugin",
    "tool",
    "mcp",
    "file",
]
Mode = Literal["primary", "subagent", "all"]


class Key(NamedTuple):
    """What identifies a block: its name or, for a document, its path."""

    kind: Kind
    id: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Block:
    """Blocks compare by identity, which makes them cheap keys; `key` compares across harnesses."""

    kind: Kind
    name: str
    source: Source | None  # its main definition; None for an unchanged built-in
    description: str = ""
    unmasked_description: str | None = field(default=None, repr=False)  # for `dump` alone
    text: Text | None = None  # the prompt, template or body
    sources: tuple[Source, ...] = ()  # each place that adds to it, lowest layer first
    fields: Mapping[str, Fact[Any]] = field(default_factory=dict)  # its merged keys, unknown too
    builtin: bool = False

    @cached_property
    def key(self) -> Key:
        return Key(self.kind, self.name)

    @property
    def path(self) -> str | None:
        return self.source.path if self.source else None


@dataclass(frozen=True, kw_only=True, eq=False)
class Agent(Block):
    mode: Fact[Mode]
    model: Fact[str] | None = None
    hidden: bool = False
    permissions: tuple[Permission, ...] = ()  # defaults, built-in, global, then its own
    # For each file that defines it, the keys of its rules there, where files differ in form.
    rule_keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def own_rules(self) -> tuple[Permission, ...]:
        """Those that the team wrote for this agent."""
        return tuple(rule for rule in self.permissions if rule.origin == "agent")


class Injection(NamedTuple):
    """What a command puts into its prompt with no permission check."""

    kind: Literal["shell", "file"]
    text: str
    source: Source


@dataclass(frozen=True, kw_only=True, eq=False)
class Command(Block):
    agent: Fact[str] | None = None
    model: Fact[str] | None = None
    subtask: Fact[bool] | None = None
    placeholders: tuple[str, ...] = ()  # "$ARGUMENTS", "$1", ...
    injections: tuple[Injection, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Skill(Block):
    label: str | None = None  # its frontmatter's `name`, where that does not identify it
    autoinvoke: bool = True  # False: the model is not told of it, and can still load it
    files: tuple[str, ...] = ()  # the other files of its folder
    copies: tuple[str, ...] = ()  # linked or identical SKILL.md files
    rivals: tuple[str, ...] = ()  # different SKILL.md files of this name: any one may win

    @property
    def is_listed(self) -> bool:
        """Whether the model is told of it."""
        return self.autoinvoke and bool(self.description)


@dataclass(frozen=True, kw_only=True, eq=False)
class Document(Block):
    """A rule, an instructions file, a reference or another Markdown file."""

    source: Source
    text: Text
    # always: in each system prompt. nested: attached when a file below it is read.
    loading: Literal["always", "nested", "never"] = "never"
    loaded_by: Fact[str] | None = None  # the `instructions` entry that matches it
    why_not: str = ""  # a sentence, when OpenCode passes over a file that looks loadable
    target: str | None = None  # where its link leads, if OpenCode names it by that
    skill: str | None = None  # the skill whose folder holds it

    @cached_property
    def key(self) -> Key:
        return Key(self.kind, self.source.path)


class Variable(NamedTuple):
    """One that a script reads from the environment."""

    name: str
    source: Source
    is_optional: bool  # it is only compared, or has a default


class Hook(NamedTuple):
    name: str
    source: Source
    called: bool = True  # False: OpenCode never calls a hook of this name
    tools: tuple[str, ...] = ()  # the tool names that its code tests for, where they can be read
    throws: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Plugin(Block):
    id: str = ""  # the one that its script gives
    spec: str | None = None  # the entry of `plugin`, for one that the config names
    readable: bool = True  # False: a package or an empty script, so what it does is unknown
    partial: bool = False  # it may have more hooks or tools, made in another file or as it runs
    api: Literal["v1", "v2"] | None = None
    hooks: tuple[Hook, ...] = ()
    events: tuple[Fact[str], ...] = ()
    tools: tuple[str, ...] = ()
    code: Text | None = None
    variables: tuple[Variable, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Tool(Block):
    """A custom tool."""

    arguments: tuple[tuple[str, str], ...] = ()  # name and description
    plugin: str | None = None  # the plugin that adds it
    readable: bool = True
    code: Text | None = None
    variables: tuple[Variable, ...] = ()  # none, if it is a plugin's


@dataclass(frozen=True, kw_only=True, eq=False)
class McpServer(Block):
    """Holds the names of headers and variables, never their values."""

    type: Literal["local", "remote"] | None = None
    enabled: bool = True
    removed_at: Source | None = None  # its entry is on, and this policy or switch turns it off
    command: tuple[str, ...] = ()  # secret arguments masked
    url: str | None = None  # credentials masked
    environment: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    tool_prefix: str = ""  # its tools are called this, then their own name

    @property
    def identity(self) -> str:
        """Its name, address and command, in lower case. Any of them may say what product it is."""
        return " ".join((self.name, self.url or "", *self.command)).lower()

    @property
    def command_line(self) -> str:
        """As a shell would take it. A placeholder or a mask is no reason for quotes."""
        needs_quotes = re.compile(r"""[\s"'&|;<>()$`]|^$""").search
        return " ".join(shlex.quote(one) if needs_quotes(one) else one for one in self.command)
