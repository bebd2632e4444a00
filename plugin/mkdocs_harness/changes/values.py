"""The changed values of a settings file that is not analysed, such as a plugin's own config."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Container, Iterator

import yaml

from mkdocs_harness.changes.records import Detail, Doubt, contrasted, quoted, value_words
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.opencode.credentials import scrub_options
from mkdocs_harness.syntax.jsonc import parse_jsonc
from mkdocs_harness.syntax.nodes import Node, as_typed, data_of
from mkdocs_harness.syntax.yaml import YamlError, read_yaml
from mkdocs_harness.text.secrets import MASK, mask
from mkdocs_harness.text.words import listed

_MOST = 200
_YAML = (".yml", ".yaml")
_LABELS = ("description", "title", "summary", "comment", "$comment", "_comment")
_PROMPTS = ("developer_instructions",)  # Codex keeps an agent's wording among its settings
PACKAGE_LABELS = (
    *("version", "description", "author", "license", "keywords", "homepage", "repository"),
    *("displayName", "category", "tags"),
)
_MANIFEST = re.compile(r"(?:^|/)(?:\.\w+-plugin/(?:plugin|marketplace)|gemini-extension)\.json$")
_SDK = ("dependencies", "@opencode-ai/plugin")
_VERSION = re.compile(r"[~^]?\d+\.\d+\.\d+")
_GRANTS_OR_RUNS = re.compile(
    r"permission|allow|deny|approv|trust|sandbox|hook|tool|command|args|url|env|header|plugin"
    r"|enable|helper|\bscript|exec|shell|notify|mode\b",
    re.IGNORECASE,
)


def changed_values(before: Side, after: Side, path: str) -> list[Detail] | None:
    """None unless each side that has the file has a map of settings in it."""
    if not path.endswith((".json", ".jsonc", *_YAML)) or "-lock." in path:
        return None
    old, new = settings_in(before, path), settings_in(after, path)
    return value_changes(old, new) if old and new else None


def value_changes(old: Node, new: Node, only: Container[str] | None = None) -> list[Detail]:
    safe_old, safe_new = scrub_options(old), scrub_options(new)
    found = [(keys, safe_old.get(*keys), safe_new.get(*keys)) for keys in _differing(old, new)]
    found = [one for one in found if only is None or (one[0] and one[0][0] in only)]
    # What was there and is now otherwise matters more than what is new.
    found.sort(key=lambda x: (x[1] is None, x[2] is None, data_of(x[2]) == MASK))
    return [
        Detail(
            f"{quoted('.'.join(map(mask, keys)))} {how_changed(was, now)}", at.source, now is None
        )
        for keys, was, now in found[:_MOST]
        if keys != ("$schema",) and (at := now or was)
    ]


def settings_doubt(before: Side, after: Side, path: str, assistant: str) -> Doubt | None:
    """None if only labels differ. Under `env` or `permissions`, such a word is no label."""
    why = f"whose effect on {assistant} is not analysed"
    if _MANIFEST.search(path) and _is_relabelled(before, after, path):
        return None
    changed = _changed_keys(before, after, path)
    if changed is None or any(_GRANTS_OR_RUNS.search(".".join(keys)) for keys in changed):
        return Doubt(why)
    is_labelling = changed and all(keys[-1] in _LABELS + _PROMPTS for keys in changed)
    return None if is_labelling else Doubt(why, risk="medium")


def _is_relabelled(before: Side, after: Side, path: str) -> bool:
    old, new = settings_in(before, path), settings_in(after, path)
    is_kept = before.text(path) and after.text(path)
    return bool(is_kept and old and new and _less_labels(old) == _less_labels(new))


def _less_labels(manifest: Node) -> object:
    """A new version of a plugin that is fetched from elsewhere is new code, and so no label."""
    if not manifest.is_map:
        return data_of(manifest)
    source = data_of(manifest.get("source"))
    is_here = source is None or (isinstance(source, str) and source.startswith("."))
    rest: dict[str, object] = {}
    for key, node in manifest.members.items():
        if key == "plugins" and node.elements:
            rest[key] = list(map(_less_labels, node.elements))
        elif key not in PACKAGE_LABELS or (key in ("version", "repository") and not is_here):
            rest[key] = _less_labels(node) if key == "metadata" else data_of(node)
    return rest


def is_sdk_update(before: Side, after: Side, path: str) -> bool:
    """Only the release of OpenCode's own package differs, which OpenCode installs in any case."""
    new = settings_in(after, path)
    version = data_of(new.get(*_SDK)) if new else None
    is_release = isinstance(version, str) and _VERSION.fullmatch(version)
    return bool(is_release) and _changed_keys(before, after, path) == [_SDK]


