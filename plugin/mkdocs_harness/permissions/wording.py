"""A call in plain words, and a rule as it is written."""

from __future__ import annotations

from mkdocs_harness.model import Action, Call, Permission, Toolset
from mkdocs_harness.text.secrets import mask
from mkdocs_harness.text.words import shorten

MAX_TEXT = 200
# Fills the name of a tool in an example, since a server's real tools are not known.
MADE_UP = "made_up"

_VERBS = {
    "read": "read",
    "edit": "edit",
    "write": "write",
    "webfetch": "fetch",
    "skill": "load the skill",
}


def phrase(toolset: Toolset, call: Call) -> str:
    """Completes "It can ...": run `ls`, edit `main.py`, use `websearch`."""
    text = shown(call.input)
    if call.input == "*":
        return f"use {tool_words(call.tool)}"
    verbs = {
        **_VERBS,
        toolset.shell: "run",
        toolset.patch: "patch",
        toolset.delegate: "delegate to",
    }
    return f"{verbs.get(call.tool, f'use `{call.tool}` on')} `{text}`"


def tool_words(tool: str) -> str:
    """A name that we made up is given as the pattern that it stands for."""
    if MADE_UP not in tool:
        return f"`{tool}`"
    pattern = tool.replace(MADE_UP, "*")
    return "a tool of an MCP server" if pattern == "*_*" else f"a `{pattern}` tool"


def asking(action: Action) -> str:
    """Ends a sentence about a call that gets through."""
    return "after asking" if action == "ask" else "without asking"


def shown(text: str) -> str:
    """Spacing decides matches, so it is kept unless the text is very long."""
    text = mask(text).replace("\n", "\\n")
    return text if len(text) <= MAX_TEXT else shorten(text, MAX_TEXT)


def as_written(rule: Permission) -> str:
    if rule.legacy_key:
        return f"tools.{rule.legacy_key}: {'true' if rule.action == 'allow' else 'false'}"
    name = f"policy {rule.typed_name}" if rule.origin == "policy" else rule.typed_name
    pattern = "" if rule.pattern == "*" else f' "{rule.pattern}"'
    return f"{name}{pattern}: {rule.action}"
