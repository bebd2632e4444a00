"""What a change to a list of rules lets an agent do, or stops it doing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from mkdocs_harness.model import Call, Harness, Permission, Verdict
from mkdocs_harness.model.permissions import loosening
from mkdocs_harness.permissions.abilities import under_policies
from mkdocs_harness.permissions.decide import (
    ANY_MACHINE,
    OUTSIDE,
    decide,
    looser,
    rules_for,
    why_absent,
)
from mkdocs_harness.permissions.examples import (
    MCP,
    calls_with,
    cannot_occur,
    examples,
    possible_texts,
    real_texts,
    unchecked_line,
)
from mkdocs_harness.permissions.globs import Disagreement, Patterns, differences
from mkdocs_harness.permissions.wildcards import fits, is_literal, matches, slashed
from mkdocs_harness.permissions.wording import MADE_UP

NO_RULE = Permission("*", "*", "ask", "default")  # what OpenCode does when nothing matches

STEPS = 200_000  # for each permission
_MAX_GLOBS_TRIED = 40  # for a file of the project
_MAX_NAMES_TRIED = 300
_NOTHING = (Permission("*", "*", "deny", "default"),)


class _CausingRule(NamedTuple):
    rule: Permission  # one that now wins or, if `removed`, one that won before
    removed: bool


class Witness(NamedTuple):
    """A call that gets another action after the change, which proves that the lists differ."""

    call: Call
    before: Verdict
    after: Verdict
    cause: Permission  # the rule that did it; if `removed`, its source is in the earlier revision
    removed: bool = False

    @property
    def loosening(self) -> int:
        return loosening(self.before.action, self.after.action)


class _Sides:
    """An agent's permissions before and after a change."""

    def __init__(
        self,
        before: Sequence[Permission],
        after: Sequence[Permission],
        harness: Harness,
        earlier: Harness | None = None,
    ) -> None:
        self.before, self.after, self.harness = tuple(before), tuple(after), harness
        self.earlier = earlier or harness  # it differs in its policies alone
        self._written_before = {rule.identity for rule in under_policies(self.earlier, before)}
        self._written_after = {rule.identity for rule in under_policies(harness, after)}

    def changed_names(self) -> set[str]:
        """Those of the rules between the start and the end that both sides share."""
        if self.earlier is not self.harness:
            return {"*"}
        old, new = ([rule.content for rule in rules] for rules in (self.before, self.after))
        for _ in ("end", "start"):
            while old and new and old[-1] == new[-1]:
                del old[-1], new[-1]
            old.reverse()
            new.reverse()
        return {name for name, _, _ in (*old, *new)}

    def witness(self, call: Call, cause: _CausingRule | None = None) -> Witness | None:
        """None when both sides treat the call alike."""
        before = decide(self.earlier, self.before, call)
        after = decide(self.harness, self.after, call)
        if before.action == after.action:
            return None
        cause = cause or self.cause(
            self._deciding(self.before, before), self._deciding(self.after, after)
        )
        return Witness(call, before, after, *cause)

    def cause(self, was: Permission, now: Permission) -> _CausingRule:
        """Which edit made one rule win where another did."""
        is_old = now is NO_RULE or now.identity in self._written_before
        if is_old and was is not NO_RULE and was.identity not in self._written_after:
            return _CausingRule(was, removed=True)
        return _CausingRule(now, removed=False)

    def _deciding(self, rules: Sequence[Permission], verdict: Verdict) -> Permission:
        """For a call that nothing checks, the rule that keeps its tool from being hidden."""
        return verdict.rule or (NO_RULE, *rules_for(self.harness, rules, verdict.call.tool))[-1]


class _ByLimit(_Sides):
    """Takes the stricter of two rules for the cause, so that each limit gets its own witness."""

    def cause(self, was: Permission, now: Permission) -> _CausingRule:
        return (
            _CausingRule(was, removed=True)
            if looser(now.action, was.action)
            else _CausingRule(now, False)
        )


class Comparison(NamedTuple):
    """With nothing in any field, the two lists are proven to treat each call alike."""

    widened: tuple[Witness, ...] = ()  # for each permission, one for each rule that causes it
    narrowed: tuple[Witness, ...] = ()
    unproven: tuple[str, ...] = ()  # the permissions that may differ in a way that was not shown


def compare(
    harness: Harness,
    before: Sequence[Permission],
    after: Sequence[Permission],
    steps: int = STEPS,
    *,
    earlier_policies: tuple[Permission, ...] | None = None,
) -> Comparison:
    """`harness` is the later one. It supplies the root, the custom tools and real names."""
    if earlier_policies is not None and not _is_same(earlier_policies, harness.tool_policies):
        earlier = replace(harness, tool_policies=earlier_policies)
        return _compare(_Sides(before, after, harness, earlier), steps)
    if _is_same(before, after):
        return Comparison()
    return _compare(_Sides(before, after, harness), steps)


def compare_by_limit(
    harness: Harness, before: Sequence[Permission], after: Sequence[Permission]
) -> Comparison:
    """As `compare`, with a witness for each deny or ask that holds on one side alone."""
    if _is_same(before, after):
        return Comparison()
    return _compare(_ByLimit(before, after, harness), STEPS)


def _is_same(before: Sequence[Permission], after: Sequence[Permission]) -> bool:
    return [rule.content for rule in before] == [rule.content for rule in after]


