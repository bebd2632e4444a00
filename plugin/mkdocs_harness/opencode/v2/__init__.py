"""OpenCode 2. It reads the older form of most things too, and never refuses a config."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mkdocs_harness.model import (
    Agent,
    Call,
    Command,
    Effect,
    Fact,
    Harness,
    Key,
    McpServer,
    Permission,
    Toolset,
)
from mkdocs_harness.opencode.blocks import (
    INIT,
    REVIEW,
    build_commands,
    build_servers,
    builtin_command,
    settings_of,
)
from mkdocs_harness.opencode.dialect import Dialect, Framing, WrittenRules
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.personal import Account, OwnLayers
from mkdocs_harness.opencode.rules import as_map
from mkdocs_harness.opencode.v2.agents import DEFAULT_RULES, build_agents, default_agent
from mkdocs_harness.opencode.v2.config import Layers, own_layers, read_layers
from mkdocs_harness.opencode.v2.entries import listed_rule
from mkdocs_harness.opencode.v2.guide import GUIDE
from mkdocs_harness.opencode.v2.plugins import (
    EVENTS,
    HOOKS,
    LOST_EVENTS,
    Switches,
    read_plugins,
    switches_of,
)
from mkdocs_harness.opencode.v2.policies import as_policy, tool_policies
from mkdocs_harness.opencode.v2.shell import scan
from mkdocs_harness.opencode.v2.skills import build_skills
from mkdocs_harness.permissions.decide import denying_policy
from mkdocs_harness.syntax.nodes import Node, fact

if TYPE_CHECKING:
    from mkdocs_harness.opencode.code.plugins import PluginCode
    from mkdocs_harness.opencode.code.script import Script

_TRAPS: dict[str, Effect] = {
    "json-syntax": "skipped",
    "config-not-object": "skipped",
    "file-missing": "ignored",  # a {file:} that cannot be read is empty text
    "default-agent": "ignored",
    "other-form-key": "ignored",  # a key of the older form in a new entry, or the reverse
    "value-ignored": "ignored",  # a setting that worked in OpenCode 1
    "model-dropped": "ignored",
    "file-not-attached": "ignored",  # `@path` in a command
}
_GOAL = builtin_command("goal", "OpenCode's own command that works on until an aim is met.")
_SCHEDULE = builtin_command("schedule", "OpenCode's own command that sends a prompt later.")
_OWN_NAMES = {"skill": ("opencode", "report", "browser"), "command": ("init", "review", "goal")}
_NEWER_KEYS = {
    "permission": "permissions",
    "prompt": "system",
    "disable": "disabled",
    "agent": "agents",
    "command": "commands",
    "mcp": "mcp.servers",
    "skills.paths": "skills",
}
_OLD_NAMES = {"shell": "bash", "subagent": "task"}

# OpenCode's tools for managing itself. A rule can hide them, and none sees their calls.
_MANAGING = (
    *("opencode_session_rename", "opencode_session_move", "opencode_models"),
    *("opencode_worktree_create", "opencode_worktree_list", "opencode_worktree_remove"),
)
_MCP_RESOURCES = ("opencode_list_mcp_resources", "opencode_read_mcp_resource")
_TOOLSET = Toolset(
    shell="shell",
    delegate="subagent",
    patch="patch",
    execute="execute",
    others=("execute", *_MANAGING, *_MCP_RESOURCES),
    unchecked=("execute", *_MANAGING),
    unchecked_writer="opencode_worktree_create",
    go_by_edit=("opencode_worktree_remove",),
    guards=("external_directory",),
    talk=("question", "todowrite"),
    aliases={"bash": "shell", "task": "subagent", "apply_patch": "patch"},
    scan=scan,
    unchecked_write="cd . > {path}",
    paths_from_root=True,
    knowing_home=("read", "edit", "external_directory"),
)
# The plugin of OpenCode's own that supplies each tool, and each part of a harness.
_TOOL_PLUGINS = {
    **{tool: f"opencode.tool.{tool}" for tool in (*_TOOLSET.taking_input, "question")},
    "todowrite": "opencode.tool.todo",
    **dict.fromkeys(_MANAGING, "opencode.tools"),
    **dict.fromkeys(_MCP_RESOURCES, "opencode.tools.mcp-resources"),
}
_SECTION_PLUGINS = {
    "default_agent": "opencode.config.agent",
    "commands": "opencode.config.command",
    "instructions": "opencode.config.instruction",
    "references": "opencode.config.reference",
}


class OpenCode2(Dialect):
    version = "2.2.5"
    package = "@opencode/cli@2"
    toolset = _TOOLSET
    default_rules = DEFAULT_RULES
    own_names = _OWN_NAMES
    instruction_files = ("AGENTS.md",)
    resolves_instructions = True
    skills_are_commands = False
    skills_need_names = False
    reads_mentions = False
    starts_primaries = False
    fate_of_other_keys = "so it does nothing"
    never_sent = ("temperature", "top_p", "options")
    depth_key = ("experimental", "subagent_depth")
    subtask_keys = ("subagent", "subtask")
    newer_keys = _NEWER_KEYS
    has_policies = True
    commands_stay = True
    lost_events = LOST_EVENTS
    guide = GUIDE
    hooks = HOOKS
    events = EVENTS
    framing = Framing(
        file_heading="Instructions from: {path}\n",
        skill_entry="  <skill>\n    <id>{name}</id>\n    <name>{label}</name>\n"
        "    <description>{description}</description>\n  </skill>\n",
        subagent_entry="- {name}: {description}\n",
        opening_tokens={"skills": 80, "subagents": 4},
        undescribed_tokens=11,
        lists_hidden=False,
    )
    traps = _TRAPS

    def load(self, loader: Loader) -> tuple[Harness, Node]:
        layers = read_layers(loader)
        switches = switches_of(layers.config)
        config = _in_use(loader, layers, switches)
        policies = tuple(listed_rule(one, "policy") for one in config.elements_of("policies"))
        agents, disabled = build_agents(loader, layers.agents, tuple(layers.rules), switches)
        scripts = read_plugins(loader, switches, policies)
        places = (*(one.settings for _, one in layers.agents), *switches.entries, config)
        first_setting = places[0].source
        depth = config.get(*self.depth_key)
        harness = Harness(
            name=loader.tree.name,
            toolset=self.toolset,
            config_files=tuple(layers.files),
            config=settings_of(config.without("commands", "mcp", "policies")),
            permissions=tuple(layers.rules),
            policies=policies,
            tool_policies=tool_policies(policies),
            absent_tools=dict(_absent_tools(config, switches)),
            default_agent=default_agent(loader, config, agents, first_setting),
            subagent_depth=depth.value if depth else 1,
            agents=agents,
            disabled_agents=disabled,
            commands=_commands(loader, config, agents, switches),
            skills=build_skills(loader, config, policies, switches),
            plugins=scripts.plugins,
            plugin_entries=tuple(map(fact, switches.entries)),
            tools=scripts.tools,
            helper_scripts=tuple(scripts.helpers),
            mcp=_servers(config, policies, switches),
        )
        return harness, config

    def own_layers(self, account: Account) -> OwnLayers:
        return own_layers(account)

    def merge_unmasked(self, loader: Loader, paths: Sequence[str]) -> Node:
        layers = read_layers(loader, with_markdown=False)
        return layers.config.plus(layers.unknown)

    def read_plugin(self, script: Script) -> PluginCode:
        from mkdocs_harness.opencode.v2.code import plugin_code

        return plugin_code(script)

    def child_rules(self, harness: Harness, agent: Agent) -> tuple[Permission, ...]:
        return agent.permissions

    def refusal(self, harness: Harness, call: Call) -> str:
        tool, text = call
        if tool == "shell" and not scan(text).well_formed:
            return (
                "OpenCode's scanner cannot read this line, so the call fails. The docs of later "
                "releases say that those ask instead, unless a rule denies it."
            )
        if tool == "skill" and (policy := denying_policy(harness.policies, "skill.use", text)):
            return f"A policy removes the skill `{text}` ({policy.source}), so the call fails."
        if tool == "skill" and text not in (*harness.skills, *_OWN_NAMES["skill"]):
            return f"No skill of this harness has the id `{text}`, so the call fails."
        if tool != "subagent":
            return ""
        if harness.subagent_depth == 0:
            return "`experimental.subagent_depth` is 0, so every such call fails."
        if text not in harness.agents:
            return f"This harness has no agent `{text}`, so the call fails."
        if harness.agents[text].mode.value == "primary":
            return f"`{text}` is a primary agent, which cannot run as a subagent."
        return ""

    def write_rules(
        self, harness: Harness, agent: Agent | None, path: str, rules: Sequence[Permission]
    ) -> WrittenRules:
        """The forms do not mix within an entry, so a file in the older form keeps it."""
        if rules and rules[0].origin == "policy":
            return WrittenRules(("policies",), [as_policy(rule) for rule in rules])
        if agent:
            entry = () if path.endswith(".md") else ("agents", agent.name)
            keys = agent.rule_keys.get(path, (*entry, "permissions"))
        else:
            there = [
                rule for rule in harness.permissions if rule.source and rule.source.path == path
            ]
            keys = ("permission",) if there and there[-1].old_name else ("permissions",)
        if keys[-1] == "permission":
            old = (r._replace(permission=_OLD_NAMES.get(r.permission, r.permission)) for r in rules)
            return WrittenRules(keys, as_map(old))
        items = [{"action": r.permission, "resource": r.pattern, "effect": r.action} for r in rules]
        return WrittenRules(keys, items)


def _in_use(loader: Loader, layers: Layers, switches: Switches) -> Node:
    """Less what would be read by a plugin of OpenCode's own that the config turns off."""
    if not switches.is_on("opencode.config.agent"):
        layers.agents.clear()
        layers.rules.clear()
    if not switches.is_on(plugin := _SECTION_PLUGINS["instructions"]):
        loader.why_no_instructions = f"`plugins` turns off `{plugin}`."
    off = (key for key, plugin in _SECTION_PLUGINS.items() if not switches.is_on(plugin))
    return layers.config.without(*off)


