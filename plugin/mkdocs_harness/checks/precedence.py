"""Limits that a later rule undoes. The last rule that matches wins."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.security.abilities import verdict, visible_agents
from mkdocs_harness.analysis.security.dead_rules import flaw_of
from mkdocs_harness.analysis.security.ways_round import WayRound, erased_asks, erased_denies
from mkdocs_harness.checks.finding import Facts, Finding, check
from mkdocs_harness.checks.layers import RuleLayer, layer_of, layers, place_of
from mkdocs_harness.checks.wording import likewise
from mkdocs_harness.model import Agent, Call, Permission
from mkdocs_harness.permissions.abilities import shadowed
from mkdocs_harness.permissions.wording import as_written, asking, phrase
from mkdocs_harness.text.words import count

_DENIES_SHOWN = 3
_READ_ENV = Call("read", ".env")


@check(
    id="permission-never-wins",
    title="A permission can never win",
    topic="permissions",
    severity="warning",
    about="The last matching rule wins, not the most specific. So a rule is dead when a later one "
    "with another action matches all that it does. A deny that an allow beats is an error, and "
    "`write: false` before `edit: true` or `edit: ask` is a note.",
    summarise=likewise,
)
def permission_never_wins(analysis: Analysis) -> Iterator[Finding]:
    for layer in layers(analysis):
        for rule, winners in shadowed(layer.rules):
            if winner := next((one for one in winners if one.action != rule.action), None):
                # `true` under `tools` only switches on what `permission` then limits.
                is_switch = rule.legacy_key and rule.action == "allow" and not winner.legacy_key
                yield _beaten(layer, rule, winner)._replace(
                    muted=bool(is_switch) and winner.action == "ask"
                )
        yield from _replaced_switches(layer)


def _beaten(layer: RuleLayer, rule: Permission, winner: Permission) -> Finding:
    is_hole = rule.action == "deny" and winner.action == "allow"
    is_idle = rule.permission == "write"  # in any order, as `unknown-permission` says
    fix = "Wide rules go first, and exceptions last."
    if rule.source and winner.source and rule.source.path != winner.source.path:
        fix = f"Decide which is meant. `{winner.source.path}` is read later, and so wins."
    return Finding(
        subject=layer.subject(rule),
        message=f"`{as_written(rule)}` {layer.where} never applies. The last rule that matches "
        f"wins, and `{as_written(winner)}` comes after it.",
        fix=fix,
        evidence=(*place_of(winner, "wins"), *place_of(rule, "never applies")),
        blocks=layer.blocks,
        severity="note" if is_idle else "error" if is_hole else None,
        is_minor=rule.action == "allow" and (winner.action == "ask" or winner.pattern != "*"),
        cause=as_written(winner),
        facts=Facts(agent=layer.agent, rules=(rule, winner)),
    )


def _replaced_switches(layer: RuleLayer) -> Iterator[Finding]:
    """Under `tools`, `write`, `edit` and `patch` are one switch, and `permission` replaces it."""
    for rule in layer.rules:
        for lost in rule.overrode:
            is_beside = lost.source and rule.source and lost.source.path == rule.source.path
            # A tool's `true` with its rules under `permission` is how both are meant to be used.
            is_at_odds = lost.action != rule.action and (rule.legacy_key or lost.action == "deny")
            if not (lost.legacy_key and is_beside and is_at_odds):
                continue
            reason = "`permission` replaces what `tools` says"
            if lost.legacy_key != (rule.legacy_key or rule.permission):
                reason = "writing and editing are one permission, `edit`, and its last setting wins"
            yield Finding(
                subject=f"{layer.subject(lost)} {lost.legacy_key}",
                message=f"`{as_written(lost)}` {layer.where} has no effect: {reason}. That is "
                f"`{as_written(rule)}`.",
                fix=f"Decide which is meant, and keep only `{rule.permission}` under `permission`.",
                evidence=(*place_of(lost, "has no effect"), *place_of(rule, "wins")),
                blocks=layer.blocks,
                # It is known to change files, or a person is still asked.
                severity="note" if _is_given_by_name(rule) or rule.action == "ask" else None,
                cause=f"switch {rule.action}",
                facts=Facts(agent=layer.agent, rules=(lost, rule)),
            )


def _is_given_by_name(rule: Permission) -> bool:
    return (rule.legacy_key, rule.action) == ("edit", "allow")


@check(
    id="deny-erased",
    title="A deny or an ask is erased",
    topic="permissions",
    severity="warning",
    about="An agent's `edit: allow` or `tools: {edit: true}` undoes every global deny and ask of "
    "that tool, and a global `edit: allow` lets `plan` and `explore` edit. Any `read: allow` ends "
    "OpenCode's own ask about `.env`, which is a note unless that file is there, and if a rule "
    "allows `cat .env` too. A rule that names just what it allows is taken as meant. It is a note "
    'when OpenCode still asks first, when an agent\'s `"*": allow` erases only asks, for `glob` '
    "and `grep`, and for `plan` and `explore` when only the second can edit, when the rule allows "
    "everything, or when sessions start with the team's own agent.",
    summarise=likewise,
)
def deny_erased(analysis: Analysis) -> Iterator[Finding]:
    agents = visible_agents(analysis)
    erasures = [
        (way, way.rule)
        for agent in agents
        for way in (*erased_denies(analysis, agent), *erased_asks(analysis, agent))
        if way.kind == "erased-deny" and way.rule and not _names_no_tool(analysis, way.limits[0])
    ]
    # People rely on the primary one. The subagent is only ever asked to search.
    built_in = (way.agent for way, _ in erasures if way.limits[0].origin != "global")
    is_relied_on = any(agent.mode.value != "subagent" for agent in built_in)
    is_relied_on &= (default := default_agent(analysis)) is None or default.builtin
    for way, rule in erasures:
        is_mild = way.action == "ask" or way.witness.tool in analysis.harness.toolset.searching
        if way.limits[0].origin == "global":
            finding = _of_global(analysis, way, rule)
            is_mild |= all(one in _dead_globals(analysis) for one in way.limits)
            # Whoever allows an agent everything wants no question.
            is_mild |= rule.permission == "*" and all(one.action == "ask" for one in way.limits)
        else:
            finding = _of_built_in(analysis, way, rule)
            is_mild |= rule.permission == "*" or not is_relied_on
        facts = Facts(agent=way.agent, rules=(rule, *way.limits), calls=(way.witness,))
        yield finding._replace(severity="note" if is_mild else None, facts=facts)
    reported = {rule for way, rule in erasures if way.witness.tool == "read"}
    for agent in agents:
        yield from _of_env(analysis, agent, reported)


@derived
def _dead_globals(analysis: Analysis) -> set[Permission]:
    """`permission-never-wins` warns of these."""
    shared = (one for one in layers(analysis) if one.agent is None)
    return {rule for layer in shared for rule, _ in shadowed(layer.rules)}


def _names_no_tool(analysis: Analysis, limit: Permission) -> bool:
    """Then it holds for no agent, and `unknown-permission` says so."""
    flaw = flaw_of(analysis, limit)
    return flaw is not None and flaw.kind == "name"


def _of_env(analysis: Analysis, agent: Agent, reported: set[Permission]) -> Iterator[Finding]:
    found = verdict(analysis, agent, _READ_ENV)
    rule = found.rule
    if found.action != "allow" or not (rule and rule.source) or rule in reported:
        return
    if "env" in rule.pattern:
        return
    layer = layer_of(analysis, agent, rule)
    # Whoever allows everything wants no question, and most agents list `read` among their tools.
    is_mild = rule.permission == "*" or not _has_env_file(analysis)
    shell = verdict(analysis, agent, Call(analysis.harness.toolset.shell, "cat .env"))
    is_mild |= shell.action == "allow" and bool(shell.rule and shell.rule.source)
    yield Finding(
        subject=f"{layer.subject(rule)} .env",
        message=f"`{as_written(rule)}` {layer.where} erases OpenCode's own ask about `.env` files, "
        f"so {'it' if layer.agent else 'agents'} can read them without asking.",
        fix="Reading is allowed anyway. If the rule stays, the ask about `.env` must follow it.",
        evidence=place_of(rule),
        blocks=layer.blocks,
        severity="note" if is_mild else None,
        cause=".env",
        facts=Facts(agent=layer.agent, rules=(rule,), calls=(_READ_ENV,)),
    )


@derived
def _has_env_file(analysis: Analysis) -> bool:
    """A bare config folder is used with any project."""
    paths = analysis.harness.paths.paths
    return not analysis.harness.folder or any(f"/{one}".endswith("/.env") for one in paths)


def _of_global(analysis: Analysis, way: WayRound, rule: Permission) -> Finding:
    layer, denies = layer_of(analysis, way.agent, rule), way.limits
    erased = [place for deny in denies[:_DENIES_SHOWN] for place in place_of(deny, "is erased")]
    limit = denies[0].action
    plural = "denies" if limit == "deny" else "asks"
    number = count(len(denies), f"global {limit}", f"global {plural}")
    return Finding(
        subject=layer.subject(rule),
        message=f"`{as_written(rule)}` {layer.where} erases {number}, because an agent's rules "
        f"come last. It can {_result(analysis, way)}.",
        fix=f"Decide whether the agent is exempt. If not, the {plural} must come after its rule.",
        evidence=(*place_of(rule), *erased),
        blocks=layer.blocks,
        cause=f"{limit} {'switch' if rule.legacy_key else way.witness.tool}",
    )


def _of_built_in(analysis: Analysis, way: WayRound, rule: Permission) -> Finding:
    return Finding(
        subject=f"agent/{way.agent.name}: built-in edit",
        message=f"`{way.agent.name}` is meant not to edit, and can {_result(analysis, way)}: the "
        f"global `{as_written(rule)}` comes after OpenCode's own deny.",
        fix="Only a rule of the agent's own comes after a global one.",
        evidence=place_of(rule),
        blocks=(way.agent.key,),
        cause="built in",
    )


def _result(analysis: Analysis, way: WayRound) -> str:
    return f"{phrase(analysis.harness.toolset, way.witness)} {asking(way.action)}"
