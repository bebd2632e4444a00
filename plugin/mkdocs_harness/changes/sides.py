"""Reading the two harnesses that are compared."""

from __future__ import annotations

from pathlib import Path

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.changes.records import Side
from mkdocs_harness.checks.report import report
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.commits import find_commit, merge_base
from mkdocs_harness.files.revision import Revision
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.opencode.load import load_harness
from mkdocs_harness.project import analyse, read_settings


def resolve_range(root: Path, revisions: str, head: str | None = None) -> tuple[str, str | None]:
    """The base's commit, and the head unless that is the working tree.

    `A...B` compares from where the two parted, and `A..B` is `A B`, as for `git diff`.
    """
    dots = "..." if "..." in revisions else ".."
    base, is_range, end = revisions.partition(dots)
    if end and head:
        raise HarnessError(f"`{revisions}` already names both sides. Leave out `{head}`.")
    head = end or head
    if is_range and dots == "...":
        return merge_base(root, base or "HEAD", head or "HEAD"), head
    return find_commit(root, base or ("HEAD" if is_range else "")), head


def read_base(root: Path, commit: str) -> Side:
    """It may have no harness. Its settings may be broken, as the change may be what mends them."""
    tree = Revision(root, commit)
    harness = load_harness(tree, allow_empty=True)
    try:
        analysis = Analysis(harness, read_settings(tree))
        # Only using the settings shows an unknown act or check in them.
        policy_states(analysis)
        report(analysis)
    except HarnessError:
        analysis = Analysis(harness)
    return Side(analysis, tree)


def read_head(tree: Tree, base: Side) -> Side:
    """One side must have a harness."""
    had_one = base.harness.config_files or any(block.source for block in base.harness.blocks())
    return Side(analyse(tree, allow_empty=bool(had_one)), tree)
