"""Every changed file that an assistant may read. Each is unproven unless it is accounted for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from mkdocs_harness.analysis.assistants import assistant_file, is_prose
from mkdocs_harness.analysis.twins import other_files, text_at, wording_of
from mkdocs_harness.changes.outlines import is_same_python, script_edit
from mkdocs_harness.changes.prompt_files import (
    IN_SUBFOLDER,
    UNREADABLE,
    changed_tuning,
    prompt_doubt,
    reader_of,
    troubles,
)
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    Doubt,
    Effect,
    Subject,
    file_subject,
    place,
    quoted,
    unproven,
)
from mkdocs_harness.changes.scripts import PROGRAMS, TEST, scripts_run
from mkdocs_harness.changes.sides import Pairing, Side
from mkdocs_harness.changes.values import (
    PACKAGE_LABELS,
    changed_values,
    changes_only,
    is_same_data,
    is_sdk_update,
    settings_doubt,
)
from mkdocs_harness.files.repository import ignored_by_files
from mkdocs_harness.files.revision import Revision, moved_unfetched
from mkdocs_harness.files.tree import Fingerprint
from mkdocs_harness.model import LeftOut, Plugin, Source, Tool
from mkdocs_harness.opencode.layout import (
    CONFIG_FILES,
    PACKAGE_FILES,
    SCRIPT_FOLDERS,
    SHARED_SKILL_FOLDERS,
    ConfigPlace,
    is_own,
    location_of,
)
from mkdocs_harness.settings import SETTINGS_FILE
from mkdocs_harness.syntax.jsonc import parse_jsonc
from mkdocs_harness.syntax.nodes import data_of
from mkdocs_harness.text.secrets import NO_ISSUER, find_secrets

CREDENTIAL = "credential"  # the cause of a change that brings one

_VERBS: dict[Effect, str] = {"added": "Added", "removed": "Removed", "changed": "Changed"}
_UNSEEN = {
    "ignored": "which git ignores",
    "outside": "from outside the project",
    "remote": "from the network",
    "unreadable": "which cannot be read here",
}
_INERT = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ico", ".pdf", ".ttf", ".otf", ".woff"),
    *(".woff2", ".mmd", ".puml", ".drawio"),
    *(".css", ".gitkeep", ".keep", ".gitignore", ".DS_Store", "LICENSE", "NOTICE"),
)
_DATA = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".xml", ".csv", ".tsv", ".html", ".log")
# Other assistants' settings, which get copied into OpenCode's folder.
_LEFTOVERS = ("settings.json", "settings.local.json", "hooks.json", "mcp.json")
_COMFORT = ("$schema", "theme", "keybinds")
# What a skill keeps for the model or its author. No assistant takes settings from there.
_SKILL_DATA = re.compile(r"/skills/[^/]+/(?:evals|examples|references|assets|templates)/[^.]")
# Files that serve much else, with how the keys start that can have something run or allowed.
_KEYS_THAT_COUNT = {
    "package.json": ("scripts",),
    ".vscode/settings.json": ("chat", "mcp", "github.copilot", "claude", "gemini", "cursor"),
}


class _Edit(NamedTuple):
    path: str
    was: Fingerprint
    now: Fingerprint

    @property
    def effect(self) -> Effect:
        return "added" if self.was is None else "removed" if self.now is None else "changed"


def file_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    unseen = list(_unseen(before, after))
    yield from unseen
    told = {change.subject.name for change in unseen}
    files = _Accounts(before, after)
    yield from _credentials(before, after, files.edits)
    found = {edit: files.change(edit) for edit in files.edits if edit.path not in told}
    changes = (change for edit, change in found.items() if not files.repeats(edit, found))
    # A file with an item of its own has the most to tell.
    yield from sorted(filter(None, changes), key=lambda one: one.cause != one.subject.path)


def parted_copies(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """Another assistant's file had the same text as its twin, and only one of them was changed."""
    twins = {one.path: one.twin for one in other_files(before.analysis) if one.is_same}
    now_is = dict(pairing.kept)
    for path, twin in twins.items():
        ours, theirs = twin and now_is.get(twin), text_at(after.harness, path)
        if ours and theirs and wording_of(ours) != wording_of(theirs):
            wording = f"{WHO} had the same text as {quoted(ours.path)}, and now the two differ."
            subject = file_subject(path)
            yield Change(subject, "changed", "medium", wording, place(ours.source), "parted")


