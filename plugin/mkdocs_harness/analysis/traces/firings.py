"""The plugins that OpenCode calls in the course of one request."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.analysis.traces.records import Firing, Moment
from mkdocs_harness.model import Agent, Hook, Plugin
from mkdocs_harness.opencode.calls.decide import is_offered

# The hooks and events that every request sets off, by when. The others, such as `auth` or
# `session.compacted`, belong to no request in particular.
_MOMENTS: dict[str, Moment] = {
    "command.execute.before": "start",
    "chat.message": "start",
    "chat.params": "start",
    "chat.headers": "start",
    "tool.definition": "start",
    "experimental.chat.system.transform": "start",
    "experimental.chat.messages.transform": "start",
    "session.created": "start",
    "session.updated": "start",
    "message.updated": "start",
    "message.part.updated": "start",
    "message.part.delta": "start",
    "tool.execute.before": "call",
    "tool.execute.after": "call",
    "shell.env": "call",
    "file.edited": "call",
    "todo.updated": "call",
    "experimental.text.complete": "end",
    "command.executed": "end",
    "session.status": "end",
    "session.diff": "end",
    "session.idle": "end",
    "event": "end",  # it does not say which events it waits for, and it is given them all
}
_TOOL_OF = {"shell.env": "bash", "file.edited": "edit", "todo.updated": "todowrite"}


@derived
def firings(analysis: Analysis, agent: Agent, *, is_command: bool) -> tuple[Firing, ...]:
    found: list[Firing] = []
    for plugin in loaded_plugins(analysis):
        if not plugin.readable:
            found.append(Firing(plugin, "unknown", source=plugin.source))
            continue
        by_moment: dict[Moment, list[Hook]] = {}
        for hook in _listeners(plugin):
            if _is_set_off(hook, agent, is_command=is_command):
                by_moment.setdefault(_MOMENTS[hook.name], []).append(hook)
        for moment, hooks in by_moment.items():
            names = tuple(dict.fromkeys(hook.name for hook in hooks))
            blocks = any(hook.throws and hook.name == "tool.execute.before" for hook in hooks)
            found.append(Firing(plugin, moment, names, hooks[0].source, blocks))
    return tuple(found)


def _listeners(plugin: Plugin) -> Iterator[Hook]:
    """Its hooks, with `event` standing for each event that it tests for."""
    for hook in plugin.hooks:
        if hook.called and hook.name == "event" and plugin.events:
            for event in plugin.events:
                yield Hook(event.value, event.source or hook.source)
        elif hook.called:
            yield hook


def _is_set_off(hook: Hook, agent: Agent, *, is_command: bool) -> bool:
    if hook.name not in _MOMENTS or (hook.name.startswith("command.") and not is_command):
        return False
    tools = (_TOOL_OF[hook.name],) if hook.name in _TOOL_OF else hook.tools
    return not tools or any(is_offered(agent.permissions, tool) for tool in tools)
