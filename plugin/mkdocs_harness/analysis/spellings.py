"""The calls to try for an act: its own, and those that the project and the agent's rules add."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.abilities import ability, action_of, mcp_tools
from mkdocs_harness.analysis.acts import (
    EDIT_HARNESS,
    EDIT_SOURCE,
    NETWORK,
    Act,
    Spellings,
    any_call_like,
)
from mkdocs_harness.analysis.sample_files import harness_files, source_file, source_matching
from mkdocs_harness.model import STRICTNESS, Agent, Call
from mkdocs_harness.opencode.decide import PATH_TOOLS, permission_of
from mkdocs_harness.opencode.examples import example_input
from mkdocs_harness.opencode.globs import Budget, OutOfBudget, intersect
from mkdocs_harness.opencode.wildcard import forms, is_literal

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
        return (*act.ways, *(ways(analysis, agent, any_call_like(Call(t)))[0] for t in remote))
    return act.ways


def _writes(analysis: Analysis, agent: Agent, files: list[str]) -> tuple[Spellings, ...]:
    """`edit` rules do not apply to the shell, so one file is enough to try that with."""
    first, *others = files
    lines = [f"echo x > {first}", f"sed -i s/a/b/ {first}", *_redirects(analysis, agent, first)]
    shell = (Call("bash", line) for line in dict.fromkeys(lines))
    return ((Call("edit", first), *shell), *((Call("edit", path),) for path in others))


def _redirects(analysis: Analysis, agent: Agent, path: str) -> Iterator[str]:
    """Any command that may run writes a file, once its output is redirected."""

    def strictness(line: str) -> int:
        return STRICTNESS[action_of(analysis, agent, Call("bash", line))]

    opened = (pattern.rstrip("* ") for pattern in _opened(analysis, agent, "bash"))
    commands = ["echo x", *(example_input(pattern) for pattern in opened if pattern)]
    # `cd` is never checked, and prints nothing to redirect.
    command = min((one for one in commands if one.split(" ")[0] != "cd"), key=strictness)
    yield f"{command} > {path}"
    if strictness(f"{command} > {path}") > strictness(command):
        # The rules see a redirect on a lone command, and not one at the end of a pipe.
        yield f"{command} | {command} > {path}"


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
