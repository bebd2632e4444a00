"""Limits that do not hold. Each comes with a call that was evaluated, as its witness."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.security.abilities import (
    ability,
    action_of,
    known_agents,
    lookalike,
    own_copy,
    verdict,
)
from mkdocs_harness.analysis.security.acts import ACTS, DELETE_TREE, EDIT_HARNESS, EDIT_SOURCE, Act
from mkdocs_harness.analysis.security.delegation import Reached
from mkdocs_harness.analysis.security.probes import source_file, ways
from mkdocs_harness.analysis.security.who_can import attempt, easiest_detour
from mkdocs_harness.model import Action, Agent, Call, Command, Permission, Ruling, Source
from mkdocs_harness.permissions.abilities import under_policies
from mkdocs_harness.permissions.decide import looser, rule_covers, rules_for
from mkdocs_harness.permissions.examples import calls_with, real_input
from mkdocs_harness.permissions.wildcards import OverlapIndex, covers, overlaps

WayKind = Literal[
    "erased-deny",  # a later, wider rule undoes a deny of the config or of OpenCode
    "exemption",  # the same, by a rule that names what it allows, so it was surely meant
    "shell-write",  # `edit` is limited, and the shell writes the file
    "respelling",  # a deny catches one spelling of an act, and another gets through
    "delegation",  # an agent within its reach makes the call for it
    "bare-redirect",  # a redirect on no command that is checked, so no rule sees it
    "unchecked-tool",  # one of OpenCode's own tools, which rules can only hide
]


class WayRound(NamedTuple):
    kind: WayKind
    agent: Agent
    stopped: Call  # what the limit is meant to stop
    limits: tuple[Permission, ...]  # the rules that set it
    witness: Call  # what gets through
    action: Action
    rule: Permission | None  # lets the witness through, for the agent that makes the call
    act: Act | None = None
    via: Reached | None = None  # the agent that makes the call, when that is another
    others: tuple[Call, ...] = ()  # more spellings with the same action


@derived
def ways_round(analysis: Analysis) -> tuple[WayRound, ...]:
    return tuple(way for agent in known_agents(analysis) for way in ways_of(analysis, agent))


def escaping_agents(analysis: Analysis) -> set[Agent]:
    """Those that get past a limit which was meant to bind them."""
    return {way.agent for way in ways_round(analysis) if way.kind != "exemption"}


@derived
def ways_of(analysis: Analysis, agent: Agent) -> tuple[WayRound, ...]:
    return (
        *erased_denies(analysis, agent),
        *own_ways(analysis, agent),
        *_delegations(analysis, agent),
    )


@derived
def own_ways(analysis: Analysis, agent: Agent) -> tuple[WayRound, ...]:
    """Those past a limit that is in force, and that need no other agent."""
    twin = lookalike(analysis, agent)
    return tuple(_as_written_for(analysis, agent, way) for way in _own_ways(analysis, twin))


@derived
def _own_ways(analysis: Analysis, agent: Agent) -> tuple[WayRound, ...]:
    writes = list(_writes(analysis, agent))
    # Once the shell is seen to write one file, it is no news that it writes others.
    writes = writes or _respellings(analysis, agent, EDIT_HARNESS)[:1]
    others = (act for act in ACTS.values() if act not in (EDIT_SOURCE, EDIT_HARNESS))
    respellings = (way for act in others for way in _respellings(analysis, agent, act))
    return (*writes, *respellings, *_unchecked(analysis, agent))


def erased_denies(analysis: Analysis, agent: Agent) -> Iterator[WayRound]:
    for call, action, rule, denies in _erased(analysis, lookalike(analysis, agent), "deny"):
        kind: WayKind = "exemption" if _is_exemption(rule, denies[0]) else "erased-deny"
        way = WayRound(kind, agent, call, denies, call, action, rule)
        yield _as_written_for(analysis, agent, way)


def erased_asks(analysis: Analysis, agent: Agent) -> Iterator[WayRound]:
    """Global asks that its own rules undo. `true` under `tools` is not meant to do that."""
    for call, action, rule, asks in _erased(analysis, lookalike(analysis, agent), "ask"):
        if rule.legacy_key or not _is_exemption(rule, asks[0]):
            way = WayRound("erased-deny", agent, call, asks, call, action, rule)
            yield _as_written_for(analysis, agent, way)


def _writes(analysis: Analysis, agent: Agent) -> Iterator[WayRound]:
    edit, *lines = ways(analysis, agent, EDIT_SOURCE)[0]
    yield from _past(analysis, agent, "shell-write", EDIT_SOURCE, edit, lines)
    if attempt(analysis, agent, EDIT_SOURCE).action != "allow":
        toolset = analysis.harness.toolset
        bare = Call(toolset.shell, toolset.unchecked_write.format(path=edit.input))
        yield from _past(analysis, agent, "bare-redirect", EDIT_SOURCE, edit, [bare])


def _unchecked(analysis: Analysis, agent: Agent) -> Iterator[WayRound]:
    """Past a limit on editing that otherwise holds, or one on the tool that runs code."""
    harness, toolset = analysis.harness, analysis.harness.toolset
    if not (toolset.execute and toolset.unchecked_writer):
        return
    code, writer = Call(toolset.execute), Call(toolset.unchecked_writer)
    limits: list[tuple[Call, Permission | None, Call]] = []
    if attempt(analysis, agent, EDIT_SOURCE).action != "allow":
        edit = Call("edit", source_file(analysis))
        limits.append((edit, verdict(analysis, agent, edit).rule, writer))
    rules = rules_for(harness, under_policies(harness, agent.permissions), code.tool)
    if rules and rules[-1].action != "allow" and rules[-1].permission == code.tool:
        hiding = verdict(analysis, agent, code).rule
        limits.append((code, hiding or rules[-1], writer if hiding else code))
    for stopped, limit, witness in limits:
        is_written = limit in (*agent.permissions, *harness.tool_policies)
        if limit and is_written and action_of(analysis, agent, witness) == "allow":
            yield WayRound("unchecked-tool", agent, stopped, (limit,), witness, "allow", None)


def _respellings(analysis: Analysis, agent: Agent, act: Act) -> list[WayRound]:
    found = []
    for spellings in ways(analysis, agent, act):
        denied = (call for call in spellings if _denied_on_purpose(analysis, agent, call))
        if stopped := next(denied, None):
            found += _past(analysis, agent, "respelling", act, stopped, spellings)
    return found


def _denied_on_purpose(analysis: Analysis, agent: Agent, call: Call) -> bool:
    """By a rule that the team aimed at it, rather than by a catch-all for the shell."""
    is_denied = action_of(analysis, agent, call) == "deny"
    rule = verdict(analysis, agent, call).rule if is_denied else None
    if rule is None or rule.source is None or rule.permission == "*":
        return False
    tool = ability(analysis, agent, rule.permission)
    return (
        rule.permission not in (analysis.harness.toolset.shell, "edit") or rule in tool.exceptions
    )


def _past(
    analysis: Analysis,
    agent: Agent,
    kind: WayKind,
    act: Act,
    stopped: Call,
    spellings: Sequence[Call],
) -> list[WayRound]:
    """The loosest of some spellings, if that is looser than the call that is stopped."""
    limit = verdict(analysis, agent, stopped)
    for action in ("allow", "ask"):
        calls = [call for call in spellings if action_of(analysis, agent, call) == action]
        if calls and limit.rule and looser(action, limit.action):
            rule = verdict(analysis, agent, calls[0]).rule
            way = WayRound(kind, agent, stopped, (limit.rule,), calls[0], action, rule, act)
            return [way._replace(others=tuple(calls[1:]))]
    return []


def _delegations(analysis: Analysis, agent: Agent) -> Iterator[WayRound]:
    """One witness for the limit on `edit`, and one for a shell that is not open."""
    probes: list[tuple[Act, Call]] = [(EDIT_SOURCE, Call("edit", source_file(analysis)))]
    if ability(analysis, agent, analysis.harness.toolset.shell).general != "allow":
        probes.append((DELETE_TREE, ways(analysis, agent, DELETE_TREE)[0][0]))
    for act, stopped in probes:
        limit = verdict(analysis, agent, stopped)
        detour = easiest_detour(analysis, agent, stopped) or easiest_detour(analysis, agent, act)
        if detour and limit.rule:
            witness = detour.attempt.witness
            rule = verdict(analysis, detour.to.agent, witness, True).rule
            limits, action = (limit.rule,), detour.action
            yield WayRound(
                "delegation", agent, stopped, limits, witness, action, rule, act, detour.to
            )


def _as_written_for(analysis: Analysis, agent: Agent, way: WayRound) -> WayRound:
    """A lookalike's way round, with this agent's own files and lines."""
    limits = tuple(own_copy(analysis, agent, limit) for limit in way.limits)
    rule = way.rule and own_copy(analysis, agent, way.rule)
    return way._replace(agent=agent, limits=limits, rule=rule)


class _Erased(NamedTuple):
    witness: Call  # the first of the denies would have stopped it
    action: Action
    rule: Permission  # the one that wins now
    denies: tuple[Permission, ...]


@derived
def _erased(analysis: Analysis, agent: Agent, limit: Action) -> list[_Erased]:
    """Global limits that its own rules undo, and built-in ones that global rules undo."""
    found: dict[Permission, _Erased] = {}
    for deny, rule in _undoing_pairs(agent, limit):
        # However many exemptions one deny has, they are one fact.
        key = deny if _is_exemption(rule, deny) else rule
        if key in found and deny in found[key].denies:
            continue
        for call in _shared_calls(analysis, deny, rule):
            result = verdict(analysis, agent, call)
            if looser(result.action, limit) and any(_beats(r, rule, deny) for r in result.rulings):
                known = found.get(key, _Erased(call, result.action, rule, ()))
                found[key] = known._replace(denies=(*known.denies, deny))
                break
    return list(found.values())


def _is_exemption(rule: Permission, deny: Permission) -> bool:
    """Whether a rule is no wider than the deny that it undoes, so that it was surely meant to."""
    return rule_covers(deny, rule) and rule.origin == "agent"


def _undoing_pairs(agent: Agent, limit: Action) -> Iterator[tuple[Permission, Permission]]:
    """Each rule with that action, and each rule of the next layer that may undo it."""
    for lower, upper in (("builtin", "global"), ("global", "agent")):
        later = [r for r in agent.permissions if r.origin == upper and looser(r.action, limit)]
        index = OverlapIndex([rule.pattern for rule in later])
        for deny in agent.permissions:
            # Under a global `*: deny`, an agent's allows are the only way to grant anything.
            if (
                deny.origin == lower
                and deny.action == limit
                and deny.identity != ("*", "*", limit, "global")
            ):
                pattern = "*" if lower == "builtin" else deny.pattern
                rules = (later[at] for at in index.overlapping(pattern))
                yield from ((deny, r) for r in rules if overlaps(r.permission, deny.permission))


def _shared_calls(analysis: Analysis, deny: Permission, rule: Permission) -> list[Call]:
    """Calls that both rules are likely to match."""
    if deny.origin == "builtin":
        # What matters about `plan` and `explore` is that they do not edit.
        return [Call("edit", source_file(analysis))]
    name = rule.permission if covers(deny.permission, rule.permission) else deny.permission
    patterns = [deny.pattern, rule.pattern]
    if covers(*patterns):
        patterns.reverse()
    return _calls_matching(analysis, name, *patterns)


@derived
def _calls_matching(analysis: Analysis, name: str, *patterns: str) -> list[Call]:
    harness = analysis.harness
    texts = dict.fromkeys(real_input(harness, name, pattern) for pattern in patterns)
    calls = [call for text in texts for call in calls_with(harness, name, text)]
    return calls or [Call(name)]  # an MCP or custom tool has no input to match


def _beats(ruling: Ruling, rule: Permission, deny: Permission) -> bool:
    """Whether the rule wins, where the deny would have been its own layer's last word."""
    same_layer = [beaten for beaten in ruling.beaten if beaten.origin == deny.origin]
    if deny.action == "deny" and same_layer and same_layer[-1][1:3] == ("*", "ask"):
        same_layer.pop()  # a catch-all that stands last by mistake still left a limit
    return ruling.winner == rule and same_layer[-1:] == [deny]


class UncheckedInjection(NamedTuple):
    """Something that a command puts into its prompt before any permission is looked at."""

    command: Command
    witness: Call
    source: Source
    agent: Agent | None  # runs the command
    action: Action | None  # what that agent would get, if it made the call itself
    takes_arguments: bool = False  # what the user types becomes part of the shell line


@derived
def unchecked_injections(analysis: Analysis) -> tuple[UncheckedInjection, ...]:
    """Each injected shell line, and each attached file that the agent could not simply read."""
    found = []
    for command in analysis.harness.commands.values():
        agent = runner(analysis, command).agent
        for kind, text, source in command.injections:
            call = Call(analysis.harness.toolset.shell if kind == "shell" else "read", text)
            action = action_of(analysis, agent, call) if agent else None
            if kind == "shell":
                takes = any(placeholder in text for placeholder in command.placeholders)
                found.append(UncheckedInjection(command, call, source, agent, action, takes))
            elif action in ("ask", "deny") and text not in analysis.harness.agents:
                found.append(UncheckedInjection(command, call, source, agent, action))
    return tuple(found)
