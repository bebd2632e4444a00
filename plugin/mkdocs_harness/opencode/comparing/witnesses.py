"""Calls that two lists of permissions treat differently, each confirmed by evaluating it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_harness.model import STRICTNESS, Call, Harness, Permission, Verdict
from mkdocs_harness.opencode.calls.decide import decide, rules_for

NO_RULE = Permission("*", "*", "ask", "default")  # what OpenCode does when nothing matches


class Cause(NamedTuple):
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
        """2 from deny to allow, down to -2 from allow to deny."""
        return STRICTNESS[self.before.action] - STRICTNESS[self.after.action]


class Sides:
    """An agent's permissions before and after a change."""

    def __init__(
        self, before: Sequence[Permission], after: Sequence[Permission], harness: Harness
    ) -> None:
        self.before, self.after, self.harness = tuple(before), tuple(after), harness
        self._written_before = {rule.identity for rule in before}
        self._written_after = {rule.identity for rule in after}

    def witness(self, call: Call, cause: Cause | None = None) -> Witness | None:
        """None when both sides treat the call alike."""
        custom = call.tool in self.harness.tools
        before = decide(self.before, call, self.harness.prefix, custom=custom)
        after = decide(self.after, call, self.harness.prefix, custom=custom)
        if before.action == after.action:
            return None
        cause = cause or self.cause(_deciding(self.before, before), _deciding(self.after, after))
        return Witness(call, before, after, *cause)

    def cause(self, was: Permission, now: Permission) -> Cause:
        """Which edit made one rule win where another did."""
        is_old = now is NO_RULE or now.identity in self._written_before
        if is_old and was is not NO_RULE and was.identity not in self._written_after:
            return Cause(was, removed=True)
        return Cause(now, removed=False)


def _deciding(permissions: Sequence[Permission], verdict: Verdict) -> Permission:
    """For a call that nothing checks, the rule that keeps its tool from being hidden."""
    return verdict.rule or (NO_RULE, *rules_for(permissions, verdict.call.tool))[-1]
