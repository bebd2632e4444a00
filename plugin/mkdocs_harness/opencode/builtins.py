"""What OpenCode brings by itself. The descriptions are ours."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.model import Action, Mode, Origin, Permission

_Rule = tuple[str, str, Action]


def _rules(origin: Origin, *rules: _Rule) -> tuple[Permission, ...]:
    return tuple(Permission(*rule, origin) for rule in rules)


class BuiltinAgent(NamedTuple):
    description: str
    mode: Mode
    permissions: tuple[Permission, ...]
    hidden: bool = False


DEFAULT_PERMISSIONS = _rules(
    "default",
    ("*", "*", "allow"),
    ("doom_loop", "*", "ask"),
    ("external_directory", "*", "ask"),
    ("question", "*", "deny"),
    ("plan_enter", "*", "deny"),
    ("plan_exit", "*", "deny"),
    ("read", "*", "allow"),
    ("read", "*.env", "ask"),
    ("read", "*.env.*", "ask"),
    ("read", "*.env.example", "allow"),
)

_NO_TOOLS = _rules("builtin", ("*", "*", "deny"))

AGENTS = {
    "build": BuiltinAgent(
        "OpenCode's own agent for everyday work.",
        "primary",
        _rules("builtin", ("question", "*", "allow"), ("plan_enter", "*", "allow")),
    ),
    "plan": BuiltinAgent(
        "OpenCode's own agent for planning a change before making it.",
        "primary",
        _rules(
            "builtin",
            ("question", "*", "allow"),
            ("plan_exit", "*", "allow"),
            ("task", "general", "deny"),
            ("edit", "*", "deny"),
            ("edit", ".opencode/plans/*.md", "allow"),
        ),
    ),
    "general": BuiltinAgent(
        "OpenCode's own subagent for any task of several steps.",
        "subagent",
        _rules("builtin", ("todowrite", "*", "deny")),
    ),
    "explore": BuiltinAgent(
        "OpenCode's own subagent for finding things in the code.",
        "subagent",
        _rules(
            "builtin",
            ("*", "*", "deny"),
            ("grep", "*", "allow"),
            ("glob", "*", "allow"),
            ("list", "*", "allow"),
            ("bash", "*", "allow"),
            ("webfetch", "*", "allow"),
            ("websearch", "*", "allow"),
            ("read", "*", "allow"),
            ("external_directory", "*", "ask"),
        ),
    ),
    "compaction": BuiltinAgent("Shortens a long conversation.", "primary", _NO_TOOLS, hidden=True),
    "title": BuiltinAgent("Gives each session its title.", "primary", _NO_TOOLS, hidden=True),
    "summary": BuiltinAgent("Sums up a session.", "primary", _NO_TOOLS, hidden=True),
}

COMMANDS = {
    "init": "OpenCode's own command that writes or updates AGENTS.md.",
    "review": "OpenCode's own command that reviews changes.",
}
SUBTASK_COMMANDS = ("review",)
SKILLS = ("customize-opencode",)
