"""Denies that a wider rule of a later layer undoes."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.abilities import visible_agents
from mkdocs_harness.analysis.ways_round import WayRound, own_ways
from mkdocs_harness.analysis.wording import as_written, phrase
from mkdocs_harness.checks.finding import Check, Finding, Paste
from mkdocs_harness.checks.grouping import likewise
from mkdocs_harness.checks.layers import layer_of, paste_rules, place_of
from mkdocs_harness.model import (
    Permission,
)
from mkdocs_harness.text.words import count

_DENIES_SHOWN = 3


def find(analysis: Analysis) -> Iterator[Finding]:
    for agent in visible_agents(analysis):
        for way in own_ways(analysis, agent):
            if way.kind == "erased-deny" and way.rule:
                is_global = way.limits[0].origin == "global"
                finding = (_of_global if is_global else _of_built_in)(analysis, way, way.rule)
                yield finding._replace(severity="note" if way.action == "ask" else None)


def _of_global(analysis: Analysis, way: WayRound, rule: Permission) -> Finding:
    name, denies = way.limits[0].permission, way.limits
    layer = layer_of(analysis, way.agent, rule)
    own = [one for one in layer.rules if one.permission == name]
    at = own.index(rule) + 1 if rule in own else 0
    # The global exceptions to those denies come along, in their order.
    shared = _global_rules_from(analysis, name, denies[0])
    return Finding(
        subject=layer.subject(rule),
        message=f"`{as_written(rule)}` {layer.where} erases {count(len(denies), 'global deny', 'global denies')}"
        f", because an agent's rules come last. It can {_result(way)}.",
        fix="Repeat the denies after it, or remove it if the global rules allow enough.",
        evidence=(
            *place_of(rule),
            *(p for d in denies[:_DENIES_SHOWN] for p in place_of(d, "is erased")),
        ),
        blocks=layer.blocks,
        paste=paste_rules(rule, name, [*own[:at], *shared, *own[at:]]) if at else None,
        cause=f"{denies[0].source}",
    )


def _global_rules_from(analysis: Analysis, name: str, first: Permission) -> list[Permission]:
    rules = [rule for rule in analysis.harness.permissions if rule.permission == name]
    return rules[rules.index(first) :]


def _of_built_in(analysis: Analysis, way: WayRound, rule: Permission) -> Finding:
    name = way.agent.name
    path = rule.source.path if rule.source else ""
    text = f'"agent": {{\n  "{name}": {{ "permission": {{ "edit": "deny" }} }}\n}}'
    return Finding(
        subject=f"agent/{name}: built-in edit",
        message=f"`{name}` is meant not to edit, and can {_result(way)}: the global "
        f"`{as_written(rule)}` comes after OpenCode's own deny.",
        fix="Deny `edit` for that agent again, or remove the global rule.",
        evidence=place_of(rule),
        blocks=(way.agent.key,),
        paste=Paste(path, text, "json"),
        cause="built in",
    )


def _result(way: WayRound) -> str:
    return f"{phrase(way.witness)} {'after' if way.action == 'ask' else 'without'} asking"


CHECK = Check(
    id="deny-erased",
    title="A deny is erased",
    topic="permissions",
    severity="warning",
    about="An agent's `bash: allow` or `tools: {bash: true}` undoes every global deny of that "
    "tool, and a global `edit: allow` lets `plan` and `explore` edit. A rule that names just what "
    "it allows is taken as meant. It is a note when OpenCode still asks first.",
    find=find,
    summarise=likewise,
)
