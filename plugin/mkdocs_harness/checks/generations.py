"""Limits that hold under one generation of OpenCode alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.generations import counterpart, name_of
from mkdocs_harness.analysis.generations.differences import Difference
from mkdocs_harness.analysis.generations.limits import weaker_limits
from mkdocs_harness.checks.finding import Evidence, Finding, check, joined
from mkdocs_harness.checks.wording import quoted
from mkdocs_harness.model import Block
from mkdocs_harness.settings import SETTINGS_FILE


def _sum_up(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    first, *rest = findings
    names = quoted(one.blocks[0].id for one in rest if one.blocks and one.blocks != first.blocks)
    more = f"Limits of {names}" if names else "Other limits"
    return joined(findings)._replace(message=f"{first.message} {more} are weaker there too.")


@check(
    id="weaker-on-other-version",
    title="A limit is weaker on the other OpenCode",
    topic="permissions",
    severity="warning",
    about="No `opencode_version` says which generation the team runs, both would load the harness, "
    "and a rule, a guard plugin or a switch that the team wrote holds on only one of them. It is a "
    "note when the agent's own allow only starts to work there.",
    summarise=_sum_up,
)
def weaker_on_other_version(analysis: Analysis) -> Iterator[Finding]:
    pin = f"set `opencode_version: {analysis.dialect.version}` in `{SETTINGS_FILE}`"
    fix = f"If the team runs only {name_of(analysis)}, {pin}."
    if analysis.harness.generation.number == 1:
        fix = f"`mkdocs-harness upgrade` lists these, and says how to keep them. {fix}"
    fix = f"Nothing says which OpenCode the team runs. {fix}"
    for one in weaker_limits(analysis):
        block = one.subject if isinstance(one.subject, Block) else None
        kind = {"mcp": "MCP server"}.get(block.kind, block.kind) if block else "setting"
        yield Finding(
            subject=f"{block.kind if block else 'config'}/{one.name}: {one.cause.kind}",
            message=f"On {name_of(counterpart(analysis))}, the {kind} `{one.name}` {one.outcome}.",
            fix=fix,
            evidence=tuple(Evidence(at, text) for text, at in one.cause.reasons if at),
            blocks=(block.key,) if block else (),
            severity="note" if _is_incidental(one) else None,
            cause="generation",
        )


def _is_incidental(one: Difference) -> bool:
    """The team's own allow starts to work, or a deny of everything covers one way less."""
    if one.shift is None:
        return False
    before, after = one.shift.before.rule, one.shift.after.rule
    if one.cause.kind == "outside-shell":
        return before is not None and before.permission == "*"
    is_aimed = before is not None and after is not None and after.origin == before.origin
    return one.cause.kind == "idle" and is_aimed
