"""Prose that names a harness file, agent, skill or command that is not there."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.missing_things import missing_things
from mkdocs_harness.analysis.names.broken_mentions import BrokenMention
from mkdocs_harness.analysis.names.suggestions import other_name, unloaded_file
from mkdocs_harness.checks import missing_target
from mkdocs_harness.checks.finding import Check, Evidence, Finding, joined
from mkdocs_harness.checks.running import found_by
from mkdocs_harness.checks.shared.wording import quotation, quoted
from mkdocs_harness.model import Document, Source
from mkdocs_harness.settings import SETTINGS_FILE

_RESULTS = {
    "file": "a model that is sent to read it goes on without it",
    "skill": "loading it fails",
    "agent": "delegating to it fails",
    "command": "typing it runs nothing",
}
_SMALLEST_FAMILY = 3  # names that start with one word, such as `spec-plan` and `spec-tasks`


def find(analysis: Analysis) -> Iterator[Finding]:
    missing = list(_unrouted(analysis))
    families = Counter(_family(mentions[0]) for mentions, _ in missing)
    for mentions, is_reported in missing:
        first = mentions[0]
        state, fix = _state_and_fix(analysis, first)
        is_sure = first.certain and not is_reported and not _is_nested(first)
        yield Finding(
            subject=f"{first.kind} {first.name}",
            message=f"The {first.kind} {_shown(first, first.name)} is named in "
            f"`{first.source.path}` but {state}, so {_RESULTS[first.kind]}.",
            fix=fix,
            evidence=tuple(map(_evidence, mentions)),
            blocks=tuple(dict.fromkeys(each.origin.key for each in mentions)),
            severity=None if is_sure else "note",
            cause=_cause(analysis, first, families),
        )


def _unrouted(analysis: Analysis) -> Iterator[tuple[list[BrokenMention], bool]]:
    """The mentions that `missing-target` does not warn of, and whether it warns of their name."""
    routed: dict[str, set[Source]] = {}
    for finding in found_by(analysis, missing_target.CHECK):
        if finding.severity != "note":
            sources = (one.source for one in finding.evidence)
            routed.setdefault(missing_target.target_of(finding), set()).update(sources)
    for mentions in missing_things(analysis):
        places = routed.get(f"{mentions[0].kind}/{mentions[0].name}", set())
        if rest := [mention for mention in mentions if mention.source not in places]:
            yield rest, bool(places)


def _shown(mention: BrokenMention, name: str) -> str:
    return f"`/{name}`" if mention.kind == "command" else f"`{name}`"


def _evidence(mention: BrokenMention) -> Evidence:
    hint = f"{_shown(mention, mention.nearest)} may be meant: " if mention.nearest else ""
    return quotation(mention.source, mention.sentence, hint)


def _is_nested(mention: BrokenMention) -> bool:
    """An `AGENTS.md` in a subfolder is often a translation, a template or test data."""
    return isinstance(mention.origin, Document) and mention.origin.loading == "nested"


def _state_and_fix(analysis: Analysis, mention: BrokenMention) -> tuple[str, str]:
    kind = mention.kind
    if kind == "agent" and mention.name in analysis.harness.disabled_agents:
        return "is disabled", "Remove its `disable`, or take the mention out."
    if kind != "file" and (real := other_name(analysis, kind, mention.name)):
        return f"its real name is {_shown(mention, real)}", f"Write {_shown(mention, real)}."
    if path := unloaded_file(analysis, kind, mention.name):
        fix = f"Put it in `{analysis.harness.folder}{kind}s/`, or take the mention out."
        return f"OpenCode does not load `{path}`", fix
    fix = "Add it, or take the mention out."
    if mention.nearest:
        fix = f"Did you mean {_shown(mention, mention.nearest)}? If not, {fix.lower()}"
    return "is not in this repository", fix + _declaring(kind)


def _declaring(kind: str) -> str:
    if kind == "file":
        return ""
    return (
        " List what comes from a plugin or from each person's own config under "
        f"`external.{kind}s` in `{SETTINGS_FILE}`."
    )


def _family(mention: BrokenMention) -> str:
    return f"{mention.kind} {mention.name.partition('-')[0]}"


def _cause(analysis: Analysis, mention: BrokenMention, families: Counter[str]) -> str:
    """Many names break at once: a folder goes, names gain a suffix, or one text falls behind."""
    if mention.kind == "file":
        if gone := _missing_folder(analysis, mention.name):
            return f"folder {gone}"
    elif mention.nearest == f"{mention.name}-{mention.kind}":
        return f"renamed {mention.kind}"
    elif families[_family(mention)] >= _SMALLEST_FAMILY:
        return f"family {_family(mention)}"
    return f"text {mention.kind} {mention.source.path}"


def _missing_folder(analysis: Analysis, path: str) -> str:
    folder, gone = posixpath.dirname(path), ""
    while folder and not analysis.harness.paths.has_folder(folder):
        folder, gone = posixpath.dirname(folder), f"{folder}/"
    return gone


def summarise(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    kind = findings[0].subject.partition(" ")[0]
    cause, _, detail = findings[0].cause.partition(" ")
    names = quoted((finding.subject.partition(" ")[2] for finding in findings), 3)
    result = _RESULTS[kind].replace(" it ", " one ", 1)
    if cause == "folder":
        message = f"Prompts send the model to {names}, but there is no folder `{detail}`."
        fix = "Add the folder, or mend the paths."
    elif cause == "renamed":
        message = (
            f"Prompts name the {kind}s {names}, but each one's real name ends in `-{kind}`, "
            f"so {result}."
        )
        fix = f"Add `-{kind}` to each mention."
    else:
        who = (
            f"`{findings[0].evidence[0].source.path}` names" if cause == "text" else "Prompts name"
        )
        message = f"{who} the {kind}s {names}, which OpenCode does not find, so {result}."
        fix = f"Add them, or mend or take out the mentions.{_declaring(kind)}"
    return joined(findings)._replace(message=message, fix=fix)


CHECK = Check(
    id="broken-mention",
    title="A mention of something that is not there",
    topic="names",
    severity="warning",
    about="A prompt, skill or rule that names a harness file, agent, skill or command that is not "
    "in the repository, with the nearest name. It is a note when the name may be an example, or "
    "when no model reads the text. So is a link in a README, or a name in a list of related things "
    "or in the `AGENTS.md` of a subfolder, or one that is forbidden, quoted or for another "
    "assistant.",
    find=find,
    summarise=summarise,
)