def _absent_tools(config: Node, switches: Switches) -> Iterator[tuple[str, Fact[str]]]:
    todo, websearch = config.get("experimental", "todo"), config.get("websearch")
    if not (todo and todo.value):
        yield "todowrite", Fact("It exists only with `experimental.todo`.", todo and todo.source)
    if websearch and websearch.value is False:
        yield "websearch", Fact("`websearch` is `false`.", websearch.source)
    for tool, plugin in _TOOL_PLUGINS.items():
        if source := switches.switched_off_at(plugin):
            yield tool, Fact(f"`plugins` turns off `{plugin}`.", source)


def _commands(
    loader: Loader, config: Node, agents: dict[str, Agent], switches: Switches
) -> dict[str, Command]:
    builtin = [INIT, REVIEW] if switches.is_on("opencode.command") else []
    builtin += [_GOAL] if switches.is_on("opencode.goal") else []
    schedules = config.get("experimental", "schedules")
    if schedules and schedules.value and switches.is_on("opencode.tool.schedule"):
        builtin.append(_SCHEDULE)
    commands = build_commands(loader, builtin, config.members_of("commands"), agents)
    return {name: _without_plain_text(loader, command) for name, command in commands.items()}


def _without_plain_text(loader: Loader, command: Command) -> Command:
    """`$0` is no placeholder here, and `@path` attaches nothing."""
    for kind, text, source in command.injections:
        if kind == "file" and loader.tree.is_file(text):
            cause = f"`@{text}` is plain text to OpenCode 2, and attaches no file."
            remedy = "Have a shell line print the file, or tell the agent to read it."
            loader.report(
                "file-not-attached", source, cause, remedy, text, Key("command", command.name)
            )
    return replace(
        command,
        placeholders=tuple(one for one in command.placeholders if not one.startswith("$0")),
        injections=tuple(one for one in command.injections if one.kind == "shell"),
    )


def _servers(
    config: Node, policies: tuple[Permission, ...], switches: Switches
) -> dict[str, McpServer]:
    servers = build_servers(config)
    for name, server in servers.items():
        policy = denying_policy(policies, "mcp.use", name)
        source = policy.source if policy else switches.switched_off_at("opencode.config.mcp")
        if source and server.enabled:
            servers[name] = replace(server, enabled=False, removed_at=source)
    return servers