def _in_shared_skills(path: str) -> bool:
    return any(f"/{folder}/" in f"/{path}" for folder in SHARED_SKILL_FOLDERS)


class _Uses:
    """What one side does with its files."""

    def __init__(self, side: Side) -> None:
        self.side, harness = side, side.harness
        blocks: list[Plugin | Tool] = [*harness.plugins.values(), *harness.tools.values()]
        self.configs = {SETTINGS_FILE, *harness.config_files}
        self.scripts = {block.code.source.path for block in blocks if block.code}
        self.skill_files = {path for skill in harness.skills.values() for path in skill.files}
        self.rivals = {path for skill in harness.skills.values() for path in skill.rivals}
        self.texts = side.texts
        self.link_targets = set(map(side.tree.real, self.texts))

    @cached_property
    def watched(self) -> set[str]:
        """The files that an assistant may read, short of those that some code or setting names."""
        harness = self.side.harness
        paths = set(filter(self._is_watched, harness.paths.paths))
        for link in list(filter(harness.paths.has_folder, paths)):
            paths.update(self.side.tree.walk(link))
        paths.update(one.path for one in harness.left_out if one.reason != "remote")
        for skill in harness.skills.values():
            paths.update([*skill.files, *skill.copies, *skill.rivals, skill.path or ""])
        return paths.union(troubles(self.side.analysis))

    @cached_property
    def skill_contents(self) -> set[Fingerprint]:
        return set(map(self.side.tree.fingerprint, self.skill_files))

    @cached_property
    def rival_contents(self) -> set[Fingerprint]:
        return set(map(self.side.tree.fingerprint, self.rivals))

    def _is_watched(self, path: str) -> bool:
        """A folder beside the root has a harness of its own: only those above and below count."""
        found = assistant_file(path) or location_of(self.side.harness, path)
        return found is not None and (is_own(found.folder) or not found.folder.startswith("../"))


