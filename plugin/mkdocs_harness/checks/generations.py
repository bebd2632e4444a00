"""Limits that hold under one generation of OpenCode alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.generations import counterpart, name_of, other_generation
from mkdocs_harness.analysis.generations.differences import (
    Cause,
    Difference,
    Reason,
    lost_attachments,
    lost_instructions,
    lost_tools,
    why_lost,
)
from mkdocs_harness.analysis.generations.limits import weaker_limits
from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.checks.finding import Evidence, Finding, check, joined
from mkdocs_harness.checks.wording import likewise, quoted
from mkdocs_harness.model import Block
from mkdocs_harness.permissions.wildcards import is_literal
from mkdocs_harness.settings import SETTINGS_FILE


def _sum_up(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    first, *rest = findings
    names = quoted(one.blocks[0].id for one in rest if one.blocks and one.blocks != first.blocks)
    more = f"Limits of {names}" if names else "Other limits"
    return joined(findings)._replace(message=f"{first.message} {more} are weaker there too.")


@check(
    id="weaker-on-other-version",
    title="A limit holds on only one of OpenCode 1 and 2",
    topic="permissions",
    severity="warning",
    about="No `opencode_version` says which generation the team runs, both would load the harness, "
    "and a rule, a guard plugin or a switch that the team wrote holds on only one of them. It is a "
    "note when the agent's own allow only starts to work there, when OpenCode still asks, and when "
    "only shell lines get past `external_directory`.",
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
    title="Something is lost on the other OpenCode",
    topic="loading",
    severity="note",
    about="No `opencode_version` says which generation the team runs, and only one of them loads a "
    "plugin or a custom tool of the project, reads its `CLAUDE.md`, or attaches a command's "
    "`@file`. A plugin that blocks calls is `weaker-on-other-version`.",
    summarise=likewise,
)
def plugin_lost_on_other_version(analysis: Analysis) -> Iterator[Finding]:
    other = other_generation(analysis) if analysis.harness.loads else None
    pin = f"set `opencode_version` in `{SETTINGS_FILE}`"
    for block, outcome, cause in _losses(analysis, other) if other else ():
        yield Finding(
            subject=f"{block.kind}/{block.key.id}",
            message=f"On {name_of(counterpart(analysis))}, {outcome}.",
            fix=f"{cause.remedy} If the team runs only {name_of(analysis)}, {pin}.",
            evidence=tuple(Evidence(at, text) for text, at in cause.reasons if at),
            blocks=(block.key,),
            cause=cause.kind,
        )


def _losses(analysis: Analysis, other: Analysis) -> Iterator[tuple[Block, str, Cause]]:
    guards = {one.subject for one in weaker_limits(analysis)}
    kept = {one.source for one in loaded_plugins(other)}
    for plugin in loaded_plugins(analysis):
        is_gone = plugin.code and plugin not in guards and plugin.source not in kept
        if is_gone and (problem := why_lost(analysis, other, plugin.key, plugin.source)):
            cause = Cause("plugin", problem.remedy, (Reason(problem.cause, problem.source),))
            yield plugin, f"the plugin `{plugin.name}` does not load", cause
    for tool, cause in lost_tools(analysis, other):
        yield tool, f"the custom tool `{tool.name}` does not load", cause
    for command, cause in lost_attachments(analysis, other):
        yield command, f"`/{command.name}` attaches no file", cause
    for document, cause in lost_instructions(analysis, other):
        yield document, f"`{document.path}` is not loaded", cause


def _is_incidental(one: Difference) -> bool:
    """The limit still asks, or still binds every tool but the shell, or an allow starts to work."""
    if one.shift is None:
        return False
    if one.cause.kind in ("outside-shell", "outside-allow") or one.shift.after.action == "ask":
        return True
    before, after = one.shift.before.rule, one.shift.after.rule
    is_aimed = before is not None and after is not None and after.origin == before.origin
    is_named = after is not None and after.origin == "agent" and is_literal(after.pattern)
    return is_aimed and (one.cause.kind == "idle" or is_named)
