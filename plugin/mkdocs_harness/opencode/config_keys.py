"""What each key of the config is for, and which changes of one are known to be harmless."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Harness
from mkdocs_harness.opencode.dialect import dialect_of
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.mistakes import PROVIDER_OPTIONS, SKILL_NOTES, TERMINAL_KEYS
from mkdocs_harness.syntax.nodes import Keys, Node, data_of, leaves

_MEANINGS = {
    "$schema": "Lets editors check this file. OpenCode does not use it.",
    "shell": "The shell that runs commands.",
    "model": "The model of every agent that names none.",
    "small_model": "The model for light work, such as session titles.",
    "default_agent": "The agent that a new session starts with.",
    "username": "The name shown in conversations.",
    "snapshot": "Whether file changes are recorded, so that they can be undone.",
    "share": "Whether conversations can be shared by a public link.",
    "autoshare": "The older switch for sharing each new conversation.",
    "autoupdate": "Whether OpenCode updates itself.",
    "logLevel": "How much OpenCode logs.",
    "layout": "The older setting for the terminal's layout.",
    "instructions": "Files added to every system prompt.",
    "enabled_providers": "The only providers whose models can be used.",
    "disabled_providers": "Providers whose models cannot be used.",
    "plugin": "Plugins to load, from npm or a path.",
    "subagent_depth": "How many levels of subagents may be started.",
    "formatter": "Programs that format a file after an edit.",
    "lsp": "Language servers that report on edited files.",
    "provider": "How to reach a model provider, and its models.",
    "skills": "More places to load skills from.",
    "skills.paths": "More folders to load skills from.",
    "skills.urls": "Addresses to download skills from.",
    "references": "Folders or repositories that agents may consult.",
    "reference": "Folders or repositories that agents may consult.",
    "watcher": "Paths that OpenCode's file watcher skips.",
    "server": "Where `opencode serve` listens.",
    "attachment": "Limits on attached images.",
    "enterprise": "The organisation's own OpenCode service.",
    "tool_output": "Where a tool's long output is cut.",
    "compaction": "How a conversation is shortened when the context fills.",
    "compaction.auto": "Whether a conversation is summarised when the context fills.",
    "compaction.prune": "Whether old tool output is dropped to save context.",
    "compaction.reserved": "Tokens kept free for summarising.",
    "plugins": "Plugins to load, from npm or a folder. `-ID` turns one off.",
    "providers": "How to reach a model provider, and its models.",
    "snapshots": "Whether file changes are recorded, so that they can be undone.",
    "media": "Limits on attached images.",
    "update": "Whether OpenCode updates itself.",
    "timezone": "The time zone of schedules.",
    "websearch": "Who searches the web. `false` removes the tool.",
    "worktree": "Where new git worktrees go.",
    "warming": "Whether an idle session keeps the provider's cache warm.",
    "experimental.subagent_depth": "How many levels of subagents may be started.",
    "experimental.todo": "Whether agents have the `todowrite` tool.",
    "experimental": "A feature that may change in any version.",
    "experimental.primary_tools": "Tools that subagents lose.",
}


def meaning(keys: tuple[str, ...]) -> str:
    return _MEANINGS.get(".".join(keys[:2])) or _MEANINGS.get(keys[0], "")


def _under(parent: str, *names: str) -> tuple[Keys, ...]:
    """These keys, with all that is below them. In `parent`, a star is any one name."""
    return tuple((*parent.split(), name) for name in names)


# These become blocks and rules, which are compared in their place.
_BLOCKS = (
    *_under("", "permission", "tools", "agent", "mode", "command", "commands", "mcp", "plugin"),
    *_under("", "$schema", "default_agent", "instructions"),
    *_under("agents *", "description", "system", "model", "mode", "hidden", "disabled"),
    *_under("agents *", "steps", "color"),
)
_HARMLESS = (
    # What follows from these is compared.
    *_under("", "subagent_depth", "skills"),
    *_under("experimental", "subagent_depth", "primary_tools"),
    # Which model answers, and how.
    *_under("", "model", "small_model", "compaction", "tool_output", "attachment", "media"),
    *_under("provider *", "name"),
    *_under("provider * options", "timeout", "headerTimeout", "chunkTimeout", "setCacheKey"),
    *_under("provider * models *", "id", "name", "family", "release_date", "status", "cost"),
    *_under("provider * models *", "limit", "modalities", "attachment", "reasoning", "temperature"),
    *_under("provider * models *", "tool_call", "interleaved", "options", "variants"),
    # Less of OpenCode 2's form, where a model's settings and variants can hold an address.
    *_under("providers *", "name"),
    *_under("providers * models *", "name", "family", "status", "cost", "limit"),
    # Comfort.
    *_under("", *TERMINAL_KEYS, "username", "layout", "logLevel", "autoupdate", "watcher"),
    *_under("", "update"),
    *_under("experimental", "disable_paste_summary", "mcp_timeout"),
    *_under("references *", "description", "hidden"),
)
_SHARING = ("disabled", "manual", "auto")
_PROGRAMS = ("formatter", "lsp")


def unmasked_config(tree: Tree, harness: Harness) -> Node:
    """The config files merged, with the secrets and unknown keys that the harness leaves out.

    It is for comparing, and none of its values may be shown.
    """
    dialect = dialect_of(harness.generation.number)
    return dialect.merge_unmasked(Loader(tree, dialect, masks=False), harness.config_files)


def changed_keys(before: Node, after: Node) -> Iterator[Keys]:
    """The settings that were set, unset or changed, less those that make up blocks and rules."""
    old, new = (dict(leaves(config)) for config in (before, after))
    for keys in dict.fromkeys([*new, *old]):
        was, now = data_of(old.get(keys)), data_of(new.get(keys))
        is_empty = was in (None, {}) and now in (None, {})
        if was != now and not is_empty and not _is_among(keys, _BLOCKS):
            yield keys


def is_harmless(keys: Keys, before: Node, after: Node) -> bool:
    return _is_among(keys, _HARMLESS) or _narrows(keys, before, after)


def is_harmless_field(key: str, values: Iterable[Any]) -> bool:
    """For a key of an agent that OpenCode only passes on to the model's provider.

    A plain value is a note or a dial. A structure may be rules or hooks for whoever else reads it.
    """
    if key in PROVIDER_OPTIONS or key in SKILL_NOTES:
        return True
    for one in values:
        if key == "options" and isinstance(one, dict):
            if not all(is_harmless_field(name, [member]) for name, member in one.items()):
                return False
        elif any(isinstance(part, dict) for part in (one if isinstance(one, list) else [one])):
            return False
    return True


def _narrows(keys: Keys, before: Node, after: Node) -> bool:
    section = keys[0]
    was, now = data_of(before.get(*keys)), data_of(after.get(*keys))
    if keys == ("share",):
        was, now = was or "manual", now or "manual"
        return was in _SHARING and now in _SHARING[: _SHARING.index(was) + 1]
    if keys in (("autoshare",), ("experimental", "openTelemetry")):
        return not now
    if keys == ("policies",):
        return _only_denies_more(was or [], now or [])
    if keys == ("disabled_providers",):
        return _is_within(was or [], now)
    if keys == ("enabled_providers",):
        return isinstance(now, list) and (was is None or _is_within(now, was))
    if section in _PROGRAMS and data_of(after.get(section)) is False:
        return True
    if section in (*_PROGRAMS, "references", "reference") and keys[1:]:
        was_off, is_off = (data_of(one.get(*keys[:2], "disabled")) for one in (before, after))
        is_gone = after.get(*keys[:2]) is None and not was_off
        return is_gone or (section in _PROGRAMS and is_off is True)
    return False


def _only_denies_more(was: Any, now: Any) -> bool:
    """The last match wins, so to add a deny or to drop an allow lets nothing more through."""
    if not (_are_policies(was) and _are_policies(now)):
        return False
    left = list(was)
    for policy in now:
        while left and left[0] != policy and left[0]["effect"] == policy["effect"] == "allow":
            del left[0]
        if left and left[0] == policy:
            del left[0]
        elif policy["effect"] != "deny":
            return False
    return all(one["effect"] == "allow" for one in left)


def _are_policies(items: Any) -> bool:
    """OpenCode 1 does not know the key, so there it may hold anything."""
    are_maps = isinstance(items, list) and all(isinstance(one, dict) for one in items)
    return are_maps and all("effect" in one for one in items)


def _is_within(some: Any, others: Any) -> bool:
    are_lists = isinstance(some, list) and isinstance(others, list)
    return are_lists and all(one in others for one in some)


def _is_among(keys: Keys, patterns: Iterable[Keys]) -> bool:
    return any(
        len(pattern) <= len(keys)
        and all(part in ("*", key) for part, key in zip(pattern, keys, strict=False))
        for pattern in patterns
    )
