"""OpenCode 2's layers: each file translated alone to the new form, then joined key by key."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from mkdocs_harness.model import Key, Kind, Permission, Source
from mkdocs_harness.opencode import schema as older
from mkdocs_harness.opencode.blocks import as_primary, definition_files, with_body
from mkdocs_harness.opencode.layout import (
    AGENT_FOLDERS,
    COMMAND_FOLDERS,
    CONFIG_FOLDER,
    MODE_FOLDERS,
)
from mkdocs_harness.opencode.loader import Loader, config_files, once_per_file, read_config
from mkdocs_harness.opencode.markdown_file import read_markdown
from mkdocs_harness.opencode.mistakes import dotted, report_unknown
from mkdocs_harness.opencode.personal import Account, ConfigLayer, OwnLayers, files_in
from mkdocs_harness.opencode.v2 import entries, schema
from mkdocs_harness.opencode.v2.entries import AgentEntry, checked, listed_rule, old_rules
from mkdocs_harness.syntax.frontmatter import MarkdownFile
from mkdocs_harness.syntax.nodes import Keys, Node, merge, replacing
from mkdocs_harness.syntax.shapes import (
    ANYTHING,
    BOOLEAN,
    POSITIVE,
    TEXT,
    Fault,
    Shape,
    fits,
    list_of,
)

T = TypeVar("T")

_JOINED = ("instructions", "skills", "plugins")
_BY_NAME: dict[str, Kind] = {"commands": "command", "mcp": "mcp", "references": "reference"}
_KNOWN_KEYS = (*schema.PARTS, "experimental", *schema.VALUES, *schema.MAPS, *schema.PROVIDER_LISTS)
_FILE_LOST = "OpenCode runs without this file, and so without any limit in it."


@dataclass
class Layers:
    """All layers so far, lowest first."""

    config: Node  # less the agents and the rules. `mcp` holds the servers themselves
    files: list[str] = field(default_factory=list)
    rules: list[Permission] = field(default_factory=list)
    agents: list[tuple[str, AgentEntry]] = field(default_factory=list)
    unknown: dict[str, Node] = field(default_factory=dict)  # keys at the top that do nothing


def own_layers(account: Account) -> OwnLayers:
    """The search for config does not stop at the project's top, and for AGENTS.md only at home."""
    folder, name = account.config_folder, "your config folder"
    if account.named_folder is not None:
        folder, name = account.named_folder, "`OPENCODE_CONFIG_DIR`"
    above, higher = account.above, "a folder above the project"
    outer = (ConfigLayer(files_in(level), name=higher) for level in above)
    inner = (level + CONFIG_FOLDER for level in above)
    with_instructions = (folder, *(level for level in above if level.startswith("~/")))
    return OwnLayers(
        under=(ConfigLayer(files_in(folder), folder, name), account.named_file(), *outer),
        between=tuple(ConfigLayer(files_in(one), one, higher) for one in inner),
        over=(account.variable("OPENCODE_CONFIG_CONTENT"), account.system()),
        levels=tuple(dict.fromkeys((account.home, *above))),
        instructions=tuple(f"{one}AGENTS.md" for one in with_instructions),
        switched_off=account.switched_off(),
        globs_folders=True,
    )


def read_layers(loader: Loader, *, with_markdown: bool = True) -> Layers:
    layers = Layers(Node({}, Source("")))
    for layer in loader.layers(reversed(loader.layout.folders)):  # so the nearest wins
        for path in config_files(loader, layer):
            layers.files.append(path)
            if root := read_config(loader, path, _FILE_LOST):
                _ConfigFile(loader, root).add_to(layers)
        if with_markdown and layer.folder is not None:
            layers.agents += _agent_files(loader, layer.folder)
            for name, entry in _command_files(loader, layer.folder):
                _replace_entry(loader, layers, "commands", name, entry)
    return layers


def _agent_files(loader: Loader, folder: str) -> Iterator[tuple[str, AgentEntry]]:
    for names in (AGENT_FOLDERS, MODE_FOLDERS):
        for path, name in sorted(definition_files(loader, folder, names)):
            if loader.read(path) == "":
                loader.passed_over[path] = "It is empty, so it defines no agent."
                continue
            markdown = read_markdown(loader, path, Key("agent", name), must_parse=True)
            if markdown and (entry := _agent_in(loader, markdown, name)):
                yield name, _primary(entry) if names is MODE_FOLDERS else entry


