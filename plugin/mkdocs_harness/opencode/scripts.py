"""Finds the plugins and custom tools. Their code is parsed, never run."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field

from mkdocs_harness.model import Plugin, Secret, Source, Tool
from mkdocs_harness.opencode.layout import PLUGIN_FOLDERS, TOOL_FOLDERS, Layout
from mkdocs_harness.opencode.nodes import Node
from mkdocs_harness.opencode.paths import beside, is_personal, stem
from mkdocs_harness.opencode.reading import Reading
from mkdocs_harness.text.secrets import find_secrets, mask

_SCRIPTS = (".ts", ".js")
_NOT_SCRIPTS = (".md", ".json", ".txt", ".lock", ".yaml", ".yml", ".toml", ".gitkeep", ".gitignore")
_INDEX_FILES = ("index.ts", "index.tsx", "index.js", "index.mjs", "index.cjs")


@dataclass
class Scripts:
    plugins: dict[str, Plugin] = field(default_factory=dict)
    tools: dict[str, Tool] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)


def read_scripts(reading: Reading, layout: Layout, config: Node) -> Scripts:
    scripts = Scripts()
    for path, is_loaded in _files(reading, layout, TOOL_FOLDERS):
        tools = _read_tools(reading, path) if is_loaded else []
        scripts.tools |= {tool.name: tool for tool in tools}
        if not tools and not path.endswith(_NOT_SCRIPTS):
            scripts.helpers.append(path)
    found: dict[str, tuple[Source, str | None, str | None]] = {
        path: (Source(path), path, None)
        for path, is_loaded in _files(reading, layout, PLUGIN_FOLDERS)
        if is_loaded
    }
    for entry in config.elements_of("plugin"):
        node = entry.elements[0] if entry.elements else entry
        spec = mask(node.written or node.value)
        script = _script_of(reading, node) if _is_path(node.value) and not node.written else None
        identity = script or (spec if _is_path(spec) else _package_name(spec))
        found[identity] = (Source(script) if script else node.source, script, spec)
    for identity, (source, script, named_as) in found.items():
        _add_plugin(reading, scripts, identity, source, script, named_as)
    return scripts


def _files(reading: Reading, layout: Layout, names: Iterable[str]) -> list[tuple[str, bool]]:
    """Each file in these folders, and whether OpenCode loads it."""
    folders = [folder + name for folder in layout.folders for name in names]
    return [
        (path, path.endswith(_SCRIPTS) and posixpath.dirname(path) == folder)
        for folder in folders
        for path in reading.walk(folder)
    ]


def _code(reading: Reading, path: str) -> str | None:
    code = reading.read(path)
    reading.used.add(path)
    found = find_secrets(code or "")
    reading.secrets += [Secret(one.kind, Source(path, one.line), one.certain) for one in found]
    return code


def _read_tools(reading: Reading, path: str) -> list[Tool]:
    from mkdocs_harness.opencode.custom_tools import read_tools

    tools, problems = read_tools(path, _code(reading, path) or "")
    reading.problems += problems
    return list(tools)


def _add_plugin(
    reading: Reading,
    scripts: Scripts,
    identity: str,
    source: Source,
    script: str | None,
    spec: str | None,
) -> None:
    from mkdocs_harness.opencode.plugins import read_plugin

    name = _script_name(script) if script else identity
    name = identity if name in scripts.plugins else name
    code = _code(reading, script) if script else None
    plugin, tools, problems = read_plugin(name, source, code, spec)
    scripts.plugins[name] = plugin
    scripts.tools |= {tool.name: tool for tool in tools}
    reading.problems += problems


def _script_name(path: str) -> str:
    folder = posixpath.basename(posixpath.dirname(path))
    is_package = stem(path) == "index" and folder and folder not in PLUGIN_FOLDERS
    return folder if is_package else stem(path)


def _is_path(spec: str) -> bool:
    return spec.startswith((".", "file://")) or is_personal(spec)


def _package_name(spec: str) -> str:
    """Less its version, since a later entry for a package replaces an earlier one."""
    return spec if ":" in spec.partition("@")[0] else spec[:1] + spec[1:].partition("@")[0]


def _script_of(reading: Reading, entry: Node) -> str | None:
    """The file that a path in `plugin` leads to, if it can be read."""
    path = beside(entry.source.path, entry.value.removeprefix("file://"))
    tree = reading.tree
    if reading.why_left_out(path):
        reading.leave_out(path, entry.source)
    elif tree.is_file(path):
        return path
    elif tree.is_folder(path):
        return next(filter(tree.is_file, (posixpath.join(path, n) for n in _INDEX_FILES)), None)
    else:
        cause = f"The plugin `{entry.value}` would be `{path}`, and there is no such file."
        remedy = f"Correct the path, which starts at the folder of `{entry.source.path}`."
        reading.report("plugin-missing", entry.source, cause, remedy, entry.value)
    return None
