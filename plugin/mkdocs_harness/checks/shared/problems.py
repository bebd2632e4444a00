"""From the traps that reading a harness met to findings."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Evidence, Finding
from mkdocs_harness.model import Problem
from mkdocs_harness.settings import Severity

# One mistake with these keys is usually copied into many files, each with a value of its own.
_BY_KEY = ("bad-value", "entry-invalid", "prompt-path-key", "v2-key-dropped", "permissions-plural")
_BY_CODE = (
    "prompt-overridden",
    "frontmatter-retry",
    "frontmatter-skipped",
    "not-utf8",
    "skill-rivals",
)


def problems(analysis: Analysis, *codes: str) -> Iterator[Problem]:
    return (problem for problem in analysis.harness.problems if problem.code in codes)


def finding_for(problem: Problem, severity: Severity | None = None) -> Finding:
    block = problem.block
    owner = f"{block.kind}/{block.id}" if block else problem.source.path
    is_whole = problem.subject in ("", owner, block and block.id)
    return Finding(
        subject=owner if is_whole else f"{owner}: {problem.subject}",
        message=_placed(problem),
        fix=problem.remedy,
        evidence=tuple(Evidence(source) for source in (problem.source, *problem.related)),
        blocks=(block,) if block else (),
        severity=severity,
        cause=_cause(problem),
    )


def _placed(problem: Problem) -> str:
    """The cause, with whose it is when it does not say so itself."""
    block, cause = problem.block, problem.cause
    if block is None or f"`{block.id}`" in cause or f"`{problem.source.path}`" in cause:
        return cause
    start = cause[0] if cause.startswith("OpenCode") else cause[0].lower()
    return f"In the {block.kind} `{block.id}`, {start}{cause[1:]}"


def _cause(problem: Problem) -> str:
    if problem.code in _BY_KEY:
        return f"{problem.code} {problem.subject.rpartition('.')[2]}"
    return problem.code if problem.code in _BY_CODE else problem.cause
