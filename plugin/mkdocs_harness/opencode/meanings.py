"""What each config key is for, in a line."""

from __future__ import annotations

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
    "experimental": "A feature that may change in any version.",
    "experimental.primary_tools": "Tools that subagents lose.",
}


def meaning(keys: tuple[str, ...]) -> str:
    return _MEANINGS.get(".".join(keys[:2])) or _MEANINGS.get(keys[0], "")
