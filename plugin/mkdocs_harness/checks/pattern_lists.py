"""Allow-lists and deny-lists that let more through than they seem to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.claims import read_only_claims
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.security.abilities import (
    ability,
    is_always_a_child,
    verdict,
    visible_agents,
)
from mkdocs_harness.analysis.security.acts import READ_ENV
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.security.ways_round import WayRound, own_ways
from mkdocs_harness.checks.finding import Facts, Finding, check, joined
from mkdocs_harness.checks.layers import RuleLayer, layer_of, layers, place_of
from mkdocs_harness.checks.wording import likewise, quoted
from mkdocs_harness.model import Agent, Call, Permission, Toolset
from mkdocs_harness.permissions.wildcards import OverlapIndex, covers, matches
from mkdocs_harness.permissions.wording import as_written, phrase
from mkdocs_harness.text.words import count, listed


@check(
    id="open-allow-list",
    title="An allow-list lets more through than it lists",
    topic="permissions",
    severity="warning",
    about="An agent whose shell or `edit` rules allow some patterns, while no rule denies or asks "
    "about the rest. OpenCode allows by default. It is a note in the global rules, since each "
    "person's config may ask about the rest; beside some denies or asks; for subagents and skills; "
    "for a `tools` map that only switches tools on; and when "
    "an agent that is denied `edit` can redirect an allowed command into a file.",
    summarise=likewise,
)
def open_allow_list(analysis: Analysis) -> Iterator[Finding]:
    toolset = analysis.harness.toolset
    for layer in layers(analysis):
        for tool in _the_rest(toolset):
            own = [rule for rule in layer.rules if rule.permission == tool]
            is_list = own and all(rule.pattern != "*" for rule in own)
            agent = layer.agent or default_agent(analysis)
            if agent and is_list and _cannot_delegate(analysis, agent, tool):
                continue
            if agent and is_list and _only_allows(agent, tool):
                yield _finding(analysis, layer, own)
            elif agent and is_list and tool in (toolset.shell, toolset.delegate):
                yield from _beside_limits(analysis, layer, agent, own)
    for agent in visible_agents(analysis):
        yield from _written_through(analysis, agent)
        yield from _only_switched_on(analysis, agent)


def _cannot_delegate(analysis: Analysis, agent: Agent, tool: str) -> bool:
    """Then its list of subagents lets nothing through."""
    if tool != analysis.harness.toolset.delegate:
        return False
    return bool(delegates(analysis, agent, int(is_always_a_child(analysis, agent))).why_not)


def _beside_limits(
    analysis: Analysis, layer: RuleLayer, agent: Agent, own: list[Permission]
) -> Iterator[Finding]:
    """Allows that are no exception to any limit show that the rest was thought to be closed."""
    tool = own[0].permission
    allows = [rule for rule in own if rule.action == "allow"]
    if not allows or ability(analysis, agent, tool).general != "allow":
        return
    rules = (one for one in agent.permissions if matches(one.permission, tool))
    limits = [one.pattern for one in rules if one.action != "allow"]
    index = OverlapIndex(limits)
    pairs = ((limits[at], one.pattern) for one in allows for at in index.overlapping(one.pattern))
    if not any(covers(limit, allowed) for limit, allowed in pairs):
        finding = _finding(analysis, layer, allows)
        message = finding.message.replace("any other command", "any command that no rule stops")
        message = message.replace("any other agent", "any agent that no rule stops")
        yield finding._replace(message=message, severity="note", facts=Facts())


def _only_switched_on(analysis: Analysis, agent: Agent) -> Iterator[Finding]:
    """In other assistants, a list of tools withholds the rest."""
    own = agent.own_rules
    listed = [rule for rule in own if rule.legacy_key]
    if not listed or any(rule.action != "allow" for rule in listed):
        return
    kept = [
        tool
        for tool in ("edit", analysis.harness.toolset.shell)
        if not any(matches(rule.permission, tool) for rule in own)
        and ability(analysis, agent, tool).general == "allow"
    ]
    if kept and any(rule.permission in analysis.harness.toolset.known for rule in listed):
        yield Finding(
            subject=f"agent/{agent.name}: tools",
            message=f"`tools` in `{agent.name}` only switches tools on, and is no allow-list: the "
            f"agent keeps {quoted(kept)}, which it does not name.",
            fix="Decide whether it should have them. Only a deny takes a tool away.",
            evidence=place_of(listed[0], "opens the list"),
            blocks=(agent.key,),
            severity="note",
            cause="tools",
        )


def _written_through(analysis: Analysis, agent: Agent) -> Iterator[Finding]:
    """Of an agent that is called read-only, `false-read-only` says so."""
    edit, shell, _ = tier(analysis, agent)
    if (edit, shell) != ("none", "allow-list"):
        return
    way = next((one for one in own_ways(analysis, agent) if one.kind == "shell-write"), None)
    if way and way.rule and way.action == "allow" and not read_only_claims(analysis, agent):
        yield Finding(
            subject=f"agent/{agent.name}: redirect",
            message=f"`{agent.name}` is denied `edit`, and still writes files through its "
            f"allow-list of commands, as in `{way.witness.input}`.",
            fix="Its shell rules must stop redirects too. Only denying the whole shell stops "
            "every one.",
            evidence=place_of(way.rule, "lets it through"),
            blocks=(agent.key,),
            severity="note",
            cause="redirect",
            facts=Facts(agent=agent, rules=(way.rule,), calls=(way.witness,)),
        )


def _the_rest(toolset: Toolset) -> dict[str, str]:
    return {
        toolset.shell: "run any other command",
        "edit": "edit any other file",
        toolset.delegate: "delegate to any other agent",
        "skill": "load any other skill",
    }


def _only_allows(agent: Agent, tool: str) -> bool:
    """With any stricter rule, the list may be the exceptions to it."""
    rules = (rule for rule in agent.permissions if matches(rule.permission, tool))
    return all(rule.action == "allow" for rule in rules)


def _finding(analysis: Analysis, layer: RuleLayer, own: list[Permission]) -> Finding:
    first, toolset = own[0], analysis.harness.toolset
    tool, who = first.permission, "the agent" if layer.agent else "agents"
    return Finding(
        subject=layer.subject(first._replace(pattern="*")),
        message=f"The `{tool}` allow-list {layer.where} restricts nothing: OpenCode allows what no "
        f"rule names, so {who} can {_the_rest(toolset)[tool]} without asking.",
        fix="Decide whether the rest is asked about or denied. That rule must come first.",
        evidence=place_of(first, "opens the list"),
        blocks=layer.blocks,
        # A list of skills or subagents is often only a hint of which ones to use. A global list
        # may be the exceptions to each person's own ask.
        severity=None if layer.agent and tool in (toolset.shell, "edit") else "note",
        cause=tool,
        facts=Facts(agent=layer.agent, rules=tuple(own)),
    )


def _sum_up_deny_misses_spelling(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    first = findings[0]
    others = count(len(findings) - 1, "more deny has", "more denies have")
    return joined(findings)._replace(message=f"{first.message} {others} such a gap.")


@check(
    id="deny-misses-spelling",
    title="A deny misses ordinary spellings",
    topic="permissions",
    severity="warning",
    about="A pattern matches text, not meaning: `git push --force*` misses `git push -f`, and "
    "denying `read` on `.env` does not stop `cat .env`. Each spelling shown was evaluated, and "
    "runs without asking. It is a note when only unusual spellings or other tools get through, "
    "and under a shell that the team's own rule opens, unless a push or `.env` is at stake.",
    summarise=_sum_up_deny_misses_spelling,
)
def deny_misses_spelling(analysis: Analysis) -> Iterator[Finding]:
    return (_missed_spellings(analysis, way, calls) for way, calls in _gaps(analysis).values())


@derived
def _gaps(analysis: Analysis) -> dict[str, tuple[WayRound, list[Call]]]:
    """The calls that get round each deny, by the subject of its finding."""
    found: dict[str, tuple[WayRound, list[Call]]] = {}
    for agent in visible_agents(analysis):
        for way in own_ways(analysis, agent):
            # Where OpenCode asks first, a person still sees the line.
            if way.kind != "respelling" or way.action != "allow":
                continue
            subject = layer_of(analysis, agent, way.limits[0]).subject(way.limits[0])
            if subject not in found:
                tried = (way.witness, *way.others)
                if calls := [one for one in tried if not _is_meant(analysis, way, one)]:
                    found[subject] = way, calls
    return found


def _is_meant(analysis: Analysis, way: WayRound, call: Call) -> bool:
    """Whether a later rule of the same map makes this call an exception to the deny."""
    found = verdict(analysis, way.agent, call)
    return any(way.limits[0] in ruling.beaten for ruling in found.rulings)


def _missed_spellings(analysis: Analysis, way: WayRound, calls: list[Call]) -> Finding:
    deny = way.limits[0]
    layer = layer_of(analysis, way.agent, deny)
    act = way.act.phrase if way.act else phrase(analysis.harness.toolset, way.stopped)
    lines = [call.input for call in calls]
    toolset = analysis.harness.toolset
    run = [call.input for call in calls if call.tool == toolset.shell]
    deeds = [f"run {quoted(run, 3)}"] if run else []
    deeds += dict.fromkeys(phrase(toolset, call) for call in calls if call.tool != toolset.shell)
    is_ordinary = any(_is_same_command(way.stopped, one) for one in calls)
    # Under a shell that the team opened by name, a deny is only meant to stop slips.
    is_open = way.rule is not None and way.rule.pattern == "*" and way.rule.source is not None
    is_ordinary &= not is_open or way.stopped.input.startswith("git push")
    is_ordinary |= way.act == READ_ENV and deny.pattern != "*"  # else it is not about secrets
    can_list = way.act == READ_ENV or way.stopped.tool == analysis.harness.toolset.shell
    return Finding(
        subject=layer.subject(deny),
        message=f"`{as_written(deny)}` {layer.where} does not stop an agent that wants to {act}: "
        f"`{way.agent.name}` can {listed(deeds, 3)} without asking.",
        fix=" ".join(_advice(analysis, way, can_list)),
        evidence=(
            *place_of(deny, f"misses {quoted(lines, 3)}"),
            *place_of(way.rule, "lets them through"),
        ),
        blocks=layer.blocks,
        severity=None if is_ordinary else "note",
        cause=deny.permission,
        facts=Facts(agent=layer.agent, rules=(deny, *filter(None, [way.rule])), calls=tuple(calls)),
    )


def _advice(analysis: Analysis, way: WayRound, can_list: bool) -> Iterator[str]:
    if can_list:
        yield "Each spelling needs a deny of its own."
    if ability(analysis, way.agent, analysis.harness.toolset.shell).general == "allow":
        yield "A deny-list only stops slips: to be sure, have OpenCode ask about all the rest."
    else:
        yield "To be sure, narrow the rule that lets them through."


def _is_same_command(stopped: Call, other: Call) -> bool:
    """A model seldom writes `git -C . push`, `git reset HEAD --hard`, `+main` or `-delete`."""
    words = other.input.split()
    is_usual = {"-C", "HEAD"}.isdisjoint(words) and " +" not in other.input
    return stopped.tool == other.tool and words[0] == stopped.input.split()[0] and is_usual
