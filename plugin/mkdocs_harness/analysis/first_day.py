"""A first day's needs: what to say, whom to mention, and which command to learn from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.routes import Route, routes
from mkdocs_harness.analysis.security.abilities import visible_agents
from mkdocs_harness.analysis.security.acts import EDIT_SOURCE
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.analysis.security.who_can import attempt, easiest_detour
from mkdocs_harness.analysis.skills import triggers
from mkdocs_harness.analysis.traces import Trace, command_trace
from mkdocs_harness.cache import by_content
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Agent, Command, Skill

# How an agent could change a source file, the most direct way first.
Writing = Literal["edit", "shell", "asks", "delegating", "no"]

_IDEAL_STEPS = 5  # enough to show a flow, and few enough to take in
_IDEAL_PARTIES = 3
_MOST_TRIGGERS = 10
_OPENING_QUOTE = re.compile("[\"'“«「]")
_QUOTED_OR_MARK = re.compile(r"[\"'“«「].*[\"'”»」]|[\W\d]|\bor\b")


def spoken_routes(analysis: Analysis) -> list[Route]:
    """The routes that a plain message to the first agent can really take."""
    first = default_agent(analysis)
    return [
        route
        for route in routes(analysis)
        if route.is_conversational and route.hardness == "soft" and route.listener is first
        if route.trigger and not (route.missing or route.is_refused)
    ]


def trigger_phrases(skill: Skill) -> list[str]:
    """Of a skill's triggers, the phrases that a person would say, not the occasions."""
    texts = (skill.description, skill.text.content if skill.text else "")
    return [phrase for phrase in triggers(skill)[:_MOST_TRIGGERS] if _is_said(phrase, texts)]


@by_content
def _is_said(phrase: str, texts: tuple[str, ...]) -> bool:
    """As someone's words: it opens its line, or follows "the user says" or "triggers"."""
    before = (
        text[: mark.start()].rpartition("\n")[2].rpartition(". ")[2]
        for text in texts
        for mark in _OPENING_QUOTE.finditer(text, max(text.find(phrase) - 1, 0), text.rfind(phrase))
        if text.startswith(phrase, mark.end())
    )
    return any(
        has_word(words, "user", "trigger", "saying") or not _QUOTED_OR_MARK.sub("", words)
        for words in before
    )


def mentionable(analysis: Analysis) -> list[Agent]:
    """Those that `@` offers, the project's own first."""
    return _offered(analysis, "primary")


def selectable(analysis: Analysis) -> list[Agent]:
    """Those that Tab offers, in the same order."""
    return _offered(analysis, "subagent")


def _offered(analysis: Analysis, but: str) -> list[Agent]:
    agents = (a for a in visible_agents(analysis) if a.mode.value != but and not a.hidden)
    return sorted(agents, key=lambda a: (a.builtin, a.name))


def writing(analysis: Analysis, agent: Agent, as_child: bool | None = None) -> Writing:
    found = attempt(analysis, agent, EDIT_SOURCE, as_child)
    if found.action == "allow":
        return "shell" if found.witness.tool == analysis.harness.toolset.shell else "edit"
    can_hand_on = not as_child or delegates(analysis, agent, 1).can
    if can_hand_on and easiest_detour(analysis, agent, EDIT_SOURCE, found.action):
        return "delegating"
    return "asks" if found.action == "ask" else "no"


def tour(analysis: Analysis, commands: Iterable[Command]) -> Command | None:
    """The command whose trace teaches most: it works, has a few steps, and joins a few blocks."""
    traces = (command_trace(analysis, command) for command in commands if command.source)
    working = (trace for trace in traces if trace.runner.agent)
    best = min(working, key=_dullness, default=None)
    return best.entry if best and isinstance(best.entry, Command) else None


def _dullness(trace: Trace) -> tuple[bool, bool, int]:
    parties = len({order.target for order in trace.procedure.all_orders()} - {None})
    distance = abs(trace.steps - _IDEAL_STEPS) + abs(parties - _IDEAL_PARTIES)
    return bool(trace.breaks), not trace.steps, distance + 2 * trace.runner.is_current
