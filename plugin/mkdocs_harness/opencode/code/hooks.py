"""The hooks that OpenCode calls in a plugin, and the events that it sends."""

from __future__ import annotations

from mkdocs_harness.opencode.calls.wildcard import matches

# What each lets a plugin do, in the order of a session.
HOOKS = {
    "config": "Changes the config as it loads, so it can add agents, commands and permissions.",
    "auth": "Adds a way to sign in to a model provider.",
    "provider": "Changes the models that a provider offers.",
    "tool": "Adds tools.",
    "event": "Is told of each event.",
    "command.execute.before": "Changes a command's prompt before it is sent.",
    "chat.message": "Sees or changes each message from the user.",
    "experimental.chat.messages.transform": "Rewrites the conversation that the model is sent.",
    "experimental.chat.system.transform": "Rewrites the system prompt.",
    "tool.definition": "Changes how a tool is described to the model.",
    "chat.params": "Changes a request's parameters, such as the temperature.",
    "chat.headers": "Changes a request's HTTP headers.",
    "tool.execute.before": "Sees each tool call first. It can change the call, or block it.",
    "shell.env": "Sets environment variables for shell commands.",
    "tool.execute.after": "Sees or changes each tool's result.",
    "experimental.text.complete": "Changes the model's finished text.",
    "experimental.session.compacting": "Changes what is kept when a session is compacted.",
    "experimental.compaction.autocontinue": "Decides whether work goes on after compaction.",
    "experimental.provider.small_model": "Picks the model for small jobs, such as titles.",
    "dispose": "Cleans up when OpenCode closes the project.",
}
TOOL_HOOKS = ("tool.execute.before", "tool.execute.after")

EVENTS = (
    "command.executed",
    "file.edited",
    "file.watcher.updated",
    "installation.updated",
    "lsp.updated",
    "mcp.tools.changed",
    "message.part.delta",
    "message.part.removed",
    "message.part.updated",
    "message.removed",
    "message.updated",
    "permission.asked",
    "permission.replied",
    "pty.*",
    "question.asked",
    "question.rejected",
    "question.replied",
    "server.connected",
    "session.compacted",
    "session.created",
    "session.deleted",
    "session.diff",
    "session.error",
    "session.idle",
    "session.next.*",
    "session.status",
    "session.updated",
    "todo.updated",
    "tui.*",
    "vcs.branch.updated",
)


def is_experimental(hook: str) -> bool:
    """Such a hook is tied to a version: any release may rename or drop it."""
    return hook.startswith("experimental.")


def is_event(name: str) -> bool:
    """Whether a name, or a pattern such as `session.*`, covers a known event."""
    return any(matches(event, name) or matches(name, event) for event in EVENTS)


def why_never_called(hook: str) -> str:
    """A sentence on a key that is not among `HOOKS`."""
    if hook == "permission.ask":
        return "OpenCode declares `permission.ask` but never calls it."
    if is_event(hook):
        return f"`{hook}` is an event, not a hook: test `event.type` in an `event` hook."
    return f"OpenCode has no hook named `{hook}`."
