"""Reads what a plugin hooks into, without running it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from mkdocs_harness.model import Fact, Hook, Key, Plugin, Problem, Source, Tool
from mkdocs_harness.opencode.code.custom_tools import read_tool
from mkdocs_harness.opencode.code.hooks import HOOKS, TOOL_HOOKS, is_event
from mkdocs_harness.opencode.code.plugin_entries import Entries, plugin_entries
from mkdocs_harness.opencode.code.typescript.behaviour import reached, throws, values_tested
from mkdocs_harness.opencode.code.typescript.comments import description
from mkdocs_harness.opencode.code.typescript.faults import syntax_fault
from mkdocs_harness.opencode.code.typescript.script import Member, Script, is_blank, returned
from mkdocs_harness.opencode.code.typescript.syntax import arguments, field, method, text
from mkdocs_harness.opencode.problems import problem

if TYPE_CHECKING:
    from tree_sitter import Node

Handlers = list[tuple[str, Member]]
_V2_REGISTRARS = ("transform", "hook", "subscribe")


def read_plugin(
    name: str, source: Source, code: str | None, spec: str | None = None
) -> tuple[Plugin, tuple[Tool, ...], tuple[Problem, ...]]:
    """The plugin, the tools that it adds, and what stops it loading.

    `code` is the text of the file that `source` names, or None for a package.
    """
    plugin = Plugin(kind="plugin", name=name, source=source, sources=(source,), spec=spec)
    if code is None or is_blank(code):
        return replace(plugin, readable=False), (), ()
    script = Script(source.path, code)
    entries = plugin_entries(script)
    handlers, complete = _handlers(script, entries)
    problems = tuple(_problems(script, entries, name))
    tools, all_tools = _tools(script, handlers, name)
    plugin = replace(
        plugin,
        description=description(script, (entry.place for entry in entries.functions)),
        readable=complete or bool(handlers),
        partial=not (complete and all_tools),
        api=entries.api,
        hooks=tuple(_hook(script, hook, handler, entries) for hook, handler in handlers),
        events=_events(script, handlers),
        tools=tuple(tool.name for tool in tools),
        code=script.shown,
    )
    return plugin, () if problems else tools, problems


def _handlers(script: Script, entries: Entries) -> tuple[Handlers, bool]:
    """Each hook's name and code, in the order written, and whether these are all."""
    found: dict[Node, tuple[str, Member]] = {}
    complete = entries.complete and not script.root.has_error
    for entry in entries.functions:
        function = script.function(entry.value) or _made_function(script, entry.value)
        if function is None:
            complete = False
            continue
        if entries.api == "v2":
            handlers = list(_registered(script, function))
        else:
            keys = script.members(*returned(function))
            complete &= keys.complete
            handlers = _meant_as_hooks(script, keys.found, alone=len(entries.functions) == 1)
        found.update((member.place, (hook, member)) for hook, member in handlers)
    return sorted(found.values(), key=lambda each: each[1].place.start_byte), complete


def _made_function(script: Script, node: Node) -> Node | None:
    """The function that a factory of the script's own returns: `export default make(options)`."""
    callee = field(script.resolve(node), "function")
    factory = script.function(callee) if callee else None
    made = map(script.function, returned(factory) if factory else ())
    return next(filter(None, made), None)


def _meant_as_hooks(script: Script, keys: dict[str, Member], *, alone: bool) -> Handlers:
    """OpenCode starts exported helpers too, but what they return was never meant as hooks."""
    is_plugin = alone or any(key in HOOKS for key in keys)
    return [
        (key, member)
        for key, member in keys.items()
        if key in HOOKS or "." in key or (is_plugin and script.function(member.value))
    ]


def _registered(script: Script, setup: Node) -> Iterator[tuple[str, Member]]:
    """The V2 API's calls, such as `ctx.agent.transform(f)` and `ctx.tool.hook("name", f)`."""
    for node, _ in reached(script, setup):
        receiver, verb = method(node)
        if verb in _V2_REGISTRARS and (area := text(field(receiver, "property"))):
            given = arguments(node) or [node]
            name = script.string(given[0]) if verb == "hook" else None
            yield f"{area}.{name or verb}", Member(node, given[-1])


def _hook(script: Script, name: str, handler: Member, entries: Entries) -> Hook:
    source = script.source(handler.place)
    called = name in HOOKS or entries.api == "v2"
    if name == "tool":
        return Hook(name, source)
    nodes = reached(script, handler.value)
    tools = values_tested(script, nodes, "tool") if name in TOOL_HOOKS else {}
    return Hook(name, source, called, tuple(tools), throws(nodes))


def _events(script: Script, handlers: Handlers) -> tuple[Fact[str], ...]:
    found: dict[str, Fact[str]] = {}
    for name, handler in handlers:
        if name == "event":
            tested = values_tested(script, reached(script, handler.value), "type")
            for event, place in tested.items():
                # Parts and statuses have a `type` too, but only an event's holds a dot.
                if "." in event or is_event(event):
                    found.setdefault(event, Fact(event, script.source(place)))
    return tuple(found.values())


def _tools(script: Script, handlers: Handlers, plugin: str) -> tuple[tuple[Tool, ...], bool]:
    listed = script.members(*(handler.value for name, handler in handlers if name == "tool"))
    tools = tuple(read_tool(script, name, member, plugin) for name, member in listed.found.items())
    return tools, listed.complete


def _problems(script: Script, entries: Entries, name: str) -> Iterator[Problem]:
    key = Key("plugin", name)
    if fault := syntax_fault(script):
        cause = f"The script has a syntax error, so OpenCode skips the plugin: {fault.what}."
        yield problem("plugin-syntax", fault.source, cause, "Mend the script.", name, key)
    elif not script.root.has_error:
        for bad in entries.bad:
            source = script.source(bad.place)
            yield problem("plugin-export", source, bad.cause, bad.remedy, bad.name, key)
