"""Tries many candidates with one analysis, and again with others only where some failed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.report import Judged
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.fixes.objections import Objection, Task, gains, objections
from mkdocs_harness.fixes.steps import Candidate, drafted, steps_of, tree_of
from mkdocs_harness.fixes.trial import Trial
from mkdocs_harness.model import EditError, Fix

# The candidates for a finding that a fix has uncovered.
FollowUp = Callable[[Analysis, Judged], Iterable[Candidate]]

_DEEPEST = 4  # fixes of what fixes uncover
_MOST_FOLLOW_UPS = 2  # alternatives that are kept for what one candidate uncovers
_MOST_IN_TURN = 3  # members of one offer that take the blame for one finding, one after another
_MOST_TRIALS = 24  # for all the offers of a report. Few harnesses need 8


class Proof(NamedTuple):
    """A batch against which nothing speaks. Each task's first candidate is the one that passed."""

    trial: Trial
    tasks: list[Task]


class Mended(NamedTuple):
    fix: Fix  # of the files as they were
    analysis: Analysis  # of the files as it leaves them
    proofs: list[Proof]
    left: list[Task]  # no candidate passed, or only unsafe ones are left


def prove_each(analysis: Analysis, tasks: Sequence[Task], follow_up: FollowUp) -> Iterator[Proof]:
    """Each offer as if it were made alone: a batch holds no two that bear on the same calls.

    An offer has one proof at most, since the members of two were never tried together.
    """
    prover = _Prover(follow_up, allows_unsafe=True, tells_safety=True, isolates=True)
    while proof := prover.next_proof(analysis, tasks):
        proved = {one.offer for one in proof.tasks}
        tasks = [one for one in tasks if one.offer not in proved]
        yield proof
        del proof  # it holds whole analyses


def mend(
    analysis: Analysis,
    tasks_of: Callable[[Analysis], Iterable[Task]],
    follow_up: FollowUp = lambda analysis, finding: (),
    *,
    unsafe: bool = False,
) -> Mended:
    """One fix for all that can be mended, so that another run finds nothing to do."""
    prover = _Prover(follow_up, allows_unsafe=unsafe, tells_safety=not unsafe)
    fix, proofs = Fix(), list[Proof]()
    tasks = list(tasks_of(analysis))
    # A later edit may bring a fault back. That must not go on for ever.
    applied: defaultdict[Hashable, list[list[Candidate]]] = defaultdict(list)
    proposed = {one.key: one.candidates[:] for one in tasks}
    spent: dict[Hashable, Task] = {}
    hopeful: set[Hashable] = set()  # of those, the ones whose chances may have changed since
    while True:
        if proof := prover.next_proof(analysis, tasks):
            fix, analysis = fix.then(proof.trial.fix), proof.trial.edited
            proofs.append(proof)
            for task in proof.tasks:
                applied[task.key].append(proposed[task.key])
        elif not hopeful:
            return Mended(fix, analysis, proofs, tasks)
        spent |= {one.key: one for one in tasks if not one.candidates and one.key not in spent}
        if not proof:
            spent = {key: one for key, one in spent.items() if key not in hopeful}
            hopeful.clear()
        made = proof.tasks if proof else ()
        tasks = [
            one
            for one in tasks_of(analysis)
            if one.candidates not in applied[one.key] and len(applied[one.key]) < _DEEPEST
        ]
        earlier, proposed = proposed, {one.key: one.candidates[:] for one in tasks}
        for task in tasks:
            if task.key in spent:
                since = (one for one in made if one.key not in spent[task.key].tried_with)
                is_new = task.candidates != earlier.get(task.key)
                if is_new or any(task.is_near(one) or not one.rank for one in since):
                    hopeful.add(task.key)
                task.candidates, task.failed_under = [], spent[task.key].failed_under


