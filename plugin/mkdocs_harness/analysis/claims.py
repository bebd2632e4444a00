"""What prose says of agents, so that checks can set it against the config."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.lookup import named, reading_of, texts_of
from mkdocs_harness.analysis.names.reach import is_heard
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.cache import by_content
from mkdocs_harness.language.claims import ClaimKind, WrittenClaim, claims_in, may_claim
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element
from mkdocs_harness.model import Agent, Block, Command, Document, Source

_ENDS_READ_ONLY = re.compile(r"^[^.]*(?<! is)(?<! are)(?<! as)(?<! or)(?<! to) read-only\.?$")


_may_claim = by_content(may_claim)  # of a whole text


class Claim(NamedTuple):
    kind: ClaimKind
    agent: Agent
    block: Block  # whose text says so
    source: Source
    sentence: str
    is_plain: bool  # False: it may be meant otherwise


def read_only_claims(analysis: Analysis, agent: Agent) -> list[Claim]:
    """In the agent's description and prompt, and where other texts introduce it."""
    own = [
        claim
        for kind in ("read-only", "no-edits")
        for claim in _claims(analysis, agent, kind)
        if claim.agent is agent
    ]
    # At the end of a description, it can be said of nothing but the agent's work.
    if not own and agent.source and _ENDS_READ_ONLY.search(agent.description):
        source = next(texts_of(agent)).source_at(1)
        own = [Claim("read-only", agent, agent, source, agent.description, is_plain=False)]
    found = own if agent.builtin else [*own, *_called_read_only(analysis).get(agent, ())]
    return sorted(found, key=lambda one: not one.is_plain)


@derived
def _called_read_only(analysis: Analysis) -> Mapping[Agent, Sequence[Claim]]:
    found: dict[Agent, list[Claim]] = {}
    for block in blocks(analysis).values():
        is_of_the_team = block.kind != "file" or block.path == f"{analysis.harness.folder}README.md"
        for claim in _claims(analysis, block, "read-only") if is_of_the_team else ():
            if claim.agent is not block:
                found.setdefault(claim.agent, []).append(claim)
        if isinstance(block, Command) and block.agent:
            for claim in _claims(analysis, block, "no-edits"):
                found.setdefault(claim.agent, []).append(claim)
    return found


def default_claims(analysis: Analysis) -> Iterator[Claim]:
    """Skills are passed over: they are often about OpenCode at large, not about this project."""
    for block in blocks(analysis).values():
        if block.kind == "skill" or (isinstance(block, Document) and block.skill):
            continue
        for claim in _claims(analysis, block, "default"):
            is_read = block.name.upper().endswith("README") or is_heard(analysis, block)
            # A subagent is only ever the default choice for some task.
            is_an_argument = block.kind == "command" and not claim.is_plain
            if is_read and claim.agent.mode.value != "subagent" and not is_an_argument:
                yield claim


def _is_caption(element: Element) -> bool:
    """A heading or a bold line over a block of code is about that code."""
    if element.kind == "heading":
        return bool(element.children) and element.children[0].kind == "code"
    is_bold = ("strong", 0, len(element.text)) in (one[:3] for one in element.inlines)
    beside = element.parent.children if is_bold and element.parent else ()
    is_over_code = any(one.previous is element and one.kind == "code" for one in beside)
    return is_over_code and not has_word(element.text, "you")


def _is_under_a_name(element: Element, block: Block) -> bool:
    """A section whose heading opens with a tool or a path in backticks is about that."""
    title = next((one.text for one in element.headings()), "")
    is_of_another = title.startswith("`") and block.name not in title
    return is_of_another and not has_word(element.text, "you")


def _claims(analysis: Analysis, block: Block, kind: ClaimKind) -> Iterator[Claim]:
    for text in texts_of(block):
        if not _may_claim(text.content, kind):
            continue
        for one in claims_in(reading_of(analysis, text.content), kind):
            agent = _subject(analysis, block, one)
            # A title, or a description without sections, has no other subject than the agent.
            element = one.passage.element
            is_title = element.kind == "heading" and one.passage.span.line == 1
            is_described = text.content == block.description and not any(element.headings())
            is_stray = one.is_in_passing and not is_title and not is_described
            is_stray |= not (one.name or is_title) and (
                _is_caption(element) or _is_under_a_name(element, block)
            )
            if isinstance(agent, Agent) and not (one.is_qualified or is_stray):
                source = text.source_at(one.passage.span.line)
                is_plain = one.is_plain or is_described
                yield Claim(kind, agent, block, source, one.passage.text, is_plain)


def _subject(analysis: Analysis, block: Block, claim: WrittenClaim) -> Block | None:
    """What a command says holds for that one task, unless it calls its agent by name."""
    if claim.name:
        return named(analysis, claim.name).get("agent")
    if isinstance(block, Command) and block.agent and claim.kind == "no-edits":
        is_named = f"{block.agent.value} agent" in claim.passage.text.replace("`", "")
        return analysis.harness.agents.get(block.agent.value) if is_named else None
    return block