@once_per_file
def _agent_in(loader: Loader, markdown: MarkdownFile, name: str) -> AgentEntry | None:
    if entries.is_old_file(markdown.settings):
        return entries.old_agent(loader, (), name, with_body(markdown, "prompt"))
    return entries.new_agent(loader, (), name, with_body(markdown, "system"))


def _primary(entry: AgentEntry) -> AgentEntry:
    return entry._replace(settings=as_primary(entry.settings))


def _command_files(loader: Loader, folder: str) -> Iterator[tuple[str, Node]]:
    for path, name in sorted(definition_files(loader, folder, COMMAND_FOLDERS)):
        markdown = read_markdown(loader, path, Key("command", name), must_parse=True)
        if markdown and (entry := _command_in(loader, markdown, name)):
            yield name, entry


@once_per_file
def _command_in(loader: Loader, markdown: MarkdownFile, name: str) -> Node | None:
    return entries.new_command(loader, (), name, with_body(markdown, "template"))


def _replace_entry(loader: Loader, layers: Layers, key: str, name: str, entry: Node) -> None:
    """A later command, server or reference takes an earlier one's place whole."""
    section = layers.config.get(key)
    if section is None:
        section = entry.holding({})
        layers.config = layers.config.plus({key: section})
    lost = section.get(name)
    if lost and (key == "commands" or lost.members.keys() - entry.members.keys()):
        _report_replaced(loader, Key(_BY_NAME[key], name), lost.source, entry.source)
    section.value[name] = entry  # the section is ours, and no parse's


def _report_replaced(loader: Loader, block: Key, lost: Source, kept: Source) -> None:
    if lost.path != kept.path and loader.tree.real(lost.path) == loader.tree.real(kept.path):
        loader.used.add(lost.path)  # one file by two ways
        return
    cause = (
        f"This definition of `{block.id}` is dropped whole: OpenCode 2 does not merge it with the "
        f"one in `{kept.path}`, which replaces it."
    )
    remedy = "Move what it needs into the other one, and remove it."
    loader.report("duplicate-name", lost, cause, remedy, block.id, block, (kept,))


