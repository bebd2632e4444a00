"""Changes of `mkdocs-harness.yml`, by which a pull request might excuse itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.changes.records import Change, Detail, Effect, Risk, Subject, quoted, unproven
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.checks.report import is_at_least
from mkdocs_harness.checks.table import CHECKS
from mkdocs_harness.model import STRICTNESS, Source
from mkdocs_harness.permissions.wildcards import covers
from mkdocs_harness.settings import SETTINGS_FILE, Policy, Settings, Waiver
from mkdocs_harness.text.words import listed

# The risk of adding an entry under each key, and that of removing one, where no guard is lowered.
_RISKS: dict[str, tuple[Risk, Risk]] = {
    "policy": ("low", "low"),
    "waivers": ("medium", "low"),
    "checks": ("medium", "medium"),
    "exclude": ("medium", "low"),
    "hide": ("medium", "low"),
    "external": ("medium", "low"),
    "thresholds": ("medium", "low"),
    "opencode_version": ("low", "low"),
}
_PRESENTATION = ("introduction", "notes", "skills", "phases")


def settings_changes(before: Side, after: Side) -> Iterator[Change]:
    old, new = before.analysis.settings, after.analysis.settings
    was, now = _entries(before.analysis), _entries(after.analysis)
    lowered = _lowered(old, new)
    for key, (adding, removing) in _RISKS.items():
        subject = Subject("settings", key, path=SETTINGS_FILE)
        added = [Detail(text, at) for text, at in now[key].items() if text not in was[key]]
        removed = [Detail(text, at, True) for text, at in was[key].items() if text not in now[key]]
        effect: Effect = "changed" if added and removed else "added" if added else "removed"
        where = f"`{key}` in `{SETTINGS_FILE}`"
        if key in lowered:
            # An entry that replaces another may as well be the stricter one.
            verb = "May have loosened" if added and removed and key != "checks" else "Loosened"
            wording = f"{verb} {where}, so later changes may be held to less."
            yield unproven(subject, wording, (*removed, *added))
            continue
        if added:
            yield Change(subject, effect, adding, f"Added to {where}.", tuple(added))
        if removed:
            yield Change(subject, effect, removing, f"Removed from {where}.", tuple(removed))
    for key in _PRESENTATION:
        if getattr(old, key) != getattr(new, key):
            subject = Subject("settings", key, path=SETTINGS_FILE)
            yield Change(subject, "changed", "low", f"Changed `{key}` in `{SETTINGS_FILE}`.")


def _lowered(old: Settings, new: Settings) -> set[str]:
    """The keys that now let through what a policy, an error or a check of permissions stopped."""
    guards = {}
    for check in CHECKS:
        severity = old.checks.get(check.id, check.severity)
        if severity == "error" or (severity != "off" and check.topic == "permissions"):
            guards[check.id] = severity, new.checks.get(check.id, check.severity)
    waived = {(one.check, one.name, one.path) for one in old.waivers}
    new_waivers = [one for one in new.waivers if (one.check, one.name, one.path) not in waived]
    is_lowered = {
        "policy": not all(_is_kept(policy, new) for policy in old.policy),
        "waivers": any(waiver.check in guards for waiver in new_waivers),
        "checks": any(now == "off" or not is_at_least(now, was) for was, now in guards.values()),
        "exclude": not set(new.exclude) <= set(old.exclude),
    }
    return {key for key, is_so in is_lowered.items() if is_so}


def _is_kept(policy: Policy, settings: Settings) -> bool:
    """Whether some policies ask as much of the same agents."""
    agents = {
        pattern
        for one in settings.policy
        if (one.act, one.tool) == (policy.act, policy.tool)
        and (one.max_tokens or 0) <= (policy.max_tokens or 0)
        and covers(one.input, policy.input)
        and STRICTNESS[one.at_most] >= STRICTNESS[policy.at_most]
        and one.through_delegation >= policy.through_delegation
        for pattern in one.agents
    }
    return all(any(covers(wide, pattern) for wide in agents) for pattern in policy.agents)


def _entries(analysis: Analysis) -> dict[str, dict[str, Source]]:
    """For each key, its entries in words, with their lines."""
    settings = analysis.settings

    def line(*keys: str) -> Source:
        return settings.sources.get(keys) or settings.sources.get(keys[:1], Source(SETTINGS_FILE))

    usual = asdict(Settings().thresholds)
    version = settings.opencode_version
    return {
        "policy": {one.sentence[:-1]: one.policy.source for one in policy_states(analysis)},
        "waivers": {_waiver(one): one.source for one in settings.waivers},
        "checks": {quoted(f"{k}: {v}"): line("checks", k) for k, v in settings.checks.items()},
        "exclude": {quoted(glob): line("exclude") for glob in settings.exclude},
        "hide": {quoted(name): line("hide") for name in settings.hide},
        "external": {
            f"{quoted(name)} among the {kind}": line("external", kind)
            for kind, names in asdict(settings.external).items()
            for name in names
        },
        "thresholds": {
            quoted(f"{key}: {value}"): line("thresholds", key)
            for key, value in asdict(settings.thresholds).items()
            if value != usual[key]
        },
        "opencode_version": {quoted(version): line("opencode_version")} if version else {},
    }


def _waiver(waiver: Waiver) -> str:
    scope = listed(quoted(part) for part in (waiver.name, waiver.path) if part)
    where = f"for {scope}" if scope else "everywhere"
    return f"{quoted(waiver.check)} {where}, because {quoted(waiver.reason)}"
