"""Everything that a change does to a harness."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from mkdocs_harness.changes.agents import agent_changes
from mkdocs_harness.changes.blocks import block_changes
from mkdocs_harness.changes.code import script_changes, server_changes
from mkdocs_harness.changes.config import (
    config_changes,
    private_value_changes,
)
from mkdocs_harness.changes.context import cost_changes, firm_line_changes, loading_changes
from mkdocs_harness.changes.delegation import delegation_changes
from mkdocs_harness.changes.findings import new_and_fixed
from mkdocs_harness.changes.items import Item, by_subject, items_of
from mkdocs_harness.changes.other_files import file_changes
from mkdocs_harness.changes.pairing import Pairing, pair
from mkdocs_harness.changes.permissions import permission_changes
from mkdocs_harness.changes.records import RISKS, Change, Effect, Side
from mkdocs_harness.changes.refusal import breaks_syntax, refusal_changes
from mkdocs_harness.changes.routing import command_changes, written_route_changes
from mkdocs_harness.changes.settings import settings_changes
from mkdocs_harness.changes.texts import TextDiff, text_diffs
from mkdocs_harness.changes.unseen import unseen_changes
from mkdocs_harness.checks import config_refused
from mkdocs_harness.checks.report import SEVERITIES, Group
from mkdocs_harness.model import Key
from mkdocs_harness.text.words import count, listed

# Each takes the two sides and their pairing, whether or not it needs all three.
# Among changes of equal risk, this is the order in which they are shown.
_COMPARISONS = (
    permission_changes,
    unseen_changes,
    block_changes,
    delegation_changes,
    script_changes,
    server_changes,
    private_value_changes,
    command_changes,
    agent_changes,
    config_changes,
    file_changes,
    loading_changes,
    firm_line_changes,
    written_route_changes,
)


@dataclass(frozen=True, eq=False)
class Diff:
    changes: list[Change]  # the riskiest first
    new_findings: list[Group]
    fixed_findings: list[Group]
    pairing: Pairing
    is_refused: bool  # OpenCode would not start after the change

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.new_findings or self.fixed_findings)

    @property
    def widens(self) -> bool:
        return any(change.widens for change in self.changes)

    @cached_property
    def items(self) -> list[Item]:
        return items_of(self.changes)

    @cached_property
    def effects(self) -> dict[Key, Effect]:
        """The weightiest effect on each block that the change reaches."""
        return {
            subject.key: effect for subject, effect, _ in by_subject(self.changes) if subject.key
        }

    @cached_property
    def texts(self) -> list[TextDiff]:
        return list(text_diffs(self.pairing))

    @property
    def verdict(self) -> str:
        """The answer, in a sentence."""
        if self.is_empty:
            return "Nothing changes in the harness."
        if self.is_refused:
            return "OpenCode would refuse the config."
        agents = Counter(effect for key, effect in self.effects.items() if key.kind == "agent")
        new = sum(change.new_power for change in self.changes)
        unproven = sum(item.effect == "unproven" for item in self.items)
        parts = [
            agents["widened"] and f"{count(agents['widened'], 'agent')} can do more than before",
            new and f"{count(new, 'new agent')} can edit or run any command",
            unproven and f"{count(unproven, 'change')} could not be proven harmless",
        ]
        if text := listed(part for part in parts if isinstance(part, str)):
            return f"{text[0].upper()}{text[1:]}."
        if careful := sum(item.risk == "high" for item in self.items):
            return f"No agent gains a permission, but review {count(careful, 'change')} with care."
        return "No agent gains a permission."

    @property
    def tally(self) -> str:
        severities = Counter(group.severity for group in self.new_findings)
        numbers = [
            (len(self.items), "change"),
            *((severities[severity], f"new {severity}") for severity in SEVERITIES),
            (len(self.fixed_findings), "fixed finding"),
        ]
        return listed(count(number, noun) for number, noun in numbers if number)


def diff(before: Side, after: Side) -> Diff:
    pairing = pair(before.harness, after.harness)
    new, fixed = new_and_fixed(before.analysis, after.analysis, pairing)
    changes = [*refusal_changes(before, after), *settings_changes(before, after)]
    if breaks_syntax(before, after):
        refusals = [group for group in new if group.check is config_refused.CHECK]
        return Diff(changes, refusals, [], Pairing([], [], []), is_refused=True)
    sides = _with_nothing_excluded(before), _with_nothing_excluded(after)
    changes += [change for comparison in _COMPARISONS for change in comparison(*sides, pairing)]
    if changes:  # the cost cannot change by itself
        changes += cost_changes(*sides, pairing)
    changes.sort(key=lambda change: RISKS.index(change.risk))
    return Diff(changes, new, fixed, pairing, is_refused=not after.harness.loads)


def _with_nothing_excluded(side: Side) -> Side:
    """OpenCode reads an excluded file all the same."""
    analysis = side.analysis
    if not analysis.settings.exclude:
        return side
    settings = replace(analysis.settings, exclude=())
    return side._replace(analysis=replace(analysis, settings=settings, results={}))
