"""`mkdocs-harness upgrade`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from mkdocs_harness.changes.records import Change
from mkdocs_harness.changes.upgrade.report import Upgrade, upgrade
from mkdocs_harness.cli import options
from mkdocs_harness.files.hosting import Hosting
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.files.writing import write_fix
from mkdocs_harness.fixes.upgrade.tasks import keep_behaviour
from mkdocs_harness.formats.changes_json import diff_json
from mkdocs_harness.formats.changes_markdown import diff_markdown
from mkdocs_harness.formats.changes_text import diff_text
from mkdocs_harness.formats.findings_ci import change_annotations
from mkdocs_harness.formats.fixes_text import patch_text
from mkdocs_harness.formats.terminal import paragraph, window_width
from mkdocs_harness.model import Fix
from mkdocs_harness.project import analyse
from mkdocs_harness.text.escape import terminal


@click.command("upgrade")
@options.directory
@options.form(
    "markdown",
    "json",
    "github",
    explained="markdown suits an issue or a comment; github annotates the lines in an Actions run.",
)
@click.option(
    "--fail-on",
    "bar",
    type=click.Choice(["widened"]),
    help="Exit with 1 when a limit that the team wrote gets weaker.",
)
@click.option(
    "--fix",
    is_flag=True,
    help="Make the edits that keep today's behaviour on both, and report what is left.",
)
@click.option("--diff", "preview", is_flag=True, help="Show those edits as a patch. Write nothing.")
@options.everything
@options.generation(expose_value=False, help="Has no effect here: both are compared.")
@options.include_ignored
def command(
    root: Path,
    form: str,
    bar: str | None,
    fix: bool,
    preview: bool,
    everything: bool,
    include_ignored: bool,
) -> None:
    """Show what changes when the harness in DIR moves from OpenCode 1 to 2.

    First the limits that get weaker, then what stops working, then what is merely renamed. Each
    item says how to keep today's behaviour. It compares the two whichever is pinned.
    """
    tree = WorkingTree(root, include_ignored)
    analysis = analyse(tree, 1)
    if fix or preview:
        mended = keep_behaviour(analysis)
        if preview:
            click.echo(patch_text(mended.fix), nl=False)
            return
        write_fix(root, mended.fix)
        click.echo(
            _summary(upgrade(analysis), upgrade(mended.analysis), mended.fix), err=form != "text"
        )
        analysis = mended.analysis
    found = upgrade(analysis)
    if form == "json":
        click.echo(diff_json(found))
    elif form == "github":
        for line in change_annotations(found.sections("high", "medium"), tree.prefix):
            click.echo(line)
    elif form == "markdown":
        click.echo(diff_markdown(found, Hosting(root).url))
    else:
        click.echo(diff_text(found, everything=everything, width=window_width()))
    if bar and found.outcome == bar:
        raise SystemExit(1)


def _identity(change: Change) -> object:
    """The same when a file has moved, or a limit is only less weak."""
    return change.subject[:2], change.remedy, change.witness and change.witness[:2]


def _summary(before: Upgrade, after: Upgrade, fix: Fix) -> str:
    if not fix:
        return "There is no edit to make. What follows is left for a person.\n"
    left = set(map(_identity, after.changes))
    gone = [change for change in before.changes if _identity(change) not in left]
    items = (one for one in replace(before, changes=gone).items if one.risk != "low")
    lines = [
        click.style(
            "Edited the harness, after a trial on both. This is no longer so on OpenCode 2:",
            bold=True,
        ),
        *(paragraph(one.statements[0].sentence, window_width()) for one in items),
        "",
        *(f"  edited   {terminal(path)}" for path in fix.edits),
        *(f"  created  {terminal(path)}" for path in fix.created),
        *(f"  moved    {terminal(old)} to {terminal(new)}" for old, new in fix.renamed.items()),
        "",
        click.style("What follows is left for a person.", bold=True),
    ]
    return "\n".join([*lines, ""])
