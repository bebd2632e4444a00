"""Settings to paste, in the language of the file that they go into."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from mkdocs_harness.analysis.snippets import json_members
from mkdocs_harness.checks.finding import Paste
from mkdocs_harness.model import Agent

_NOT_TEXT_IN_YAML = ("null", "true", "false", "yes", "no", "on", "off")


def setting_lines(path: str, values: Mapping[str, object]) -> Paste:
    """YAML for frontmatter and settings; for JSON, members without the braces round them."""
    if path.endswith((".md", ".yml")):
        return Paste(path, "\n".join(_yaml(values, "")), "yaml")
    return Paste(path, json_members(values), "json")


def agent_lines(path: str, agent: Agent | None, values: Mapping[str, object], *keys: str) -> Paste:
    """Beneath `keys` of an agent's settings. At the top of a config they would bind all agents."""
    entry = ("agent", agent.name) if agent and not path.endswith(".md") else ()
    return setting_lines(path, values)._replace(under=".".join((*entry, *keys)))


def _yaml(values: Mapping[str, object], indent: str) -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield f"{indent}{_scalar(key)}:"
            yield from _yaml(value, f"{indent}  ")
        else:
            yield f"{indent}{_scalar(key)}: {_scalar(value)}"


def _scalar(value: object) -> str:
    """All but a plain word is quoted: a bare `*` would cost the file its whole frontmatter."""
    is_word = isinstance(value, str) and value.replace("-", "").isalpha() and value[0] != "-"
    is_plain = is_word and str(value).lower() not in _NOT_TEXT_IN_YAML
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)
