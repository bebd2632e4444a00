"""The edits that a starter is made of. None loses what a file already holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from mkdocs_harness.analysis.guide.conventions import config_path
from mkdocs_harness.analysis.snippets import json_document, json_members
from mkdocs_harness.model import Agent, Harness

Keys = tuple[str, ...]


class Edit(NamedTuple):
    """create: a new file. append: lines at its end. add: entries at the end of the list or map at
    `keys`. replace: the entry at `keys`. each: entries at the end of `keys` in each of `agents`.
    """

    how: Literal["create", "append", "add", "replace", "each"]
    path: str
    text: str
    language: str = "markdown"
    keys: Keys = ()
    agents: tuple[Agent, ...] = ()


class Starter(NamedTuple):
    edits: tuple[Edit, ...]  # the first holds the thing itself
    here: str = ""  # sentences on what is special in this harness
    name: str = ""  # of the block that it adds or changes


class Setting(NamedTuple):
    """Something to add to the config."""

    keys: Keys
    value: Mapping[str, Any] | Sequence[str]
    path: str | None = None  # the file that already has some of `keys`
    present: int = 0  # how many of `keys` it has
    replaces: bool = False  # the last of them holds one plain value, which `value` repeats


def markdown_file(path: str, frontmatter: Mapping[str, Any], body: str) -> Edit:
    return Edit("create", path, f"---\n{_yaml(frontmatter)}---\n\n{body}")


def in_each(agents: Sequence[Agent], tool: str, rules: Mapping[str, str]) -> list[Edit]:
    edit = Edit("each", "", _yaml(rules), "yaml", ("permission", tool), tuple(agents))
    return [edit] if agents else []


def config_edits(harness: Harness, settings: Sequence[Setting]) -> list[Edit]:
    """Each shows only the lines to add, so a list or map that is there keeps its entries."""
    if harness.config_files or not settings:
        return [_edit(harness, setting) for setting in settings]
    config: dict[str, Any] = {"$schema": "https://opencode.ai/config.json"}
    for setting in settings:
        config.update(_nested(setting.keys, setting.value))
    return [Edit("create", config_path(harness), json_document(config) + "\n", "json")]


def entry_in(section: str, name: str, entry: Mapping[str, Any], file: str | None) -> Setting:
    """A new agent, command or server. `file` is the config file that holds the others."""
    return Setting((section,), {name: entry}, file, 1 if file else 0)


def _edit(harness: Harness, setting: Setting) -> Edit:
    path = setting.path or config_path(harness)
    within = setting.present - setting.replaces
    text = json_members(_nested(setting.keys[within:], setting.value)) + "\n"
    how: Literal["add", "replace"] = "replace" if setting.replaces else "add"
    return Edit(how, path, text, "json", setting.keys[: setting.present])


def _nested(keys: Keys, value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _yaml(value: Mapping[str, Any]) -> str:
    import yaml

    return yaml.safe_dump(dict(value), sort_keys=False, allow_unicode=True, width=200)
