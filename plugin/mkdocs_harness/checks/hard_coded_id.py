"""Identifiers of real infrastructure that are written into prompts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.identifiers import Identifier, identifiers
from mkdocs_harness.checks.finding import Check, Evidence, Finding, joined
from mkdocs_harness.checks.shared.wording import quoted
from mkdocs_harness.text.words import count

_RESULT = "Once the resource is replaced, the model will go on using the old value."


def find(analysis: Analysis) -> Iterator[Finding]:
    by_value: dict[str, list[Identifier]] = {}
    for found in identifiers(analysis):
        by_value.setdefault(found.value, []).append(found)
    for value, places in by_value.items():
        yield Finding(
            subject=value,
            message=f"`{value}`, {places[0].kind}, is hard-coded in a prompt. {_RESULT}",
            fix="Give the command that looks the value up, or keep it in one file under "
            f"`{analysis.harness.folder}reference/` and point to that.",
            evidence=tuple(dict.fromkeys(Evidence(place.source, f"`{value}`") for place in places)),
            blocks=tuple(dict.fromkeys(place.block.key for place in places)),
            severity=None if any(place.certain for place in places) else "note",
            cause="hard-coded",
        )


def summarise(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    values = quoted((finding.subject for finding in findings), 3)
    total = count(len(findings), "identifier")
    return joined(findings)._replace(
        message=f"{total} are hard-coded in prompts: {values}. {_RESULT}"
    )


CHECK = Check(
    id="hard-coded-id",
    title="A hard-coded identifier",
    topic="staleness",
    severity="warning",
    about="An account id, ARN, IP address or generated resource name in a prompt, skill or rule. "
    "It goes stale in silence. Placeholders, documentation ranges and reference files are left "
    "alone.",
    find=find,
    summarise=summarise,
    classic=9,
)
