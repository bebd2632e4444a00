"""Findings that a change brings, and those that it fixes."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.checks import unused_waiver
from mkdocs_harness.checks.report import Group, Judged, grouped, is_at_least, report
from mkdocs_harness.model import Block, Key

Identity = tuple[str, str]


def new_and_fixed(
    before: Analysis, after: Analysis, pairing: Pairing
) -> tuple[list[Group], list[Group]]:
    """A finding that is now more severe is new. One that is only waived now is not fixed."""
    renamed = {old.key: (old, new) for old, new in pairing.renamed}
    standing = _by_both_settings(before, after)
    earlier: dict[Identity, Judged] = {}
    fixed = []
    for one in report(before).findings:
        identities = one.identity, _after_renames(one, renamed)
        earlier |= dict.fromkeys(identities, one)
        if not any(identity in standing for identity in identities):
            fixed.append(one)
    new = [
        one
        for identity, one in standing.items()
        if identity not in earlier or not is_at_least(earlier[identity].severity, one.severity)
    ]
    return grouped(after, new), grouped(before, fixed)


def _by_both_settings(before: Analysis, after: Analysis) -> dict[Identity, Judged]:
    """The later findings, each as the stricter of the two settings files judges it."""
    found = {one.identity: one for one in report(after).findings}
    for one in report(after, before.settings).findings:
        own = found.get(one.identity)
        if own is None and one.check.id == unused_waiver.ID:
            continue  # the change has taken that waiver out
        if own is None or not is_at_least(own.severity, one.severity):
            found[one.identity] = one
    return found


def _after_renames(one: Judged, renamed: dict[Key, tuple[Block, Block]]) -> Identity:
    check, subject = one.identity
    for old, new in (renamed[key] for key in one.finding.blocks if key in renamed):
        if old.path and new.path and old.path in subject:
            subject = subject.replace(old.path, new.path)
        else:
            subject = subject.replace(old.name, new.name)
    return check, subject
