"""From a folder to a handbook."""

from __future__ import annotations

import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.changes.diff import diff
from mkdocs_harness.changes.sides import Side, read_base, read_head, resolve_range
from mkdocs_harness.checks.report import grouped, refuse_unknown_checks, report
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.hosting import Hosting
from mkdocs_harness.files.personal import PersonalTree
from mkdocs_harness.files.revision import Revision
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.formats.findings_text import finding_line
from mkdocs_harness.formats.verdict import why
from mkdocs_harness.model import Harness
from mkdocs_harness.outsiders.view import public_view
from mkdocs_harness.project import analyse
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.text.escape import terminal
from mkdocs_harness.text.words import count, listed

log = logging.getLogger("mkdocs.plugins.harness")


class HandbookReading(NamedTuple):
    book: Handbook
    tree: WorkingTree
    analysis: Analysis  # the team's, whomever the book is for
    base: Side | None = None


def read_handbook(
    root: Path,
    *,
    opencode: int | None = None,
    include_ignored: bool = False,
    personal: bool = False,
    public: bool = False,
    repo_url: str | None = None,
    base: str | None = None,
    previous: HandbookReading | None = None,
) -> HandbookReading:
    """Given the `previous` reading, what cannot be read is a notice on its pages, not an error."""
    tree = previous.tree if previous else None
    try:
        tree = PersonalTree(root) if personal else WorkingTree(root, include_ignored, tree)
        tree.watch_commits(base or "")
        before = _base(root, base, opencode, previous) if base and not public else None
        analysis = read_head(tree, before, opencode).analysis if before else analyse(tree, opencode)
        changes = diff(before, Side(analysis, tree)) if before else None
        refuse_unknown_checks(analysis.settings)
        policy_states(analysis)  # which refuses an unknown act or tool
        if previous:
            _refuse_half_typed(previous.analysis.harness, analysis.harness)
    except HarnessError as error:
        if previous is None or tree is None:
            raise
        log.error("harness: %s", terminal(str(error)))
        return HandbookReading(
            replace(previous.book, stale_because=str(error)), tree, previous.analysis, previous.base
        )
    if ignored := [item.path for item in analysis.harness.left_out if item.reason == "ignored"]:
        log.info(
            "harness: left out %s, which git ignores. To take ignored files in, pass "
            "--include-ignored, or set `include_ignored: true` in mkdocs.yml.",
            terminal(listed(ignored, 3)),
        )
    hosting = Hosting(root, repo_url)
    named = re.sub(r"([0-9a-f]{12})[0-9a-f]{28,}", r"\1", base or "")  # a whole id would be masked
    book = Handbook(
        public_view(analysis) if public else analysis,
        hosting.url,
        hosting=hosting,
        base=named.removesuffix("...").removesuffix(".."),
        changes=changes,
        before=before.analysis if before else None,
    )
    return HandbookReading(book, tree, analysis, before)


def _refuse_half_typed(shown: Harness, edited: Harness) -> None:
    """Under `serve`, the last good reading is of more use than pages that say "unknown"."""
    if edited.loads or shown.unread_for():
        return
    known = {one.agent for one in shown.unread}
    if unread := next((one for one in edited.unread if one.agent not in known), None):
        raise HarnessError(f"OpenCode would refuse this config. {why(unread)}")


def _base(
    root: Path, revision: str, opencode: int | None, previous: HandbookReading | None
) -> Side:
    """Under `serve` it is read again only when the revision has moved."""
    commit, _ = resolve_range(root, revision)
    known = previous.base if previous else None
    if known and isinstance(known.tree, Revision) and known.tree.commit == commit:
        generation = known.harness.generation
        if opencode == (generation.number if generation.basis == "option" else None):
            return known
    return read_base(root, commit, opencode)


def log_new_findings(before: Analysis, after: Analysis) -> None:
    """As information, since a warning would fail `--strict`."""
    known = {one.identity for one in report(before).findings if one.severity != "note"}
    new = (one for one in report(after).findings if one.identity not in known)
    for group in grouped(after, new):
        if group.severity != "note":
            log.info("harness: %s", finding_line(group))
    gone = known - {one.identity for one in report(after).findings}
    # A file that breaks hides findings, and mends none.
    if gone and _broken_files(after.harness) <= _broken_files(before.harness):
        log.info("harness: fixed %s.", count(len(gone), "finding"))


def _broken_files(harness: Harness) -> set[str]:
    lost = (one for one in harness.problems if one.effect in ("refused", "skipped", "unparsed"))
    unread = (one.source.path for one in harness.unread if one.source)
    return {*(one.source.path for one in lost), *unread}
