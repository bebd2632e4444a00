"""Values that should not be written into a harness."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.checks.finding import Evidence, Finding, check, joined
from mkdocs_harness.checks.wording import likewise, quoted
from mkdocs_harness.language.identifiers import identifiers_in
from mkdocs_harness.markdown import parse
from mkdocs_harness.model import Block, Document, Source
from mkdocs_harness.text.secrets import NO_ISSUER
from mkdocs_harness.text.words import count

_RESULT = "Once the resource is replaced, the model will go on using the old value."


@check(
    id="committed-credential",
    title="A credential is committed",
    topic="staleness",
    severity="error",
    about="A key, token or password in the config. One in a prompt or script, where it may be an "
    "example, is a warning. What only looks like one is a note, and so is a value of no known "
    "issuer in a block of code in Markdown. A variable, a placeholder, a pattern or an id with a "
    "version is none. The value is never shown.",
    summarise=likewise,
)
def committed_credential(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    owners = {block.path: block.key for block in harness.blocks() if block.path}
    seen: Counter[tuple[str, str]] = Counter()
    for kind, source, has_its_form in harness.secrets:
        path = source.path
        in_config = path in harness.config_files
        seen[path, kind] += 1  # so that a second one in a file is a new finding
        certain = has_its_form and not _may_be_a_sample(analysis, source, kind)
        what = "A credential" if certain else "What may be a credential"
        how = 'write `"{env:NAME}"` in its place' if in_config else "name a variable in its place"
        yield Finding(
            subject=f"{path}: {kind} {seen[path, kind]}",
            message=f"{what} ({kind}) is written in `{path}`, where everyone with the repository "
            "can read it.",
            fix=f"If it is real, revoke it, since git's history keeps it. Then {how}.",
            evidence=(Evidence(source, kind),),
            blocks=(owners[path],) if path in owners and not in_config else (),
            severity="note" if not certain else None if in_config else "warning",
            cause="unsure" if not certain else path if in_config else kind,
        )


def _may_be_a_sample(analysis: Analysis, source: Source, kind: str) -> bool:
    """Anyone can make up such a value, and manuals and blocks of code are full of them."""
    if kind not in NO_ISSUER or not source.path.endswith(".md"):
        return False
    document = analysis.harness.documents.get(source.path)
    texts = (one.text for one in analysis.harness.blocks() if one.path == source.path and one.text)
    return bool(document and document.skill) or any(
        text.source_at(code.first).line <= source.line <= text.source_at(code.last).line
        for text in texts
        for code in parse(text.content).of_kind("code")
    )


def _sum_up_hard_coded_id(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    values = quoted((finding.subject for finding in findings), 3)
    total = count(len(findings), "identifier")
    return joined(findings)._replace(
        message=f"{total} are hard-coded in prompts: {values}. {_RESULT}"
    )


@check(
    id="hard-coded-id",
    title="A hard-coded identifier",
    topic="staleness",
    severity="note",
    about="An account id, ARN, IP address or generated resource name in a prompt, skill or rule. "
    "It goes stale in silence. Placeholders, examples, documentation ranges and reference files "
    "are left alone.",
    summarise=_sum_up_hard_coded_id,
    classic=9,
)
def hard_coded_id(analysis: Analysis) -> Iterator[Finding]:
    for block in filter(_is_a_prompt, blocks(analysis).values()):
        text = block.text
        for one in identifiers_in(text.content, teaches=block.kind == "skill") if text else ():
            yield Finding(
                subject=one.value,
                message=f"`{one.value}`, {one.kind}, is hard-coded in a prompt. {_RESULT}",
                fix="Give the command that looks the value up, or keep it in one file under "
                f"`{analysis.harness.folder}reference/` and point to that.",
                evidence=(Evidence(text.source_at(one.line), f"`{one.value}`"),) if text else (),
                blocks=(block.key,),
                cause="hard-coded",
                muted=not one.certain,
            )


def _is_a_prompt(block: Block) -> bool:
    """A reference file is the one right place for an identifier."""
    is_loaded = isinstance(block, Document) and block.loading != "never"
    return is_loaded or block.kind in ("agent", "command", "skill", "rule")
