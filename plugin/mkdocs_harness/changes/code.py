"""Code that OpenCode runs: plugins, custom tools and MCP servers. What it does is not analysed."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis.plugins import hooks_that
from mkdocs_harness.changes.outlines import script_edit
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    Risk,
    from_to,
    place,
    quoted,
    setting_place,
    subject_of,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side
from mkdocs_harness.changes.values import how_changed
from mkdocs_harness.files.tree import Fingerprint
from mkdocs_harness.model import McpServer, Plugin, Tool
from mkdocs_harness.opencode.credentials import scrub_options
from mkdocs_harness.opencode.dialect import HookPower
from mkdocs_harness.syntax.nodes import Node, data_of, walk
from mkdocs_harness.text.words import listed

# A plugin with no other hook has no say in a call, so nothing is opened when it goes.
_ONLOOKING: tuple[HookPower, ...] = ("listens", "adds")
_SWITCHES = ("enabled", "disabled")


def code_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    for block in pairing.added:
        if isinstance(block, Plugin | Tool | McpServer):
            yield _added(block)
    for block in pairing.removed:
        if isinstance(block, Plugin | Tool | McpServer):
            yield _removed(after, block)
    for old, new in pairing.renamed:
        if isinstance(new, Plugin | Tool | McpServer):
            wording = f"Renamed {WHO}, which was {quoted(old.name)}, so rules may miss it."
            yield unproven(subject_of(new), wording, place(new.source), "renamed")
    for old, new in pairing.kept_of(Plugin):
        if old.spec != new.spec and not (old.code or new.code):
            wording = f"Changed the version of {WHO} from {quoted(old.spec)} to {quoted(new.spec)}."
            yield unproven(subject_of(new), wording, place(new.source), "version")
        elif _script(before, old) != _script(after, new):
            yield _new_code(before, after, old, new)
    for was, now in pairing.kept_of(Tool):
        if not (was.plugin and now.plugin) and _script(before, was) != _script(after, now):
            yield _new_code(before, after, was, now)
    for earlier, later in pairing.kept_of(McpServer):
        yield from _server_changes(before, after, earlier, later)


def server_entry(side: Side, server: McpServer) -> Node:
    """Unmasked, in either of the forms that the config takes."""
    config = side.config
    found = config.get("mcp", server.name) or config.get("mcp", "servers", server.name)
    return found or config.holding({})


def _added(block: Plugin | Tool | McpServer) -> Change:
    subject = subject_of(block)
    if not isinstance(block, McpServer):
        is_more = isinstance(block, Plugin) and block.spec and block.spec != block.name
        spec = quoted(block.spec) if isinstance(block, Plugin) and is_more else ""
        wording = f"Added {WHO}, whose code no permission limits."
        hooks = _new_hooks(None, block) if isinstance(block, Plugin) else ()
        # Packages, the team's own plugins and its tools each get a headline.
        cause = ("added", block.kind, block.code is None)
        return unproven(subject, wording, (Detail(spec, block.source), *hooks), cause)
    if not block.enabled:
        return Change(subject, "added", "low", f"Added {WHO}, turned off.", place(block.source))
    does = f"calls {quoted(block.url)}" if block.url else f"runs {quoted(block.command_line)}"
    details = (Detail(f"{quoted(block.name)} {does}", block.source),)
    return unproven(subject, f"Added {WHO}, whose tools are not known.", details)


def _removed(after: Side, block: Plugin | Tool | McpServer) -> Change:
    subject, details = subject_of(block), place(block.source, in_base=True)
    if isinstance(block, Plugin) and not _only_looks_on(after, block):
        return unproven(subject, f"Removed {WHO}, which may have blocked calls.", details)
    if isinstance(block, Tool) and block.name in after.harness.toolset.builtin:
        return unproven(subject, f"Removed {WHO}, so OpenCode's own takes its place.", details)
    if isinstance(block, McpServer) and not (block.enabled or block.type):
        wording = f"Removed the switch that turned off {WHO} for those who have it."
        return unproven(subject, wording, details)
    return Change(subject, "removed", "medium", f"Removed {WHO}.", details)


def _only_looks_on(side: Side, plugin: Plugin) -> bool:
    is_known = plugin.readable and not plugin.partial and plugin.api != "v2"
    answers_requests = any(event.value.startswith("permission.") for event in plugin.events)
    harmless = [hook for power in _ONLOOKING for hook in hooks_that(side.analysis, plugin, power)]
    hooks_look_on = all(one in harmless and not one.throws for one in plugin.hooks)
    return is_known and hooks_look_on and not answers_requests


def _new_code(before: Side, after: Side, old: Plugin | Tool, new: Plugin | Tool) -> Change:
    is_hidden = old.code and new.code and old.code.content == new.code.content
    what = "only a masked value in the code" if is_hidden else "the code"
    path = (new.code.source.path if new.code else new.path) or ""
    if is_hidden and before.text(path) == after.text(path):  # as when only line ends differ
        what = "the file"
    edit = script_edit(before, after, path)
    details = edit.details if old.path == new.path and not is_hidden else ()
    if isinstance(old, Plugin) and isinstance(new, Plugin):
        details = (*_new_hooks(old, new), *details)
    risk: Risk = "medium" if edit.only_comments and old.path == new.path else "high"
    wording = f"Changed {what} of {WHO}."
    if old.code and new.code and old.code.source.path != path:
        earlier = quoted(old.code.source.path)
        wording = f"Other code now defines {WHO}: {quoted(path)} in place of {earlier}."
    return unproven(subject_of(new), wording, details or place(new.source), risk=risk)


def _new_hooks(old: Plugin | None, new: Plugin) -> tuple[Detail, ...]:
    """Of a plugin that was there, only those that now throw: its outline tells the rest."""
    had = {hook.name for hook in old.hooks if hook.throws} if old else set()
    hooks = [x for x in new.hooks if x.called and x.name not in had and (x.throws or not old)]
    names = listed(dict.fromkeys(quoted(hook.name) for hook in hooks), 5)
    does = "can now throw an error in" if old else "hooks into"
    return (Detail(f"{quoted(new.name)} {does} {names}", hooks[0].source),) if hooks else ()


def _script(side: Side, block: Plugin | Tool) -> Fingerprint:
    """From the file, since the block's own copy is masked."""
    return side.tree.fingerprint(block.code.source.path) if block.code else None


