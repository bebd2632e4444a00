"""Values that a server or a provider is meant to get from each person, and never does."""

from __future__ import annotations

import re
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.models import providers
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.set_up_guides import VARIABLE_NAME, set_up_guides
from mkdocs_harness.analysis.supplies import Supply, entry_of, is_in_a_home, supplies
from mkdocs_harness.language.launch_lines import is_script
from mkdocs_harness.model import Agent, Block, Command, McpServer, Problem, Source
from mkdocs_harness.opencode.credentials.places import what_it_holds
from mkdocs_harness.syntax.jsonc import JsoncError, parse_jsonc
from mkdocs_harness.syntax.nodes import Node, leaves
from mkdocs_harness.text.secrets import is_secret_name, mask

_SHELLS_VARIABLE = re.compile(r"\$\{[A-Z_][A-Z0-9_]*(?::-[^}]*)?\}|(?:^| )\$[A-Z_][A-Z0-9_]*$")
_IN_SHELLS = re.compile(r"(?:^| )\$\{?([A-Z]+(?:_[A-Z0-9]+)+)\b")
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
    """Those of models, servers and providers that are a blank, or a shell's `${NAME}`."""
    harness = analysis.harness
    models = [(one.model, one) for one in harness.blocks() if isinstance(one, Agent | Command)]
    return [
        Supply("env", name, model.source, user)
        for model, user in (*models, *((harness.setting(x), x) for x in ("model", "small_model")))
        if model and not model.written
        for name in re.findall(r"\$\{(\w+)", str(model.value))
    ] + [
        one._replace(name=mask(next(iter(_IN_SHELLS.findall(value)), one.name)))
        for one, value in _private_values(analysis)
        if _is_unfilled(one.name, value, is_of_server=not isinstance(one.needed_by, str))
    ]


@derived
def personal_values(analysis: Analysis) -> list[Supply]:
    """The variables that are set to a path on one person's machine."""
    return [
        one._replace(kind="path")
        for one, value in _private_values(analysis)
        if is_in_a_home(value.rpartition(":")[2])
    ]


@derived
def unnamed_keys(analysis: Analysis) -> list[Supply]:
    """Those that a server seems to want, where its entry names none.

    Its own script has the name, or a guide or a sample `.env` has one that starts as the server's.
    """
    guides = [one.path for one in set_up_guides(analysis)]
    found: dict[tuple[str, McpServer], Supply] = {}
    for server in keyless_servers(analysis):
        scripts = [one.removeprefix("./") for one in server.command if is_script(one)]
        words = tuple(f"{one}_" for one in re.split(r"[\W_]+", server.name.upper()) if one != "MCP")
        for path in (*filter(analysis.harness.paths.has_file, scripts), *guides):
            for number, line in enumerate(text_of(analysis, path).split("\n"), 1):
                for name in filter(is_secret_name, VARIABLE_NAME.findall(line)):
                    if name.startswith(words) or (path in scripts and "env" in line):
                        supply = Supply("env", mask(name), Source(path, number), server)
                        found.setdefault((name, server), supply)
    return list(found.values())


@derived
def keyless_servers(analysis: Analysis) -> list[McpServer]:
    """Those to which the config passes nothing that may be a key."""
    given = {one.needed_by for one in supplies(analysis) if one.kind in ("env", "service")}
    given.update(one.server for one in unpassed_variables(analysis))
    return [
        server
        for server in analysis.harness.mcp.values()
        if server.enabled and server.type and server not in given
        if not any(map(is_secret_name, (*server.environment, *server.headers)))
    ]


def _private_values(analysis: Analysis) -> list[tuple[Supply, str]]:
    """Each with its value, which must not be shown."""
    harness, tree = analysis.harness, analysis.tree
    users: dict[tuple[str, str], Block | str] = {
        **{("provider", name): f"provider.{name}" for name in providers(analysis)},
        **{("mcp", name): server for name, server in harness.mcp.items() if server.enabled},
    }
    roots = (_parsed(path, tree.read(path) if tree else None) for path in harness.config_files)
    return [
        (Supply("env", mask(keys[-1]), node.source, user), str(node.value))
        for root in filter(None, roots)
        for keys, node in leaves(root)
        if (user := users.get(entry_of(keys))) and what_it_holds(keys) == "private"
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
