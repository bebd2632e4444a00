"""Changes of `mkdocs-harness.yml`, by which a pull request might excuse itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.changes.records import Change, Detail, Effect, Risk, Side, Subject, quoted
from mkdocs_harness.model import Source
from mkdocs_harness.settings import SETTINGS_FILE, Settings, Waiver
from mkdocs_harness.text.words import listed

# The risk of adding an entry under each key, and that of removing one.
_RISKS: dict[str, tuple[Risk, Risk]] = {
    "policy": ("low", "high"),
    "waivers": ("high", "low"),
    "checks": ("high", "medium"),
    "exclude": ("high", "low"),
    "hide": ("medium", "low"),
    "external": ("medium", "low"),
    "thresholds": ("medium", "low"),
    "opencode_version": ("low", "low"),
}
_PRESENTATION = ("introduction", "notes", "skills", "phases")


def settings_changes(before: Side, after: Side) -> Iterator[Change]:
    old, new = before.analysis.settings, after.analysis.settings
    was, now = _entries(before.analysis), _entries(after.analysis)
    for key, (adding, removing) in _RISKS.items():
        subject = Subject("settings", key, path=SETTINGS_FILE)
        added = [Detail(text, at) for text, at in now[key].items() if text not in was[key]]
        removed = [Detail(text, at, True) for text, at in was[key].items() if text not in now[key]]
        effect: Effect = "changed" if added and removed else "added" if added else "removed"
        where = f"`{key}` in `{SETTINGS_FILE}`"
        if added:
            yield Change(subject, effect, adding, f"Added to {where}.", tuple(added))
        if removed:
            yield Change(subject, effect, removing, f"Removed from {where}.", tuple(removed))
    for key in _PRESENTATION:
        if getattr(old, key) != getattr(new, key):
            subject = Subject("settings", key, path=SETTINGS_FILE)
            yield Change(subject, "changed", "low", f"Changed `{key}` in `{SETTINGS_FILE}`.")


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
