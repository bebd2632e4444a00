"""What a block's text asks its performer to do, whoever that turns out to be."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.handoffs import handoffs
from mkdocs_harness.analysis.names.surroundings import around
from mkdocs_harness.analysis.traces.named_needs import named_needs, tool_needs
from mkdocs_harness.analysis.traces.records import Need
from mkdocs_harness.analysis.traces.shell_and_edit_needs import shell_and_edit_needs
from mkdocs_harness.analysis.traces.stance import Prompt, prompt_of, whole_words
from mkdocs_harness.model import Agent, Block, Call

# "For designs, use `architect`" in an agent's prompt says where its own job ends. These are orders.
_ORDERS_A_HANDOFF = whole_words(
    r"delegate|dispatch|spawn|launch|invoke|call|(?<!\w )task|task tool|subagent_type|hand"
    r"|делегир\w+|вызови|delega",
    "委派|委托|调用",
)
# So does "Cannot design schemas (delegate to `db`)", in a list of its limits.
_OWN_LIMIT = re.compile(r"\W*(?:you )?(?:cannot|can't|do(?:es)? not|don't)\b[^,:]*\(", re.I)
# "Stop and hand off to `x`" is done by reporting back.
_STOPS = whole_words(r"stop\b[\w ]{0,30} and (?:hand|escalate)")
_USES = whole_words(r"use|using|ask|have|run|start|send|pass|give|используй|запусти|usa", "使用")
_AFTERWARDS = whole_words(r"then|after(?:wards)?|yourself|or|and")
_THROUGH_PARENT = whole_words(r"(?:via|through|by) the (?:parent|caller|primary|orchestrator)")


@derived
def needs(analysis: Analysis, block: Block) -> tuple[Need, ...]:
    """In the order of the text, each once for a line."""
    if not block.text:
        return ()
    prompt = prompt_of(block.text, is_command=block.kind == "command")
    delegations = list(_delegations(analysis, block, prompt))
    asked = (
        *named_needs(analysis, block, prompt),
        *tool_needs(analysis, prompt),
        *shell_and_edit_needs(prompt),
    )
    own = [_attributed(prompt, need, delegations) for need in asked]
    delegating = {need.line for need in delegations}
    found: dict[tuple[int, Call], Need] = {}
    for need in (*delegations, *own):
        if need.call != Call("task") or need.line not in delegating:
            found.setdefault((need.line, need.call), need)
    return tuple(sorted(found.values(), key=lambda need: need.line))


def _delegations(analysis: Analysis, block: Block, prompt: Prompt) -> Iterator[Need]:
    for handoff in handoffs(analysis, block):
        wording = prompt.wording_of(handoff.words, handoff.line, handoff.sentence)
        if wording.is_aside or _THROUGH_PARENT.search(wording.after):
            continue
        leading = f"{wording.lead_in} {wording.before}"
        is_task = block.kind != "agent" or prompt.is_in_step(handoff.line)
        is_order = _ORDERS_A_HANDOFF.search(leading) or (is_task and _USES.search(leading))
        is_called = is_task and f"@{handoff.name}" in handoff.sentence
        firm = bool(is_order or is_called) and not wording.is_for_someone_else
        firm = firm and not (_OWN_LIMIT.match(wording.before) or _STOPS.search(wording.before))
        need = prompt.need(Call("task", handoff.name), wording, firm=firm)
        yield need._replace(target=handoff.agent, parallel=handoff.parallel)


def _attributed(prompt: Prompt, need: Need, delegations: Sequence[Need]) -> Need:
    """What follows a hand-off in its sentence, or is listed under it, is the delegate's to do."""
    at = bisect_right(delegations, need.line, key=lambda each: each.line)
    if not at:
        return need
    handoff = delegations[at - 1]
    name, passage = handoff.call.input, prompt.passage_at(need.line)
    before, found, _ = need.sentence.partition(need.call.input.replace("*", need.call.tool))
    in_sentence = need.sentence == handoff.sentence and found and name in before
    in_sentence = in_sentence and not _AFTERWARDS.search(before.partition(name)[2])
    lead_in = around(prompt.prose, passage, 0, 0).lead_in
    if need.call.tool == "task" or not (in_sentence or name in lead_in):
        return need
    delegate = handoff.target if isinstance(handoff.target, Agent) else None
    return need._replace(by=delegate, firm=False, follow=False)
