"""What a list of rules lets an agent do with one tool, and which of the rules still have effect."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from mkdocs_harness.model import Action, Call, Harness, Permission
from mkdocs_harness.permissions.decide import ANY_MACHINE, decide, rules_for, why_absent
from mkdocs_harness.permissions.globs import (
    Filler,
    OutOfSteps,
    Patterns,
    common_globs,
    general_texts,
)
from mkdocs_harness.permissions.wildcards import (
    OverlapIndex,
    PatternIndex,
    covers,
    matches,
    overlaps,
)
from mkdocs_harness.text.words import capitalised, listed

Level = Literal["allowed", "limited", "asks", "denied"]

_STEPS_FOR_A_PATTERN = 2000


class Ability(NamedTuple):
    """What an agent can do with one tool."""

    tool: str
    general: Action  # what a call gets when no exception matches it
    rule: Permission | None  # the rule that decides that
    exceptions: tuple[Permission, ...] = ()  # the later rules that still have effect, in order
    shape: Patterns = ()  # the pattern (for an MCP server, the tool) and action of each exception

    @property
    def level(self) -> Level:
        """Limited: some calls are allowed, and others are not."""
        actions = {self.general, *(action for _, action in self.shape)}
        if "allow" in actions:
            return "allowed" if len(actions) == 1 else "limited"
        return "asks" if "ask" in actions else "denied"

    @property
    def own_rule(self) -> Permission | None:
        """The first of these rules that is written for this agent alone."""
        return next((r for r in (self.rule, *self.exceptions) if r and r.origin == "agent"), None)

    @property
    def summary(self) -> str:
        """For example: Allows `ls *` and `git diff*`; denies the rest."""
        verbs: dict[Action, str] = {"allow": "allows", "ask": "asks about", "deny": "denies"}
        if not self.shape:
            return {"allow": "Allowed.", "ask": "Asks first.", "deny": "Denied."}[self.general]
        parts = [
            f"{verb} {listed(patterns, 3)}"
            for action, verb in verbs.items()
            if action != self.general
            and (patterns := [f"`{pattern}`" for pattern, a in self.shape if a == action])
        ]
        return capitalised("; ".join([*parts, f"{verbs[self.general]} the rest."]))


def ability_of(harness: Harness, rules: Sequence[Permission], tool: str) -> Ability:
    """`tool` is the name of a tool or a permission, or `server_*` for an MCP server's tools."""
    if harness.is_unchecked(tool) or why_absent(harness, tool):
        whole = decide(harness, rules, Call(tool))
        return Ability(tool, whole.action, whole.rule)
    rules = under_policies(harness, rules)
    if any(one.enabled and tool == f"{one.tool_prefix}*" for one in harness.mcp.values()):
        relevant = [r for r in rules if matches(r.pattern, "*") and overlaps(r.permission, tool)]
        patterns = ["*" if matches(r.permission, tool) else r.permission for r in relevant]
    else:
        relevant = list(rules_for(harness, rules, tool))
        patterns = [rule.pattern for rule in relevant]
    shape = tuple(zip(patterns, (rule.action for rule in relevant), strict=True))
    general, later = in_effect(shape)
    rule = relevant[general] if general >= 0 else None
    return Ability(
        tool,
        rule.action if rule else "ask",
        rule,
        tuple(relevant[at] for at in later),
        tuple(shape[at] for at in later),
    )


def under_policies(harness: Harness, rules: Sequence[Permission]) -> tuple[Permission, ...]:
    """One list that gives each check the action that the rules and the policies together do."""
    found = tuple(rules)
    for policy in harness.tool_policies:
        found += (policy,) if policy.action == "deny" else tuple(_within(policy, rules))
    return found


def _within(allow: Permission, rules: Sequence[Permission]) -> Iterator[Permission]:
    """Where a policy allows, the rules decide again."""
    for rule in rules:
        for name in common_globs(rule.permission, allow.permission):
            for pattern in common_globs(rule.pattern, allow.pattern):
                yield rule._replace(permission=name, pattern=pattern)


@lru_cache(maxsize=4096)
def in_effect(shape: Patterns) -> tuple[int, tuple[int, ...]]:
    """The position of the last catch-all rule (or -1), and of the later ones that still matter."""
    positions = range(len(shape) - 1, -1, -1)
    general = next((at for at in positions if covers(shape[at][0], "*")), -1)
    usual = shape[general][1] if general >= 0 else "ask"
    later = shape[general + 1 :]
    never_win = {position for position, _ in _losers(tuple(pattern for pattern, _ in later))}
    live = [at for at in range(general + 1, len(shape)) if at - general - 1 not in never_win]
    exceptions = [at for at in live if shape[at][1] != usual]
    index = OverlapIndex([shape[at][0] for at in exceptions])

    def undoes_an_exception(at: int) -> bool:
        first = next(index.overlapping(shape[at][0]), None)
        return first is not None and exceptions[first] < at

    return general, tuple(at for at in live if shape[at][1] != usual or undoes_an_exception(at))


def shadowed(permissions: Sequence[Permission]) -> list[tuple[Permission, tuple[Permission, ...]]]:
    """Each rule that never wins, with the later rule or rules that do, whatever their action."""
    found = []
    for name, positions in _covering(tuple(rule.permission for rule in permissions)).items():
        patterns = tuple(permissions[position].pattern for position in positions)
        found += [
            (positions[loser], tuple(permissions[positions[winner]] for winner in winners))
            for loser, winners in _losers(patterns)
            if permissions[positions[loser]].permission == name
        ]
    return [(permissions[position], winners) for position, winners in sorted(found)]


@lru_cache(maxsize=1024)
def _covering(names: tuple[str, ...]) -> dict[str, list[int]]:
    """For each name, the positions of the rules that apply wherever it does."""
    index, filler = PatternIndex(names), Filler(names)
    found = {}
    for name in dict.fromkeys(names):
        if matched := _general_matches(name, index, filler):
            found[name] = sorted(set(matched[0]).intersection(*matched))
    return found


@lru_cache(maxsize=1024)
def _losers(written: tuple[str, ...]) -> list[tuple[int, list[int]]]:
    patterns = [ANY_MACHINE.expand(pattern) for pattern in written]
    index, filler = PatternIndex(patterns), Filler(patterns)
    found = []
    for position, pattern in enumerate(patterns):
        if not (matched := _general_matches(pattern, index, filler)):
            continue
        winners = sorted({positions[-1] for positions in matched})
        if position not in winners:
            # One rule that beats it everywhere explains more than several that each do in part.
            common = max(set(matched[0]).intersection(*matched))
            found.append((position, [common] if common > position else winners))
    return found


def _general_matches(pattern: str, index: PatternIndex, filler: Filler) -> list[list[int]]:
    """What matches each of a pattern's general texts. Empty if there are too many to try."""
    try:
        texts = general_texts(pattern, filler, _STEPS_FOR_A_PATTERN)
        return [index.matching(text) for text in texts]
    except OutOfSteps:
        return []
