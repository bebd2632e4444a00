"""One agent, command or MCP server, from either form to the new one.

OpenCode 2 refuses nothing. It drops what is at fault, and the rest runs.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from mkdocs_harness.model import Key, Origin, Permission
from mkdocs_harness.opencode import schema as older
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.mistakes import (
    cause_of,
    dotted,
    report_fault,
    report_idle_keys,
    report_unknown,
)
from mkdocs_harness.opencode.rules import rule_from, rules_of, with_legacy_tools
from mkdocs_harness.opencode.v2 import schema
from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.syntax.shapes import TEXT, Fault, Shape, conform, fits, invalid

NEW_NAMES = {"bash": "shell", "task": "subagent"} | dict.fromkeys(
    ("write", "patch", "apply_patch"), "edit"
)
_NEW_PROVIDERS = {"google-vertex-anthropic": "google-vertex", "azure-cognitive-services": "azure"}
_NEW_KEYS = {"prompt": "system", "disable": "disabled", "maxSteps": "steps"}
_OLD_KEYS = {new: old for old, new in _NEW_KEYS.items()} | {"permissions": "permission"}
_LIMITS = ("permission", "permissions", "tools", "policies", "disable", "disabled")
_OLD_MODEL = re.compile(r"[^/#]+/[^#]+")


class AgentEntry(NamedTuple):
    """What one file says of an agent."""

    settings: Node  # less its rules
    rules: tuple[Permission, ...] = ()
    rules_key: tuple[str, ...] = ()  # where its rules go in that file


def checked(
    loader: Loader, keys: tuple[str, ...], node: Node, shape: Shape, block: Key | None = None
) -> Node | None:
    """None if any part is wrong, for then all is dropped. `keys` is empty for a whole file."""
    faults: list[Fault] = []
    kept = conform(node, shape, faults, keys)
    if wrong := invalid(faults):
        report_dropped(loader, keys, wrong[0], block)
        return None
    for fault in faults:
        report_unknown(loader, fault.keys, fault.node, fault.shape.keys or {}, block)
    return kept


def report_dropped(
    loader: Loader, keys: tuple[str, ...], fault: Fault, block: Key | None = None
) -> None:
    if not keys:
        fate = "skips the file"
    else:
        fate = "drops it" if keys == fault.keys else f"drops all of `{dotted(keys)}`"
    cause = f"{cause_of(fault)} OpenCode {fate}, and runs without it."
    dropped = ".".join(("$", *keys)) if keys and keys[0] in schema.PARTS else ""
    report_fault(loader, "entry-invalid", fault, cause, block, dropped)


def old_rules(settings: Node, origin: Origin) -> tuple[Permission, ...]:
    """Those under `tools` and `permission`. Their names are translated last, by exact spelling."""
    return tuple(map(_renamed, rules_of(with_legacy_tools(settings), origin)))


def _renamed(rule: Permission) -> Permission:
    name, overrode = rule.permission, tuple(map(_renamed, rule.overrode))
    return rule._replace(permission=NEW_NAMES.get(name, name), old_name=name, overrode=overrode)


def listed_rule(item: Node, origin: Origin) -> Permission:
    """An item of `permissions` or `policies`. No name in it is translated."""
    comment = item.comment or next(
        (one.comment for one in item.members.values() if one.comment), ""
    )
    effect = item.members["effect"]._replace(source=item.source, comment=comment)
    return rule_from(item.value_of("action"), item.value_of("resource"), effect, origin)


def provider_named(name: str) -> str:
    return _NEW_PROVIDERS.get(name, name)


def is_old_file(settings: Node) -> bool:
    """Whether an agent's frontmatter is read in the older form. One such key as `name` does it."""
    keys = settings.members.keys()
    return bool(keys - {"variant", *schema.AGENT_KEYS}) and keys.isdisjoint(schema.ONLY_NEW_KEYS)


def new_agent(loader: Loader, keys: tuple[str, ...], name: str, node: Node) -> AgentEntry | None:
    block = Key("agent", name)
    entry = checked(loader, keys, node, schema.AGENT, block)
    if entry is None:
        return None
    known = schema.AGENT_KEYS | ({} if keys else {"variant": TEXT})
    foreign = [key for key in entry.members if key in (*schema.OLD_AGENT_KEYS, "policies")]
    entry = _without_other_form(loader, block, entry, set(foreign) - known.keys() - {"name"}, keys)
    entry = _without_idle_settings(loader, block, entry, known)
    if (color := entry.get("color")) and not fits(color, older.HEX_COLOR):
        cause = 'OpenCode ignores a `color` that is not a quoted `"#rrggbb"`.'
        loader.report("value-ignored", color.source, cause, "Write it so.", "color", block)
    rules = tuple(listed_rule(item, "agent") for item in entry.elements_of("permissions"))
    settings = older.with_plain_model(entry.without("permissions"))
    return AgentEntry(settings, rules, (*keys, "permissions"))


def old_agent(loader: Loader, keys: tuple[str, ...], name: str, node: Node) -> AgentEntry | None:
    block = Key("agent", name)
    entry = checked(loader, keys, node, schema.OLD_AGENT, block)
    if entry is None:
        return None
    entry = _without_other_form(loader, block, entry, (*schema.ONLY_NEW_KEYS, "policies"), keys)
    entry = _without_idle_settings(loader, block, entry, schema.OLD_AGENT_KEYS)
    settings = with_old_model(loader, entry.without(*older.LIMITS), "model", block)
    members = {_NEW_KEYS.get(key, key): one for key, one in settings.members.items()}
    if steps := settings.get("steps"):  # which beats `maxSteps`
        members["steps"] = steps
    return AgentEntry(settings.holding(members), old_rules(entry, "agent"), (*keys, "permission"))


