"""A call in plain words."""

from __future__ import annotations

from mkdocs_harness.model import Call
from mkdocs_harness.text.words import shorten

_VERBS = {
    "bash": "run",
    "read": "read",
    "edit": "edit",
    "write": "write",
    "webfetch": "fetch",
    "task": "delegate to",
    "skill": "load the skill",
}


def phrase(call: Call) -> str:
    """Completes "It can ...": run `ls`, edit `main.py`, use `websearch`."""
    text = shorten(call.input, 120).replace("`", "'")
    if call.input == "*" or call.tool == "websearch":
        return f"use `{call.tool}`"
    if call.tool in _VERBS:
        return f"{_VERBS[call.tool]} `{text}`"
    return f"use `{call.tool}` with `{text}`"
