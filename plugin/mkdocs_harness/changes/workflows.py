"""CI jobs that start OpenCode. They may give it an agent, a model, a prompt or a whole config."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.changes.records import WHO, Change, Risk, file_subject, place, unproven
from mkdocs_harness.changes.sides import Pairing, Side
from mkdocs_harness.changes.values import settings_in, value_changes
from mkdocs_harness.model import Source
from mkdocs_harness.syntax.nodes import Node, data_of, walk

_FOLDERS = (".github/workflows", ".github/actions", ".forgejo/workflows", ".gitea/workflows")
_GITLAB = ".gitlab-ci.yml"
# Its command, an action with its name, or a variable that it reads.
_STARTS = re.compile(
    r"(?<![\w.-])opencode(?:-ai)?(?:@\S++)?[\"']?(?:[\s\\]++-\S++(?: ++[^\s-]\S*+)??)*[\s\\]++"
    r"(?:run|serve|github|acp|web)\b"
    r"|^[ -]*+uses: *+(?!\.)\S*opencode|\bOPENCODE_(?:CONFIG|PERMISSION)",
    re.MULTILINE,
)
_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
# What says nothing of who may start a job, or of what it is given.
_IDLE = ("name", "run-name", "description", "concurrency", "timeout-minutes", "runs-on", "needs")


def workflow_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    for path in sorted({*_workflows(before), *_workflows(after)}):
        if before.tree.fingerprint(path) == after.tree.fingerprint(path):
            continue
        had, has = (_starts(side.text(path) or "") for side in (before, after))
        subject, details = file_subject(path), place(Source(path), in_base=not has)
        if had and not has:
            wording = f"OpenCode is no longer started in {WHO}."
            if not after.tree.is_file(path):
                wording = f"Removed {WHO}, which started OpenCode in CI."
            elif "opencode" in (after.text(path) or "").lower():
                wording = (
                    f"{WHO} no longer starts OpenCode in CI, unless in a way that is not read."
                )
                yield unproven(subject, wording, details, risk="medium")
                continue
            yield Change(subject, "removed", "medium", wording, details)
        elif has:
            old, new = (_bearing(settings_in(side, path)) for side in (before, after))
            if had and old and new and data_of(old) == data_of(new):
                continue
            if had and old and new:
                details = tuple(value_changes(old, new)) or details
            verb = "Changed" if before.tree.is_file(path) else "Added"
            wording = f"{verb} {WHO}, which starts OpenCode in CI. That run is not analysed."
            risk: Risk = "medium" if had else "high"
            yield unproven(subject, wording, details, path, risk)


def _workflows(side: Side) -> list[str]:
    top = "../" * side.harness.prefix.count("/")
    paths = (path for folder in _FOLDERS for path in side.tree.walk(top + folder))
    return [top + _GITLAB, *(path for path in paths if path.endswith((".yml", ".yaml")))]


def _starts(text: str) -> bool:
    return _STARTS.search(_COMMENT.sub("", text)) is not None


def _has_start(node: Node) -> bool:
    texts = ((keys, part.value) for keys, part in walk(node) if isinstance(part.value, str))
    return any(_starts(f"{keys[-1]}: {text}") for keys, text in texts if keys)


def _bearing(workflow: Node | None) -> Node | None:
    """Less its labels, and the jobs that neither start OpenCode nor come before one that does."""
    if workflow is None:
        return None
    jobs = workflow.members_of("jobs")
    names = [name for name, job in jobs.items() if _has_start(job)] or list(jobs)
    for name in names:  # which grows
        needs = jobs[name].get("needs")
        earlier = [one.value for one in (needs.elements or [needs])] if needs else []
        names += (one for one in jobs if one in earlier and one not in names)
    kept = {name: _job(jobs[name]) for name in names}
    return workflow.without("jobs", *_IDLE).plus({"jobs": workflow.holding(kept)})


def _job(job: Node) -> Node:
    """Steps go by action or name. The release of an action that is not OpenCode's is left out."""
    steps: dict[str, Node] = {}
    for step in job.elements_of("steps"):
        action = str(step.value_of("uses", "")).partition("@")[0]
        name = str(action or step.value_of("id") or step.value_of("name") or "run")
        if action and not _starts(f"uses: {action}"):
            step = step.plus({"uses": step.members["uses"].holding(action)})
        steps[f"{name} {len(steps) + 1}" if name in steps else name] = step.without(*_IDLE)
    return job.without(*_IDLE).plus({"steps": job.holding(steps)})
