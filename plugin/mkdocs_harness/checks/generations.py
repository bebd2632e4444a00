"""Limits that hold under one generation of OpenCode alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.generations import counterpart, name_of, other_generation
from mkdocs_harness.analysis.generations.differences import Difference, why_lost
from mkdocs_harness.analysis.generations.limits import weaker_limits
from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.checks.finding import Evidence, Finding, check, joined
from mkdocs_harness.checks.wording import likewise, quoted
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


@check(
    id="plugin-lost-on-other-version",
    title="A plugin does not load on the other OpenCode",
    topic="loading",
    severity="note",
    about="No `opencode_version` says which generation the team runs, and a plugin of the project "
    "loads on only one of them. One that blocks calls is `weaker-on-other-version`.",
    summarise=likewise,
)
def plugin_lost_on_other_version(analysis: Analysis) -> Iterator[Finding]:
    plugins = [one for one in loaded_plugins(analysis) if one.code and one.source]
    other = other_generation(analysis) if plugins and analysis.harness.loads else None
    if other is None:
        return
    guards = {one.subject for one in weaker_limits(analysis)}
    kept = {one.source for one in loaded_plugins(other)}
    for plugin in (one for one in plugins if one not in guards and one.source not in kept):
        if problem := why_lost(analysis, other, plugin.key, plugin.source):
            yield Finding(
                subject=f"plugin/{plugin.name}",
                message=f"On {name_of(other)}, the plugin `{plugin.name}` does not load.",
                fix=f"{problem.remedy} If the team runs only {name_of(analysis)}, set "
                f"`opencode_version` in `{SETTINGS_FILE}`.",
                evidence=(Evidence(problem.source, problem.cause),),
                blocks=(plugin.key,),
                cause="plugin",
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
