"""The keys of OpenCode 2, which this version translates. Of two forms, the older wins."""

from __future__ import annotations

from collections.abc import Callable

from mkdocs_harness.model import Key, Kind
from mkdocs_harness.model.paths import is_url
from mkdocs_harness.opencode import schema
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.mistakes import cause_of, dotted, report_fault
from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.syntax.shapes import (
    ANYTHING,
    BOOLEAN,
    COUNT,
    Fault,
    Shape,
    conform,
    each,
    fits,
    invalid,
    record,
)

_AGENT = record(schema.NEWER_AGENT_KEYS)
_COMMAND = record(schema.NEWER_COMMAND_KEYS, required=("template",))
_SWITCHES = {
    **each(BOOLEAN, "disabled", "codemode"),
    "enabled": ANYTHING,
    "timeout": record(schema.TIMEOUTS),
}
_SERVER = schema.mcp_server(_SWITCHES, schema.NEWER_OAUTH)
_OAUTH_RENAMED = {
    "client_id": "clientId",
    "client_secret": "clientSecret",
    "callback_port": "callbackPort",
    "redirect_uri": "redirectUri",
}
_AGENT_RENAMED = {"system": "prompt", "disabled": "disable"}
_MOVED = (
    (("snapshots",), ("snapshot",), BOOLEAN),
    (("media",), ("attachment",), schema.ATTACHMENT),
    (("experimental", "subagent_depth"), ("subagent_depth",), COUNT),
    (("compaction", "keep", "tokens"), ("compaction", "preserve_recent_tokens"), COUNT),
    (("compaction", "buffer"), ("compaction", "reserved"), COUNT),
)


def translate(loader: Loader, config: Node) -> Node:
    """One config file in the older form."""
    config = _without_permissions(loader, config)
    for new, old, shape in _MOVED:
        if (node := config.get(*new)) and fits(node, shape):
            config = _put(config, new[:2], None)
            config = config if config.get(*old) else _put(config, old, node)
    if config.get("experimental", "todo"):  # it keeps on OpenCode 2 a tool that 1 always has
        config = _put(config, ("experimental", "todo"), None)
    if (model := config.get("model")) and fits(model, schema.MODEL):
        config = config.plus({"model": schema.with_plain_model(config).members["model"]})
    if (skills := config.get("skills")) and fits(skills, schema.TEXTS):
        paths = skills.holding([one for one in skills.elements if not is_url(one.value)])
        urls = skills.holding([one for one in skills.elements if is_url(one.value)])
        config = config.plus({"skills": skills.holding({"paths": paths, "urls": urls})})
    config = _entries(loader, config, ("agents",), "agent", _agent)
    config = _entries(loader, config, ("commands",), "command", _command)
    return _servers(loader, config)


def _put(node: Node, keys: tuple[str, ...], value: Node | None) -> Node:
    """Set a key in maps that exist or, with None, remove it."""
    if keys[1:]:
        value = _put(node.members[keys[0]], keys[1:], value)
    return node.plus({keys[0]: value}) if value else node.without(keys[0])


def _without_permissions(loader: Loader, config: Node) -> Node:
    for key in ("agent", "agents", "mode"):
        if entries := config.members_of(key).items():
            kept = {name: _reject_permissions(loader, (key, name), one) for name, one in entries}
            config = config.plus({key: config.members[key].holding(kept)})
    return _reject_permissions(loader, (), config)


def _reject_permissions(loader: Loader, keys: tuple[str, ...], owner: Node) -> Node:
    node = owner.get("permissions")
    if node is None:
        return owner
    cause = f"`{dotted((*keys, 'permissions'))}` is a key of OpenCode 2, which version 1 rejects."
    remedy = "Its rules count only under `permission`, as a map of tools to their actions."
    if keys[:1] == ("agents",):
        remedy += " Move the agent from `agents` to `agent`, where that key counts."
    block = Key("agent", keys[1]) if keys else None
    loader.report("permissions-plural", node, cause, remedy, "permissions", block)
    return owner.without("permissions")


