"""What speaks against a batch of candidates, and which of them may be to blame."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mkdocs_harness.analysis.security.abilities import action_of
from mkdocs_harness.changes.records import CONFIG
from mkdocs_harness.checks.finding import Check, Facts
from mkdocs_harness.checks.report import Judged
from mkdocs_harness.checks.table import CHECKS
from mkdocs_harness.fixes.steps import Candidate, Scope
from mkdocs_harness.fixes.trial import OF_TEXTS, SLOW, Trial, generations_for
from mkdocs_harness.model import Agent, Call, Key
from mkdocs_harness.permissions.wildcards import overlaps

_OF_RULES = ("permissions", "promises")  # topics


@dataclass(eq=False)
class Task:
    """One fault, and the candidates that may mend it, the best first."""

    key: Hashable  # the same for as long as the fault stands
    candidates: list[Candidate]
    is_done: Callable[[Trial], bool]
    blocks: Sequence[Key] = ()
    offer: Hashable = None  # tasks with one of these are shown as one fix
    examples: Sequence[Call] = ()  # that show the fault
    failed_under: set[int] = field(default_factory=set)  # the generations that objected
    tried_with: Collection[Hashable] = ()  # the keys of the last batch that it was in
    _reach: tuple[Candidate | None, set[tuple[str | None, str]]] = (None, set())

    @property
    def candidate(self) -> Candidate:
        return self.candidates[0]

    @property
    def reach(self) -> set[tuple[str | None, str]]:
        """The agents and tools of its scopes."""
        if self._reach[0] is not self.candidate:
            self._reach = self.candidate, {one[:2] for one in self.candidate.scopes}
        return self._reach[1]

    def bears_on(self, agent: str | None, tool: str = "*") -> bool:
        """Whether it may change calls of a tool, for one agent or, with None, for any."""
        return any(
            overlaps(own, tool) for who, own in self.reach if agent is None or who in (None, agent)
        )

    @property
    def rank(self) -> int:
        """Lower goes first: the config, its rules, an agent's settings, and its rules.

        Follow-ups leave it as it is, since they were made for the batch that it was in.
        """
        scopes = (self.candidate.first or self.candidate).scopes
        return min((2 * bool(one.agent) + (not one.is_whole) for one in scopes), default=0)

    def is_near(self, other: Task) -> bool:
        """Whether one's outcome may depend on the other."""
        return any(self.bears_on(*one) for one in other.reach)


class Objection(NamedTuple):
    suspects: Sequence[Task]
    generation: int
    uncovered: Judged | None = None  # a new finding, which may have a fix of its own
    is_only_unsafe: bool = False  # it works, and widens something


def objections(trial: Trial, batch: Sequence[Task]) -> list[Objection]:
    """Those of the first test that has any. The quick tests come first."""
    for test in (_calls, _findings, _slow_findings):
        for number in generations_for(trial.analysis):
            if found := list(test(trial, batch, number)):
                return found
    return []


def gains(trial: Trial, batch: Sequence[Task]) -> Iterator[Objection]:
    """Settings that were lost may say anything, so `diff` decides if restoring them is safe."""
    restoring = [one for one in batch if one.candidate.is_safe and not _only_rules(one)]
    for number in generations_for(trial.analysis) if restoring else ():
        for key, path in _gainers(trial, number):
            suspects = _suspects(batch, [key] if key else [], [path] if path else [])
            if not set(suspects).isdisjoint(restoring):
                yield Objection(suspects, number, is_only_unsafe=True)


def _gainers(trial: Trial, number: int) -> Iterator[tuple[Key | None, str | None]]:
    """An agent that only the other generation skipped was in use already, and so is no gain."""
    for old, new in trial.changed_agents(number):
        found = trial.compared(number, old, new) if new else None
        if found and (found.widened or found.unproven):
            yield old.key._replace(id=trial.own_name(number, old)), old.path
    for change in trial.diff(number).changes if number == trial.own else ():
        subject = change.subject
        # What was unread or misspelt leaves an agent in doubt, which the rules above have settled.
        is_open = change.effect == "unproven" and subject.kind != "agent" and subject != CONFIG
        if change.effect == "widened" or change.new_power or is_open:
            yield subject.key, subject.path


def _calls(trial: Trial, batch: Sequence[Task], number: int) -> Iterator[Objection]:
    if not trial.is_loaded_as_before(number):
        known = set(trial.before(number).harness.refusals)
        refusals = [one for one in trial.after(number).harness.refusals if one not in known]
        paths = [one.source.path for one in refusals]
        if number != trial.own or not refusals:  # else it is a new finding, which may have a fix
            yield Objection(_suspects(batch, [], paths), number)
        return
    for old, new in trial.changed_agents(number):
        own_name = trial.own_name(number, old)
        tasks = [one for one in batch if one.bears_on(own_name)]
        every = (scope for task in tasks for scope in task.candidate.scopes)
        scopes = [one for one in every if one.agent in (None, own_name)]
        if any(one.is_whole for one in scopes):
            continue
        for tool in _strays(trial, number, old, new, scopes) if new else ["*"]:
            name = trial.analysis.harness.tool_named(tool)
            closer = [one for one in tasks if one.bears_on(own_name, name)]
            paths = [source.path for source in old.sources]
            # One with no scope claims to change no call, and so may be the cause too.
            unscoped = [one for one in batch if tasks and not one.candidate.scopes]
            yield Objection(closer or tasks + unscoped or _suspects(batch, [], paths), number)


