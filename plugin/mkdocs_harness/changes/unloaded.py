"""What is written for OpenCode and not read by it: files out of place, and lost frontmatter."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from mkdocs_harness.analysis.assistants import assistant_file, is_prose
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    differing,
    file_subject,
    quoted,
    subject_of,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side, content_of
from mkdocs_harness.model import Agent, Source
from mkdocs_harness.model.paths import stem
from mkdocs_harness.opencode.layout import AGENT_FOLDERS, COMMAND_FOLDERS, SKILL_FILE, location_of
from mkdocs_harness.syntax.frontmatter import parse_markdown
from mkdocs_harness.syntax.nodes import data_of
from mkdocs_harness.text.words import listed

UNLOADED = "unloaded"  # the cause of such a change

_FOLDERS = {*AGENT_FOLDERS, *COMMAND_FOLDERS, "subagents"}
_LABELS = ("description", "color")
_FORKS = ("Kilo Code",)  # which share OpenCode's form


def unloaded_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    harness = after.harness
    reported = {one.source.path for one in harness.problems}
    loaded = {
        after.tree.real(source.path)
        for block in (*harness.agents.values(), *harness.commands.values())
        for source in (*block.sources, *(at for _, at in (block.text.runs if block.text else ())))
    }
    for path in harness.paths.paths:
        if not _may_be_meant(after, path) or path in reported or after.tree.real(path) in loaded:
            continue
        if before.tree.fingerprint(path) == after.tree.fingerprint(path):
            continue
        kind = _kind_by_form(after, path)
        twin = (harness.agents if kind == "agent" else harness.commands).get(stem(path))
        # An entry with no prompt of its own only lends the file its name.
        if kind and not _kind_by_form(before, path) and not (twin and (twin.text or twin.builtin)):
            wording = f"OpenCode does not load {WHO} among its {kind}s."
            where = f"It looks for {kind}s in {quoted(f'{harness.folder}{kind}s/')}"
            details = Detail(where), Detail("", Source(path))
            subject = file_subject(path)
            yield Change(subject, "changed", "high", wording, details, UNLOADED)


def lost_edits(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """Its author means to change a setting. A fault that is new is told as a finding."""
    known = {(one.code, one.source.path) for one in before.harness.problems}
    for one in after.harness.problems:
        path = one.source.path
        is_lost = one.effect in ("unparsed", "skipped") and (one.code, path) in known
        if is_lost and before.frontmatter(path) != after.frontmatter(path):
            wording = f"Edited the frontmatter of {WHO}, which OpenCode still cannot use."
            why = Detail(one.cause, one.source)
            yield Change(file_subject(path), "changed", "high", wording, (why,))
        is_passed_over = one.code == "near-miss-file" and (one.code, path) in known
        if is_passed_over and before.text(path) != after.text(path):
            wording = f"Edited {WHO}, which OpenCode still does not load."
            why = Detail(one.cause, one.source)
            yield Change(file_subject(path), "changed", "medium", wording, (why,))


def inlined_settings(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """`{file:…}` takes a file whole, so the limits in its frontmatter are only more prompt."""
    added = ((None, one) for one in pairing.added if isinstance(one, Agent))
    for old, new in (*pairing.kept_of(Agent), *added):
        was, now = (parse_markdown("", content_of(one)).settings.members for one in (old, new))
        limits = (key for key in ("permission", "tools") if key in now)
        keys = [x for x in limits if x not in was or data_of(was[x]) != data_of(now[x])]
        if keys and new.text and new.text.source.path != new.path:
            wording = f"The frontmatter in the prompt of {WHO} is only text, and sets nothing."
            why = Detail(f"It has {listed(map(quoted, keys))}", new.text.source)
            yield Change(subject_of(new), "changed", "high", wording, (why,))


def overridden_edits(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """A value in the config, where the agent's own file has the last word."""
    for old, new in pairing.kept_of(Agent):
        edited = {key for key, _, _ in differing(old.fields, new.fields)}
        for key, fact in new.fields.items():
            was, now = (side.config.get("agent", new.name, key) for side in (before, after))
            if key in edited or not (was and now and fact.source) or now.parts:
                continue
            is_lost = data_of(now) not in (data_of(was), fact.value) and not now.written
            if is_lost and fact.source.path == new.path and is_prose(new.path):
                wording = f"Changed the {quoted(key)} of {WHO} in the config, to no effect."
                details = Detail("", now.source), Detail("Its own file overrides it", fact.source)
                change = Change(subject_of(new), "changed", "medium", wording, details)
                yield change._replace(risk="low", is_wording=True) if key in _LABELS else change


def edits_behind_links(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """An absolute link or path leads nowhere here, and for its author maybe into this project."""
    for link in (one.path for one in after.harness.left_out if one.reason == "outside"):
        target = (link,) if link.startswith("/") else after.tree.fingerprint(link)
        parts = target[-1].split("/") if isinstance(target, tuple) and target else []
        for end in filter(None, ("/".join(parts[at:]) for at in range(1, len(parts)))):
            paths = {path for side in (before, after) for path in side.harness.paths.below(end)}
            paths.update([end] if after.tree.is_file(end) else [])
            for path in sorted(paths - before.texts - after.texts):
                was, now = (side.tree.fingerprint(path) for side in (before, after))
                is_set_alike = was and now and before.frontmatter(path) == after.frontmatter(path)
                verb = "Changed" if was and now else "Added" if now else "Removed"
                wording = f"{verb} {WHO} (not analysed), where {quoted(link)} may lead."
                if was != now and is_set_alike and is_prose(path):
                    yield Change(file_subject(path), "changed", "low", wording, is_wording=True)
                elif was != now:
                    yield unproven(file_subject(path), wording, risk="medium")
            if paths:
                break


def _may_be_meant(side: Side, path: str) -> bool:
    """Right under the root's config folder, or another assistant's. Deeper ones are templates."""
    folders = posixpath.dirname(path).split("/")
    if not path.endswith(".md") or path.endswith(SKILL_FILE) or _FOLDERS.isdisjoint(folders[:2]):
        return False
    if file := assistant_file(path):
        return not file.folder and file.assistant not in _FORKS
    location = location_of(side.harness, path)
    return bool(location and location.is_own and location.top == "subagents")


def _kind_by_form(side: Side, path: str) -> str | None:
    """By frontmatter that only OpenCode knows, or by a folder's name."""
    settings = parse_markdown(path, text := side.text(path) or "").settings
    is_filed = text and "subagents/" in path and not (assistant_file(path) or stem(path).isupper())
    if is_filed or settings.value_of("mode") in ("primary", "subagent", "all"):
        return "agent"
    return "command" if "subtask" in settings.members else None
