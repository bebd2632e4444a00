"""Merges every config file and definition in OpenCode 1's order, each validated alone."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import NamedTuple

from mkdocs_harness.model import Key, Kind, Source
from mkdocs_harness.opencode import schema
from mkdocs_harness.opencode.blocks import as_primary, definition_files, with_body
from mkdocs_harness.opencode.layout import (
    AGENT_FOLDERS,
    COMMAND_FOLDERS,
    CONFIG_FOLDER,
    MODE_FOLDERS,
    SHARED_SKILL_FOLDERS,
)
from mkdocs_harness.opencode.loader import Loader, config_files, once_per_file, read_config
from mkdocs_harness.opencode.markdown_file import read_markdown
from mkdocs_harness.opencode.mistakes import (
    cause_of,
    report_fault,
    report_idle_keys,
    report_unknown,
)
from mkdocs_harness.opencode.personal import Account, ConfigLayer, OwnLayers, files_in
from mkdocs_harness.opencode.rules import with_legacy_tools, with_permission_map
from mkdocs_harness.opencode.v1.newer_keys import translate
from mkdocs_harness.syntax.frontmatter import MarkdownFile
from mkdocs_harness.syntax.nodes import Node, merge
from mkdocs_harness.syntax.shapes import Fault, Shape, conform, invalid
from mkdocs_harness.syntax.yaml import as_key

_JOINED = ("instructions", "plugin")
_KINDS: dict[str, Kind] = {"agent": "agent", "mode": "agent", "command": "command", "mcp": "mcp"}


class _FileType(NamedTuple):
    kind: Kind  # also the config's section that it merges into
    folders: tuple[str, ...]
    shape: Shape
    body_key: str


_COMMANDS = _FileType("command", COMMAND_FOLDERS, schema.COMMAND, "template")
_AGENTS = _FileType("agent", AGENT_FOLDERS, schema.AGENT, "prompt")
_MODES = _FileType("agent", MODE_FOLDERS, schema.AGENT, "prompt")


def own_layers(account: Account) -> OwnLayers:
    """The config folder's files are the lowest layer, and its definitions come much later."""
    folder, named, name = account.config_folder, account.named_folder, "your config folder"
    files = ConfigLayer((f"{folder}config.json", *files_in(folder)), name=name, joins_lists=False)
    in_home = account.home + CONFIG_FOLDER
    over = [ConfigLayer(files_in(in_home), in_home, "`.opencode/` in your home folder")]
    if named is not None:
        over.append(ConfigLayer(files_in(named), named, "`OPENCODE_CONFIG_DIR`"))
    over += (account.variable("OPENCODE_CONFIG_CONTENT"), account.system())
    with suppress(ValueError):  # which OpenCode passes over too
        json.loads((account.tree.environment or {}).get("OPENCODE_PERMISSION", ""))
        over.append(account.variable("OPENCODE_PERMISSION"))
    instructions = (f"{folder if named is None else named}AGENTS.md", "~/.claude/CLAUDE.md")
    return OwnLayers(
        under=(files, account.named_file()),
        between=(ConfigLayer((), folder, name),) if folder != named else (),
        over=tuple(over),
        levels=(account.home,),
        instructions=tuple(filter(account.tree.is_file, instructions))[:1],
        switched_off=account.switched_off(OPENCODE_DISABLE_EXTERNAL_SKILLS=SHARED_SKILL_FOLDERS),
    )


def merge_layers(loader: Loader) -> tuple[Node, tuple[str, ...]]:
    """The settings in effect, and the config files that they came from, lowest first."""
    config = Node({}, Source(""))
    files = []
    for layer in loader.layers(loader.layout.folders):
        for path in config_files(loader, layer):
            files.append(path)
            if root := read_config(loader, path):
                join = merge_file if layer.joins_lists else merge
                config = join(config, _validated(loader, root))
        if layer.folder is not None:
            for file_type in (_COMMANDS, _AGENTS, _MODES):
                config = merge(config, _read_definitions(loader, layer.folder, file_type, config))
    if modes := config.get("mode"):
        agents = {name: as_primary(entry) for name, entry in modes.members.items()}
        config = merge(config, config.holding({"agent": modes.holding(agents)}))
    return with_legacy_tools(config), tuple(files)


def merge_file(config: Node, layer: Node) -> Node:
    joined = {
        key: later.holding(config.elements_of(key) + later.elements)
        for key in _JOINED
        if (later := layer.get(key))
    }
    return merge(config, layer).plus(joined)


@once_per_file
def _validated(loader: Loader, root: Node) -> Node:
    translated = translate(loader, root)
    faults: list[Fault] = []
    config = conform(translated, schema.CONFIG, faults) or translated
    if servers := config.get("mcp"):
        config = config.plus({"mcp": _servers(servers, faults)})
    for fault in faults:
        _report(loader, fault)
    for key in ("agent", "mode", "command"):
        for name, entry in config.members_of(key).items():
            known = schema.COMMAND_KEYS if key == "command" else schema.AGENT_KEYS
            report_idle_keys(loader, Key(_KINDS[key], name), entry, known)
    for key in ("agent", "mode"):
        if section := config.get(key):
            agents = {name: with_legacy_tools(entry) for name, entry in section.members.items()}
            config = config.plus({key: section.holding(agents)})
    return with_permission_map(config)


