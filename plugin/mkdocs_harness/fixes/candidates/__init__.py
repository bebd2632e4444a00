"""For a finding, the edits that may mend it, the best first. Any of them may yet fail its trial."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.report import Judged
from mkdocs_harness.fixes.candidates import orders, rules, settings
from mkdocs_harness.fixes.steps import Candidate
from mkdocs_harness.model import EditError

_BY_CHECK: dict[str, Callable[[Analysis, Judged], Iterator[Candidate]]] = {
    "permission-never-wins": rules.reorder,
    "deny-erased": rules.restore_limits,
    "open-allow-list": rules.close_list,
    "unknown-permission": rules.revive,
    "pattern-cannot-match": rules.revive,
    "idle-policy": rules.revive_policy,
    "deny-misses-spelling": rules.deny_spellings,
    "missing-target": rules.use_real_name,
    "false-read-only": orders.make_read_only,
    "denied-need": orders.allow_order,
    "primary-as-subagent": orders.make_startable,
    "unusable-model": settings.drop_foreign_model,
    "accidental-block": settings.make_subagent,
    "path-matches-nothing": settings.correct_path,
    "unloaded-rule": settings.load_rule,
}


def candidates_for(analysis: Analysis, judged: Judged) -> list[Candidate]:
    is_of_loading = judged.finding.facts.problem is not None
    propose = settings.mend_loading if is_of_loading else _BY_CHECK.get(judged.check.id)
    found: list[Candidate] = []
    with suppress(EditError):  # such as for a rule that comes from `{file:}`
        found.extend(propose(analysis, judged) if propose else ())
    return found
