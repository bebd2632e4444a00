"""Look-up material that is kept in a rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.misplaced import misplaced_as
from mkdocs_harness.checks.finding import Check, Finding, joined
from mkdocs_harness.checks.shared.misplaced_text import evidence_of, is_skill_file, size, titles
from mkdocs_harness.checks.shared.wording import quoted
from mkdocs_harness.text.words import count

_RESULTS = {
    "loaded": "Every request pays for it, though few need it.",
    "unloaded": "A model that opens a rule for its constraints must read all that too.",
}


def find(analysis: Analysis) -> Iterator[Finding]:
    for found in misplaced_as(analysis, "look-up"):
        if is_skill_file(found.source.path):  # `procedure-in-rule` reports all of it
            continue
        name = found.block.name
        is_loaded = analysis.harness.documents[found.source.path].loading == "always"
        is_long = found.lines > analysis.settings.thresholds.rule_lines
        cause = "loaded" if is_loaded else "unloaded"
        yield Finding(
            subject=found.source.path,
            message=f"The rule `{name}` holds material to look up "
            f"({size(found.saved_lines, found.saved_tokens)}). {_RESULTS[cause]}",
            fix=f"Move {titles(found)} to `{analysis.harness.folder}reference/{name}.md`, "
            "and leave a line in the rule that says when to read it.",
            evidence=evidence_of(found),
            blocks=(found.block.key,),
            severity=None if is_loaded and is_long else "note",
            cause=cause,
        )


def summarise(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted((finding.subject for finding in findings), 3)
    return joined(findings)._replace(
        message=f"{count(len(findings), 'rule')} hold material to look up: {names}. "
        f"{_RESULTS[findings[0].cause]}",
        fix=f"Move these sections to files in `{analysis.harness.folder}reference/`, and leave a "
        "line in each rule that says when to read them.",
    )


CHECK = Check(
    id="reference-in-rule",
    title="Look-up material kept in a rule",
    topic="context",
    severity="warning",
    about="A rule with 40 lines or more of tables, commands or code samples. Facts are cheaper in "
    "a file that the model reads when it needs them. It is a note when the rule is not loaded, or "
    "is within `thresholds.rule_lines`.",
    find=find,
    summarise=summarise,
    classic=3,
)