def _strays(trial: Trial, number: int, old: Agent, new: Agent, scopes: list[Scope]) -> set[str]:
    """The tools with a call that changes and should not, or is ordered and now denied."""
    outside = trial.compared(number, old, new, scopes)
    wider = trial.compared(number, old, new, [one for one in scopes if one.may_widen])
    calls = [one.call for one in (*outside.narrowed, *wider.widened)]
    calls += trial.denied_orders(number, old, new)
    permission_of = trial.after(number).harness.toolset.permission_of
    return {*(permission_of(one.tool) for one in calls), *outside.unproven, *wider.unproven}


def _findings(trial: Trial, batch: Sequence[Task], number: int) -> Iterator[Objection]:
    undone = [task for task in batch if number == trial.own and not task.is_done(trial)]
    yield from (Objection([task], number) for task in undone)
    quick = [one for one in _warning_checks(trial) if not _is_slow(one)]
    yield from _uncovered(trial, batch, number, quick)


def _slow_findings(trial: Trial, batch: Sequence[Task], number: int) -> Iterator[Objection]:
    slow = list(filter(_is_slow, _checks_for(trial, batch, number)))
    return _uncovered(trial, batch, number, slow)


def _is_slow(check: Check) -> bool:
    return check.id in SLOW or check.gives_advice


def _uncovered(
    trial: Trial, batch: Sequence[Task], number: int, checks: Sequence[Check]
) -> Iterator[Objection]:
    for new in trial.new_findings(number, checks):
        finding = new.finding
        paths = [place.source.path for place in finding.evidence]
        is_of_rules = new.check.topic in _OF_RULES or bool(finding.facts.rules)
        able = [one for one in batch if _may_cause(one, is_of_rules)] or batch
        suspects = _suspects(able, finding.blocks, paths)
        yield Objection(_closest(trial, suspects, finding.facts), number, new)


def _closest(trial: Trial, suspects: Sequence[Task], facts: Facts) -> Sequence[Task]:
    """Those that write or revive the rule at fault or, failing that, bear on its calls' tools."""
    tool_named = trial.analysis.harness.tool_named
    at_fault = {(tool_named(one.permission), one.pattern) for one in facts.rules[:1]}
    tools = {tool_named(one.tool) for one in facts.calls}
    tools.update(tool for tool, _ in at_fault if facts.calls)
    return (
        [one for one in suspects if any(each[1:3] in at_fault for each in one.candidate.scopes)]
        or [one for one in suspects if any(one.bears_on(None, tool) for tool in tools)]
        or suspects
    )


def _may_cause(task: Task, is_of_rules: bool) -> bool:
    return bool(task.candidate.scopes or task.blocks) if is_of_rules else not _only_rules(task)


def _checks_for(trial: Trial, batch: Sequence[Task], number: int) -> Sequence[Check]:
    """Those that the edit may lead to an error or a warning."""
    checks = _warning_checks(trial)
    if not (all(map(_only_rules, batch)) or trial.reads_as_before(number)):
        return checks
    idle = list(OF_TEXTS)
    naming = (trial.before(number).harness.toolset.delegate, "skill")
    changed = trial.changed_agents(number)
    if not any(trial.changes_rules_for(number, *pair, tool) for pair in changed for tool in naming):
        idle.append("missing-target")
        if not _denies_orders(trial, number):
            idle.append("denied-need")
    return [one for one in checks if one.id not in idle and not _is_of_size(one)]


def _warning_checks(trial: Trial) -> list[Check]:
    chosen = trial.analysis.settings.checks
    return [
        one for one in CHECKS if (chosen.get(one.id) or one.severity) != "note" or _is_of_size(one)
    ]


def _is_of_size(check: Check) -> bool:
    """Of the checks that give notes, only these make a warning of one: for a gross cost."""
    return check.gives_advice and check.topic == "context"


def _denies_orders(trial: Trial, number: int) -> bool:
    """Whether any ordered call is newly denied, or is denied by rules that have changed."""
    before, after = trial.before(number), trial.after(number)
    return any(
        trial.changes_rules_for(number, old, new, call.tool)
        or action_of(before, old, call) != "deny"
        for old, new in trial.changed_agents(number)
        if new
        for call in trial.orders(number, old)
        if action_of(after, new, call) == "deny"
    )


def _only_rules(task: Task) -> bool:
    scopes = task.candidate.scopes
    return bool(scopes) and not any(one.is_whole for one in scopes)


def _suspects(batch: Sequence[Task], blocks: Sequence[Key], paths: Sequence[str]) -> Sequence[Task]:
    """Those about the same blocks or, failing that, in the same files or, failing that, all."""
    agents = [key.id for key in blocks if key.kind == "agent"]
    in_files = [one for one in batch if any(step.path in paths for step in one.candidate.steps)]
    about = [
        one
        for one in batch
        if any(map(one.bears_on, agents))
        or not set(blocks).isdisjoint(one.blocks)
        or any(step.path in paths and step.path.endswith(".md") for step in one.candidate.steps)
    ]
    return about or in_files or batch
