"""Permission rules, and what they make of a call."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mkdocs_harness.model.source import Source

Action = Literal["allow", "ask", "deny"]
Origin = Literal["default", "builtin", "global", "agent"]

STRICTNESS: dict[Action, int] = {"allow": 0, "ask": 1, "deny": 2}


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

    @property
    def content(self) -> tuple[object, ...]:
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


@dataclass(frozen=True, slots=True)
class Ruling:
    """One of the permission checks that a call goes through."""

    permission: str
    text: str
    action: Action
    winner: Permission | None
    beaten: tuple[Permission, ...] = ()  # earlier rules that match too


@dataclass(frozen=True, slots=True)
class Verdict:
    """The strictest of a call's rulings."""

    call: Call
    action: Action
    rule: Permission | None  # None when no part of the call is checked
    rulings: tuple[Ruling, ...] = ()
    hidden: bool = False  # the model is not even offered the tool
