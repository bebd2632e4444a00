"""OpenCode 1."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

from mkdocs_harness.model import (
    Agent,
    Call,
    Effect,
    Fact,
    Harness,
    Permission,
    ShellLine,
    Source,
    Toolset,
)
from mkdocs_harness.opencode.blocks import (
    INIT,
    REVIEW,
    build_commands,
    build_servers,
    settings_of,
)
from mkdocs_harness.opencode.dialect import Dialect, Framing, WrittenRules
from mkdocs_harness.opencode.layout import INSTRUCTION_FILES, TOOL_FOLDERS
from mkdocs_harness.opencode.loader import Loader, parse_config
from mkdocs_harness.opencode.personal import Account, OwnLayers
from mkdocs_harness.opencode.rules import as_map, rules_of
from mkdocs_harness.opencode.scripts import (
    Scripts,
    folder_plugins,
    listed_plugin,
    script_files,
    spec_of,
)
from mkdocs_harness.opencode.shell import FOLDER_COMMANDS, commands_in, split
from mkdocs_harness.opencode.v1.agents import (
    DEFAULT_PERMISSIONS,
    build_agents,
    default_agent,
    disabled_agents,
)
from mkdocs_harness.opencode.v1.config import merge_file, merge_layers, own_layers
from mkdocs_harness.opencode.v1.guide import GUIDE
from mkdocs_harness.opencode.v1.hooks import EVENTS, HOOKS
from mkdocs_harness.opencode.v1.skills import build_skills
from mkdocs_harness.syntax.nodes import Node, fact

if TYPE_CHECKING:
    from mkdocs_harness.opencode.code.plugins import PluginCode
    from mkdocs_harness.opencode.code.script import Script

_TRAPS: dict[str, Effect] = {
    "json-syntax": "refused",
    "config-not-object": "refused",
    "file-missing": "refused",  # a {file:} that cannot be read
    "bad-value": "refused",  # a known key with a wrong type or value, or a needed key left out
    "permissions-plural": "refused",
    "default-agent": "fails",
    "agent-name": "fails",
    "tool-syntax": "fails",
    "frontmatter-retry": "fragile",
    "skill-rivals": "fragile",
    "v2-key-dropped": "ignored",
    "tool-incomplete": "ignored",
}
_COMMANDS = (INIT, replace(REVIEW, subtask=Fact(True)))
_SKILLS = ("customize-opencode",)  # each is a command too
_OWN_NAMES = {"skill": _SKILLS, "command": (*(one.name for one in _COMMANDS), *_SKILLS)}
# These become blocks and rules. All else is `Harness.config`.
_SECTIONS = ("agent", "mode", "command", "mcp", "permission", "tools")
# Only these have their arguments checked against `external_directory`.
_PATH_COMMANDS = FOLDER_COMMANDS | {"cat", "rm", "cp", "mv", "mkdir", "touch", "chmod", "chown"}
_GLOB = re.compile(r"[?*[]")


@lru_cache(maxsize=1 << 16)
def _scan(line: str) -> ShellLine:
    commands, well_formed = split(line)
    noticed = (one for one in commands if one.name in _PATH_COMMANDS)
    paths = (path for one in noticed for path in _paths(one.name, one.arguments))
    return ShellLine(commands_in(line), tuple(dict.fromkeys(paths)), well_formed)


def _paths(name: str, arguments: list[str]) -> Iterator[str]:
    """The arguments that name a path, up to any glob. One with an expansion is passed over."""
    for argument in arguments:
        if argument.startswith(("-", "+") if name == "chmod" else "-"):
            continue
        path = _GLOB.split(_unquoted(argument), maxsplit=1)[0]
        if path and "$" not in path and "`" not in path and not path.startswith(("(", "@(")):
            yield f"{path}/" if name in FOLDER_COMMANDS else path


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"" else word


class OpenCode1(Dialect):
    version = "1.19.5"
    package = "opencode-ai@1"
    toolset = Toolset(
        shell="bash",
        delegate="task",
        patch="apply_patch",
        others=("lsp",),
        by_provider=("websearch", "lsp"),
        aliases={"shell": "bash", "subagent": "task", "patch": "apply_patch"},
        guards=("external_directory", "doom_loop"),
        talk=("question", "todowrite", "plan_enter", "plan_exit"),
        scan=_scan,
        unchecked_write="> {path}",
    )
    default_rules = DEFAULT_PERMISSIONS
    own_names = _OWN_NAMES
    instruction_files = INSTRUCTION_FILES
    resolves_instructions = False
    skills_are_commands = True
    skills_need_names = True
    reads_mentions = True
    starts_primaries = True
    subtask_keys = ("subtask",)
    fate_of_other_keys = "so it configures nothing and is sent to the model's provider"
    never_sent = ()
    depth_key = ("subagent_depth",)
    newer_keys = lost_events = MappingProxyType({})
    has_policies = False
    commands_stay = False
    guide = GUIDE
    hooks = HOOKS
    events = EVENTS
    framing = Framing(
        file_heading="Instructions from: {path}\n",
        skill_entry="  <skill>\n    <name>{name}</name>\n    <description>{description}"
        "</description>\n    <location>file://{path}</location>\n  </skill>\n",
        subagent_entry="- {name}: {description}\n",
        opening_tokens={"skills": 36, "subagents": 12},
        undescribed_tokens=13,
    )
    traps = _TRAPS

    def load(self, loader: Loader) -> tuple[Harness, Node]:
        config, config_files = merge_layers(loader)
        permissions = rules_of(config, "global")
        agents = build_agents(loader, config, permissions)
        default = default_agent(loader, config, agents)
        entries = config.members_of("command")
        commands = build_commands(loader, _COMMANDS, entries, config.members_of("agent"))
        skills = build_skills(loader, config)
        scripts = _read_scripts(loader, config)
        harness = Harness(
            name=loader.tree.name,
            toolset=self.toolset,
            config_files=config_files,
            config=settings_of(config.without(*_SECTIONS)),
            permissions=permissions,
            default_agent=default,
            subagent_depth=config.value_of("subagent_depth", 1),
            agents=agents,
            disabled_agents=disabled_agents(config),
            commands=commands,
            skills=skills,
            plugins=scripts.plugins,
            plugin_entries=tuple(fact(spec_of(one)) for one in config.elements_of("plugin")),
            tools=scripts.tools,
            helper_scripts=tuple(scripts.helpers),
            mcp=build_servers(config),
        )
        return harness, config

    def own_layers(self, account: Account) -> OwnLayers:
        return own_layers(account)

    def merge_unmasked(self, loader: Loader, paths: Sequence[str]) -> Node:
        config = Node({}, Source(""))
        for path in paths:
            root = parse_config(loader, path, loader.tree.read(path) or "").root
            if root and root.is_map:
                config = merge_file(config, root)
        return config

    def read_plugin(self, script: Script) -> PluginCode:
        from mkdocs_harness.opencode.v1.code import plugin_code

        return plugin_code(script)

    def child_rules(self, harness: Harness, agent: Agent) -> tuple[Permission, ...]:
        named = {rule.permission for rule in agent.permissions}
        lost = [
            Permission(tool, "*", "deny", "builtin")
            for tool in ("todowrite", "task")
            if tool not in named or (tool == "task" and harness.subagent_depth <= 1)
        ]
        if reserved := harness.setting("experimental", "primary_tools"):
            tools = reserved.value if isinstance(reserved.value, list | tuple) else ()
            lost += [Permission(str(one), "*", "deny", "global", reserved.source) for one in tools]
        return (*agent.permissions, *lost)

    def refusal(self, harness: Harness, call: Call) -> str:
        return ""

    def write_rules(
        self, harness: Harness, agent: Agent | None, path: str, rules: Sequence[Permission]
    ) -> WrittenRules:
        entry = ("agent", agent.name) if agent and not path.endswith(".md") else ()
        return WrittenRules((*entry, "permission"), as_map(rules))

    def why_never_called(self, hook: str) -> tuple[str, str]:
        if hook == "permission.ask":
            return (
                "OpenCode declares `permission.ask` but never calls it.",
                "To block a call, throw in `tool.execute.before`. To allow one, set `permission`.",
            )
        if self.is_event(hook):
            code = f'event: async ({{ event }}) => {{ if (event.type === "{hook}") {{ ... }} }}'
            why = f"`{hook}` is an event, not a hook: test `event.type` in an `event` hook."
            return why, f"Write `{code}`."
        return super().why_never_called(hook)


def _read_scripts(loader: Loader, config: Node) -> Scripts:
    scripts = Scripts(loader)
    for path, is_script in script_files(loader, TOOL_FOLDERS):
        from mkdocs_harness.opencode.v1.code import read_tools

        tools = read_tools(loader, path, scripts.code(path) or "") if is_script else []
        scripts.add_tools(tools)
        if not tools:
            scripts.add_helper(path)
    entries = map(spec_of, config.elements_of("plugin"))
    listed = filter(None, (listed_plugin(loader, one, with_folders=False) for one in entries))
    found = {one.target: one for one in (*folder_plugins(loader, with_folders=False), *listed)}
    packages_last = sorted(found.values(), key=lambda one: one.target.startswith("npm:"))
    for _, plugin, added in scripts.read_plugins(packages_last):
        scripts.add_plugin(plugin, added)
    return scripts
