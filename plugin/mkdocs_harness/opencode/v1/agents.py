"""OpenCode 1's own agents, changed and joined by the project's."""

from __future__ import annotations

from collections.abc import Mapping

from mkdocs_harness.cache import by_identity
from mkdocs_harness.model import Agent, Fact, Key, Permission, Source
from mkdocs_harness.opencode.blocks import (
    ENV_FILE_RULES,
    BuiltinAgent,
    build_agent,
    builtin_agents,
    builtin_rules,
    pick_default,
)
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.rules import rules_of
from mkdocs_harness.syntax.nodes import Node, in_key_order

DEFAULT_PERMISSIONS = builtin_rules(
    "default",
    ("*", "*", "allow"),
    ("doom_loop", "*", "ask"),
    ("external_directory", "*", "ask"),
    ("question", "*", "deny"),
    ("plan_enter", "*", "deny"),
    ("plan_exit", "*", "deny"),
    ("read", "*", "allow"),
    *ENV_FILE_RULES,
)


_EXPLORING = ("grep", "glob", "list", "bash", "webfetch", "websearch", "read")
_BUILTIN = builtin_agents(
    build=[("question", "*", "allow"), ("plan_enter", "*", "allow")],
    plan=[
        ("question", "*", "allow"),
        ("plan_exit", "*", "allow"),
        ("task", "general", "deny"),
        ("edit", "*", "deny"),
        ("edit", ".opencode/plans/*.md", "allow"),
    ],
    general=[("todowrite", "*", "deny")],
    explore=[
        ("*", "*", "deny"),
        *((tool, "*", "allow") for tool in _EXPLORING),
        ("external_directory", "*", "ask"),
    ],
    compaction=[("*", "*", "deny")],
    title=[("*", "*", "deny")],
    summary=[("*", "*", "deny")],
)

_NEW = BuiltinAgent(description="", mode="all", permissions=())
_kept_rules_of = by_identity(rules_of)


def build_agents(loader: Loader, config: Node, shared: tuple[Permission, ...]) -> dict[str, Agent]:
    """`shared` is the global rules."""
    entries = config.members_of("agent")
    agents = {}
    for name in in_key_order(dict.fromkeys([*_BUILTIN, *entries])):
        entry, base = entries.get(name), _BUILTIN.get(name, _NEW)
        if entry and entry.value_of("disable"):
            cause = f"The agent `{name}` is turned off with `disable`."
            loader.passed_over.setdefault(entry.source.path, cause)
            continue
        rules = DEFAULT_PERMISSIONS + base.permissions + shared
        if entry:
            _check_name(loader, Key("agent", name), entry)
            rules += _kept_rules_of(entry, "agent")
        agents[name] = build_agent(loader, name, base, entry, rules, "prompt")
    return agents


def disabled_agents(config: Node) -> dict[str, Source]:
    entries = config.members_of("agent").items()
    return {name: one.members["disable"].source for name, one in entries if one.value_of("disable")}


def _check_name(loader: Loader, block: Key, entry: Node) -> None:
    name = entry.get("name")
    if name is None or name.value in (None, block.id):
        return
    if isinstance(name.value, str):
        cause = (
            f"`name` changes only what `{block.id}` is shown as. OpenCode then looks the agent up "
            "by that name, and fails to run it."
        )
        remedy = "Remove `name`. To rename the agent, change its key."
    else:
        cause = "`name` is not text, so OpenCode fails whenever it lists the agents."
        remedy = "Put the name in double quotes."
    loader.report("agent-name", name, cause, remedy, "name", block)


def default_agent(loader: Loader, config: Node, agents: Mapping[str, Agent]) -> Fact[str] | None:
    """None when OpenCode cannot pick one."""
    blamed = next(iter(config.members_of("agent").values()), config).source
    return pick_default(loader, config, agents, "a prompt that names no agent fails", blamed)[0]
