"""The keys of the settings file. Both the reader and the JSON Schema follow this one definition.

To renew the shipped JSON Schema:

    python -m mkdocs_harness.settings.schema > docs/mkdocs-harness.schema.json
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, get_args

from mkdocs_harness.settings import SETTINGS_FILE, Severity, SkillKind
from mkdocs_harness.syntax import shapes
from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.syntax.shapes import TRUTHS, Shape, conform, json_schema, map_of


def _scalar(shape: Shape, read: Callable[[str], Any], **keywords: Any) -> Shape:
    """Each scalar comes as the text that was typed, so that `1.20` and `no` can stay text."""

    def tidy(node: Node) -> Node:
        return node.holding(read(node.value.strip())) if isinstance(node.value, str) else node

    return shape._replace(tidy=tidy, keywords=keywords)


def _text(read: Callable[[str], str] = str) -> Shape:
    return _scalar(shapes.TEXT, read, type=["string", "number"])


def _glob(typed: str) -> str:
    """Windows paths, a leading `./` and a folder's trailing slash mean what they seem to."""
    return typed.replace("\\", "/").removeprefix("./").strip("/")


def _count(typed: str) -> int | str:
    return int(typed.replace("_", "")) if re.fullmatch(r"[1-9][0-9_]{0,12}", typed) else typed


def _choice(*words: str) -> Shape:
    meanings = {word: word for word in words}
    allowed: list[Any] = list(words)
    if "off" in words:  # a tool that rewrites YAML turns an unquoted `off` into `false`
        meanings["false"] = "off"
        allowed.append(False)
    choice = shapes.choice(*words)
    return _scalar(choice, lambda typed: meanings.get(typed.lower(), typed), enum=allowed)


def _list(item: Shape) -> Shape:
    """One item alone stands for a list of one, unless a comma shows that more were meant."""

    def tidy(node: Node) -> Node:
        if isinstance(node.value, str) and "," in node.value and "{" not in node.value:
            return node
        items = node.value if isinstance(node.value, list) else [node]
        return node.holding([one for one in items if one.value is not None])

    return shapes.list_of(item)._replace(tidy=tidy)


def _record(*keys: tuple[str, Shape, str], required: tuple[str, ...] = ()) -> Shape:
    """Each key with its shape and what it is for. One that is left empty keeps its default."""
    known = {name: shape._replace(about=about) for name, shape, about in keys}

    def tidy(node: Node) -> Node:
        empty = [key for key in known if node.value_of(key) is None]
        for key in node.members.keys() & required:
            tidied = conform(node.members[key], known[key], [])
            empty += [key] if tidied and not tidied.value else []
        return node.without(*empty) if node.is_map else node

    return shapes.record(known, required=required)._replace(tidy=tidy)


TEXT = _text()
GLOB = _text(_glob)
FLAG = _scalar(shapes.BOOLEAN, lambda typed: TRUTHS.get(typed.lower(), typed), type="boolean")
LINES = _scalar(shapes.POSITIVE, _count, type="integer", minimum=1)._replace(
    expected="a whole number from 1, such as `1200`"
)
VERSION = _text(lambda version: version.removeprefix("v"))
AGENTS = _list(_text(lambda name: name.removeprefix("@")))
COMMANDS = _list(_text(lambda name: name.removeprefix("/")))

THRESHOLDS = _record(
    ("instructions_lines", LINES, "The most lines for an instructions file."),
    ("rule_lines", LINES, "The most lines for a rule."),
    ("skill_lines", LINES, "The most lines for a SKILL.md."),
    ("manual_lines", LINES, "The most lines for a tool's manual in an agent's prompt."),
)
WAIVER = _record(
    ("check", TEXT, "The id of the check, as a finding shows it."),
    ("reason", TEXT, "Why the finding is accepted. It is shown with it."),
    ("path", GLOB, "Only findings in files that match this glob."),
    ("name", TEXT, "Only findings about blocks whose name matches this pattern."),
    required=("check", "reason"),
)
EXTERNAL = _record(
    ("agents", AGENTS, "Agents from a plugin or from each person's own config."),
    ("skills", _list(TEXT), "Skills from a plugin or from each person's own config."),
    ("commands", COMMANDS, "Commands from a plugin or from each person's own config."),
)
POLICY = _record(
    ("agents", AGENTS, "The names or patterns of the agents it binds."),
    ("act", TEXT, "A risky act from the security page, tried in each of its spellings."),
    ("tool", TEXT, "A tool, such as read or edit."),
    ("input", TEXT, "The command line, path or name given to the tool."),
    ("max_tokens", LINES, "The most tokens that the harness gives before the first word."),
    ("at_most", _choice("deny", "ask"), "The loosest action that keeps the policy."),
    ("through_delegation", FLAG, "Also bind the agents that these can delegate to."),
    ("reason", TEXT, "Why it must hold. It is shown with a breach."),
    required=("agents",),
)._replace(
    keywords={
        "dependencies": {"input": ["tool"]},
        "oneOf": [{"required": ["act"]}, {"required": ["tool"]}, {"required": ["max_tokens"]}],
    }
)
SHARED_POLICY = _record(("policy", _list(POLICY), "What must stay true of some agents."))
SETTINGS = _record(
    ("opencode_version", VERSION, "The version of OpenCode that the team runs."),
    ("introduction", TEXT, "The team's own words for newcomers, in Markdown."),
    ("notes", map_of(TEXT), "Why something is so, by agent/NAME, model/ID or config/KEY."),
    ("exclude", _list(GLOB), "Globs of files that get no page and no finding."),
    ("hide", _list(TEXT), "Blocks (agent/x, skill/*) or sections (report) not to publish."),
    ("skills", map_of(_choice(*get_args(SkillKind))), "The kind of a skill, by its name."),
    ("phases", map_of(COMMANDS), "The phases of work, in order, each with its commands."),
    ("thresholds", THRESHOLDS, "The lengths past which a text is reported as too long."),
    ("checks", map_of(_choice(*get_args(Severity), "off")), "A check's severity, by its id."),
    ("waivers", _list(WAIVER), "Findings that the team accepts."),
    ("external", EXTERNAL, "Names that come from outside the repository."),
    ("policy", _list(POLICY), "What must stay true of some agents."),
)


def schema_text() -> str:
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": SETTINGS_FILE}
    return json.dumps(head | json_schema(SETTINGS), indent=2)


if __name__ == "__main__":
    print(schema_text())
