"""What in a harness is tied to a version of OpenCode."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.scope import is_excluded
from mkdocs_harness.model import Harness, McpServer, Plugin, Source
from mkdocs_harness.model.paths import is_personal
from mkdocs_harness.opencode.dialect import is_experimental

_OLD_KEYS = {
    "autoshare": 'Write `"share": "auto"` instead.',
    "layout": "It no longer changes anything.",
    "reference": "Write `references` instead.",
}
_PACKAGE = re.compile(r"((?:@[\w.-]+/)?\w[\w.-]*)(?:@[\w.^~-]+)?")
_EXACT_VERSION = re.compile(r".@v?\d++\.\d++\.\d++|#\w")


class Tie(NamedTuple):
    what: str
    advice: str
    sources: tuple[Source, ...]


_Place = tuple[str, str, Source | None]


def other_version(analysis: Analysis) -> str | None:
    """The version that the team runs, when it is another release than the modelled one."""
    stated = analysis.settings.opencode_version
    if not stated or f"{analysis.dialect.version}.".startswith(f"{stated}."):
        return None
    return None if analysis.harness.generation.basis == "option" else stated


@derived
def version_ties(analysis: Analysis) -> list[Tie]:
    harness = analysis.harness
    places = [place for plugin in harness.plugins.values() for place in _of_plugin(plugin)]
    found: dict[tuple[str, str], dict[Source, None]] = {}
    for what, advice, source in (*places, *_of_config(harness), *_of_agents(harness)):
        if source and not is_excluded(analysis, source.path):
            found.setdefault((what, advice), {})[source] = None
    return [Tie(what, advice, tuple(sources)) for (what, advice), sources in found.items()]


def _of_plugin(plugin: Plugin) -> Iterator[_Place]:
    for hook in plugin.hooks:
        if hook.called and is_experimental(hook.name):
            advice = "Any release may rename or drop it, and it is then never called."
            yield f"The experimental hook `{hook.name}`", advice, hook.source
    spec = plugin.spec
    if not spec or spec.startswith((".", "file:")) or is_personal(spec):
        return
    if is_pinned(spec):
        advice = "It stays at this version. Check that it supports the new OpenCode."
        yield f"The pinned plugin `{spec}`", advice, plugin.source
    else:
        advice = "Each person may have another version of it. Pin an exact one."
        yield f"The unpinned plugin `{spec}`", advice, plugin.source


def unpinned_package(server: McpServer) -> str:
    """The one that its command fetches with no exact version."""
    words = [word for word in server.command if not word.startswith("-")]
    fetcher = 2 if words[1:2] == ["dlx"] else int(words[:1] in (["npx"], ["bunx"], ["uvx"]))
    package = "".join(words[fetcher : fetcher + 1]) if fetcher else ""
    is_exact = any(is_pinned(word) or "==" in word for word in server.command)
    return (
        package
        if not is_exact and _PACKAGE.fullmatch(package) and ("@" in package or "mcp" in package)
        else ""
    )


def is_pinned(spec: str) -> bool:
    return _EXACT_VERSION.search(spec) is not None


def _of_config(harness: Harness) -> Iterator[_Place]:
    for keys, fact in harness.config.items():
        if keys[0] == "experimental" and keys[1:]:
            advice = "Any release may rename or drop it, and it is then ignored in silence."
            yield f"The setting `experimental.{keys[1]}`", advice, fact.source
        elif keys[0] in _OLD_KEYS:
            yield f"The legacy key `{keys[0]}`", _OLD_KEYS[keys[0]], fact.source


def _of_agents(harness: Harness) -> Iterator[_Place]:
    for agent in harness.agents.values():
        if steps := agent.fields.get("maxSteps"):
            yield "The legacy key `maxSteps`", "Write `steps` instead.", steps.source
        converted = {rule.origin: rule for rule in reversed(agent.permissions) if rule.legacy_key}
        for rule in converted.values():
            advice = "OpenCode converts it for now. Write the same rules under `permission`."
            yield "The legacy key `tools`", advice, rule.source


def npm_name(spec: str | None) -> str:
    """Empty for a path or a URL."""
    found = _PACKAGE.fullmatch(spec or "")
    return found[1] if found and not found[1].endswith((".js", ".ts", ".mjs")) else ""
