"""Fills in `gitlab.yml`, and includes it in the team's pipeline without changing how that runs."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import EditError
from mkdocs_harness.scaffold import ci
from mkdocs_harness.scaffold.mkdocs_file import read_text
from mkdocs_harness.scaffold.plan import Plan, relative, shown
from mkdocs_harness.scaffold.site import Site
from mkdocs_harness.syntax.editor import Editor
from mkdocs_harness.syntax.writing import yaml_text

_Pipeline = dict[str, object]

_IN_MERGE_REQUESTS = '$CI_PIPELINE_SOURCE == "merge_request_event"'
_ON_BRANCHES = "$CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH"
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
_FOR_MERGE_REQUESTS = re.compile(
    r"""== *["']merge_request_event|=~.*merge_request|\$CI_MERGE_REQUEST_\w++(?! *== *null)"""
)


def plan_pipeline(
    plan: Plan, site: Site, top: Path, source: str | None, deploy: ci.Deploy | None
) -> None:
    name = ci.file_name(site, top)
    path, main = top / ".gitlab" / f"{name}.yml", top / ".gitlab-ci.yml"
    if ci.plan_to_keep(plan, path):
        return
    theirs = _with_local_includes(main, top) if os.path.lexists(main) else {}
    plan.summary.append(f"Wrote {shown(path)}, which previews each merge request.")
    how_to_set = f"glab variable set {ci.SOURCE_VARIABLE} SOURCE"
    source = ci.plan_source(plan, source, top, how_to_set)
    values = {key: _quoted(text) for key, text in ci.plan_settings(plan, site, top).items()}
    values |= {
        "name": name,
        "source": _quoted(source) if source else f"${ci.SOURCE_VARIABLE}",
        "deploy": ci.plan_deploy(plan, deploy, (x for x in theirs if _has_pages(theirs[x]))),
        "stage": _quoted(_stage(theirs)),
        "change": _plan_trigger(plan, theirs),
    }
    plan.create(path, ci.filled("gitlab.yml", values))
    _plan_include(plan, main, {"local": f"/{relative(path, top)}"})
    plan.next_steps.append(
        "For the note on merge requests, and for Pages of a private project, make an access token "
        "with the role Reporter and the scope api. Under Settings > CI/CD > Variables, add it as "
        "HARNESS_TOKEN: masked, not protected, and for the environment harness-api."
    )


def _plan_trigger(plan: Plan, theirs: dict[Path, _Pipeline]) -> str:
    """A merge request's pipeline with only our jobs would stand in for the team's tests."""
    if not theirs or any(map(_has_merge_request_jobs, theirs.values())):
        return _IN_MERGE_REQUESTS
    plan.summary.append(
        "It runs in branch pipelines, and compares with the default branch, since no job of yours "
        "was seen to run in merge request pipelines."
    )
    return _ON_BRANCHES


def _plan_include(plan: Plan, main: Path, entry: dict[str, str]) -> None:
    if not os.path.lexists(main):
        plan.create(main, yaml_text({"include": [entry]}))
        plan.summary.append(f"Wrote {shown(main)}, which includes it.")
        return
    text = read_text(main)
    try:
        editor = Editor(relative(main, plan.root), text)
        had = _settings(main).get("include")
        if entry["local"].lstrip("/") in _local_includes(had):
            return
        if had and not isinstance(had, list):
            editor.set(("include",), [had, entry])
        else:
            editor.insert(("include",), [entry])
        plan.fix = plan.fix.plus(editor.fix())
    except EditError:
        plan.next_steps.append(
            f"Add `- local: {entry['local']}` to `include` in {shown(main)}, "
            "which could not be edited safely."
        )
    else:
        plan.summary.append(f"Added it to `include` in {shown(main)}.")


def _with_local_includes(main: Path, top: Path) -> dict[Path, _Pipeline]:
    found: dict[Path, _Pipeline] = {}
    pending = [main]
    while pending:
        if (path := pending.pop(0)) not in found:
            found[path] = _settings(path)
            for pattern in _local_includes(found[path].get("include")):
                pending += filter(Path.is_file, _matching(top, pattern))
    return found


def _matching(top: Path, pattern: str) -> list[Path]:
    """To GitLab, `**` is any text, slashes too, wherever it stands: `ci/job-**.yml`."""
    if "**" not in pattern:
        return sorted(top.glob(pattern))
    pattern = posixpath.normpath(pattern)
    folder = posixpath.dirname(pattern.partition("*")[0])
    pieces = re.split(r"(\*\*/?|\*)", pattern)
    regex = re.compile("".join(_WILDCARDS.get(one) or re.escape(one) for one in pieces))
    return sorted(one for one in (top / folder).rglob("*") if regex.fullmatch(relative(one, top)))


def _settings(path: Path) -> _Pipeline:
    """Every scalar as text, so that `!reference` loads. A `spec` may stand before them."""
    try:
        documents = list(yaml.load_all(read_text(path), yaml.BaseLoader))
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise HarnessError(f"{shown(path)}:{line}: this is not valid YAML. Mend it.") from None
    return documents[-1] if documents and isinstance(documents[-1], dict) else {}


def _local_includes(include: object) -> Iterator[str]:
    for entry in include if isinstance(include, list) else [include]:
        path = entry.get("local") if isinstance(entry, dict) else entry
        if isinstance(path, str) and path.strip("/.") and "://" not in path:
            yield path.lstrip("/")


def _has_pages(settings: _Pipeline) -> bool:
    jobs = [job for job in settings.values() if isinstance(job, dict)]
    return "pages" in settings or any(job.get("pages", "false") != "false" for job in jobs)


def _has_merge_request_jobs(node: object) -> bool:
    if isinstance(node, list):
        return "merge_requests" in node or any(map(_has_merge_request_jobs, node))
    if not isinstance(node, dict) or node.get("when") == "never":
        return False
    if "MergeRequest-Pipelines" in str(node.get("template")):
        return True
    parts = (part for key, part in node.items() if key != "except")
    is_rule = _FOR_MERGE_REQUESTS.search(str(node.get("if")))
    return bool(is_rule) or any(map(_has_merge_request_jobs, parts))


def _stage(theirs: dict[Path, _Pipeline]) -> str:
    """The last, so that no job waits for ours. `.post` is always there, but starts no pipeline."""
    for settings in theirs.values():
        if isinstance(stages := settings.get("stages"), list):
            named = [one for one in stages if isinstance(one, str) and one[:1] != "."]
            return named[-1] if named else ".post"
    return ".post" if any("include" in one for one in theirs.values()) else "deploy"


def _quoted(value: str) -> str:
    if not value.isprintable():
        raise HarnessError(f"A pipeline cannot hold {value!r} as plain text. Rename it.")
    return json.dumps(value.replace("$", "$$"), ensure_ascii=False)
