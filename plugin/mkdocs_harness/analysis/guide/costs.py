"""What each answer costs in context, by this harness's own figures."""

from __future__ import annotations

from collections.abc import Iterable

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.budget import always_loaded, listing_tokens, text_tokens
from mkdocs_harness.analysis.guide.questions import Answer

_COSTS = {
    "rule": "All of it, in every conversation of every agent.",
    "instructions": "All of it, in every conversation of every agent.",
    "prompt": "All of it, in each conversation of that one agent.",
    "skill": "Its name and description in every conversation; the rest only when it is loaded.",
    "reference": "Only the line that points to it, until an agent reads it.",
    "command": "Nothing until someone types it.",
    "agent": "One line for each agent that can delegate to it. It works in a context of its own.",
    "plugin": "Nothing, unless it adds text or tools.",
    "tool": "Its description and arguments, for each agent that may use it.",
    "mcp": "The description of each of its tools, for each agent that may use them. That can be "
    "thousands of tokens, and cannot be read from the repository.",
    "permission": "The permission costs nothing. The rule is in every conversation.",
}


def cost(analysis: Analysis, answer: Answer) -> str:
    topic = answer.id if answer.id in _COSTS else str(answer.kind)
    return f"{_COSTS[topic]} {_figure(analysis, topic)}".rstrip()


def _figure(analysis: Analysis, topic: str) -> str:
    harness = analysis.harness
    if topic in ("rule", "instructions") and (loaded := always_loaded(analysis).tokens):
        return f"Such files come to about {loaded:,} tokens now."
    agents = harness.agents.values()
    if topic == "prompt" and (usual := _usual(text_tokens(analysis, one) for one in agents)):
        return f"A typical prompt here has about {usual:,} tokens."
    skills = harness.skills.values()
    if topic == "skill" and (listing := _usual(listing_tokens(analysis, one) for one in skills)):
        body = _usual(text_tokens(analysis, one) for one in skills)
        return f"For a typical skill here, that is about {listing:,} tokens, and then {body:,}."
    return ""


def _usual(sizes: Iterable[int]) -> int:
    ordered = sorted(filter(None, sizes))
    return ordered[len(ordered) // 2] if ordered else 0