def _servers(section: Node, faults: list[Fault]) -> Node:
    servers = {}
    for name, entry in section.members.items():
        if schema.is_only_a_switch(entry):
            _note_lost_server(name, entry, faults)
            servers[name] = entry.holding({"enabled": entry.members["enabled"]})
        else:
            kept = conform(entry, schema.MCP_SERVER, faults, ("mcp", name))
            servers[name] = kept or entry.holding({})
    return section.holding(servers)


def _note_lost_server(name: str, entry: Node, faults: list[Fault]) -> None:
    """A malformed server with `enabled` passes for a bare switch, and so never starts."""
    if entry.get("command") or entry.get("url"):
        found: list[Fault] = []
        conform(entry, schema.MCP_SERVER, found, ("mcp", name))
        faults += [fault._replace(forgiven=True) for fault in invalid(found)]


def _report(loader: Loader, fault: Fault) -> None:
    keys, node = fault.keys, fault.node
    block = Key(_KINDS[keys[0]], keys[1]) if keys[1:] and keys[0] in _KINDS else None
    if fault.kind == "unknown":
        report_unknown(loader, keys, node, fault.shape.keys or {}, block)
    elif fault.forgiven:
        cause = f"{cause_of(fault)} OpenCode keeps only `enabled`, so the server never starts."
        report_fault(loader, "entry-invalid", fault, cause, block)
    else:
        report_fault(loader, "bad-value", fault, cause_of(fault), block)
        if keys[0] in schema.LIMITS or keys in (("agent",), ("mode",)):
            loader.note_unread()
        elif block and block.kind == "agent" and (not keys[2:] or keys[2] in schema.LIMITS):
            loader.note_unread(block.id)


def _read_definitions(loader: Loader, folder: str, file_type: _FileType, config: Node) -> Node:
    """The files of one type, as a layer to merge over `config`."""
    entries: dict[str, Node] = {}
    for path, file_name in definition_files(loader, folder, file_type.folders):
        markdown = read_markdown(loader, path, Key(file_type.kind, file_name))
        if markdown and (found := _entry(loader, markdown, file_name, file_type)):
            name, entry = found
            block = Key(file_type.kind, name)
            if name in entries:
                _report_duplicate(loader, block, entries[name].source, entry.source)
            _report_split(loader, block, file_name, entry, config)
            entries[name] = entry
    layer = Node({}, Source(folder))
    return layer.holding({file_type.kind: layer.holding(entries)})


@once_per_file
def _entry(
    loader: Loader, markdown: MarkdownFile, name: str, file_type: _FileType
) -> tuple[str, Node] | None:
    settings = markdown.settings
    if declared := settings.get("name"):
        name = as_key(declared.value)
    block = Key(file_type.kind, name)
    entry = with_body(markdown, file_type.body_key)
    faults: list[Fault] = []
    entry = conform(entry, file_type.shape, faults) or entry
    for fault in faults:
        code, cause = "bad-value", cause_of(fault)
        if file_type is _MODES:
            code, cause = "entry-invalid", f"{cause} OpenCode skips the file."
        report_fault(loader, code, fault, cause, block)
        if file_type is _AGENTS and fault.keys[0] in schema.LIMITS:
            loader.note_unread(name)
    if file_type is _MODES and faults:
        return None
    report_idle_keys(loader, block, entry, file_type.shape.keys or {})
    if file_type is _MODES:
        entry = as_primary(entry)
    return name, entry if file_type is _COMMANDS else with_legacy_tools(entry)


def _report_duplicate(loader: Loader, block: Key, lost: Source, kept: Source) -> None:
    if loader.tree.real(lost.path) == loader.tree.real(kept.path):
        loader.used.add(lost.path)  # one file by two ways
        return
    cause = (
        f"`{lost.path}` and `{kept.path}` both define the {block.kind} `{block.id}`. They do not "
        "merge: whichever the file system lists later replaces the other. Answers here assume "
        f"`{kept.path}`, and may not hold on another machine."
    )
    remedy = "Delete one of the two, or give it another name."
    loader.report("duplicate-name", lost, cause, remedy, block.id, block, (kept,))


def _report_split(loader: Loader, block: Key, file_name: str, entry: Node, config: Node) -> None:
    """Report a config entry that was meant for this file, and makes a second block instead."""
    section = config.members_of(block.kind)
    if block.id in section:
        return
    for name in (file_name, file_name.rpartition("/")[2]):
        other = section.get(name)
        if other is None or other.source.path.endswith(".md") or _is_complete(other, entry):
            continue
        declared = entry.get("name")
        reason = "its `name`" if declared else "its place in a subfolder"
        cause = (
            f"`{entry.source.path}` defines the {block.kind} `{block.id}`, because of {reason}. So "
            f"the config's `{name}` is a second {block.kind}, and its settings miss this one."
        )
        remedy = "The two merge only when they have one name."
        at = declared or entry.source
        loader.report("split-definition", at, cause, remedy, name, block, (other.source,))
        return


def _is_complete(configured: Node, file: Node) -> bool:
    """Whether a config entry has a text of its own, and so is a block in its own right."""
    text = configured.get("prompt") or configured.get("template")
    return text is not None and all(run.source.path != file.source.path for run in text.runs)
