"""All of a harness's findings, as the team's settings judge them, the most urgent first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.checks.finding import Check, Finding, joined
from mkdocs_harness.checks.policies import against_shared, policy
from mkdocs_harness.checks.running import can_run, found_by
from mkdocs_harness.checks.table import CHECKS
from mkdocs_harness.checks.waivers import is_waived
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Generation, Key, Source
from mkdocs_harness.settings import SETTINGS_FILE, Settings, Severity, Waiver
from mkdocs_harness.text.progress import with_progress
from mkdocs_harness.text.words import nearest

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

_POSITIONS = {check.id: position for position, check in enumerate(CHECKS)}


class Judged(NamedTuple):
    """One finding of one subject, with its final severity."""

    check: Check
    finding: Finding
    severity: Severity
    waiver: Waiver | None = None

    @property
    def identity(self) -> tuple[str, str]:
        """Equal before and after a change that only moves lines."""
        return self.check.id, self.finding.subject


class Group(NamedTuple):
    """The findings of one cause, worded as one. People see these, and count them."""

    check: Check
    finding: Finding
    severity: Severity
    waiver: Waiver | None
    members: tuple[Judged, ...]

    @property
    def is_advice(self) -> bool:
        """Not once its cost, or a limit that the team set, has made it a warning."""
        return self.check.gives_advice and self.severity == "note"

    @property
    def label(self) -> str:
        return "advice" if self.is_advice else self.severity

    @property
    def fingerprint(self) -> str:
        """The same while its cause stands, whichever lines move or members go."""
        first = self.members[0].finding
        parts = (self.check.id, first.cause or first.subject, self.severity)
        words = "\n".join((*parts, self.waiver.reason if self.waiver else ""))
        return sha256(words.encode(errors="replace")).hexdigest()[:16]


class Report(NamedTuple):
    findings: tuple[Judged, ...]  # those that stand
    groups: tuple[Group, ...]  # the same, by cause
    waived: tuple[Group, ...]
    not_run: tuple[Check, ...] = ()  # they need a config that could not be read
    generation: Generation = Generation()

    def count(self, severity: Severity) -> int:
        return sum(group.severity == severity for group in self.groups)

    def first_to_fix(self) -> list[Group]:
        """The most urgent error or warning of up to five checks, so that none fills the list."""
        leaders: dict[str, Group] = {}
        for group in self.groups:
            if group.severity != "note":
                leaders.setdefault(group.check.id, group)
        return list(leaders.values())[:5]


def report(analysis: Analysis, settings: Settings | None = None) -> Report:
    """By the harness's own settings, or by those of the other side of a change."""
    if settings is None or settings == analysis.settings:
        refuse_unknown_checks(analysis.settings)
        return _report(analysis)
    return _report(replace(analysis, settings=settings, results={}))


def keep_only_report(analysis: Analysis) -> None:
    """Frees all else that was worked out."""
    analysis.keep_only(_report)


def findings_of(analysis: Analysis, key: Key) -> list[Group]:
    """What a block's page shows: its own share of each cause, the waived ones last."""
    return grouped(analysis, _by_block(analysis).get(key, ()))


def grouped(analysis: Analysis, findings: Iterable[Judged]) -> list[Group]:
    """Any findings by cause, the most urgent first."""
    by_cause: dict[object, list[Judged]] = {}
    for one in findings:
        cause = one.finding.cause or (one.finding.subject,)
        by_cause.setdefault((one.check.id, one.severity, one.waiver, cause), []).append(one)
    return sorted((_group(analysis, members) for members in by_cause.values()), key=_urgency)


def is_at_least(severity: Severity, bar: Severity) -> bool:
    return SEVERITIES.index(severity) <= SEVERITIES.index(bar)


@derived
def _report(analysis: Analysis) -> Report:
    groups = grouped(analysis, _judged(analysis))
    standing = tuple(group for group in groups if not group.waiver)
    waived = tuple(group for group in groups if group.waiver)
    findings = tuple(one for group in standing for one in group.members)
    not_run = tuple(check for check in CHECKS if not can_run(analysis, check))
    return Report(findings, standing, waived, not_run, analysis.harness.generation)


@derived
def _judged(analysis: Analysis) -> list[Judged]:
    own = (one for check in with_progress(CHECKS, "Checking") for one in judged_by(analysis, check))
    shared = (Judged(policy, one, one.severity or "error") for one in against_shared(analysis))
    return [*own, *shared]


def judged_by(analysis: Analysis, check: Check) -> Iterator[Judged]:
    chosen = analysis.settings.checks.get(check.id)
    if chosen == "off":
        return
    waivers = analysis.settings.waivers
    for finding in found_by(analysis, check):
        if finding.muted:
            continue
        waiver = next((one for one in waivers if is_waived(analysis, check, finding, one)), None)
        yield Judged(check, finding, chosen or finding.severity or check.severity, waiver)


@derived
def _by_block(analysis: Analysis) -> dict[Key, list[Judged]]:
    found: dict[Key, list[Judged]] = {}
    for one in _judged(analysis):
        for key in dict.fromkeys(one.finding.blocks):
            found.setdefault(key, []).append(one)
    return found


def _group(analysis: Analysis, members: Sequence[Judged]) -> Group:
    check, _, severity, waiver = members[0]
    findings = [member.finding for member in members]
    if check.summarise and len(findings) > 1:
        return Group(check, check.summarise(analysis, findings), severity, waiver, tuple(members))
    return Group(check, joined(findings), severity, waiver, tuple(members))


def _urgency(group: Group) -> tuple[int, ...]:
    """Minor findings come late, and advice last, by its tokens. A wider cause breaks a tie."""
    rank = SEVERITIES.index(group.severity)
    cost = (1, -group.finding.tokens) if group.is_advice else (0, group.finding.is_minor)
    return group.waiver is not None, rank, *cost, _POSITIONS[group.check.id], -len(group.members)


def refuse_unknown_checks(settings: Settings) -> None:
    top = Source(SETTINGS_FILE)
    named = [(name, settings.sources.get(("checks", name), top)) for name in settings.checks]
    for name, source in named + [(waiver.check, waiver.source) for waiver in settings.waivers]:
        if name not in _POSITIONS:
            meant = nearest(name, _POSITIONS)
            remedy = f"Did you mean `{meant}`?" if meant else "`check --list` prints their ids."
            raise HarnessError(f"{source}: there is no check called `{name}`. {remedy}")