def _server_changes(before: Side, after: Side, old: McpServer, new: McpServer) -> Iterator[Change]:
    subject = subject_of(new)
    if old.enabled != new.enabled:
        details = setting_place(old.fields.get("enabled"), new.fields.get("enabled"))
        if new.enabled:
            yield unproven(subject, f"Turned on {WHO}, whose tools are not known.", details)
        else:
            yield Change(subject, "changed", "low", f"Turned off {WHO}.", details)
    earlier, later = server_entry(before, old), server_entry(after, new)
    for key in dict.fromkeys([*later.members, *earlier.members]):
        had, has = earlier.get(key), later.get(key)
        if key in _SWITCHES or data_of(had) == data_of(has):
            continue
        was, now = old.fields.get(key), new.fields.get(key)
        # A map or list holds nothing where each person supplies a part of it.
        parts = (part for node in filter(None, (had, has)) for _, part in walk(node))
        is_whole = not any(part.written and not part.value for part in parts)
        if not is_whole:
            how = ", of which each person supplies a part"
        elif had and has and not (was and now):  # one is in a form that OpenCode cannot use
            how = f" {how_changed(*(scrub_options(x).get(key) for x in (earlier, later)))}"
            how = how.removeprefix(" went") if how.startswith(" went from") else ""
        else:
            how = from_to(was, now, had=had is not None, has=has is not None)
        wording = f"Changed the {quoted(key)} of {WHO}{how}."
        if had and not has and not was:
            wording = f"Removed the {quoted(key)} of {WHO}."
        details = place(has.source) if has else place(had and had.source, in_base=True)
        is_label = key == "description"
        if is_label or key == "timeout" or not new.enabled:
            yield Change(subject, "changed", "low", wording, details, is_wording=is_label)
        else:
            yield unproven(subject, wording, details, None if has else ("unset", new.name))
