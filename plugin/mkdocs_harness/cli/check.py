"""`mkdocs-harness check`."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

import click

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.report import SEVERITIES, Report, is_at_least, report
from mkdocs_harness.checks.table import CHECKS
from mkdocs_harness.cli import options
from mkdocs_harness.files.staged import Staged
from mkdocs_harness.formats.findings_text import beside_the_teams, checks_text, report_text, tally
from mkdocs_harness.formats.terminal import note_line, window_width
from mkdocs_harness.project import analyse, read_settings, teams_alone, with_shared_policy
from mkdocs_harness.settings import Severity


@click.command("check")
@options.directory
@options.form(
    "json",
    "sarif",
    "github",
    "gitlab",
    explained="sarif is for code scanning; github annotates files in a GitHub Actions run; "
    "gitlab is a Code Quality report.",
)
@click.option(
    "--fail-on",
    type=click.Choice([*SEVERITIES, "never"]),
    default="error",
    show_default=True,
    help="Exit with 1 when a finding is this severe, or worse.",
)
@click.option(
    "--all", "everything", is_flag=True, help="In text, show all notes, advice and places."
)
@click.option("--list", "only_list", is_flag=True, help="List the checks, and run none.")
@click.option("--staged", is_flag=True, help="Check what is staged, as the next commit has it.")
@click.option(
    "--policy",
    "policy_files",
    metavar="FILE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also hold the harness to the policy in this file, which its settings cannot waive. "
    "May be repeated.",
)
@click.option("--fix", is_flag=True, help="Make the safe edits, and report what is left.")
@click.option(
    "--diff", is_flag=True, help="Print the edits of --fix as a patch, and write nothing."
)
@click.option(
    "--unsafe-fixes",
    "unsafe",
    is_flag=True,
    help="With --fix or --diff, add the edits that take a judgement or widen something.",
)
@options.inputs
def command(
    root: Path,
    form: str,
    fail_on: Severity | Literal["never"],
    everything: bool,
    only_list: bool,
    staged: bool,
    policy_files: tuple[Path, ...],
    fix: bool,
    diff: bool,
    unsafe: bool,
    inputs: options.Inputs,
) -> None:
    """Report what in the harness in DIR does not work as its authors think, and how to mend it.

    An error or a warning is a fact about the config, or an order that the config defeats. A note
    is minor, in doubt, or advice. Turn a check off, change its severity or waive a finding in
    mkdocs-harness.yml. No edit is shown or made before the edited harness has been analysed.
    """
    if only_list:
        click.echo(checks_text(CHECKS))
        return
    options.refuse_together("--staged", staged, {"--rev": inputs.rev})
    others = {"--rev": inputs.rev, "--staged": staged}
    options.refuse_together("--fix", fix and not diff, others)
    options.refuse_together("--diff", diff, {"--format": form != "text"})
    for_the_team = {"--staged": staged, "--fix": fix, "--diff": diff}
    for_ci = {f"--format {form}": form not in ("text", "json")}
    options.refuse_together("--personal", inputs.personal, for_the_team | for_ci)
    if unsafe and not (fix or diff):
        raise click.UsageError("--unsafe-fixes needs --fix or --diff.")
    tree = Staged(root) if staged else inputs.tree(root)
    settings = with_shared_policy(read_settings(tree), root, policy_files)
    # With no harness OpenCode's defaults hold, and a shared policy is about those too.
    analysis = analyse(tree, inputs.opencode, allow_empty=bool(policy_files), settings=settings)
    if diff:
        raise SystemExit(int(_show_patch(analysis, unsafe) and fail_on != "never"))
    analysis, ending = _fixed(analysis, root, unsafe) if fix else (analysis, "")
    found = report(analysis)
    if form == "text":
        width, advises = window_width(), not (fix or inputs.personal)
        click.echo(report_text(found, everything=everything, width=width, advises_diff=advises))
    else:
        click.echo(_for_programs(found, form, analysis))
    if inputs.personal:
        ending = "\n".join(map(note_line, beside_the_teams(found, report(teams_alone(analysis)))))
    if ending:
        click.echo(f"\n{ending}", err=form != "text")
    if fail_on != "never" and any(is_at_least(one.severity, fail_on) for one in found.groups):
        raise SystemExit(1)


# Plain `check` tries no edit, and so imports none of that.
def _show_patch(analysis: Analysis, unsafe: bool) -> bool:
    """Returns whether there is one."""
    from mkdocs_harness.fixes.offers import fix_all
    from mkdocs_harness.formats.fixes_text import outcome_text, patch_text

    outcome = fix_all(analysis, unsafe=unsafe)
    click.echo(patch_text(outcome.fix), nl=False)
    click.echo(outcome_text(outcome, is_written=False, width=window_width()), err=True)
    return bool(outcome.fix)


def _fixed(analysis: Analysis, root: Path, unsafe: bool) -> tuple[Analysis, str]:
    """The harness after the edits, and what they changed."""
    from mkdocs_harness.files.writing import write_fix
    from mkdocs_harness.fixes.offers import fix_all
    from mkdocs_harness.formats.fixes_text import outcome_text

    outcome = fix_all(analysis, unsafe=unsafe)
    write_fix(root, outcome.fix)
    return outcome.analysis, outcome_text(outcome, is_written=True, width=window_width())


def _for_programs(found: Report, form: str, analysis: Analysis) -> str:
    from mkdocs_harness.fixes.offers import offers
    from mkdocs_harness.formats import findings_ci
    from mkdocs_harness.formats.findings_json import report_json

    prefix = analysis.harness.prefix
    if form == "json":
        return report_json(found, offers(analysis))
    if form == "sarif":
        return findings_ci.report_sarif(found, prefix, offers(analysis))
    if form == "gitlab":
        return findings_ci.code_quality(found, prefix)
    return "\n".join([*findings_ci.github_annotations(found.groups, prefix), tally(found)])
