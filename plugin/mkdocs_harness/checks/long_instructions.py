"""An overgrown AGENTS.md."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.misplaced import Misplaced, misplaced_as
from mkdocs_harness.checks.finding import Check, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.checks.shared.misplaced_text import evidence_of, size, titles
from mkdocs_harness.settings import Thresholds
from mkdocs_harness.text.words import count

_MARGIN = 1.25
_TOKENS_IN_A_LINE = 13  # of ordinary instructions


def find(analysis: Analysis) -> Iterator[Finding]:
    limit = analysis.settings.thresholds.instructions_lines
    for found in misplaced_as(analysis, "instructions"):
        path = found.source.path
        is_nested = analysis.harness.documents[path].loading == "nested"
        when = (
            "whenever a file below it is read" if is_nested else "with each request of every agent"
        )
        fix = "Keep what every task needs, and move the rest to skills and reference files."
        if found.moves:
            fix = (
                f"Move {titles(found)} out, and leave a line that says when to read it. "
                f"That saves about {count(found.saved_tokens, 'token')}."
            )
        yield Finding(
            subject=path,
            message=f"`{path}` ({size(found.lines, found.tokens)}) is over the limit of "
            f"{count(limit, 'line')}, and all of it is sent {when}.",
            fix=fix,
            evidence=evidence_of(found),
            blocks=(found.block.key,),
            severity="note" if is_nested or _is_marginal(analysis, found) else None,
            cause="nested" if is_nested else "",
        )


def _is_marginal(analysis: Analysis, found: Misplaced) -> bool:
    """Just over a limit that the team did not choose."""
    settings = analysis.settings
    lines = max(found.lines, found.tokens / _TOKENS_IN_A_LINE)
    is_chosen = settings.thresholds.instructions_lines != Thresholds().instructions_lines
    return not is_chosen and lines < settings.thresholds.instructions_lines * _MARGIN


CHECK = Check(
    id="long-instructions",
    title="Overgrown AGENTS.md",
    topic="context",
    severity="warning",
    about="An instructions file longer than `thresholds.instructions_lines`, with the sections to "
    "move. Every agent pays for each line on each request, and the lines that matter get less "
    "attention. It is a note when the file is in a subfolder, or less than a quarter over the "
    "default limit.",
    find=find,
    summarise=likewise,
    classic=1,
)
