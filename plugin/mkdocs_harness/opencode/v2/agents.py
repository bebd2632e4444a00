"""OpenCode 2's own agents, changed and joined by the project's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from mkdocs_harness.model import Agent, Fact, Permission, Source
from mkdocs_harness.opencode.blocks import (
    ENV_FILE_RULES,
    BuiltinAgent,
    build_agent,
    builtin_agents,
    builtin_rules,
    pick_default,
)
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.v2.entries import AgentEntry
from mkdocs_harness.opencode.v2.plugins import Switches
from mkdocs_harness.syntax.nodes import Node, merge

DEFAULT_RULES = builtin_rules("default", ("*", "*", "allow"), *ENV_FILE_RULES)
# These come after all others, so no rule undoes them.
_BROWSER_RULES = builtin_rules("default", ("browser", "*", "deny"), ("skill", "browser", "deny"))

_EXPLORING = ("shell", "grep", "glob", "webfetch", "websearch", "read")
_BUILTIN = builtin_agents(
    build=[("question", "*", "allow")],
    general=[("question", "*", "deny"), ("subagent", "*", "deny")],
    explore=[
        ("*", "*", "deny"),
        *((tool, "*", "allow") for tool in _EXPLORING),
        *ENV_FILE_RULES,
        ("subagent", "*", "deny"),
        ("external_directory", "*", "allow"),
    ],
    compaction=[],
    title=[("*", "*", "deny")],
    summary=[("*", "*", "deny")],
    plan=[
        ("question", "*", "allow"),
        ("edit", "*", "deny"),
        ("edit", "~/.opencode/plan/*", "allow"),
    ],
)
_NEW = BuiltinAgent(description="", mode="primary", permissions=())


def build_agents(
    loader: Loader,
    entries: Iterable[tuple[str, AgentEntry]],
    shared: tuple[Permission, ...],
    switches: Switches,
) -> tuple[dict[str, Agent], dict[str, Source]]:
    """The agents, and where each that is gone was turned off. `shared` is the global rules."""
    builtin = {
        name: agent
        for name, agent in _BUILTIN.items()
        if switches.is_on("opencode.plan" if name == "plan" else "opencode.agent")
    }
    layers: dict[str, list[AgentEntry]] = {name: [] for name in builtin}
    disabled = {}
    for name, entry in entries:
        if entry.settings.value_of("disabled"):
            # A later entry starts afresh, with none of the earlier or built-in settings.
            for lost in (*layers.pop(name, ()), entry):
                cause = f"The agent `{name}` is turned off with `disabled`."
                loader.passed_over.setdefault(lost.settings.source.path, cause)
            builtin.pop(name, None)
            disabled[name] = entry.settings.members["disabled"].source
        else:
            layers.setdefault(name, []).append(entry)
    last = _BROWSER_RULES if switches.is_on("opencode.browser") else ()
    agents = {
        name: _agent(loader, name, builtin.get(name, _NEW), own, shared, last)
        for name, own in layers.items()
    }
    return agents, {name: source for name, source in disabled.items() if name not in agents}


def _agent(
    loader: Loader,
    name: str,
    base: BuiltinAgent,
    entries: list[AgentEntry],
    shared: tuple[Permission, ...],
    last: tuple[Permission, ...],
) -> Agent:
    settings: Node | None = None
    for entry in entries:
        if settings and entry.settings.get("model"):
            settings = settings.without("variant")
        settings = merge(settings, entry.settings)
    own = (rule for entry in entries for rule in entry.rules)
    rules = (*DEFAULT_RULES, *base.permissions, *shared, *own, *last)
    agent = build_agent(loader, name, base, settings, rules, "system")
    keys = {one.settings.source.path: one.rules_key for one in entries if one.rules_key}
    fields = {key: one for key, one in agent.fields.items() if key not in ("system", "disabled")}
    return replace(agent, rule_keys=keys, fields=fields)


def default_agent(
    loader: Loader, config: Node, agents: Mapping[str, Agent], blamed: Source
) -> Fact[str] | None:
    """One that cannot be the default is passed over for the next that can."""
    in_order = {**({"build": agents["build"]} if "build" in agents else {}), **agents}
    if_unfit = "OpenCode starts with another agent"
    chosen, fallback = pick_default(loader, config, in_order, if_unfit, blamed)
    return chosen or fallback
