"""Prose that names a harness file, agent, skill or command that is not there."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.broken import BrokenMention
from mkdocs_harness.analysis.missing import missing_things
from mkdocs_harness.checks import missing_target
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.running import found_by, joined
from mkdocs_harness.model import Source
from mkdocs_harness.settings import SETTINGS_FILE
from mkdocs_harness.text.words import listed, shorten

_RESULTS = {
    "file": "a model that is sent to read it goes on without it",
    "skill": "loading it fails",
    "agent": "delegating to it fails",
    "command": "typing it runs nothing",
}
_RENAMED = "renamed"


def find(analysis: Analysis) -> Iterator[Finding]:
    for mentions, is_reported in _unrouted(analysis):
        first = mentions[0]
        is_disabled = first.kind == "agent" and first.name in analysis.harness.disabled_agents
        state = "is disabled" if is_disabled else "is not in this repository"
        hint = f"Write `{first.nearest}` in: " if _is_renamed(first) else ""
        yield Finding(
            f"{first.kind} {first.name}",
            f"The {first.kind} {_shown(first, first.name)} is named in `{first.source.path}` "
            f"but {state}, so {_RESULTS[first.kind]}.",
            _fix(first),
            tuple(Evidence(each.source, hint + shorten(each.sentence, 140)) for each in mentions),
            tuple(dict.fromkeys(each.origin.key for each in mentions)),
            severity=None if first.certain and not is_reported else "note",
            cause=_cause(analysis, first),
        )


def _unrouted(analysis: Analysis) -> Iterator[tuple[list[BrokenMention], bool]]:
    """The mentions that `missing-target` does not warn of, and whether it warns of their name."""
    routed: dict[str, set[Source]] = {}
    for finding in found_by(analysis, missing_target.CHECK):
        if finding.severity != "note":
            routed.setdefault(finding.cause, set()).update(one.source for one in finding.evidence)
    for mentions in missing_things(analysis):
        places = routed.get(f"{mentions[0].kind}/{mentions[0].name}", set())
        if rest := [mention for mention in mentions if mention.source not in places]:
            yield rest, bool(places)


def _shown(mention: BrokenMention, name: str) -> str:
    return f"`/{name}`" if mention.kind == "command" else f"`{name}`"


def _fix(mention: BrokenMention) -> str:
    fix = "Add it, or take the mention out."
    if mention.nearest:
        fix = f"Did you mean {_shown(mention, mention.nearest)}? If not, {fix.lower()}"
    if mention.kind != "file":
        fix += (
            " If it comes from a plugin or from each person's own config, list it under "
            f"`external.{mention.kind}s` in `{SETTINGS_FILE}`."
        )
    return fix


def _is_renamed(mention: BrokenMention) -> bool:
    return mention.nearest == f"{mention.name}-{mention.kind}"


def _cause(analysis: Analysis, mention: BrokenMention) -> str:
    """Many names break at once when a folder goes, or when each name gains a suffix."""
    if mention.kind != "file":
        return f"{_RENAMED} {mention.kind}" if _is_renamed(mention) else ""
    folder, gone = posixpath.dirname(mention.name), ""
    while folder and not analysis.harness.paths.has_folder(folder):
        folder, gone = posixpath.dirname(folder), f"{folder}/"
    return gone


def summarise(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    kind, cause = findings[0].subject.partition(" ")[0], findings[0].cause
    names = listed((f"`{finding.subject.partition(' ')[2]}`" for finding in findings), 3)
    if kind == "file":
        message = f"Prompts send the model to {names}, but there is no folder `{cause}`."
        fix = "Add the folder, or mend the paths."
    else:
        message = (
            f"Prompts name the {kind}s {names}, but each one's real name ends in `-{kind}`, "
            f"so {_RESULTS[kind].replace(' it ', ' one ')}."
        )
        fix = f"Add `-{kind}` to each mention."
    return joined(findings)._replace(message=message, fix=fix)


CHECK = Check(
    "broken-mention",
    "A mention of something that is not there",
    "names",
    "warning",
    "A prompt, skill or rule that names a harness file, agent, skill or command that is not in the "
    "repository, with the nearest name. It is a note when the name may be an example, or when no "
    "model reads the text.",
    find,
    summarise,
)
