"""Prose that names the wrong default agent."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.claims.claim import Claim
from mkdocs_harness.analysis.claims.default_agent import default_claims
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.shared.wording import quotation


def find(analysis: Analysis) -> Iterator[Finding]:
    default = analysis.harness.default_agent
    if default is None:
        return
    by_name: dict[str, list[Claim]] = {}
    for claim in default_claims(analysis):
        if claim.agent.name != default.value:
            by_name.setdefault(claim.agent.name, []).append(claim)
    setting = [Evidence(default.source, "The real default.")] if default.source else []
    for name, claims in by_name.items():
        yield Finding(
            subject=name,
            message=f"`{claims[0].source.path}` calls `{name}` the default agent, but "
            f"a new session starts with `{default.value}`.",
            fix=f"Mend the text, or set `default_agent` to `{name}`.",
            evidence=(*(quotation(claim.source, claim.sentence) for claim in claims), *setting),
            blocks=tuple(dict.fromkeys(claim.block.key for claim in claims)),
        )


CHECK = Check(
    id="wrong-default-agent",
    title="Prose names the wrong default agent",
    topic="promises",
    severity="warning",
    about="A text that calls one agent the default, while sessions start with another. People and "
    "models then count on a prompt and on limits that are not in force.",
    find=find,
)
