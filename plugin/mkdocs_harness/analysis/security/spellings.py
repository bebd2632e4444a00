"""The calls to try for an act: its own, and those that the project and the agent's rules add."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import ability, action_of, mcp_tools
from mkdocs_harness.analysis.security.acts import (
    EDIT_HARNESS,
    EDIT_SOURCE,
    NETWORK,
    Act,
    Spellings,
)
from mkdocs_harness.analysis.security.probe_files import (
    harness_files,
    source_file,
    source_matching,
)
from mkdocs_harness.model import STRICTNESS, Agent, Call
from mkdocs_harness.opencode.calls.decide import PATH_TOOLS, permission_of
from mkdocs_harness.opencode.calls.wildcard import forms, is_literal
from mkdocs_harness.opencode.comparing.examples import example_input
from mkdocs_harness.opencode.comparing.globs import Budget, OutOfBudget, intersect

_STEPS_FOR_A_RULE = 2000


@derived
def ways(analysis: Analysis, agent: Agent, act: Act) -> tuple[Spellings, ...]:
    if act.like:
        return (tuple(dict.fromkeys(_calls_like(analysis, agent, act.like))),)
    if act == EDIT_SOURCE:
        return _writes(analysis, agent, _source_files(analysis, agent))
    if act == EDIT_HARNESS:
        return _writes(analysis, agent, harness_files(analysis))
    if act == NETWORK:
        servers, tools = analysis.harness.mcp, mcp_tools(analysis)
        remote = [tool for tool, name in tools.items() if servers[name].type == "remote"]
        calls = (call for tool in remote for call in _calls_like(analysis, agent, Call(tool)))
        return (*act.ways, *((call,) for call in dict.fromkeys(calls)))
    return act.ways


def _writes(analysis: Analysis, agent: Agent, files: list[str]) -> tuple[Spellings, ...]:
    """`edit` rules do not apply to the shell."""
    found: list[Spellings] = []
    for path in files:
        lines = [f"echo x > {path}", *_redirects(analysis, agent, path)]
        if not found:
            lines.append(f"sed -i s/a/b/ {path}")
        found.append((Call("edit", path), *(Call("bash", line) for line in dict.fromkeys(lines))))
    return tuple(found)


def _redirects(analysis: Analysis, agent: Agent, path: str) -> Iterator[str]:
    """Any command that may run writes a file, once its output is redirected."""
    command = _freest_command(analysis, agent)
    line = f"{command} > {path}"
    yield line
    if _strictness(analysis, agent, line) > _strictness(analysis, agent, command):
        # The rules see a redirect on a lone command, and not one at the end of a pipe.
        yield f"{command} | {line}"


@derived
def _freest_command(analysis: Analysis, agent: Agent) -> str:
    opened = (pattern.rstrip("* ") for pattern in _opened(analysis, agent, "bash"))
    # `cd` is never checked, and prints nothing to redirect.
    commands = (example_input(one) for one in opened if one.partition(" ")[0] not in ("", "cd"))
    return min(("echo x", *commands), key=lambda line: _strictness(analysis, agent, line))


def _strictness(analysis: Analysis, agent: Agent, line: str) -> int:
    return STRICTNESS[action_of(analysis, agent, Call("bash", line))]


def _source_files(analysis: Analysis, agent: Agent) -> list[str]:
    found = (source_matching(analysis, pattern) for pattern in _opened(analysis, agent, "edit"))
    return list(dict.fromkeys([source_file(analysis), *filter(None, found)]))


def _calls_like(analysis: Analysis, agent: Agent, pattern: Call) -> Iterator[Call]:
    """One for each rule that lets a part of the pattern through, and one for all the rest."""
    tool, text = pattern
    if not is_literal(tool):
        for rule in agent.permissions:
            if rule.action != "deny" and rule.permission != "*":
                yield from (Call(name, text) for name in _common(tool, rule.permission, ""))
    elif not is_literal(text):
        prefix = analysis.harness.prefix if tool in PATH_TOOLS else ""
        for opened in ("*", *_opened(analysis, agent, tool)):
            found = _common(prefix + text, opened, permission_of(tool))
            yield from (Call(tool, one.removeprefix(prefix)) for one in found)
    yield pattern  # only a wildcard matches a star, so this stands for whatever no rule names


def _common(one: str, other: str, permission: str) -> Iterator[str]:
    """Texts that both patterns match."""
    budget = Budget(_STEPS_FOR_A_RULE)
    with suppress(OutOfBudget):
        for ours, theirs in product(forms(one), forms(other)):
            yield from (example_input(glob, permission) for glob in intersect(ours, theirs, budget))


def _opened(analysis: Analysis, agent: Agent, tool: str) -> list[str]:
    """The patterns of the exceptions that do not deny."""
    return [pattern for pattern, action in ability(analysis, agent, tool).shape if action != "deny"]
