"""Findings for a code host: SARIF 2.1.0, GitHub's annotations and GitLab's Code Quality report.

A host knows files by their path from the top of the repository. `prefix` is the harness's.
"""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any
from urllib.parse import quote

from mkdocs_harness.changes.items import Item
from mkdocs_harness.checks.finding import Check, Evidence
from mkdocs_harness.checks.report import Group, Report
from mkdocs_harness.checks.table import CHECKS
from mkdocs_harness.fixes.offers import Offer
from mkdocs_harness.formats.edits import Range, is_exact, ranges
from mkdocs_harness.model import Source
from mkdocs_harness.text.escape import printable
from mkdocs_harness.text.words import listed

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_MOST_RESULTS = 25_000  # GitHub refuses a file with more; the most urgent come first
_MOST_LOCATIONS = 100  # GitHub keeps no more for one result
_MOST_IN_MESSAGE = 5
_WHOLE_HARNESS = (Evidence(Source("opencode.json")),)  # GitHub refuses a result with no place
_IN_LINK_TEXT = str.maketrans({sign: f"\\{sign}" for sign in "\\[]"})
_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_QUALITIES = {"error": "critical", "warning": "major", "note": "info"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def report_sarif(report: Report, prefix: str, offers: Mapping[str, Offer]) -> str:
    from importlib.metadata import version

    name = "mkdocs-harness"
    driver = {"name": name, "version": version(name), "rules": [_rule(one) for one in CHECKS]}
    # No waived finding: GitHub ignores `suppressions`, and would open an alert for each.
    results = [
        _result(group, prefix) | _fixes(offers.get(group.fingerprint), prefix)
        for group in report.groups[:_MOST_RESULTS]
    ]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    document = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(document, indent=2, ensure_ascii=False)


def github_annotations(groups: Iterable[Group], prefix: str) -> Iterator[str]:
    """One line for each, at the place to mend: GitHub shows only ten of a kind for a step."""
    for group in groups:
        places = [place.source for place in group.finding.evidence]
        title = f"{group.check.title} ({group.check.id})"
        yield _annotation(_LEVELS[group.severity], title, _in_full(group), places, prefix)


def change_annotations(sections: Iterable[tuple[str, list[Item]]], prefix: str) -> Iterator[str]:
    """One line for each item. One that no line of the harness causes is only a notice."""
    for title, items in sections:
        for item in items:
            places = [at.source for one in item.statements for at in one.details if at.source]
            text = f"{item.statements[0].sentence}\n{item.remedy}"
            yield _annotation("warning" if places else "notice", title, text, places, prefix)


def _annotation(level: str, title: str, text: str, places: list[Source], prefix: str) -> str:
    properties = {"title": title}
    if places:
        path, line = places[0]
        properties = {"file": _from_top(prefix, path), "line": str(line), **properties}
    also = _see_also([str(place) for place in places[1:]])
    head = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {head}::{printable(text + also).translate(_IN_MESSAGE)}"


def code_quality(report: Report, prefix: str) -> str:
    issues = []
    for group in report.groups:
        path, line = (group.finding.evidence or _WHOLE_HARNESS)[0].source
        issues.append(
            {
                "description": printable(f"{group.finding.message} Fix: {group.finding.fix}"),
                "check_name": group.check.id,
                # GitLab joins the reports of a repository's harnesses, and drops a repeated one.
                "fingerprint": printable(prefix) + group.fingerprint,
                "severity": _QUALITIES[group.severity],
                "location": {"path": _from_top(prefix, path), "lines": {"begin": line}},
            }
        )
    return json.dumps(issues, indent=2, ensure_ascii=False)


def _rule(check: Check) -> dict[str, Any]:
    return {
        "id": check.id,
        "shortDescription": {"text": check.title},
        "fullDescription": {"text": check.about},
        "help": {"text": check.about},
        "defaultConfiguration": {"level": check.severity},
        "properties": {"tags": [check.topic]},
    }


def _result(group: Group, prefix: str) -> dict[str, Any]:
    first, *others = group.finding.evidence[:_MOST_LOCATIONS] or _WHOLE_HARNESS
    related = list(enumerate(others, 1))
    # GitHub shows a related location only where the message links to it.
    links = [f"[{printable(str(one.source)).translate(_IN_LINK_TEXT)}]({n})" for n, one in related]
    return {
        "ruleId": group.check.id,
        "level": group.severity,
        "message": {"text": _unlinked(_in_full(group)) + _see_also(links)},
        "locations": [_location(first, prefix)],
        "relatedLocations": [{"id": n, **_location(one, prefix)} for n, one in related],
        # GitHub reads only the second, and without it makes its own from the line's text.
        "partialFingerprints": {
            "cause/v1": group.fingerprint,
            "primaryLocationLineHash": f"{group.fingerprint}:1",
        },
    }


def _fixes(offer: Offer | None, prefix: str) -> dict[str, Any]:
    """SARIF has no way to rename or create a file."""
    if offer is None or offer.fix.created or offer.fix.renamed or not is_exact(offer.fix):
        return {}
    changes = [
        {"artifactLocation": _file(path, prefix), "replacements": list(map(_replacement, edits))}
        for path, edits in groupby(ranges(offer.fix), lambda one: one.path)
    ]
    fix = {"description": {"text": _unlinked(offer.effect)}, "artifactChanges": changes}
    return {"fixes": [{**fix, "properties": {"safety": offer.safety}}]}


def _replacement(edit: Range) -> dict[str, Any]:
    names = ("startLine", "startColumn", "endLine", "endColumn")
    region = dict(zip(names, edit[1:5], strict=True))
    return {"deletedRegion": region, "insertedContent": {"text": edit.text}}


def _file(path: str, prefix: str) -> dict[str, str]:
    return {"uri": quote(_from_top(prefix, path)), "uriBaseId": "%SRCROOT%"}


def _location(place: Evidence, prefix: str) -> dict[str, Any]:
    path, line = place.source
    file = _file(path, prefix)
    location = {"physicalLocation": {"artifactLocation": file, "region": {"startLine": line}}}
    return {**location, "message": {"text": _unlinked(place.note)}} if place.note else location


def _unlinked(text: str) -> str:
    """Even in plain text, SARIF takes `[text](target)` for a link."""
    return printable(text).replace("](", "] (")


def _see_also(places: list[str]) -> str:
    return f"\nSee also {listed(places, _MOST_IN_MESSAGE)}." if places else ""


def _in_full(group: Group) -> str:
    return f"{group.finding.message}\nFix: {group.finding.fix}"


def _from_top(prefix: str, path: str) -> str:
    return printable(posixpath.normpath(prefix + path))