class _ConfigFile:
    """What is dropped for a fault is one value, one item of a list or one entry of a map."""

    def __init__(self, loader: Loader, root: Node) -> None:
        self._loader = loader
        self._root = self._without_retired(root)

    def add_to(self, layers: Layers) -> None:
        root, config = self._root, layers.config
        for key, node in root.without(*_KNOWN_KEYS).members.items():
            report_unknown(self._loader, (key,), node, dict.fromkeys(_KNOWN_KEYS) | schema.VALUES)
            layers.unknown[key] = merge(layers.unknown.get(key), node)
        values = self._values()
        members = {key: replacing(config.get(key), node) for key, node in values.items()}
        members |= {key: merge(config.get(key), node) for key, node in self._maps().items()}
        for key, items in zip(_JOINED, self._lists(), strict=True):
            if items:
                members[key] = Node(config.elements_of(key) + items, items[0].source)
        if policies := self._policies(values):  # in reverse, so that the lowest layer wins
            members["policies"] = Node(policies + config.elements_of("policies"), root.source)
        layers.config = config.plus(members)
        layers.rules += self._rules()
        layers.agents += self._agents(values.get("small_model")).items()
        for key, section in zip(_BY_NAME, self._named(), strict=True):
            for name, entry in section.items():
                _replace_entry(self._loader, layers, key, name, entry)

    def _without_retired(self, root: Node) -> Node:
        for keys, remedy in schema.RETIRED.items():
            if node := root.get(*keys):
                cause = f"OpenCode 2 ignores `{dotted(keys)}`."
                is_limit = keys[-1] in ("subagent_depth", "primary_tools")
                code = "restriction-ignored" if is_limit else "value-ignored"
                self._loader.report(code, node.source, cause, remedy, dotted(keys))
        return root.without(*(keys[0] for keys in schema.RETIRED if len(keys) == 1))

    def _value(self, keys: Keys, shape: Shape) -> Node | None:
        node = self._root.get(*keys)
        return node and checked(self._loader, keys, node, shape)

    def _items(self, keys: Keys, shape: Shape) -> list[Node]:
        whole = self._value(keys, list_of(ANYTHING))
        numbered = enumerate(whole.elements if whole else ())
        items = (checked(self._loader, (*keys, str(at)), item, shape) for at, item in numbered)
        return [item for item in items if item]

    def _members(self, *keys: str) -> Mapping[str, Node]:
        whole = self._value(keys, older.ANY_MAP)
        return whole.members if whole else {}

    def _entries(
        self, keys: Keys, translate: Callable[[Loader, Keys, str, Node], T | None]
    ) -> dict[str, T]:
        members = self._members(*keys).items()
        found = {name: translate(self._loader, (*keys, name), name, one) for name, one in members}
        return {name: entry for name, entry in found.items() if entry}

    def _settings(self, key: str, shapes: Mapping[str, Shape], rest: Shape | None) -> Node | None:
        """A map, less each key that is wrong, unknown or retired."""
        kept = {}
        for name, node in self._members(key).items():
            if shape := shapes.get(name, rest):
                kept[name] = checked(self._loader, (key, name), node, shape)
            elif (key, name) not in schema.RETIRED and name not in ("policies", "mcp_timeout"):
                report_unknown(self._loader, (key, name), node, shapes)
        valid = {name: node for name, node in kept.items() if node}
        whole = self._root.get(key)
        return whole.holding(valid) if whole and (valid or whole.value == {}) else None

    def _values(self) -> dict[str, Node]:
        shapes = schema.VALUES
        found = {
            key: self._value((key,), shapes[key]) for key in self._root.members if key in shapes
        }
        found["experimental"] = self._settings("experimental", schema.EXPERIMENTAL, None)
        for key in schema.PROVIDER_LISTS:
            whole, names = self._root.get(key), self._items((key,), TEXT)
            found[key] = whole.holding(names) if whole and (names or whole.value == []) else None
        values = self._root.holding({key: node for key, node in found.items() if node})
        values = older.with_plain_model(values).without("variant")
        return dict(entries.with_old_model(self._loader, values, "small_model").members)

    def _maps(self) -> dict[str, Node]:
        found = {}
        for key, shape in schema.MAPS.items():
            node = self._root.get(key)
            if node and not node.is_map:
                found[key] = self._value((key,), shape)
            elif node:
                shape = shape.forms[-1] if shape.forms else shape
                found[key] = self._settings(key, shape.keys or {}, shape.rest)
        return {key: node for key, node in found.items() if node}

    def _lists(self) -> Iterator[list[Node]]:
        """One for each of `_JOINED`."""
        yield self._items(("instructions",), TEXT)
        if self._root.members_of("skills"):
            yield self._items(("skills", "paths"), TEXT) + self._items(("skills", "urls"), TEXT)
        else:
            yield [] if self._root.value_of("skills") == {} else self._items(("skills",), TEXT)
        yield self._items(("plugin",), older.PLUGIN) + self._items(("plugins",), schema.PLUGIN)

    def _policies(self, values: Mapping[str, Node]) -> list[Node]:
        found = []
        if enabled := values.get("enabled_providers"):
            found.append(_provider_policy(enabled.holding("*"), "deny"))
            found += (_provider_policy(name, "allow") for name in enabled.elements)
        if disabled := values.get("disabled_providers"):
            found += (_provider_policy(name, "deny") for name in disabled.elements)
        for keys in (("experimental", "policies"), ("policies",)):
            found += map(_with_own_action, self._items(keys, schema.POLICY))
        return found

    def _rules(self) -> Iterator[Permission]:
        """At the top, each key of `tools` and of `permission` gives rules of its own."""
        root = self._root
        for name, node in self._members("tools").items():
            if checked(self._loader, ("tools", name), node, BOOLEAN):
                yield from old_rules(root.holding({"tools": node.holding({name: node})}), "global")
        if permission := self._value(("permission",), schema.PATTERNS):
            if permission.is_map:
                permission = permission.holding(dict(self._valid_permissions(permission)))
            yield from old_rules(root.holding({"permission": permission}), "global")
        yield from (
            listed_rule(one, "global") for one in self._items(("permissions",), schema.RULE)
        )

    def _valid_permissions(self, permission: Node) -> Iterator[tuple[str, Node]]:
        for name, node in permission.members.items():
            if not checked(self._loader, ("permission", name), node, schema.PATTERNS):
                continue
            for at, (pattern, action) in enumerate(node.members.items()):
                if not fits(action, older.ACTION):
                    fault = Fault("wrong", ("permission", name, pattern), action, older.ACTION)
                    entries.report_dropped(self._loader, ("permission", name, str(at)), fault)
                    node = node.without(pattern)
            yield name, node

    def _agents(self, small_model: Node | None) -> dict[str, AgentEntry]:
        found = self._entries(("agent",), entries.old_agent)
        if small_model:
            title = found.get("title") or AgentEntry(small_model.holding({}))
            model = title.settings.get("model") or small_model
            found["title"] = title._replace(settings=title.settings.plus({"model": model}))
        modes = self._entries(("mode",), entries.old_agent)
        later = [(name, _primary(entry)) for name, entry in modes.items()]
        for name, entry in (*later, *self._entries(("agents",), entries.new_agent).items()):
            if lost := found.get(name):
                places = lost.settings.source, entry.settings.source
                _report_replaced(self._loader, Key("agent", name), *places)
            found[name] = entry
        return found

    def _named(self) -> Iterator[dict[str, Node]]:
        """One for each of `_BY_NAME`."""
        commands = self._entries(("command",), entries.old_command)
        yield self._newer("command", commands, self._entries(("commands",), entries.new_command))
        yield self._servers()
        old, new = (self._entries((key,), _reference) for key in ("reference", "references"))
        yield self._newer("reference", old, new)

    def _newer(self, kind: Kind, old: dict[str, Node], new: dict[str, Node]) -> dict[str, Node]:
        for name in old.keys() & new.keys():
            _report_replaced(self._loader, Key(kind, name), old[name].source, new[name].source)
        return old | new

    def _servers(self) -> dict[str, Node]:
        old, new = {}, {}
        for name, node in self._members("mcp").items():
            is_server = node.value_of("type") in ("local", "remote")
            if name == "servers" and not is_server:
                new = self._entries(("mcp", name), entries.new_server)
            elif name == "timeout" and not is_server:
                self._check_timeouts(node)
            elif entry := entries.old_server(self._loader, ("mcp", name), name, node):
                old[name] = entry
        return self._newer("mcp", old, new)

    def _check_timeouts(self, node: Node) -> None:
        known = [key for key in node.members if key in older.TIMEOUTS]
        for key in known:
            self._value(("mcp", "timeout", key), POSITIVE)
        if not known and node.value != {}:
            self._value(("mcp", "timeout"), POSITIVE)