def _entries(
    loader: Loader,
    config: Node,
    keys: tuple[str, ...],
    kind: Kind,
    as_older: Callable[[Loader, Key, tuple[str, ...], Node], Node | None],
) -> Node:
    """Move the entries under `keys` to the section of the older form, which `kind` names."""
    section = config.get(*keys)
    if not section or not section.is_map:
        return config
    config = _put(config, keys, None)
    older = config.get(kind) or section.holding({})
    added = {}
    for name, entry in section.members.items():
        block, where = Key(kind, name), (*keys, name)
        if winner := older.get(name):
            cause = (
                f"`{dotted(where)}` is dropped whole, because `{kind}` has an entry of that name."
            )
            remedy = f"Move what it needs into `{kind}.{name}`, and remove it."
            related = (winner.source,)
            loader.report("duplicate-name", entry, cause, remedy, name, block, related)
        elif translated := as_older(loader, block, where, entry):
            added[name] = translated
    return config.plus({kind: older.plus(added)}) if older.is_map else config


def _checked(
    loader: Loader, block: Key, keys: tuple[str, ...], entry: Node, shape: Shape
) -> Node | None:
    faults: list[Fault] = []
    kept = conform(entry, shape, faults, keys)
    if wrong := invalid(faults):
        cause = f"{cause_of(wrong[0])} OpenCode drops the whole entry."
        report_fault(loader, "entry-invalid", wrong[0], cause, block)
        return None
    for fault in faults:
        key = fault.keys[-1]
        cause = f"`{key}` is dropped from an entry of `{dotted(keys[:-1])}`, a key of OpenCode 2."
        remedy = f"Move `{block.id}` under `{block.kind}`, or remove `{key}`."
        meant = "system" if (block.kind, key) == ("agent", "prompt") else None
        remedy = "There, the key is `system`." if meant else remedy
        loader.report("v2-key-dropped", fault.node, cause, remedy, key, block, meant=meant)
    return kept


def _command(loader: Loader, block: Key, keys: tuple[str, ...], entry: Node) -> Node | None:
    kept = _checked(loader, block, keys, entry, _COMMAND)
    return kept and schema.with_plain_model(kept)


def _agent(loader: Loader, block: Key, keys: tuple[str, ...], entry: Node) -> Node | None:
    kept = _checked(loader, block, keys, entry, _AGENT)
    if kept is None:
        return None
    members = {_AGENT_RENAMED.get(key, key): node for key, node in kept.members.items()}
    if body := kept.get("request", "body"):
        members["options"] = body
    return schema.with_plain_model(kept.holding(members).without("request"))


def _servers(loader: Loader, config: Node) -> Node:
    if (section := config.get("mcp")) and section.is_map:
        entries = {
            name: _as_older_server(entry) if _is_newer_server(entry) else entry
            for name, entry in section.members.items()
            if not (name == "timeout" and _is_timeouts(entry))
        }
        config = config.plus({"mcp": section.holding(entries)})
    if (servers := config.get("mcp", "servers")) and _is_envelope(servers):
        return _entries(loader, config, ("mcp", "servers"), "mcp", _server)
    return config


def _is_envelope(node: Node) -> bool:
    """Whether a map is the section of that name, and not a server that happens to have it."""
    marks = (node.get("type"), node.get("enabled"))
    return node.is_map and all(mark is None or mark.is_map for mark in marks)


def _is_timeouts(node: Node) -> bool:
    has_only_strangers = node.members and schema.TIMEOUTS.keys().isdisjoint(node.members)
    return _is_envelope(node) and fits(node, record(schema.TIMEOUTS)) and not has_only_strangers


def _is_newer_server(entry: Node) -> bool:
    has_newer_key = (
        entry.get("disabled")
        or entry.get("codemode")
        or isinstance(entry.value_of("timeout"), dict)
        or any(key in _OAUTH_RENAMED for key in entry.members_of("oauth"))
    )
    return bool(has_newer_key) and fits(entry, _SERVER)


def _server(loader: Loader, block: Key, keys: tuple[str, ...], entry: Node) -> Node | None:
    if isinstance(entry.value_of("enabled"), bool) and not entry.get("disabled"):
        return entry
    kept = _checked(loader, block, keys, entry, _SERVER)
    return kept and _as_older_server(kept)


def _as_older_server(entry: Node) -> Node:
    if (disabled := entry.get("disabled")) and not entry.get("enabled"):
        entry = entry.plus({"enabled": disabled.holding(not disabled.value)})
    if (oauth := entry.get("oauth")) and oauth.is_map:
        # Any other key is dropped unchecked, even one of the older form.
        known = schema.NEWER_OAUTH.keys or ()
        kept = {_OAUTH_RENAMED.get(k, k): v for k, v in oauth.members.items() if k in known}
        entry = entry.plus({"oauth": oauth.holding(kept)})
    return entry.without("disabled", "codemode", "timeout")
