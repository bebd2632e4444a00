"""JSON and paths for people to paste, as both the guide and the checks write them."""

from __future__ import annotations

import json
from collections.abc import Mapping

from mkdocs_harness.model import Harness
from mkdocs_harness.opencode.layout import CONFIG_FOLDER


def json_document(values: Mapping[str, object]) -> str:
    return json.dumps(values, indent=2, ensure_ascii=False)


def json_members(values: Mapping[str, object]) -> str:
    """Without the braces round them, to go into an object that is already there."""
    return "\n".join(line[2:] for line in json_document(values).split("\n")[1:-1])


def from_project(harness: Harness, path: str) -> str:
    """OpenCode follows a path from where it starts, which is above a bare config folder."""
    return path if harness.folder else CONFIG_FOLDER + path
