"""Names that work with no file in the repository, and what else could supply one."""

from __future__ import annotations

import posixpath
import re

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.suggestions import unloaded_file
from mkdocs_harness.analysis.plugins import hooks_that, loaded_plugins
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Harness
from mkdocs_harness.model.paths import stem
from mkdocs_harness.opencode.layout import CONFIG_FILES
from mkdocs_harness.permissions.wildcards import matches
from mkdocs_harness.text.words import listed

_INTERFACE_COMMANDS = (
    "agents clear compact connect continue copy details editor exit export fork help mcp mcps "
    "model models new q quit redo rename resume session sessions share skills status summarize "
    "theme themes thinking timeline timestamps undo unshare variants"
)
_CONFIG_TEMPLATES = (
    *(f"{name}.{end}" for name in CONFIG_FILES for end in ("example", "sample", "template")),
    *(name.replace(".", f".{word}.") for name in CONFIG_FILES for word in ("example", "template")),
)
_ELSEWHERE = re.compile(
    r"\bplug-?ins?\b(?!/)|插件|плагин|プラグイン|~/\.config/opencode", re.IGNORECASE
)
_PLUGIN_PACKAGE = re.compile(r'"@opencode(?:-ai)?/plugin"')
_SKILLS_LOCK = "skills-lock.json"
_LOCK_INSTALLER = f"the installer of `{_SKILLS_LOCK}`"
_PERSONAL_SERVERS = ("context7", "playwright", "serena", "deepwiki", "exa_", "gh_grep", "mcp_")
_SCRIPT_ENDINGS = ("", ".sh", ".bash", ".ps1", ".py", ".js", ".mjs", ".ts")
_INSTALLING = frozenset({"install", "installer", "setup", "bootstrap", "sync", "link", "deploy"})
_OF_THE_HARNESS = frozenset({"opencode", "skill", "skills", "agent", "agents"})


def is_provided(analysis: Analysis, kind: str, name: str) -> bool:
    """Whether OpenCode has this name itself, or it may come from what was not read.

    That is what the team declares as external, and a part of the harness that cannot be read here.
    """
    external = analysis.settings.external
    patterns = {
        "agent": external.agents,
        "skill": external.skills,
        "command": external.commands + external.skills,
    }.get(kind, ())
    is_built_in = name in analysis.dialect.own_names.get(kind, ())
    is_built_in |= kind == "command" and name in _INTERFACE_COMMANDS.split()
    is_external = any(matches(pattern, name) for pattern in patterns)
    return is_built_in or is_external or any(_may_define(path, name) for path in _unread(analysis))


@derived
def _unread(analysis: Analysis) -> list[str]:
    """Such as a submodule that was never fetched. A text that a setting names defines nothing."""
    left_out = analysis.harness.left_out
    return [one.path for one in left_out if one.reason == "unreadable" and not one.source]


def _may_define(path: str, name: str) -> bool:
    """A file of Markdown defines only the name that it or its folder has."""
    return not path.endswith(".md") or f"/{name}/" in f"/{path.removesuffix('.md')}/"


def supplier(analysis: Analysis, kind: str, name: str) -> str:
    """A sentence on what could supply a missing name where we cannot see it. Else empty."""
    if kind == "file":
        return ""
    source = _unseen_source(analysis, kind)
    unread = (one.path for one in analysis.harness.left_out if kind in one.path)
    source = next((f"`{path}`" for path in unread if path.endswith(f"/{name}.md")), source)
    if path := credited_in(analysis, name):
        return f"`{path}` names it with a plugin or a personal config, which may supply it."
    if source == _LOCK_INSTALLER and f'"{name}"' not in text_of(analysis, _SKILLS_LOCK):
        return f"`{_SKILLS_LOCK}` does not list it, though each person may install more skills."
    if not source and kind == "tool" and name.lower().startswith(_PERSONAL_SERVERS):
        source = "an MCP server in each person's own config"
    if not source and unloaded_file(analysis, kind, name):
        source = next((f"`{path}`" for path in _installers(analysis)), "")
    return f"{source[0].upper()}{source[1:]} may supply it." if source else ""


def credited_in(analysis: Analysis, name: str) -> str:
    """The README that names it in one line with a plugin, or with each person's own config."""
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])", re.ASCII)
    return next((path for path, line in _credits(analysis) if word.search(line)), "")


@derived
def _credits(analysis: Analysis) -> list[tuple[str, str]]:
    paths = dict.fromkeys(("README.md", f"{analysis.harness.folder}README.md"))
    lines = ((path, line) for path in paths for line in text_of(analysis, path).split("\n"))
    return [(path, line) for path, line in lines if _ELSEWHERE.search(line)]


@derived
def installer_to(analysis: Analysis, place: str) -> str:
    """A script that installs something, and names that file or folder."""
    paths = _installers(analysis)
    return next((one for one in paths if place in text_of(analysis, one)), "")


def text_of(analysis: Analysis, path: str) -> str:
    try:
        return (analysis.tree and analysis.tree.read(path)) or ""
    except HarnessError:  # it is past a limit, and no part of the harness
        return ""


@derived
def example_config(analysis: Analysis) -> str | None:
    """A file that each person copies, to make their own config."""
    return next(
        (one for one in analysis.harness.paths.paths if one.endswith(_CONFIG_TEMPLATES)), None
    )


@derived
def _unseen_source(analysis: Analysis, kind: str) -> str:
    harness = analysis.harness
    for plugin in loaded_plugins(analysis):
        code = plugin.code.content.lower() if plugin.code else ""
        registers = (kind in code and hooks_that(analysis, plugin, "configures")) or (
            kind == "tool" and plugin.partial
        )
        if registers:
            return f"the plugin `{plugin.name}`"
        if plugin.spec and not plugin.readable:
            return f"the unread code of the plugin `{plugin.name}`"
    for one in harness.left_out:
        is_of_skills = kind != "agent" and _is_a_skills_entry(harness, one.path)
        if is_of_skills or one.path.endswith(CONFIG_FILES) or kind in one.path:
            return f"`{one.path}`"
    servers = [f"`{one.name}`" for one in harness.mcp.values() if one.enabled]
    if kind == "tool" and servers:
        return f"the MCP server {listed(servers, 2, 'or')}"
    if kind == "tool" and _PLUGIN_PACKAGE.search(text_of(analysis, "package.json")):
        return "the plugin that this project builds"
    package = text_of(analysis, f"{harness.folder}package.json")
    if kind == "agent" and '"main"' in package and _PLUGIN_PACKAGE.search(package):
        return "the plugin that this project builds"
    if example := example_config(analysis):
        return f"each person's copy of `{example}`"
    if kind == "skill" and harness.paths.has_file(_SKILLS_LOCK):
        return _LOCK_INSTALLER
    fetching = (path for path in _installers(analysis) if _OF_THE_HARNESS & _words_of(path))
    return next((f"`{path}`" for path in fetching), "")


def _is_a_skills_entry(harness: Harness, path: str) -> bool:
    lists = (fact.value for keys, fact in harness.config.items() if keys[0] == "skills")
    return any(path.strip("./") in str(entries) for entries in lists)


@derived
def _installers(analysis: Analysis) -> list[str]:
    """Going by their names. The harness's own scripts install other things."""
    near_the_top = (path for path in analysis.harness.paths.paths if path.count("/") < 2)
    scripts = (path for path in near_the_top if posixpath.splitext(path)[1] in _SCRIPT_ENDINGS)
    return [path for path in scripts if _INSTALLING & _words_of(path)]


def _words_of(path: str) -> set[str]:
    return set(stem(path).replace("_", "-").split("-"))
