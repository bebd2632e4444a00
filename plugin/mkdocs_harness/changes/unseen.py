"""What OpenCode may now read that the comparison cannot."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import WHO, Change, Effect, Side, Subject, place
from mkdocs_harness.files.ignores import ignored_by_files
from mkdocs_harness.model import LeftOut

_REASONS = {
    "ignored": "which git now ignores",
    "outside": "from outside the project",
    "remote": "from the network",
    "unreadable": "which cannot be read here",
}


def unseen_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    known = {(one.path, one.reason) for one in before.harness.left_out}
    for one in after.harness.left_out:
        if (one.path, one.reason) not in known and not _is_personal(before, after, one):
            # A text that a setting names can only say things. Any other file may be an agent.
            wording = f"OpenCode may now read {WHO}, {_REASONS[one.reason]}. Its effect is unknown."
            subject = Subject("file", one.path)
            effect: Effect = "changed" if one.source else "unproven"
            yield Change(subject, effect, "high", wording, place(one.source))
    had = {(one.kind, one.name) for one in before.harness.supplied}
    for kind, name, source in after.harness.supplied:
        if kind == "env" and (kind, name) not in had:
            wording = f"The config now takes in each person's {WHO}."
            yield Change(Subject("variable", name), "added", "medium", wording, place(source))


def _is_personal(before: Side, after: Side, left_out: LeftOut) -> bool:
    """Ignored, and not by this change. No commit holds such a file, so the base never lists it."""
    if left_out.reason != "ignored":
        return False

    return not _ignores(after, left_out.path) or _ignores(before, left_out.path)


def _ignores(side: Side, path: str) -> bool:
    """By the `.gitignore` files that the team shares, whether the path is a file or a folder."""
    prefix = side.harness.prefix
    to_top = "../" * prefix.count("/")
    from_top = posixpath.normpath(prefix + path)
    return ignored_by_files(lambda p: side.tree.read(to_top + p) or "", from_top, is_folder=True)
