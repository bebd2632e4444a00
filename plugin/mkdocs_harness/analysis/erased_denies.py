"""Denies that a later layer undoes: the last matching rule wins, however wide it is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.abilities import verdict
from mkdocs_harness.analysis.acts import source_file
from mkdocs_harness.analysis.patterns import covers, example, overlaps
from mkdocs_harness.model import Action, Agent, Call, Permission


class Erased(NamedTuple):
    witness: Call  # the first of the denies would have stopped it
    action: Action
    rule: Permission  # the one that wins now
    denies: tuple[Permission, ...]


def erased_denies(analysis: Analysis, agent: Agent) -> list[Erased]:
    """Global denies that its own rules undo, and built-in ones that global rules undo."""
    found: dict[Permission, Erased] = {}
    for deny, call in _candidates(analysis, agent):
        result = verdict(analysis, agent, call)
        if result.action == "deny":
            continue
        for ruling in result.rulings:
            winner = ruling.winner
            earlier = [rule for rule in ruling.beaten if rule.origin == deny.origin]
            if winner and _undoes(winner, deny) and earlier[-1:] == [deny]:
                known = found.get(winner, Erased(call, result.action, winner, ()))
                found[winner] = known._replace(denies=tuple(dict.fromkeys((*known.denies, deny))))
    return list(found.values())


def is_exemption(rule: Permission, deny: Permission) -> bool:
    """Whether a rule is no wider than the deny that it undoes, so that it was surely meant to."""
    narrower = covers(deny.permission, rule.permission) and covers(deny.pattern, rule.pattern)
    return narrower and rule.origin == "agent"


def _undoes(rule: Permission, deny: Permission) -> bool:
    layers = (deny.origin, rule.origin)
    return rule.action != "deny" and layers in (("global", "agent"), ("builtin", "global"))


def _candidates(analysis: Analysis, agent: Agent) -> Iterator[tuple[Permission, Call]]:
    later = [r for r in agent.permissions if r.origin in ("global", "agent") and r.action != "deny"]
    for deny in agent.permissions:
        if deny.action != "deny":
            continue
        if deny.origin == "builtin":
            # What matters about `plan` and `explore` is that they do not edit.
            yield deny, Call("edit", source_file(analysis))
        elif deny.origin == "global" and deny.permission != "*":
            # With `*: deny`, each agent's allows are the only way to grant anything.
            for rule in later:
                if _undoes(rule, deny) and overlaps(rule.permission, deny.permission):
                    yield from ((deny, call) for call in _calls(analysis, deny, rule))


def _calls(analysis: Analysis, deny: Permission, rule: Permission) -> Iterator[Call]:
    if overlaps(rule.pattern, deny.pattern):
        tool = rule.permission if covers(deny.permission, rule.permission) else deny.permission
        pattern = rule.pattern if covers(deny.pattern, rule.pattern) else deny.pattern
        usual = {"bash": "ls", "edit": source_file(analysis), "read": source_file(analysis)}
        text = example(pattern) if pattern.strip("*") else usual.get(tool, "*")
        if tool in ("read", "edit"):
            text = text.removeprefix(analysis.harness.prefix)
        yield Call(tool, text)
