"""What can be told of a harness's plugins as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import rules_of
from mkdocs_harness.model import Agent, Hook, Plugin, Source
from mkdocs_harness.opencode.dialect import HookPoint, HookPower
from mkdocs_harness.permissions.decide import is_offered

# As the request begins, round each tool call, or once it is answered.
Moment = Literal["start", "call", "end", "unknown"]


class PluginCall(NamedTuple):
    plugin: Plugin
    moment: Moment
    hooks: tuple[str, ...] = ()  # the hooks and events that make it run then
    source: Source | None = None
    can_block: bool = False


@derived
def loaded_plugins(analysis: Analysis) -> list[Plugin]:
    """Less those that OpenCode fails to load."""
    skipped = {one.block for one in analysis.harness.problems if one.effect == "skipped"}
    return [plugin for plugin in analysis.harness.plugins.values() if plugin.key not in skipped]


def hooks_that(analysis: Analysis, plugin: Plugin, power: HookPower) -> list[Hook]:
    points = analysis.dialect.hooks
    return [one for one in plugin.hooks if one.name in points and points[one.name].power == power]


@derived
def plugin_calls(analysis: Analysis, agent: Agent, *, is_command: bool) -> tuple[PluginCall, ...]:
    """The plugins that OpenCode calls in the course of one request."""
    found: list[PluginCall] = []
    rules = rules_of(analysis, agent)
    for plugin in loaded_plugins(analysis):
        if not plugin.readable:
            found.append(PluginCall(plugin, "unknown", source=plugin.source))
            continue
        by_moment: dict[Moment, list[Hook]] = {}
        for hook, point in _listeners(analysis, plugin):
            tools = (point.tool,) if point.tool else hook.tools
            offered = (is_offered(analysis.harness, rules, tool) for tool in tools)
            if (
                point.timing
                and (is_command or point.timing != "command")
                and (not tools or any(offered))
            ):
                moment: Moment = "start" if point.timing == "command" else point.timing
                by_moment.setdefault(moment, []).append(hook)
        intercepting = hooks_that(analysis, plugin, "intercepts")
        for moment, hooks in by_moment.items():
            names = tuple(dict.fromkeys(hook.name for hook in hooks))
            blocks = any(hook.throws and hook in intercepting for hook in hooks)
            found.append(PluginCall(plugin, moment, names, hooks[0].source, blocks))
    return tuple(found)


def _listeners(analysis: Analysis, plugin: Plugin) -> Iterator[tuple[Hook, HookPoint]]:
    """Its hooks, with one that listens standing for each event that it tests for."""
    hooks, events = analysis.dialect.hooks, analysis.dialect.events
    for hook in plugin.hooks:
        point = hooks.get(hook.name, HookPoint())
        if point.power == "listens" and plugin.events:
            for event in plugin.events:
                source = event.source or hook.source
                yield Hook(event.value, source), events.get(event.value, HookPoint())
        else:
            yield hook, point
