"""Changes of the config's keys that belong to no block, and of its private values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Risk,
    Side,
    Subject,
    place,
    subject_of,
)
from mkdocs_harness.changes.values import differing, from_to, setting_place, shown
from mkdocs_harness.model import Fact
from mkdocs_harness.opencode.syntax.jsonc import parse_jsonc
from mkdocs_harness.opencode.syntax.nodes import Node, leaves
from mkdocs_harness.text.encoding import BOM
from mkdocs_harness.text.secrets import MASK

Keys = tuple[str, ...]

_REPORTED_BY_EFFECT = ("$schema", "default_agent", "instructions")
# These run a program, or decide who gets to see a conversation.
_RISKY_SECTIONS = (
    "formatter",
    "lsp",
    "shell",
    "share",
    "autoshare",
    "server",
    "enterprise",
    "plugin",
)
_RISKY_KEYS = ("baseURL", "api", "npm", "urls")


def config_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    for keys, was, now in differing(_settings(before), _settings(after)):
        wording = f"Changed {WHO} {from_to(was, now)}."
        cause = "model" if keys == ("model",) else keys[0]
        details = setting_place(was, now)
        yield Change(_subject(keys), "changed", _risk(keys), wording, details, cause)


def private_value_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """A key, header or variable never enters the model, so the files themselves are compared."""
    for path in after.harness.config_files:
        old, new = _as_typed(before, path), _as_typed(after, path)
        edited = (keys for keys in new if keys in old and _value(old[keys]) != _value(new[keys]))
        for keys in (keys for keys in edited if _looks_alike(before, after, keys)):
            server = after.harness.mcp.get(keys[1]) if keys[0] == "mcp" else None
            subject = subject_of(server) if server else _subject(keys)
            wording = f"Changed a value of {WHO} that is not shown, as it may be secret."
            yield Change(subject, "changed", "high", wording, place(new[keys].source))


def _settings(side: Side) -> dict[Keys, Fact[Any]]:
    config = side.harness.config
    found = {k: v for k, v in config.items() if k[0] not in _REPORTED_BY_EFFECT and v.value != {}}
    # Plugins are blocks, so only the entries that give one options are of interest.
    plugins = found.pop(("plugin",), Fact(()))
    entries = plugins.value if isinstance(plugins.value, list) else ()
    if options := [entry[1:] for entry in entries if isinstance(entry, list)]:
        found["plugin", "options"] = replace(plugins, value=options)
    return found


def _subject(keys: Keys) -> Subject:
    return Subject("config", ".".join(keys))


def _risk(keys: Keys) -> Risk:
    return "high" if keys[0] in _RISKY_SECTIONS or keys[-1] in _RISKY_KEYS else "medium"


def _as_typed(side: Side, path: str) -> dict[Keys, Node]:
    root = parse_jsonc(path, (side.tree.read(path) or "").removeprefix(BOM)).root
    return dict(leaves(root)) if root else {}


def _value(node: Node) -> object:
    if node.is_map:
        return {key: _value(member) for key, member in node.members.items()}
    return [_value(element) for element in node.elements] or node.value


def _looks_alike(before: Side, after: Side, keys: Keys) -> bool:
    """Whether the model holds a masked value there, and the same on both sides."""
    was, now = (shown(_held(side, keys)) for side in (before, after))
    return was == now and MASK in (now or "")


def _held(side: Side, keys: Keys) -> Fact[Any] | None:
    if keys[0] == "mcp" and keys[2:] and (server := side.harness.mcp.get(keys[1])):
        return server.fields.get(keys[2])
    return side.harness.config.get(keys)