class _Prover:
    def __init__(
        self,
        follow_up: FollowUp,
        *,
        allows_unsafe: bool,
        tells_safety: bool,
        isolates: bool = False,
    ) -> None:
        self._follow_up = follow_up
        self._allows_unsafe, self._tells_safety = allows_unsafe, tells_safety
        self._isolates = isolates
        # Those that shared the blame for something, and so are not tried together again.
        self._apart: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        # By offer and finding, the keys of the members that uncovered it.
        self._blamed: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self._trials = 0

    def next_proof(self, analysis: Analysis, tasks: Sequence[Task]) -> Proof | None:
        """Drops each candidate that fails on the way. None: no task has one left."""
        while not self._isolates or self._trials < _MOST_TRIALS:
            batch, fix = self._batch(analysis, tasks)
            if not batch:
                break
            self._trials += 1
            keys = {one.key for one in batch}
            for task in batch:
                task.tried_with = keys
            try:
                trial = Trial(analysis, fix)
                found = objections(trial, batch)
            except (EditError, HarnessError):
                self._blame(None, batch, [Objection(batch, analysis.harness.generation.number)])
                continue
            if not found and self._tells_safety:
                found = list(gains(trial, batch))
            if found:
                self._blame(trial, batch, found)
            only_relabels = all(one.is_only_unsafe and len(one.suspects) == 1 for one in found)
            if not found or (only_relabels and self._allows_unsafe):
                return Proof(trial, batch)
            del trial  # before the next is loaded
        return None

    def _batch(self, analysis: Analysis, tasks: Sequence[Task]) -> tuple[list[Task], Fix]:
        while True:
            batch = self._chosen(tasks)
            made, fix = _drafted(analysis, batch)
            # Any other that was left out only has another of the batch in its way.
            left = (one for one in batch if one not in made)
            hopeless = [one for one in left if not _can_be_made(analysis, one.candidate)]
            if not hopeless:
                return made, fix
            for task in hopeless:
                task.candidates.pop(0)

    def _is_ready(self, task: Task) -> bool:
        """An unsafe candidate is the better one, so no safe one behind it takes its place."""
        return bool(task.candidates) and (self._allows_unsafe or task.candidate.is_safe)

    def _chosen(self, tasks: Sequence[Task]) -> list[Task]:
        """An offer that must wait for another does so whole, or its proof would leave some out."""
        ranks = {one: one.rank for one in tasks if self._is_ready(one)}
        units: dict[Hashable, list[Task]] = {}
        for task in sorted(ranks, key=ranks.__getitem__):
            units.setdefault(task.offer if self._isolates else task, []).append(task)
        batch: list[Task] = []
        for unit in units.values():
            if self._isolates and any(self._must_wait(one, batch, batch) for one in unit):
                continue
            for task in unit:
                others = (one for one in batch if ranks[one] != ranks[task])
                if not self._must_wait(task, batch, others):
                    batch.append(task)
        return batch

    def _must_wait(self, task: Task, batch: Sequence[Task], others: Iterable[Task]) -> bool:
        apart = self._apart[task.key]
        is_apart = bool(apart) and any(one.key in apart for one in batch)
        return is_apart or any(map(task.is_near, others))

    def _blame(self, trial: Trial | None, batch: Sequence[Task], found: list[Objection]) -> None:
        certain: defaultdict[Task, list[Objection]] = defaultdict(list)
        for one in found:
            if members := self._all_to_blame(batch, one):
                for task in members:
                    certain[task].append(one._replace(uncovered=None))
            elif all(task.candidate == one.suspects[0].candidate for task in one.suspects):
                for task in one.suspects:
                    certain[task].append(one)
        for one in found:
            if certain.keys().isdisjoint(one.suspects):
                self._split(one.suspects)
        # All are worked out before any task moves on to its next candidate.
        following = {
            task: self._following(trial, batch, task, against) for task, against in certain.items()
        }
        for task, candidates in following.items():
            task.candidates[:1] = candidates

    def _all_to_blame(self, batch: Sequence[Task], objection: Objection) -> list[Task]:
        """A finding shows one witness, behind which each like member of an offer may stand."""
        offer, *more = {one.offer for one in objection.suspects}
        if more or offer is None or objection.uncovered is None:
            return []
        blamed = self._blamed[offer, objection.uncovered.identity]
        if len(blamed) < _MOST_IN_TURN:
            return []
        tools = [_tools_of(one.candidate) for one in objection.suspects]
        return [one for one in batch if one.offer == offer and _tools_of(one.candidate) in tools]

    def _following(
        self, trial: Trial | None, batch: Sequence[Task], task: Task, against: Sequence[Objection]
    ) -> list[Candidate]:
        """What takes the place of a candidate that failed."""
        failed = task.candidate
        if all(one.is_only_unsafe for one in against):
            return [failed._replace(is_safe=False)]
        extended = self._extended(trial, failed, against) if trial else []
        if extended and self._isolates:
            # The follow-ups were made for files that another offer had edited too.
            longer = replace(task, candidates=extended)
            if near := [one for one in batch if one.offer != task.offer and longer.is_near(one)]:
                self._keep_apart({task.key}, {one.key for one in near})
                return [failed]
        task.failed_under.add(against[0].generation)
        for one in against:
            if one.uncovered:
                self._blamed[task.offer, one.uncovered.identity].add(one.suspects[0].key)
        return extended

    def _split(self, suspects: Sequence[Task]) -> None:
        """Between offers, if there are several: what is wrong with one place mostly is with all."""
        offers = list(dict.fromkeys(one.offer for one in suspects))
        half = [one for one in suspects if one.offer in offers[: len(offers) // 2]]
        first = {one.key for one in half or suspects[: len(suspects) // 2]}
        self._keep_apart(first, {one.key for one in suspects} - first)

    def _keep_apart(self, first: set[Hashable], second: set[Hashable]) -> None:
        for own, other in ((first, second), (second, first)):
            for key in own:
                self._apart[key].update(other)

    def _extended(
        self, trial: Trial, failed: Candidate, against: Sequence[Objection]
    ) -> list[Candidate]:
        """The candidate together with fixes for all that it uncovers."""
        choices = []
        for one in against:
            if one.uncovered is None or one.generation != trial.own or failed.depth >= _DEEPEST:
                return []
            proposed = self._follow_up(trial.edited, one.uncovered)
            choices.append([each for each in proposed if _can_be_made(trial.edited, each)])
        count = min(max(map(len, choices)), _MOST_FOLLOW_UPS) if all(choices) else 0
        return [
            failed.followed_by(each[min(at, len(each) - 1)] for each in choices)
            for at in range(count)
        ]


def _tools_of(candidate: Candidate) -> set[str]:
    return {one.tool for one in (candidate.first or candidate).scopes}


def _drafted(analysis: Analysis, batch: Sequence[Task]) -> tuple[list[Task], Fix]:
    """Those whose steps can be made together, found by halving, and the fix that they make."""
    made: list[Task] = []
    fix, waiting = Fix(), [batch]
    while waiting:
        some = waiting.pop()
        steps = steps_of([task.candidate for task in (*made, *some)])
        try:
            fix = drafted(tree_of(analysis), steps)
            made += some
        except EditError:
            waiting += (some[len(some) // 2 :], some[: len(some) // 2]) if some[1:] else ()
    return made, fix


def _can_be_made(analysis: Analysis, candidate: Candidate) -> bool:
    try:
        return bool(drafted(tree_of(analysis), candidate.steps))
    except EditError:
        return False
