"""Which plugins OpenCode 2 loads, its own included, and the hooks and events that they can have."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from mkdocs_harness.model import Permission, Plugin, Source
from mkdocs_harness.model.paths import beside, stem
from mkdocs_harness.opencode.dialect import HookPoint
from mkdocs_harness.opencode.layout import TOOL_FOLDERS
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.scripts import (
    FoundPlugin,
    Scripts,
    folder_plugins,
    listed_plugin,
    package_name,
    script_files,
    spec_of,
)
from mkdocs_harness.permissions.decide import ANY_MACHINE, denying_policy
from mkdocs_harness.syntax.nodes import Node

_TRANSFORMED = {
    "command": "the commands",
    "skill": "the skills",
    "mcp": "the MCP servers",
    "reference": "the references",
    "provider": "the model providers",
    "model": "the models",
    "integration": "the ways to sign in to a service",
    "vcs": "how version control is read",
    "websearch": "how the web is searched",
    "worktree": "how worktrees are made",
}
HOOKS = {
    "agent.transform": HookPoint("", "Adds or changes agents, their rules included.", "configures"),
    "tool.transform": HookPoint("", "Adds, changes or removes tools.", "adds"),
    **{
        f"{area}.transform": HookPoint("", f"Changes {what}.")
        for area, what in _TRANSFORMED.items()
    },
    "skill.transform": HookPoint("", "Changes the skills.", "configures"),
    "event.subscribe": HookPoint("end", "Is told of each event.", "listens"),
    "session.prompt": HookPoint("start", "Sees or changes each message from the user."),
    "session.context": HookPoint("start", "Rewrites the prompt, messages and tools that are sent."),
    "session.model.request": HookPoint("start", "Changes a request to the model."),
    "session.http.request": HookPoint("start", "Changes the HTTP request to the provider."),
    "session.http.response": HookPoint("start", "Sees or changes the provider's HTTP response."),
    "tool.execute.before": HookPoint(
        "call", "Sees each tool call first. It can change the call, or block it.", "intercepts"
    ),
    "permission.evaluate": HookPoint(
        "call", "Can turn an ask into an allow, or refuse a call. It undoes no deny.", "intercepts"
    ),
    "shell.create.before": HookPoint(
        "call", "Changes a shell line or its variables.", tool="shell"
    ),
    "tool.execute.after": HookPoint("call", "Sees or changes each tool's result."),
    "session.retry": HookPoint("", "Decides whether a failed request is sent again."),
    "session.compaction": HookPoint("", "Changes what is kept when a session is compacted."),
    "session.generate": HookPoint("", "Changes a request that is made outside the conversation."),
    "session.title": HookPoint("", "Changes the request for a session's title."),
    "session.fork": HookPoint("", "Runs when a session is forked. Later releases declare it."),
    "session.experimental.model.resolve": HookPoint(
        "", "Chooses another model for a request. Later releases declare it."
    ),
    "session.experimental.idle": HookPoint("end", "Runs when a session has no more to do."),
    "session.experimental.ws.*": HookPoint("", "Sees or changes a provider's WebSocket traffic."),
    "aisdk.sdk": HookPoint("", "Supplies the library that talks to a provider."),
    "aisdk.language": HookPoint("", "Supplies the client for a model."),
}
EVENTS = {
    "session.execution.started": HookPoint("start"),
    "session.step.*": HookPoint("start"),
    "session.text.*": HookPoint("start"),
    "session.tool.*": HookPoint("call"),
    "shell.*": HookPoint("call", tool="shell"),
    "session.execution.succeeded": HookPoint("end"),
}
LOST_EVENTS = {"session.idle": "session.execution.succeeded", "message.*": "session.text.*"}


class Switches(NamedTuple):
    """The entries of `plugins`. `-ID` turns a plugin off, and its id alone turns it on again."""

    entries: list[Node]

    def switched_off_at(self, plugin_id: str) -> Source | None:
        naming = [one for one in self.entries if _names(one.value.removeprefix("-"), plugin_id)]
        return naming[-1].source if naming and naming[-1].value.startswith("-") else None

    def is_on(self, plugin_id: str) -> bool:
        return self.switched_off_at(plugin_id) is None


def switches_of(config: Node) -> Switches:
    return Switches([spec_of(entry) for entry in config.elements_of("plugins")])


def _names(target: str, plugin_id: str) -> bool:
    if target == "*" or target.endswith(".*"):
        return plugin_id.startswith(target[:-1])
    return target == plugin_id


def read_plugins(loader: Loader, switches: Switches, policies: tuple[Permission, ...]) -> Scripts:
    """Less those that the config turns off, or that a policy forbids."""
    scripts = Scripts(loader)
    added_at = dict.fromkeys(folder_plugins(loader, with_folders=True), 0)
    for at, entry in enumerate(switches.entries):
        if found := _listed(loader, entry):
            added_at = {one: n for one, n in added_at.items() if one.target != found.target}
            added_at[found] = at
    allowed = [one for one in added_at if not _is_forbidden(loader, policies, one)]
    loaded = list(scripts.read_plugins(allowed))
    ids: dict[str, Plugin] = {}
    for found, plugin, tools in loaded:
        is_a_switch = not found.script and any(found.spec == other.id for _, other, _ in loaded)
        if is_a_switch or not Switches(switches.entries[added_at[found] :]).is_on(plugin.id):
            continue
        first = ids.setdefault(plugin.id, plugin) if plugin.id else plugin
        if first is not plugin:
            _report_same_id(loader, plugin, first)
        scripts.add_plugin(plugin, tools if first is plugin else ())
    _report_tool_files(loader, scripts)
    return scripts


def _listed(loader: Loader, entry: Node) -> FoundPlugin | None:
    text = entry.value
    if text.startswith(("-", "opencode.")) or text == "*" or text.endswith(".*"):
        return None
    found = listed_plugin(loader, entry, with_folders=True)
    if found and found.script == beside(entry.source.path, text.removeprefix("file://")):
        if found.script not in (one.script for one in folder_plugins(loader, with_folders=True)):
            cause = f"OpenCode 2 skips the plugin `{text}`: a path in the config must be a folder."
            remedy = "Move the script into `.opencode/plugins/`, or list a folder with an `index`."
            loader.report("plugin-missing", entry.source, cause, remedy, text)
        return None
    return found


def _is_forbidden(loader: Loader, policies: tuple[Permission, ...], found: FoundPlugin) -> bool:
    """A script goes by its whole path, so only a pattern that starts with a star can be judged."""
    name = package_name(found.spec or "")
    if found.script:
        is_folder = posixpath.basename(found.script).startswith(("index.", "server."))
        path = posixpath.dirname(found.script) if is_folder else found.script
        name = ANY_MACHINE.absolute(path, loader.tree.prefix)
    return denying_policy(policies, "plugin.use", name) is not None


def _report_same_id(loader: Loader, plugin: Plugin, first: Plugin) -> None:
    if plugin.source and first.source:
        cause = f"`{first.path}` has the id `{plugin.id}` too, so OpenCode skips this plugin."
        remedy, related = "Give it an id of its own.", (first.source,)
        loader.report("plugin-export", plugin.source, cause, remedy, "id", plugin.key, related)


def _report_tool_files(loader: Loader, scripts: Scripts) -> None:
    for path, was_loaded in script_files(loader, TOOL_FOLDERS):
        scripts.add_helper(path)
        # A harness for both generations keeps the script, and adds its tool from a plugin too.
        is_added = any(f"{name}_".startswith(f"{stem(path)}_") for name in scripts.tools)
        if was_loaded and not is_added:
            cause = f"OpenCode does not load `{path}`: version 2 reads no folder of tools."
            remedy = "Add the tool from a plugin, in `ctx.tool.transform`."
            loader.report("near-miss-file", Source(path), cause, remedy, path)
