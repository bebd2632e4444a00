"""What OpenCode does with one tool call: allow it, ask, or deny it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from mkdocs_harness.model import STRICTNESS, Agent, Call, Harness, Permission, Ruling, Verdict
from mkdocs_harness.opencode.calls.machine import ANY_MACHINE, Machine
from mkdocs_harness.opencode.calls.rulebook import rulebook
from mkdocs_harness.opencode.calls.shell import split

EDIT_TOOLS = ("edit", "write", "apply_patch")
PATH_TOOLS = ("read", *EDIT_TOOLS)
# Their input is matched as it is. For the rest, MCP tools too, the text is a literal `*`.
TEXT_TOOLS = ("glob", "grep", "task", "skill", "webfetch", "websearch")
BUILTIN_TOOLS = ("bash", *PATH_TOOLS, *TEXT_TOOLS, "todowrite", "question", "lsp")
# Permissions that guard a situation and belong to no tool.
GUARDS = ("external_directory", "doom_loop")

_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)", re.MULTILINE)


def decide(
    permissions: Sequence[Permission],
    call: Call,
    prefix: str = "",
    *,
    custom: bool = False,
    machine: Machine = ANY_MACHINE,
) -> Verdict:
    """The strictest of a call's checks. `prefix` is the harness's root, from the git root.

    A `custom` tool can be hidden, but OpenCode checks none of its calls.
    """
    book = rulebook(permissions, machine)
    name = permission_of(call.tool)
    if name not in GUARDS and (rule := book.hiding_rule(name)):
        ruling = Ruling(name, "*", "deny", rule, book.rules_for(name)[:-1])
        return Verdict(call, "deny", rule, (ruling,), hidden=True)
    checks = () if custom else checks_of(call, prefix, machine)
    rulings = tuple([book.ruling(name, text) for name, text in checks])
    if not rulings:
        return Verdict(call, "allow", None)
    strictest = rulings[0] if len(rulings) == 1 else max(rulings, key=_weight)
    return Verdict(call, strictest.action, strictest.winner, rulings)


def decide_for(
    harness: Harness, agent: Agent, call: Call, machine: Machine = ANY_MACHINE
) -> Verdict:
    """`decide` for an agent in its own session, knowing the harness's custom tools."""
    custom = call.tool in harness.tools
    return decide(agent.permissions, call, harness.prefix, custom=custom, machine=machine)


def is_offered(permissions: Sequence[Permission], tool: str) -> bool:
    """Whether the model is told of the tool. It may be, even if every call would be denied."""
    return rulebook(permissions).hiding_rule(permission_of(tool)) is None


def rules_for(permissions: Sequence[Permission], tool: str) -> tuple[Permission, ...]:
    """The rules that have a say on a tool, in order."""
    return rulebook(permissions).rules_for(permission_of(tool))


def permission_of(tool: str) -> str:
    return "edit" if tool in EDIT_TOOLS else tool


def subagent_permissions(harness: Harness, agent: Agent) -> tuple[Permission, ...]:
    """The agent's list when `task` runs it as a child. Nothing comes from the parent agent."""
    named = {rule.permission for rule in agent.permissions}
    lost = [
        Permission(tool, "*", "deny", "builtin")
        for tool in ("todowrite", "task")
        if tool not in named or (tool == "task" and harness.subagent_depth <= 1)
    ]
    if reserved := harness.setting("experimental", "primary_tools"):
        tools = reserved.value if isinstance(reserved.value, list | tuple) else ()
        lost += [Permission(str(tool), "*", "deny", "global", reserved.source) for tool in tools]
    return (*agent.permissions, *lost)


@lru_cache(maxsize=1 << 16)
def checks_of(call: Call, prefix: str, machine: Machine) -> tuple[tuple[str, str], ...]:
    """Each permission that a call needs, with the text that its rules see, in OpenCode's order."""
    tool, text = call
    if tool == "bash":
        line = split(text)
        return (*_outside(line.paths, prefix, machine), *((tool, part) for part in line.commands))
    if tool in PATH_TOOLS:
        patched = _PATCHED_FILE.findall(text) if tool == "apply_patch" else []
        paths = [path.strip() for path in patched] or [text]
        inside = [machine.from_project(machine.absolute(path, prefix)) for path in paths]
        return (*_outside(paths, prefix, machine), *((permission_of(tool), p) for p in inside))
    if tool in GUARDS:
        return ((tool, machine.expand(text)),)
    return ((tool, text if tool in TEXT_TOOLS else "*"),)


def _outside(paths: Iterable[str], prefix: str, machine: Machine) -> list[tuple[str, str]]:
    folders = dict.fromkeys(machine.outside_folder(path, prefix) for path in paths)
    return [("external_directory", folder) for folder in folders if folder]


def _weight(ruling: Ruling) -> tuple[int, bool]:
    """Among equally strict rulings, the one about the tool itself explains the most."""
    return STRICTNESS[ruling.action], ruling.permission not in GUARDS
