"""What an agent has that its other limits do not bind. Ask here before saying that it cannot."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterable, Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import ability, action_of, lookalike, mcp_tools
from mkdocs_harness.analysis.security.delegation import (
    DelegationRules,
    reachable_with,
    starting_point,
)
from mkdocs_harness.model import Agent, Call

# How each runner is given a shell line: as a word, or in code. The rules see only the runner.
_BY_WORD = {
    **{name: f"{name} -c {{}}" for name in ("sh", "bash", "zsh", "npx", "npm exec")},
    **{
        name: f"{name} sh -c {{}}"
        for name in (
            *("pnpm exec", "yarn exec", "uv run", "poetry run", "pipenv run", "bundle exec"),
            *("env", "xargs", "sudo", "time", "nohup"),
        )
    },
    "eval": "eval {}",
    "bun exec": "bun exec {}",
    "timeout": "timeout 60 sh -c {}",
    "find": "find . -maxdepth 0 -exec sh -c {} ';'",
}
_BY_CODE = {
    "python": ("python -c", "import os; os.system({})"),
    "python3": ("python3 -c", "import os; os.system({})"),
    "uvx": ("uvx python -c", "import os; os.system({})"),
    "node": ("node -e", "child_process.execSync({})"),
    "perl": ("perl -e", "system({})"),
    "ruby": ("ruby -e", "system({})"),
    "awk": ("awk", "BEGIN {{ system({}) }}"),
}
_ANY_LINE = "./any-program"


def through_runners(analysis: Analysis, line: str) -> Iterator[tuple[str, Call]]:
    """Each runner, with the call in which it runs a line."""
    shell = analysis.harness.toolset.shell
    for name, form in _BY_WORD.items():
        yield name, Call(shell, form.format(shlex.quote(line)))
    for name, (start, code) in _BY_CODE.items():
        yield name, Call(shell, f"{start} {shlex.quote(code.format(json.dumps(line)))}")


def runners(analysis: Analysis, agent: Agent, as_child: bool | None = None) -> tuple[str, ...]:
    """The entries of its allow-list that run any command, and so make the list an open shell."""
    return _runners(analysis, lookalike(analysis, agent), as_child)


def runners_of(analysis: Analysis, agents: Iterable[Agent]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for agent in agents for name in runners(analysis, agent)))


@derived
def _runners(analysis: Analysis, agent: Agent, as_child: bool | None) -> tuple[str, ...]:
    able = ability(analysis, agent, analysis.harness.toolset.shell, as_child)
    if able.general == "allow" or able.level != "limited":
        return ()
    tried = through_runners(analysis, _ANY_LINE)
    return tuple(n for n, call in tried if action_of(analysis, agent, call, as_child) == "allow")


def unjudged_tools(
    analysis: Analysis, agent: Agent, as_child: bool | None = None
) -> tuple[str, ...]:
    """The custom and MCP tools that it is offered. Any may run a command or write a file."""
    return _unjudged(analysis, lookalike(analysis, agent), as_child)


@derived
def _unjudged(analysis: Analysis, agent: Agent, as_child: bool | None) -> tuple[str, ...]:
    tools = (*analysis.harness.tools, *mcp_tools(analysis))
    return tuple(one for one in tools if ability(analysis, agent, one, as_child).level != "denied")


def unjudged_in_reach(analysis: Analysis, agents: Iterable[Agent]) -> tuple[str, ...]:
    """Those of some agents, and of each that they can hand work to."""
    found: dict[str, None] = {}
    for agent in agents:
        handed = _handed(analysis, *starting_point(analysis, agent))
        found |= dict.fromkeys((*unjudged_tools(analysis, agent), *handed))
    return tuple(found)


@derived
def _handed(analysis: Analysis, rules: DelegationRules, depth: int) -> tuple[str, ...]:
    if not (analysis.harness.tools or mcp_tools(analysis)):
        return ()
    children = (one.agent for one in reachable_with(analysis, rules, depth).values())
    return tuple(dict.fromkeys(t for one in children for t in unjudged_tools(analysis, one, True)))
