"""A page for each plugin, custom tool and MCP server."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.analysis.security.abilities import known_agents, tool_users
from mkdocs_harness.analysis.versions import is_pinned, npm_name, unpinned_package
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Block, Hook, McpServer, Permission, Plugin, Tool
from mkdocs_harness.opencode.dialect import Dialect, HookPoint, is_experimental
from mkdocs_harness.permissions.wildcards import matches
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context, block_pages

_PROMPTS = ("agent", "command", "skill", "rule", "instructions")


def plugins(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "plugin", "Plugins", _plugin)


def tools(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "tool", "Custom tools", _tool, scripts=book.harness.helper_scripts)


def servers(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "mcp", "MCP servers", _server, _offered)


def _plugin(book: Handbook, plugin: Plugin) -> Context:
    hooks = [(hook, _use_of(book.analysis.dialect, hook)) for hook in plugin.hooks]
    return {
        "hooks": hooks,
        "package": "" if plugin.code else npm_name(plugin.spec),
        "is_pinned": is_pinned(plugin.spec or ""),
        "is_skipped": plugin not in loaded_plugins(book.analysis),
        "experimental": [hook for hook in plugin.hooks if is_experimental(hook.name)],
        "tools": [book.harness.tools[name] for name in plugin.tools if name in book.harness.tools],
    }


def _use_of(dialect: Dialect, hook: Hook) -> str:
    if not hook.called:
        return dialect.why_never_called(hook.name)[0]
    return (dialect.hook(hook.name) or HookPoint()).about


def _tool(book: Handbook, tool: Tool) -> Context:
    return {"plugin": book.harness.plugins.get(tool.plugin or ""), **_access(book, tool.name)}


def _offered(book: Handbook, server: McpServer) -> Context:
    return _access(book, f"{server.tool_prefix}*")


def _server(book: Handbook, server: McpServer) -> Context:
    return {
        **_offered(book, server),
        "unpinned": unpinned_package(server),
        "rules": [
            same
            for same in group_by(_rules_on(book, server), lambda rule: rule.identity).values()
            if book.quotes(same[0].source)
        ],
        "is_idle": lambda rule: (
            not (
                rule.permission.startswith(server.tool_prefix)
                or "*" in rule.permission[:-1]
                or matches(rule.permission, f"{server.tool_prefix}x")
            )
        ),
        "spoken_of": _spoken_of(book, server) if book.is_complete else [],
    }


def _rules_on(book: Handbook, server: McpServer) -> Iterator[Permission]:
    """Those with its name in theirs, even if OpenCode knows no such tool."""
    rules = dict.fromkeys(rule for agent in book.agents for rule in agent.permissions)
    return (one for one in rules if one.source and _word(server).search(one.permission))


def _spoken_of(book: Handbook, server: McpServer) -> list[Block]:
    texts = ((one, one.text.content) for one in book.kinds if one.text and one.kind in _PROMPTS)
    word = _word(server)
    return [
        block
        for block, text in texts
        if server.name in text
        and any(
            word.search(line) and ("MCP" in line or server.tool_prefix in line)
            for line in text.split("\n")
        )
    ]


def _word(server: McpServer) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9-]){re.escape(server.name)}(?![a-z0-9-])")


def _access(book: Handbook, tool: str) -> Context:
    allowed = tool_users(book.analysis, tool)
    denied = [agent for agent in known_agents(book.analysis) if agent not in allowed]
    return {"allowed": allowed, "denied": denied}