def _without_other_form(
    loader: Loader, block: Key, entry: Node, foreign: Collection[str], keys: tuple[str, ...]
) -> Node:
    """The forms do not mix within one entry."""
    # A file's body stands under `system`, so that key is to blame only when no other is.
    new_keys = (key for key in schema.ONLY_NEW_KEYS if key in entry.members and key != "system")
    new_key = next(new_keys, "system")
    for key, node in entry.members.items():
        if key not in foreign or key in loader.dialect.never_sent:
            continue
        other = {**_OLD_KEYS, **_NEW_KEYS}.get(key)
        cause = f"`{key}` does nothing in an entry of `{keys[0]}`." if keys else ""
        cause = cause or f"`{key}` does nothing in a file that has `{new_key}`."
        remedy = f"There, the key is `{other}`." if other else "Remove it."
        if key == "policies":
            cause = "`policies` counts only at the top of a config file."
            remedy = "Move them there, or write them as this agent's own rules."
        elif key in older.LIMITS:
            remedy = "Write its rules in the list `permissions`."
        elif key == "permissions":
            remedy = f"Move `{block.id}` under `agents`, or write the rules under `permission`."
        code = "restriction-ignored" if key in _LIMITS else "other-form-key"
        loader.report(code, node.source, cause, remedy, key, block, meant=other)
    return entry.without(*(key for key in foreign if key not in loader.dialect.never_sent))


def _without_idle_settings(
    loader: Loader, block: Key, entry: Node, known: Mapping[str, Shape]
) -> Node:
    never_sent = {key: entry.get(key) for key in loader.dialect.never_sent}
    for key, node in {**never_sent, "request.body": entry.get("request", "body")}.items():
        if node:
            cause = f"OpenCode 2 does not send an agent's `{key}` to the model."
            remedy = "Set it in a variant of the model, and give the agent that variant."
            loader.report("value-ignored", node.source, cause, remedy, key, block)
    entry = entry.without(*loader.dialect.never_sent)
    report_idle_keys(loader, block, entry.without("name"), known)
    _report_name(loader, block, entry)
    return entry


def _report_name(loader: Loader, block: Key, entry: Node) -> None:
    name = entry.get("name")
    if name and name.value != block.id:
        cause = f"`name` does not rename the {block.kind}, which is `{block.id}` to OpenCode 2."
        remedy = "Remove `name`, or rename the file or the key."
        loader.report("value-ignored", name.source, cause, remedy, "name", block)


def with_old_model(loader: Loader, entry: Node, key: str, block: Key | None = None) -> Node:
    """In the older form, a model that is no `provider/id` is lost alone."""
    model = entry.get(key)
    if model is None or model.written:
        return entry
    if _OLD_MODEL.fullmatch(model.value):
        provider, _, name = model.value.partition("/")
        return entry.plus({key: model.holding(f"{provider_named(provider)}/{name}")})
    if model.value:
        cause = f"OpenCode drops the `{key}` `{model.value}`, which is not `provider/id`."
        remedy = "Write it as `opencode models` lists it, or remove it."
        loader.report("model-dropped", model.source, cause, remedy, key, block)
    return entry.without(key, "variant")


def new_command(loader: Loader, keys: tuple[str, ...], name: str, node: Node) -> Node | None:
    block = Key("command", name)
    entry = checked(loader, keys, node, schema.COMMAND, block)
    if entry:
        report_idle_keys(loader, block, entry, schema.COMMAND_KEYS)
        _report_name(loader, block, entry)
    return entry and older.with_plain_model(entry)


def old_command(loader: Loader, keys: tuple[str, ...], name: str, node: Node) -> Node | None:
    block = Key("command", name)
    entry = checked(loader, keys, node, older.COMMAND, block)
    if entry:
        report_idle_keys(loader, block, entry, older.COMMAND_KEYS)
    return entry and with_old_model(loader, entry.without("subagent"), "model", block)


def new_server(loader: Loader, keys: tuple[str, ...], name: str, node: Node) -> Node | None:
    entry = _server(loader, keys, name, node, "enabled", "disabled")
    if entry and (disabled := entry.get("disabled")):
        return entry.without("disabled").plus({"enabled": disabled.holding(not disabled.value)})
    return entry


def old_server(loader: Loader, keys: tuple[str, ...], name: str, node: Node) -> Node | None:
    if isinstance(node.value_of("enabled"), bool) and not node.get("type"):
        cause = f"`{dotted(keys)}` has no `type`, and a bare `enabled` switches no server."
        remedy = "Repeat the server's whole entry, with `enabled` in it."
        code = "value-ignored" if node.value_of("enabled") else "restriction-ignored"
        loader.report(code, node.source, cause, remedy, "enabled", Key("mcp", name))
        return None
    return _server(loader, keys, name, node, "disabled", "enabled")


def _server(
    loader: Loader, keys: tuple[str, ...], name: str, node: Node, foreign: str, switch: str
) -> Node | None:
    block = Key("mcp", name)
    if ignored := node.get(foreign):
        cause = f"`{foreign}` does nothing in an entry of `{dotted(keys[:-1])}`."
        is_meant_off = ignored.value is (foreign == "disabled")
        code = "restriction-ignored" if is_meant_off else "other-form-key"
        remedy = f"Use `{switch}` here, with the opposite value."
        loader.report(code, ignored.source, cause, remedy, foreign, block)
        node = node.without(foreign)
    shape = schema.SERVER if switch == "disabled" else schema.OLD_SERVER
    return checked(loader, keys, node, shape, block)