def _reference(loader: Loader, keys: Keys, name: str, node: Node) -> Node | None:
    entry = checked(loader, keys, node, older.REFERENCE)
    if entry and (not name or any(mark in "/,`" or mark.isspace() for mark in name)):
        cause = f"OpenCode ignores the reference `{name}`, because of a character in its name."
        remedy = "Name it with no white space, slash, comma or backtick."
        loader.report("value-ignored", node.source, cause, remedy, name)
        return None
    is_remote = entry and isinstance(entry.value_of("repository"), str)
    return entry.without("path") if entry and is_remote else entry


def _provider_policy(name: Node, effect: str) -> Node:
    values = {"action": "provider.use", "resource": entries.provider_named(name.value)}
    return name.holding(
        {key: name.holding(one) for key, one in {**values, "effect": effect}.items()}
    )


def _with_own_action(policy: Node) -> Node:
    """`integration.use` on `skill:x` is `skill.use` on `x`, and so for servers and plugins."""
    action, resource = policy.members["action"], policy.members["resource"]
    kind, colon, name = resource.value.partition(":")
    if action.value != "integration.use" or not colon or kind not in ("mcp", "skill", "plugin"):
        return policy
    return policy.plus(
        {"action": action.holding(f"{kind}.use"), "resource": resource.holding(name)}
    )