def _compare(sides: _Sides, steps: int) -> Comparison:
    toolset = sides.harness.toolset
    witnesses: list[Witness] = []
    unproven = []
    names = sides.changed_names()
    known = dict.fromkeys(map(toolset.permission_of, toolset.known))
    for permission in (*(one for one in known if any(matches(name, one) for name in names)), MCP):
        found, proven = _search(sides, permission, possible_texts(toolset, permission), steps)
        witnesses += found
        if not proven:
            unproven.append(permission)
    witnesses += _hidden_or_offered(sides, witnesses)
    return Comparison(
        tuple(witness for witness in witnesses if witness.loosening > 0),
        tuple(witness for witness in witnesses if witness.loosening < 0),
        tuple(unproven),
    )


def let_through(
    harness: Harness, rules: Sequence[Permission], permission: str, globs: tuple[str, ...]
) -> tuple[list[Witness], bool]:
    """Among the texts that match a glob: a call for each rule that does not deny them all.

    The second value is false if the search ran out of steps, so that there may be others.
    """
    return _search(_Sides(_NOTHING, rules, harness), permission, globs, STEPS)


def _hidden_or_offered(sides: _Sides, found: list[Witness]) -> list[Witness]:
    """Among the calls that no pattern sees, those that add something to what was found."""
    shown = {(witness.call.tool, witness.loosening > 0) for witness in found}
    toolset = sides.harness.toolset
    calls = [
        Call(name) for name in (*sides.harness.tools, *toolset.unchecked) if name != toolset.shell
    ]
    witnesses = filter(None, map(sides.witness, [*calls, unchecked_line(toolset)]))
    return [each for each in witnesses if (each.call.tool, each.loosening > 0) not in shown]


def _search(
    sides: _Sides, permission: str, globs: tuple[str, ...], steps: int
) -> tuple[list[Witness], bool]:
    """The starkest witness for each cause and direction, and whether that is all."""
    old = _rules(sides.earlier, sides.before, permission)
    new = _rules(sides.harness, sides.after, permission)
    before, after = (_entries(sides.harness, rules, permission) for rules in (old, new))
    if (
        before == after
        or sides.harness.is_unchecked(permission)
        or why_absent(sides.harness, permission)
    ):
        return [], True
    search = differences(before, after, globs, steps)
    found: dict[tuple[_CausingRule, bool], Witness] = {}
    in_doubt = set()
    for difference in sorted(search.found, key=lambda each: -abs(each.loosening)):
        cause = sides.cause(old[difference.before], new[difference.after])
        key = cause, difference.loosening > 0
        if key in found:
            continue
        texts = _texts(sides.harness, permission, difference)
        inside = (text for text in texts if search.holds(difference, text))
        # A call's other checks can mask the difference, so whole calls are evaluated.
        for call in _calls(sides.harness, permission, inside):
            witness = sides.witness(call, cause)
            if witness and witness.loosening * difference.loosening > 0:
                found[key] = witness
                break
        if key not in found and not _is_harmless(sides.harness, permission, difference):
            in_doubt.add(key)
    return list(found.values()), search.complete and in_doubt <= found.keys()


def _rules(
    harness: Harness, permissions: tuple[Permission, ...], permission: str
) -> tuple[Permission, ...]:
    permissions = under_policies(harness, permissions)
    if permission == MCP:
        return (NO_RULE, *(rule for rule in permissions if matches(rule.pattern, "*")))
    return (NO_RULE, *rules_for(harness, permissions, permission))


def _entries(harness: Harness, rules: tuple[Permission, ...], permission: str) -> Patterns:
    if permission == MCP:
        return tuple((rule.permission, rule.action) for rule in rules)
    return tuple((ANY_MACHINE.pattern_of(harness.toolset, rule), rule.action) for rule in rules)


def _texts(harness: Harness, permission: str, difference: Disagreement) -> Iterator[str]:
    """Texts that may show a difference, the most telling first."""
    if not all(is_literal(region.glob) for region in difference.regions):
        for name in islice(_real_names(harness, permission), _MAX_NAMES_TRIED):
            if any(fits(region.glob, slashed(name)) for region in difference.regions):
                yield name
        for region in difference.regions[:_MAX_GLOBS_TRIED]:
            yield from real_texts(harness, permission, region.glob)
    # An outside folder reads best with no subfolder; other patterns, with each star filled.
    regions = list(difference.regions)
    if permission == OUTSIDE:
        regions.sort(key=lambda region: len(region.glob))
    for region in regions:
        yield from examples(harness.toolset, permission, region.glob)
        yield region.general_text


def _real_names(harness: Harness, permission: str) -> Iterable[str]:
    if permission == harness.toolset.delegate:
        return (name for name, agent in harness.agents.items() if not agent.hidden)
    if permission == MCP:
        prefixes = (*(server.tool_prefix for server in harness.mcp.values()), f"{MADE_UP}_")
        return (prefix + MADE_UP for prefix in prefixes)
    return harness.skills if permission == "skill" else ()


def _calls(harness: Harness, permission: str, texts: Iterable[str]) -> Iterator[Call]:
    for text in texts:
        calls = calls_with(harness, permission, text)
        yield from (call for call in calls if call.tool not in harness.tools)


def _is_harmless(harness: Harness, permission: str, difference: Disagreement) -> bool:
    """Whether no call can show a difference for which none was found.

    That is so when its only text was tried, when each tool that could reach the outside folder
    is itself held back, or when OpenCode never makes such a text.
    """
    return difference.complete and all(
        is_literal(region.glob)
        or permission == OUTSIDE
        or cannot_occur(harness, permission, region.general_text)
        for region in difference.regions
    )
