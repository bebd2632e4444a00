"""Denies that a later layer undoes: the last matching rule wins, however wide it is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.security.abilities import verdict
from mkdocs_harness.analysis.security.patterns import OverlapIndex, covers, overlaps
from mkdocs_harness.analysis.security.probe_files import source_file
from mkdocs_harness.model import Action, Agent, Call, Permission, Ruling
from mkdocs_harness.opencode.comparing.examples import example_input
from mkdocs_harness.opencode.comparing.inputs import calls_with

_DENY_ALL = ("*", "*", "deny", "global")


class Erased(NamedTuple):
    witness: Call  # the first of the denies would have stopped it
    action: Action
    rule: Permission  # the one that wins now
    denies: tuple[Permission, ...]


def erased_denies(analysis: Analysis, agent: Agent) -> list[Erased]:
    """Global denies that its own rules undo, and built-in ones that global rules undo."""
    found: dict[Permission, Erased] = {}
    for deny, rule in _pairs(agent):
        # However many exemptions one deny has, they are one fact.
        key = deny if is_exemption(rule, deny) else rule
        if key in found and deny in found[key].denies:
            continue
        for call in _calls(analysis, deny, rule):
            result = verdict(analysis, agent, call)
            if result.action != "deny" and any(_beats(r, rule, deny) for r in result.rulings):
                known = found.get(key, Erased(call, result.action, rule, ()))
                found[key] = known._replace(denies=(*known.denies, deny))
                break
    return list(found.values())


def is_exemption(rule: Permission, deny: Permission) -> bool:
    """Whether a rule is no wider than the deny that it undoes, so that it was surely meant to."""
    narrower = covers(deny.permission, rule.permission) and covers(deny.pattern, rule.pattern)
    return narrower and rule.origin == "agent"


def _pairs(agent: Agent) -> Iterator[tuple[Permission, Permission]]:
    """Each deny, with each rule of the next layer that may undo it."""
    for lower, upper in (("builtin", "global"), ("global", "agent")):
        looser = [r for r in agent.permissions if r.origin == upper and r.action != "deny"]
        index = OverlapIndex([rule.pattern for rule in looser])
        for deny in agent.permissions:
            # Under a global `*: deny`, an agent's allows are the only way to grant anything.
            if deny.origin == lower and deny.action == "deny" and deny.identity != _DENY_ALL:
                pattern = "*" if lower == "builtin" else deny.pattern
                rules = (looser[at] for at in index.overlapping(pattern))
                yield from ((deny, r) for r in rules if overlaps(r.permission, deny.permission))


def _calls(analysis: Analysis, deny: Permission, rule: Permission) -> list[Call]:
    """Calls that both rules are likely to match."""
    if deny.origin == "builtin":
        # What matters about `plan` and `explore` is that they do not edit.
        return [Call("edit", source_file(analysis))]
    name = rule.permission if covers(deny.permission, rule.permission) else deny.permission
    patterns = [deny.pattern, rule.pattern]
    if covers(*patterns):
        patterns.reverse()
    texts = dict.fromkeys(example_input(pattern, name) for pattern in patterns)
    calls = [call for text in texts for call in calls_with(name, text, analysis.harness.prefix)]
    return calls or [Call(name)]  # an MCP or custom tool has no input to match


def _beats(ruling: Ruling, rule: Permission, deny: Permission) -> bool:
    """Whether the rule wins, where the deny would have been its own layer's last word."""
    same_layer = [beaten for beaten in ruling.beaten if beaten.origin == deny.origin]
    return ruling.winner == rule and same_layer[-1:] == [deny]