def _changed_keys(before: Side, after: Side, path: str) -> list[tuple[str, ...]] | None:
    """The keys that lead to each changed value. None if a side is no map of settings."""
    if path.endswith(".toml"):
        try:
            was, now = (tomllib.loads(side.text(path) or "") for side in (before, after))
        except tomllib.TOMLDecodeError:
            return None
        old, new = (parse_jsonc(path, json.dumps(x, default=str)).root for x in (was, now))
    else:
        old, new = settings_in(before, path), settings_in(after, path)
    return list(_differing(old, new)) if old and new else None


def changes_only(before: Side, after: Side, path: str, keys: Container[str]) -> bool:
    """Whether all that changed in the file is under these keys."""
    changed = _changed_keys(before, after, path)
    return changed is not None and all(found[0] in keys for found in changed)


def is_same_data(before: Side, after: Side, path: str) -> bool:
    """Only comments and layout differ: order, tags, anchors and quoting are as they were."""
    if not path.endswith((".json", ".jsonc", *_YAML)) or not changes_only(before, after, path, ()):
        return False
    was, now = before.text(path), after.text(path)
    if not was or not now or was == now:
        return False  # what differs was not read
    try:
        return _without_layout(path, was) == _without_layout(path, now)
    except (yaml.YAMLError, ValueError):
        return False


def _without_layout(path: str, text: str) -> str:
    """Whatever reads a `.json` file may refuse a comment or a last comma."""
    if path.endswith(_YAML):
        return str(yaml.emit(yaml.parse(text)))
    is_strict = path.endswith(".json")
    return json.dumps(json.loads(text) if is_strict else data_of(parse_jsonc(path, text).root))


def _differing(old: Node | None, new: Node | None) -> Iterator[tuple[str, ...]]:
    """A map that is removed stands for all that it held."""
    if new and new.is_map and (old.is_map if old else new.members):
        for key in {**new.members, **(old.members if old else {})}:
            yield from ((key, *rest) for rest in _differing(old and old.get(key), new.get(key)))
    elif data_of(old) != data_of(new):
        yield ()


def settings_in(side: Side, path: str) -> Node | None:
    text = side.text(path)
    if text is None:
        return None
    try:
        text = text or "{}"
        root = read_yaml(path, text)[0] if path.endswith(_YAML) else parse_jsonc(path, text).root
    except YamlError:
        return None
    return root if root and root.is_map else None


def how_changed(was: Node | None, now: Node | None) -> str:
    if now is None:
        return "was removed"
    if was is None:
        return f"is now set to {value_words(as_typed(now))}"
    if data_of(was) == data_of(now):
        return "changed in a part that is not shown, as it may be secret"
    if was.elements and now.elements:
        has_maps = any(part.is_map for part in (*was.elements, *now.elements))
        sizes = len(was.elements), len(now.elements)
        size = (
            "changed"
            if sizes[0] == sizes[1]
            else "went from a list of {} to one of {}".format(*sizes)
        )
        return size if has_maps else listed(_list_moves(was, now)) or size
    if all(isinstance(one.value, str) and one.value != MASK for one in (was, now)):
        return f"went {contrasted(was.written or was.value, now.written or now.value)}"
    return f"went from {value_words(as_typed(was))} to {value_words(as_typed(now))}"


def _list_moves(was: Node, now: Node) -> Iterator[str]:
    for verb, here, there in (("gained", now, was), ("lost", was, now)):
        ours, theirs = ([value_words(as_typed(x)) for x in one.elements] for one in (here, there))
        if only := [one for one in ours if one not in theirs]:
            yield f"{verb} {listed(only, 5)}"
