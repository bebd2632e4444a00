"""`mkdocs-harness init`."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import get_args

import click

from mkdocs_harness.cli import options
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.repository import locate, require_folder
from mkdocs_harness.files.writing import write_fix
from mkdocs_harness.scaffold.ci import Deploy
from mkdocs_harness.scaffold.github import plan_workflow
from mkdocs_harness.scaffold.gitlab import plan_pipeline
from mkdocs_harness.scaffold.mkdocs_file import find_mkdocs_file
from mkdocs_harness.scaffold.plan import Plan, shown
from mkdocs_harness.scaffold.site import plan_pin, plan_site
from mkdocs_harness.scaffold.source import FORMS
from mkdocs_harness.text.escape import terminal

_HOSTS = {"github": plan_workflow, "gitlab": plan_pipeline}


@click.command("init")
@options.directory_argument()
@click.option(
    "--ci",
    type=click.Choice(list(_HOSTS)),
    help="Also write CI jobs that preview pull or merge requests and publish to Pages.",
)
@click.option(
    "--source",
    metavar="SOURCE",
    help=f"Where CI gets mkdocs-harness: {FORMS}. Default: where you got it.",
)
@click.option(
    "--deploy",
    type=click.Choice(get_args(Deploy)),
    help="When CI publishes. safe: only if the repository is public or its Pages site "
    "is private. Default: safe, or never if another job deploys to Pages.",
)
@options.generation(
    help="Pin the generation of OpenCode that the team runs, in mkdocs-harness.yml.",
)
def command(
    root: Path, ci: str | None, source: str | None, deploy: Deploy | None, opencode: int | None
) -> None:
    """Add the handbook of the harness in DIR to its MkDocs site, or make a site for it.

    An existing mkdocs.yml or properdocs.yml gains the plugin, and keeps its comments. No file is
    replaced.
    """
    if not ci and (source is not None or deploy):
        raise click.UsageError(
            "--source and --deploy are about CI. Add --ci github or --ci gitlab."
        )
    require_folder(root)
    above = options.harness_above(click.get_current_context(), root)
    if above and not find_mkdocs_file(root):
        raise HarnessError(
            f"The harness is in {above}{os.sep}, so run init there. "
            "To make a site in this subfolder, run `init .`."
        )
    plan = Plan(root.resolve())
    site = plan_site(plan)
    if opencode:
        plan_pin(plan, site.harness, opencode)
    if ci:
        _HOSTS[ci](plan, site, locate(root).top, source, deploy)
    write_fix(plan.root, plan.fix)
    steps = [*plan.next_steps, *_commit_step(plan, root)]
    for line in (*plan.summary, "", "Next:", *(f"  - {step}" for step in steps)):
        click.echo(terminal(line))


def _commit_step(plan: Plan, root: Path) -> list[str]:
    paths = plan.paths
    if not (paths and locate(root).in_git):
        return []
    force = "" if all(locate(path).in_git for path in paths) else " --force"  # git ignores one
    return [f"Commit the files: git add{force} {shlex.join(map(shown, paths))}"]
