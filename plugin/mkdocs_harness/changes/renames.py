"""Rules name agents and skills, so a rename can change a permission, or make one seem changed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mkdocs_harness.analysis.security.abilities import ability, verdict
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import Side
from mkdocs_harness.model import Agent, Call
from mkdocs_harness.opencode.comparing.witnesses import NO_RULE, Witness

_TOOLS = {"agent": "task", "skill": "skill"}


class Renames:
    """The agents and skills that a change renames, as the calls that name them."""

    def __init__(self, before: Side, after: Side, pairing: Pairing) -> None:
        self._before, self._after = before.analysis, after.analysis
        self._calls = {
            Call(tool, old.name): Call(tool, new.name)
            for old, new in pairing.renamed
            if (tool := _TOOLS.get(new.kind))
        }
        self._either_name = {*self._calls, *self._calls.values()}

    def corrected(self, old: Agent, new: Agent, found: Iterable[Witness]) -> Iterator[Witness]:
        """An agent's witnesses, with each renamed block judged by its name on each side."""
        for witness in found:
            if witness.call not in self._either_name or witness.cause.pattern != witness.call.input:
                yield witness
        if self._calls and self._tells_names_apart(old, new):
            yield from filter(
                None, (self._witness(old, new, *pair) for pair in self._calls.items())
            )

    def _tells_names_apart(self, old: Agent, new: Agent) -> bool:
        sides = (self._before, old), (self._after, new)
        return any(ability(*side, tool).shape for side in sides for tool in _TOOLS.values())

    def _witness(self, old: Agent, new: Agent, earlier: Call, later: Call) -> Witness | None:
        was, now = verdict(self._before, old, earlier), verdict(self._after, new, later)
        if was.action == now.action:
            return None
        if was.rule and was.rule.pattern != "*":
            return Witness(later, was, now, was.rule, removed=True)
        return Witness(later, was, now, now.rule or NO_RULE)
