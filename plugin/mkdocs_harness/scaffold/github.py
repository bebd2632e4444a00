"""Fills in `github.yml`, the workflow that previews pull requests and publishes to Pages."""

from __future__ import annotations

import json
import re
from pathlib import Path

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files import git
from mkdocs_harness.scaffold import ci
from mkdocs_harness.scaffold.plan import Plan, relative, shown
from mkdocs_harness.scaffold.site import Site

_PUBLISHES = re.compile(rb"deploy-pages|gh-deploy|gh-pages|github-pages-deploy")


def plan_workflow(
    plan: Plan, site: Site, top: Path, source: str | None, deploy: ci.Deploy | None
) -> None:
    path = top / ".github" / "workflows" / f"{ci.file_name(site, top)}.yml"
    if ci.plan_to_keep(plan, path):
        return
    plan.summary.append(f"Wrote {shown(path)}, which previews each pull request.")
    source = ci.plan_source(
        plan, source, top, f"gh variable set {ci.SOURCE_VARIABLE} --body SOURCE"
    )
    values = {key: _quoted(text) for key, text in ci.plan_settings(plan, site, top).items()}
    others = filter(Path.is_file, sorted(path.parent.glob("*.y*ml")))
    deploy = ci.plan_deploy(plan, deploy, (x for x in others if _PUBLISHES.search(x.read_bytes())))
    if deploy != "never":
        plan.next_steps.append("On GitHub, set Settings > Pages > Source to GitHub Actions.")
    folder = relative(site.harness, top)
    values |= {
        "name": _quoted("Harness" if folder == "." else f"Harness in {folder}"),
        "branch": _quoted(_default_branch(top)),
        "source": _quoted(source) if source else "${{ vars." + ci.SOURCE_VARIABLE + " }}",
        "deploy": deploy,
        "prepare": ci.filled("github_prepare.yml", {}).rstrip(),  # the first steps of two jobs
    }
    plan.create(path, ci.filled("github.yml", values))


def _default_branch(top: Path) -> str:
    """As a filter. If it is not known, every branch: a job checks it again in any case."""
    try:
        ref = git.line(top, "symbolic-ref", "refs/remotes/origin/HEAD")
    except git.GitError:
        return "**"
    branch = ref.removeprefix("refs/remotes/origin/")
    return branch if re.fullmatch(r"[\w./-]+", branch) else "**"


def _quoted(value: str) -> str:
    if "${{" in value or not value.isprintable():
        raise HarnessError(f"A workflow cannot hold {value!r} as plain text. Rename it.")
    return json.dumps(value, ensure_ascii=False)
