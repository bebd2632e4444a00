"""Values that a server or a provider is meant to get from each person, and never does."""

from __future__ import annotations

import re
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.models import providers
from mkdocs_harness.analysis.supplies import Supply, entry_of
from mkdocs_harness.model import Block, McpServer, Problem
from mkdocs_harness.opencode.credentials.places import what_it_holds
from mkdocs_harness.syntax.jsonc import JsoncError, parse_jsonc
from mkdocs_harness.syntax.nodes import Node, leaves
from mkdocs_harness.text.secrets import is_secret_name, mask

_SHELLS_VARIABLE = re.compile(r"\$\{[A-Z_][A-Z0-9_]*(?::-[^}]*)?\}|(?:^| )\$[A-Z_][A-Z0-9_]*$")
# Narrower than what masking takes for a stand-in: a path, or "password", may well be the value.
_BLANK = re.compile(r"(?i)^(?:Bearer )?(?:$|your[-_ ]|<.*>$|change.?me$|replace[-_ ])")


class Unpassed(NamedTuple):
    """A server's variables that stand under a key that OpenCode ignores."""

    server: McpServer
    problem: Problem
    names: list[str]


@derived
def unpassed_variables(analysis: Analysis) -> list[Unpassed]:
    servers = {one.key: one for one in analysis.harness.mcp.values() if one.enabled}
    return [
        Unpassed(servers[one.block], one, _keys_of(analysis, one))
        for one in analysis.harness.problems
        if one.code == "misspelt-key" and one.meant == "environment" and one.block in servers
    ]


@derived
def unfilled_values(analysis: Analysis) -> list[Supply]:
    """Those of servers and providers that are a blank to fill in, or a shell's `${NAME}`."""
    harness, tree = analysis.harness, analysis.tree
    users: dict[tuple[str, str], Block | str] = {
        **{("provider", name): f"provider.{name}" for name in providers(analysis)},
        **{("mcp", name): server for name, server in harness.mcp.items() if server.enabled},
    }
    roots = (_parsed(path, tree.read(path) if tree else None) for path in harness.config_files)
    return [
        Supply("env", mask(keys[-1]), node.source, user)
        for root in filter(None, roots)
        for keys, node in leaves(root)
        if (user := users.get(entry_of(keys))) and what_it_holds(keys) == "private"
        if _is_unfilled(keys[-1], str(node.value), is_of_server=not isinstance(user, str))
    ]


def _is_unfilled(name: str, value: str, *, is_of_server: bool) -> bool:
    """A model server that wants no key is often given a made-up one."""
    if _SHELLS_VARIABLE.search(value):
        return True
    return is_of_server and is_secret_name(name) and bool(_BLANK.search(value))


def _parsed(path: str, text: str | None) -> Node | None:
    """As it is typed: the harness keeps neither a private value nor an ignored key."""
    try:
        return parse_jsonc(path, text).root if text else None
    except JsoncError:  # it is JSON only once its placeholders are filled
        return None


def _keys_of(analysis: Analysis, problem: Problem) -> list[str]:
    span = problem.span
    text = analysis.tree.read(span.path) if span and analysis.tree else None
    root = _parsed(span.path, text[span.start : span.end]) if span and text else None
    return [mask(key) for key in root.members] if root else []
