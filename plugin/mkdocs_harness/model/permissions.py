"""Tools, permission rules, and what the rules make of a call."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from mkdocs_harness.model.source import Source, Span

Action = Literal["allow", "ask", "deny"]
Origin = Literal["default", "builtin", "global", "agent", "policy"]

STRICTNESS: dict[Action, int] = {"allow": 0, "ask": 1, "deny": 2}


def loosening(before: Action, after: Action) -> int:
    """2 from deny to allow, down to -2 from allow to deny."""
    return STRICTNESS[before] - STRICTNESS[after]


class Permission(NamedTuple):
    """One entry of an agent's list. The last one that matches a call wins."""

    permission: str
    pattern: str
    action: Action
    origin: Origin = "agent"
    source: Source | None = None  # None: OpenCode's own
    legacy_key: str | None = None  # the key under `tools` that it was converted from
    comment: str = ""
    overrode: tuple[Permission, ...] = ()  # what it replaced while the files were merged
    span: Span | None = None  # of its action
    old_name: str | None = None  # its name as typed, if it is in a form that OpenCode translates

    @property
    def typed_name(self) -> str:
        """The name that stands in its file."""
        return self.legacy_key or self.old_name or self.permission

    @property
    def content(self) -> tuple[str, str, Action]:
        """Its permission, pattern and action: all that bears on a call."""
        return self[:3]

    @property
    def identity(self) -> tuple[object, ...]:
        """Its content and origin. Not its line, which any edit above it moves."""
        return self[:4]


class Call(NamedTuple):
    """A use of a tool. `input` is a shell line, path, search pattern, URL or name."""

    tool: str
    input: str = "*"


class Ruling(NamedTuple):
    """One of the permission checks that a call goes through."""

    permission: str
    text: str
    action: Action
    winner: Permission | None
    beaten: tuple[Permission, ...] = ()  # earlier rules that match too


class Verdict(NamedTuple):
    """The strictest of a call's rulings."""

    call: Call
    action: Action
    rule: Permission | None  # None when no part of the call is checked
    rulings: tuple[Ruling, ...] = ()
    hidden: bool = False  # the model is not even offered the tool
    refusal: str = ""  # a sentence, when the call fails whatever the rules say


class ShellLine(NamedTuple):
    """What OpenCode sees in a shell line."""

    commands: tuple[str, ...]  # the texts that the shell's rules are matched against, each once
    paths: tuple[str, ...]  # the paths that it notices; a known folder ends in a slash
    well_formed: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Toolset:
    """The built-in tools of one generation. A name that is no field here is the same in each."""

    shell: str
    delegate: str  # starts a subagent
    patch: str  # stands in for `edit` and `write` on some models
    execute: str | None = None  # runs code, which can call other tools
    others: tuple[str, ...]  # those that only this generation has
    unchecked: tuple[str, ...] = ()  # a rule can hide these, and none sees their calls
    unchecked_writer: str | None = None  # one of those that changes files
    go_by_edit: tuple[str, ...] = ()  # those of the others whose permission is `edit`
    by_provider: tuple[str, ...] = ()  # these exist only with some providers or flags
    aliases: Mapping[str, str]  # from the other generation's names to these
    guards: tuple[str, ...]  # permissions that belong to a situation, and to no tool
    talk: tuple[str, ...]  # permissions that reach nothing outside the conversation
    scan: Callable[[str], ShellLine]
    unchecked_write: str  # a shell line that empties {path}, and that no rule sees
    # Rules see a path from the git root or else, with this, from where OpenCode starts. One that
    # is outside the project is then absolute.
    paths_from_root: bool = False
    knowing_home: tuple[str, ...] | None = None  # in whose rules `~` is the home folder. None: all

    @cached_property
    def editing(self) -> tuple[str, ...]:
        return "edit", "write", self.patch

    @cached_property
    def taking_paths(self) -> tuple[str, ...]:
        return "read", *self.editing

    @cached_property
    def searching(self) -> tuple[str, ...]:
        """Their rules see the search text, so a deny hides no file."""
        return "glob", "grep"

    @cached_property
    def taking_text(self) -> tuple[str, ...]:
        """Their input is matched as it is."""
        return *self.searching, self.delegate, "skill", "webfetch", "websearch"

    @cached_property
    def taking_input(self) -> tuple[str, ...]:
        """For the rest, MCP tools too, the rules see a literal `*`."""
        return self.shell, *self.taking_paths, *self.taking_text

    @cached_property
    def builtin(self) -> tuple[str, ...]:
        return *self.taking_input, "todowrite", "question", *self.others

    @cached_property
    def known(self) -> tuple[str, ...]:
        """Each name that a call or a rule can have, with no plugin and no server."""
        return *self.builtin, *self.guards

    @cached_property
    def usual(self) -> tuple[str, ...]:
        """Those that an agent's page lists, in that order."""
        files, web = ("read", "glob", "grep", "edit"), ("webfetch", "websearch")
        running = (self.shell, self.execute) if self.execute else (self.shell,)
        return *files, *running, *web, self.delegate, "skill", "todowrite", "question"

    def permission_of(self, tool: str) -> str:
        return "edit" if tool in self.editing or tool in self.go_by_edit else tool