class _Accounts:
    """The reasons for which the change of a file may be harmless."""

    def __init__(self, before: Side, after: Side) -> None:
        self._before, self._after = before, after
        self._old, self._new = _Uses(before), _Uses(after)
        self._run = scripts_run(before, after, sorted(self._new.watched))
        paths = sorted({*self._run, *self._old.watched, *self._new.watched})
        edits = (_Edit(x, before.tree.fingerprint(x), after.tree.fingerprint(x)) for x in paths)
        self.edits = [edit for edit in edits if edit.was != edit.now]
        self._arrivals = {edit.now: edit.path for edit in self.edits if edit.was is None}
        gone = (edit for edit in self.edits if edit.now is None)
        self._departures = {edit.was for edit in gone if edit.path not in self._old.texts}
        has_code = any(side.harness.plugins or side.harness.tools for side in (before, after))
        why = "which OpenCode does not load, though a plugin or tool may"
        self._data_doubt = Doubt(why, risk="medium") if has_code else None

    def change(self, edit: _Edit) -> Change | None:
        """None when a block's change tells of it, or when it is none of the harness's."""
        path, file = edit.path, assistant_file(edit.path)
        location = location_of(self._after.harness, path) or location_of(self._before.harness, path)
        sides = (self._old, edit.was), (self._new, edit.now)
        holders = [uses for uses, fingerprint in sides if fingerprint is not None]
        is_missed = edit.now is None and path in self._run
        if all(path in one.configs or (path in one.scripts and not is_missed) for one in holders):
            return None
        if not location and self._differs_only_elsewhere(path):
            return None
        subject, start = file_subject(path), f"{_VERBS[edit.effect]} {WHO}"
        details = place(Source(path), in_base=edit.now is None)
        if isinstance(edit.now, tuple) and self._before.harness.paths.has_folder(path):
            start = f"Changed {WHO}"  # a link, which led to a folder
        if edit.effect == "changed" and is_same_python(self._before, self._after, path):
            wording = f"Changed only comments and layout in {WHO}."
            return Change(subject, "changed", "low", wording, details, is_wording=True)
        if doubt := self._doubt(edit, location):
            # A subfolder's set-up is mostly an example, and bears on no session at the root.
            if (found := file or location) and not is_own(found.folder) and path not in self._run:
                doubt = doubt._replace(risk="medium")
            return self._unproven(edit, doubt, unproven(subject, start, details))
        if any(path in one.texts for one in holders) or self._is_moved(edit):
            return None
        is_linked = path in self._new.link_targets
        if edit.effect == "changed" and is_linked:
            return None
        if edit.now is None and (arrival := self._arrivals.get(edit.was)):
            folder, name = posixpath.split(arrival)
            start = (
                f"Moved {WHO} to {quoted(folder + '/' if path.endswith('/' + name) else arrival)}"
            )
        elif (
            edit.now in self._departures and self._arrivals.get(edit.now) == path and not is_linked
        ):
            return None  # it is told as moved
        elif is_linked:
            start += ", which OpenCode reads through a link"
        elif any(path in one.rivals for one in holders):
            start += ", whose skill {} another file too".format("has" if edit.now else "had")
        elif edit.was is None and edit.now in self._old.rival_contents and _in_shared_skills(path):
            wording = f"{start}, with the same text as a file that OpenCode found already."
            return Change(subject, "added", "low", wording, details, "file", is_wording=True)
        elif file and not any(path in one.skill_files for one in holders):
            if _in_shared_skills(path):
                start += (
                    f" (in a folder of skills that OpenCode shares with {reader_of(path, file)})"
                )
            else:
                start += f" (for {reader_of(path, file)}, and not analysed)"
        # Another assistant gains or loses an agent, a command or a skill.
        defines = file is not None and file.role == "prompt" and edit.effect != "changed"
        # A prompt that still names a removed script is told as a finding.
        is_loose = (
            location and not file and location.top not in (*SCRIPT_FOLDERS, "skills", "skill")
        )
        is_idle = edit.now is None and is_loose and not self._data_doubt
        is_wording = (is_linked or not defines) and bool(is_idle or not path.endswith(PROGRAMS))
        if file and not defines and (tuning := changed_tuning(self._before, self._after, path)):
            details, is_wording = tuning, False
        return Change(
            subject, edit.effect, "low", f"{start}.", details, "file", is_wording=is_wording
        )

    def repeats(self, edit: _Edit, changes: Mapping[_Edit, Change | None]) -> bool:
        """It is seen through a link, and told no less gravely under the file's own path."""
        tree = self._before.tree if edit.now is None else self._after.tree
        real, change = edit._replace(path=tree.real(edit.path) or edit.path), changes[edit]
        if real == edit or not change:
            return False
        if own := changes.get(real):
            is_as_grave = own.effect == "unproven" and own.risk in ("high", change.risk)
            return is_as_grave or change.is_wording
        is_kept = edit.effect == "changed" and self._before.tree.real(edit.path) == real.path
        return is_kept and change.is_wording and real.path in self._new.texts

    def _unproven(self, edit: _Edit, doubt: Doubt, bare: Change) -> Change:
        """A file whose values or code tell something is an item of its own."""
        path, notes = edit.path, tuple(map(Detail, doubt.notes))
        change = bare._replace(wording=f"{bare.wording}, {doubt.why}.", risk=doubt.risk)
        # A new file deep in a folder is data, more likely than someone's settings.
        is_telling = edit.now and (edit.was or path.replace("../", "").count("/") < 2)
        if is_telling and (values := changed_values(self._before, self._after, path)):
            return change._replace(details=(*values, *notes), cause=path)
        if doubt.risk != "high":
            return change._replace(details=bare.details + notes)
        code = script_edit(self._before, self._after, path)
        return change._replace(
            details=(code.details or bare.details) + notes,
            cause=path if code.is_telling and edit.was and edit.now else None,
            risk="medium" if code.only_comments else "high",
        )

    def _doubt(self, edit: _Edit, location: ConfigPlace | None) -> Doubt | None:
        """Each None here is a reason why the change is harmless. Without one, it is unproven."""
        path, file = edit.path, assistant_file(edit.path)
        found = file or location
        in_skills = found is not None and "skills/" in path.removeprefix(found.folder)
        was_a_skills = in_skills or path in self._old.skill_files
        if edit.now is None and was_a_skills and path not in self._run:
            return None
        if isinstance(edit.now, tuple):
            return Doubt(UNREADABLE)
        if isinstance(edit.was, tuple):
            return Doubt("whose earlier content cannot be read here")
        if path.endswith(_INERT):
            return None
        if path in self._run and not (is_prose(path) and path in self._new.texts):
            # What only another assistant's files name is mostly data of the project.
            is_remote = self._run[path].startswith("`") and path.endswith(_DATA) and not location
            return Doubt(f"which {self._run[path]}", risk="medium" if is_remote else "high")
        if is_prose(path) or (file and file.role != "settings"):
            return prompt_doubt(self._before, self._after, path, location)
        if self._is_moved(edit) or is_same_data(self._before, self._after, path):
            return None
        is_terminals = posixpath.basename(path) in ("tui.json", "tui.jsonc")
        if is_terminals and changes_only(self._before, self._after, path, _COMFORT):
            return None
        if path.endswith(PROGRAMS) and edit.now is not None:
            if TEST.search(path) and not (location and location.top in SCRIPT_FOLDERS):
                return Doubt("whose test code is not analysed", risk="medium")
            return Doubt("whose code is not analysed")
        is_data = path.endswith(_DATA) and posixpath.basename(path) not in PACKAGE_FILES
        if is_data and (_SKILL_DATA.search(path) or self._is_passed_over(edit)):
            return self._data_doubt
        if file:
            readers = "OpenCode and " * _in_shared_skills(path) + reader_of(path, file)
            return settings_doubt(self._before, self._after, path, readers)
        if location and not location.is_own:
            why = "whose effect on a session in that subfolder is not analysed"
            return Doubt(IN_SUBFOLDER if location.within in CONFIG_FILES else why)
        if posixpath.basename(path) in PACKAGE_FILES:
            both = self._before, self._after
            if edit.effect == "changed" and changes_only(*both, path, PACKAGE_LABELS):
                return None
            if not self._new.scripts and is_sdk_update(*both, path):  # no code here imports it
                return None
            return Doubt("which may change the packages that plugins run", risk="medium")
        if edit.now is None and location and location.within in _LEFTOVERS:
            return self._data_doubt
        return None if path.endswith(PROGRAMS) else self._other_doubt(path, location)

    def _other_doubt(self, path: str, location: ConfigPlace | None) -> Doubt | None:
        """OpenCode reads no data in a subfolder: only a plugin or tool could take it for rules."""
        why, top = "whose effect is not analysed", location.top if location else None
        if top in ("", *SCRIPT_FOLDERS, "node_modules"):
            return Doubt(why)
        if top == "themes" or path in self._new.texts:
            return None
        return self._data_doubt if path.endswith(_DATA) else Doubt(why, risk="medium")

    def _is_passed_over(self, edit: _Edit) -> bool:
        """Each side that has the file is known not to load it."""
        sides = (self._before, edit.was), (self._after, edit.now)
        return all(
            any((x.code, x.source.path) == ("near-miss-file", edit.path) for x in problems)
            for problems in (side.harness.problems for side, has in sides if has is not None)
        )

    def _is_moved(self, edit: _Edit) -> bool:
        """A skill's file that only goes with it to another folder."""
        if edit.was is None:
            return edit.path in self._new.skill_files and edit.now in self._old.skill_contents
        is_gone = edit.now is None and edit.path in self._old.skill_files
        return is_gone and edit.was in self._new.skill_contents

    def _differs_only_elsewhere(self, path: str) -> bool:
        starts = _KEYS_THAT_COUNT.get(path.replace("../", ""))
        if not starts:
            return False
        parts = []
        for side in (self._before, self._after):
            root = parse_jsonc(path, side.text(path) or "").root
            members = root.members if root else {}
            parts.append({key: data_of(members[key]) for key in members if key.startswith(starts)})
        return parts[0] == parts[1]


