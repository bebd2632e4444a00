"""The fixes that passed their trial: for a report to show, or for `--fix` to write."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import action_of
from mkdocs_harness.changes.permissions import MOVES
from mkdocs_harness.checks.finding import Check
from mkdocs_harness.checks.report import Judged, report
from mkdocs_harness.checks.wording import quoted
from mkdocs_harness.fixes.candidates import candidates_for
from mkdocs_harness.fixes.objections import Task
from mkdocs_harness.fixes.prover import Proof, mend, prove_each
from mkdocs_harness.fixes.steps import drafted, steps_of, tree_of
from mkdocs_harness.fixes.trial import Trial, forget_trials, standing
from mkdocs_harness.model import EditError, Fix
from mkdocs_harness.permissions.wording import phrase
from mkdocs_harness.text.words import count

_MOST_CHANGES_TOLD = 2

_Proved = list[tuple[Trial, Task]]


class Offer(NamedTuple):
    """The fix of a group of findings, of the files as they are."""

    fix: Fix
    is_safe: bool
    effect: str  # what behaves differently afterwards
    mended: int  # how many of the group's members
    first: Fix  # of the first of those alone

    @property
    def safety(self) -> str:
        return "safe" if self.is_safe else "unsafe"


class Applied(NamedTuple):
    check: str
    effect: str


class FixOutcome(NamedTuple):
    """All that can be mended at once."""

    fix: Fix
    analysis: Analysis  # of the files as it leaves them
    applied: list[Applied]
    unsafe: int  # findings whose candidates were not tried, since they take a judgement
    failed: int  # findings none of whose candidates passed
    unpinned: int  # those of them with one that failed only under the other generation


@derived
def offers(analysis: Analysis) -> Mapping[str, Offer]:
    """By the fingerprint of each group that has one."""
    found: dict[str, Offer | None] = {}
    for proof in prove_each(analysis, list(_tasks(analysis)), candidates_for):
        found |= {key: _offer(analysis, proved) for key, proved in _by_offer([proof]).items()}
        del proof  # it holds whole analyses
    forget_trials(analysis)
    return {fingerprint: offer for fingerprint, offer in found.items() if offer}


def _offer(analysis: Analysis, proved: _Proved) -> Offer | None:
    candidates = [task.candidate for _, task in proved]
    try:
        fix = drafted(tree_of(analysis), steps_of(candidates))
        first = drafted(tree_of(analysis), candidates[0].steps) if candidates[1:] else fix
    except EditError:
        return None  # it rested on another's edit
    return Offer(fix, all(one.is_safe for one in candidates), _effect(proved), len(proved), first)


def fix_all(analysis: Analysis, *, unsafe: bool) -> FixOutcome:
    mended = mend(analysis, _tasks, candidates_for, unsafe=unsafe)
    applied = [
        Applied(str(proved[0][1].key).partition(" ")[0], _effect(proved))
        for proved in _by_offer(mended.proofs).values()
    ]
    failed = [one for one in mended.left if not one.candidates]
    other = 3 - analysis.harness.generation.number
    return FixOutcome(
        mended.fix,
        mended.analysis,
        applied,
        unsafe=len({one.offer for one in mended.left if one.candidates}),
        failed=len({one.offer for one in failed}),
        unpinned=len({one.offer for one in failed if other in one.failed_under}),
    )


def _tasks(analysis: Analysis) -> Iterator[Task]:
    for group in report(analysis).groups:
        for one in group.members:
            if candidates := candidates_for(analysis, one):
                key, is_done = " ".join(one.identity), partial(_is_mended, one)
                blocks, calls = one.finding.blocks, one.finding.facts.calls
                yield Task(key, candidates, is_done, blocks, group.fingerprint, calls)


def _is_mended(judged: Judged, trial: Trial) -> bool:
    """Whether it is gone, or down to a note that says what is left."""
    now = _by_identity(trial.edited, judged.check).get(judged.identity)
    if now is None or now.severity != "note":
        return now is None
    return judged.severity != "note" or now.finding.facts.calls != judged.finding.facts.calls


@derived
def _by_identity(analysis: Analysis, check: Check) -> Mapping[tuple[str, str], Judged]:
    return {one.identity: one for one in standing(analysis, check)}


def _by_offer(proofs: Sequence[Proof]) -> dict[str, _Proved]:
    found: dict[str, _Proved] = {}
    for trial, tasks in proofs:
        for task in tasks:
            found.setdefault(str(task.offer), []).append((trial, task))
    return found


def _effect(proved: _Proved) -> str:
    """What the candidates say of themselves, then the calls that were seen to change."""
    said = list(dict.fromkeys(task.candidate.effect for _, task in proved if task.candidate.effect))
    who: dict[str, list[str]] = {}
    for trial, task in proved:
        for name, does in _moves(trial, task):
            who.setdefault(does, []).append(name)
    seen = [f"{quoted(names, 3)} {does}." for does, names in who.items()]
    told = [*said[:_MOST_CHANGES_TOLD], *seen[:_MOST_CHANGES_TOLD]]
    if rest := len(said) + len(seen) - len(told):
        told.append(f"The patch has {count(rest, 'more such change')}.")
    return " ".join(told) or "No call gets another verdict."


def _moves(trial: Trial, task: Task) -> Iterator[tuple[str, str]]:
    """One call for each tool and direction: the finding's own example, if that has changed."""
    toolset = trial.edited.harness.toolset
    for old, new in trial.changed_agents(trial.own):
        if new is None or not task.bears_on(old.name):
            continue
        found = trial.compared(trial.own, old, new)
        told = set()
        for call in (*task.examples, *(one.call for one in (*found.widened, *found.narrowed))):
            was, now = action_of(trial.analysis, old, call), action_of(trial.edited, new, call)
            tool = toolset.permission_of(call.tool)
            if was != now and (tool, was, now) not in told and task.bears_on(old.name, tool):
                told.add((tool, was, now))
                yield old.name, MOVES[was, now].partition(" (")[0].format(phrase(toolset, call))
