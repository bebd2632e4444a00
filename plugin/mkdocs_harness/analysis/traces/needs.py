"""What a block's text asks its performer to do, whoever that turns out to be."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.handoffs import handoffs
from mkdocs_harness.analysis.traces.coded_needs import code_needs, edit_needs, script_needs
from mkdocs_harness.analysis.traces.named_needs import named_needs, tool_needs
from mkdocs_harness.analysis.traces.placement import place_of
from mkdocs_harness.analysis.traces.records import Need
from mkdocs_harness.analysis.traces.stance import wording_near
from mkdocs_harness.model import Agent, Block, Call
from mkdocs_harness.prose import Prose, parse


@derived
def needs(analysis: Analysis, block: Block) -> tuple[Need, ...]:
    """In the order of the text, each once for a line."""
    text = block.text
    if not text:
        return ()
    prose = parse(text.content)
    delegations = list(_delegations(analysis, block, prose))
    own = [
        *named_needs(analysis, block, text, prose),
        *tool_needs(analysis, text, prose),
        *code_needs(block, text, prose),
        *script_needs(text, prose),
        *edit_needs(text, prose),
    ]
    delegating = {need.line for need in delegations}
    found: dict[tuple[int, Call], Need] = {}
    for need in (*delegations, *(_attributed(need, delegations, prose) for need in own)):
        if need.call != Call("task") or need.line not in delegating:
            found.setdefault((need.line, need.call), need)
    return tuple(sorted(found.values(), key=lambda need: need.line))


def _delegations(analysis: Analysis, block: Block, prose: Prose) -> Iterator[Need]:
    for handoff in handoffs(analysis, block):
        wording = wording_near(prose, handoff.line, handoff.name)
        if wording.is_aside:
            continue
        yield Need(
            Call("task", handoff.agent.name if handoff.agent else handoff.name),
            handoff.line,
            handoff.source,
            handoff.sentence,
            firm=not (wording.is_hedged or wording.is_for_someone_else),
            conditional=wording.is_conditional,
            target=handoff.agent,
            parallel=handoff.parallel,
        )


def _attributed(need: Need, delegations: Sequence[Need], prose: Prose) -> Need:
    """What follows a hand-off in its sentence, or is listed under it, is the delegate's to do."""
    at = bisect_right(delegations, need.line, key=lambda each: each.line)
    if not at or need.call.tool == "task":
        return need
    handoff = delegations[at - 1]
    name, place = handoff.call.input, place_of(prose, need.line)
    ahead = need.sentence.partition(need.call.input)[0] if need.sentence == handoff.sentence else ""
    if not any(name in words for words in (ahead, *place.leads)):
        return need
    delegate = handoff.target if isinstance(handoff.target, Agent) else None
    return need._replace(by=delegate, firm=False, follow=False)