def _credentials(before: Side, after: Side, edits: Sequence[_Edit]) -> Iterator[Change]:
    """In the files that no check reads, as OpenCode does not load them."""
    checked = {one.source.path for one in after.harness.secrets}
    earlier = [edit.path for edit in edits if edit.was]
    for path in (x.path for x in edits if x.now and x.path not in checked):
        lines = (text := after.text(path) or "").split("\n")
        found = [x for x in find_secrets(text) if x.certain and x.kind not in NO_ISSUER]
        had = "\n".join(before.text(one) or "" for one in earlier) if found else ""
        new = [one for one in found if lines[one.line - 1].strip() not in had]
        if new and not TEST.search(path):
            wording = f"What looks like a credential is written in {WHO}. If it is real, revoke it."
            details = tuple(Detail(one.kind, Source(path, one.line)) for one in new)
            yield Change(file_subject(path), "changed", "high", wording, details, CREDENTIAL)


def _unseen(before: Side, after: Side) -> Iterator[Change]:
    """What OpenCode may now read, and the comparison cannot."""
    moved = moved_unfetched(before.tree, after.tree) if isinstance(before.tree, Revision) else {}
    for path, sides in moved.items():
        is_there = after.tree in sides
        verb = "Changed the commit of" if sides[1:] else "Added" if is_there else "Removed"
        wording = f"{verb} {WHO}, whose files are not fetched and so were not read."
        remedy = (Detail("`git submodule update --init` fetches it."),) if is_there else ()
        is_near = assistant_file(path) or location_of(after.harness, path)
        yield unproven(
            Subject("submodule", path), wording, remedy, None, "high" if is_near else "medium"
        )
    known = {(one.path, one.reason) for one in before.harness.left_out}
    for one in after.harness.left_out:
        if (one.path, one.reason) in known or one.path in moved:
            continue
        if not _is_personal(before, after, one):
            what = f"{quoted(one.path)}, {_UNSEEN[one.reason]}"  # a file, a folder or an address
            wording = f"OpenCode may now read {what}. Its effect is unknown."
            yield unproven(Subject("file", one.path), wording, place(one.source))
    still = {one.path for one in after.harness.left_out}
    for one in before.harness.left_out:
        # A link that now leads to a file is told with that file.
        is_gone = one.path not in still and not after.harness.paths.has_file(one.path)
        if is_gone and one.source and one.reason in ("outside", "remote"):
            wording = f"The config no longer names {quoted(one.path)}, which was not read here."
            details = place(one.source, in_base=True)
            yield Change(Subject("file", one.path), "removed", "medium", wording, details, "unseen")


def _is_personal(before: Side, after: Side, left_out: LeftOut) -> bool:
    """Ignored, and not by this change. No commit holds such a file, so the base never lists it."""
    if left_out.reason != "ignored":
        return False
    had = {entry.pattern.value for entry in before.harness.instructions}
    for entry in after.harness.instructions:
        if entry.pattern.source == left_out.source and entry.pattern.value not in had:
            return False
    return not _ignores(after, left_out.path) or _ignores(before, left_out.path)


def _ignores(side: Side, path: str) -> bool:
    """By the `.gitignore` files that the team shares, whether the path is a file or a folder."""
    prefix = side.harness.prefix
    to_top = "../" * prefix.count("/")
    from_top = posixpath.normpath(prefix + path)
    return ignored_by_files(lambda p: side.tree.read(to_top + p) or "", from_top, is_folder=True)
