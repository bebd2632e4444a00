"""Where OpenCode and its plugins look, from the root up to the top of the project."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from mkdocs_harness.files.repository import locate
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Harness, Kind
from mkdocs_harness.text.encoding import BOM

CONFIG_FOLDER_NAME = ".opencode"
CONFIG_FOLDER = f"{CONFIG_FOLDER_NAME}/"
CONFIG_FILES = ("opencode.json", "opencode.jsonc")
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")

SKILL_FILE = "SKILL.md"
PACKAGE_FILES = ("package.json", "package-lock.json", "bun.lock")  # for plugins and tools
AGENT_FOLDERS = ("agent", "agents")
COMMAND_FOLDERS = ("command", "commands")
MODE_FOLDERS = ("mode", "modes")
SKILL_FOLDERS = ("skill", "skills")
PLUGIN_FOLDERS = ("plugin", "plugins")
TOOL_FOLDERS = ("tool", "tools")
DEFINITION_FOLDERS = AGENT_FOLDERS + COMMAND_FOLDERS + MODE_FOLDERS
SCRIPT_FOLDERS = PLUGIN_FOLDERS + TOOL_FOLDERS
READ_FOLDERS = DEFINITION_FOLDERS + SKILL_FOLDERS + SCRIPT_FOLDERS  # all that OpenCode looks into
SHARED_SKILL_FOLDERS = (".claude/skills", ".agents/skills")
DOCUMENT_FOLDERS: dict[str, Kind] = {
    "rule": "rule",
    "rules": "rule",
    "reference": "reference",
    "references": "reference",
}
# A bare config folder shares its root with whatever else the repository holds.
BARE_FOLDERS = (*READ_FOLDERS, *DOCUMENT_FOLDERS, "prompts", "context", "instructions", "knowledge")

_HARNESS_MARKS = (CONFIG_FOLDER, *CONFIG_FILES, *SHARED_SKILL_FOLDERS)
_OTHERS_FOLDERS = (*SHARED_SKILL_FOLDERS, ".claude/agents", ".claude/commands")
_LISTED_TOOLS = re.compile(r"^tools: *\[?[A-Z]", re.MULTILINE)  # as Claude Code has them
# A repository with one of these is a program, which may well ship a folder of skills.
_PROGRAM_MARKS = ("src", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml")

# A config folder, or a config file of OpenCode's or of its terminal's.
_PLACE = re.compile(r"(?<![^/])(?:\.opencode(?:/|$)|(?=(?:opencode|tui)\.jsonc?$))")
# Plugins look for a config of their own where OpenCode starts, under such a name.
_PLUGIN_CONFIG = re.compile(r"(?:\.\./)*+(?=[^/]*opencode[^/]*\.jsonc?$)")


class ConfigLayout(NamedTuple):
    """Each folder ends with a slash, and the root is empty, so a name can simply be added."""

    levels: tuple[str, ...]  # the root, then each parent: "", "../", ...
    folders: tuple[str, ...]  # the config folders, the nearest first

    @property
    def is_bare(self) -> bool:
        """Whether the root is itself a config folder."""
        return self.folders == ("",)

    @property
    def outer_levels(self) -> tuple[str, ...]:
        """Where a config file counts that is in no config folder, lowest layer first."""
        return () if self.is_bare else self.levels[::-1]


def find_layout(tree: Tree) -> ConfigLayout:
    levels = tuple("../" * depth for depth in range(tree.prefix.count("/") + 1))
    has_own = tree.is_folder(CONFIG_FOLDER) or CONFIG_FOLDER_NAME in tree.left_out
    if not (has_own or tree.is_project) and _is_config_folder(tree):
        return ConfigLayout(("",), ("",))
    return ConfigLayout(levels, tuple(level + CONFIG_FOLDER for level in levels))


def nearest_harness(folder: Path) -> Path | None:
    """The nearest folder of the project, at or above this one, with a harness of its own."""
    top, prefix, _ = locate(folder)
    levels = (top / level for level in (Path(prefix), *Path(prefix).parents))
    outer = (level for level in levels if level == top or level.name != CONFIG_FOLDER_NAME)
    return next(
        (one for one in outer if any(os.path.lexists(one / m) for m in _HARNESS_MARKS)), None
    )


def _is_config_folder(tree: Tree) -> bool:
    if tree.name == CONFIG_FOLDER_NAME:
        return True
    if _is_another_assistants(tree):
        return False
    if any(_holds_definitions(tree, name) for name in AGENT_FOLDERS + COMMAND_FOLDERS):
        return True
    if any(tree.is_file(mark) or tree.is_folder(mark) for mark in _PROGRAM_MARKS):
        return False
    paths = (path for name in SKILL_FOLDERS for path in tree.walk(name))
    return any(path.endswith(f"/{SKILL_FILE}") for path in paths)


def _is_another_assistants(tree: Tree) -> bool:
    """Whether its `agents/` and `skills/` are for another, and so never read by OpenCode."""
    if is_for_opencode(tree):
        return False
    starts = _agent_starts(tree)
    is_copilots = any(path.endswith(".agent.md") for path in starts)
    is_claudes = tree.is_file("CLAUDE.md") and any(map(_LISTED_TOOLS.search, starts.values()))
    return is_copilots or is_claudes or any(map(tree.is_folder, _OTHERS_FOLDERS))


def is_for_opencode(tree: Tree) -> bool:
    """Whether more than the names of its folders says that the root is OpenCode's."""
    if tree.name == CONFIG_FOLDER_NAME or any(map(tree.is_file, CONFIG_FILES)):
        return True
    return any("\nmode:" in start for start in _agent_starts(tree).values())


def _agent_starts(tree: Tree) -> dict[str, str]:
    paths = (path for name in AGENT_FOLDERS for path in tree.walk(name) if path.endswith(".md"))
    return {path: (tree.read(path) or "").partition("\n---")[0] for path in paths}


def _holds_definitions(tree: Tree, folder: str) -> bool:
    """Tells a folder of prompts from source code that is called `agents` and has a README."""
    paths = [path for path in tree.walk(folder) if not path.endswith(("/README.md", "/.gitkeep"))]
    markdown = [path for path in paths if path.endswith(".md")]
    if markdown and markdown == paths:
        return True
    return any((tree.read(path) or "").removeprefix(BOM).startswith("---") for path in markdown)


class ConfigPlace(NamedTuple):
    folder: str  # where OpenCode is started to read the file: "", "../" or "packages/app/"
    within: str  # its path in the config folder, or its name

    @property
    def is_own(self) -> bool:
        return is_own(self.folder)

    @property
    def top(self) -> str:
        """The subfolder of the config folder that holds it, if one does."""
        return self.within.partition("/")[0] if "/" in self.within else ""


def is_own(folder: str) -> bool:
    """Whether it is the root, or a folder above."""
    return not folder.replace("../", "")


def location_of(harness: Harness, path: str) -> ConfigPlace | None:
    """None for an ordinary file of the project."""
    if not harness.folder:  # the root is itself a config folder
        top, is_deep, _ = path.partition("/")
        if top in BARE_FOLDERS or (not is_deep and path.endswith((".json", ".jsonc", ".lock"))):
            return ConfigPlace("", path)
    if beside := _PLUGIN_CONFIG.match(path):
        return ConfigPlace(beside[0], path[beside.end() :])
    found = _PLACE.search(path)
    return found and ConfigPlace(path[: found.start()], path[found.end() :])
